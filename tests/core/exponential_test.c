#include "core/exponential.h"
#include "support/support.h"

#include <float.h>
#include <math.h>

CASE(exponential, agrees_with_the_c_library)
{
    enum { COUNT = 10007 };
    gsl_matrix *x = dadl_zeros(cx, 1, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        x->data[i] = 1414 * pow(gsl_rng_uniform(rng), 4);
    }
    gsl_matrix *found = dadl_copy(cx, x);
    dadl_exponentials(found->data, COUNT, -0.5);
    for (size_t i = 0; i < COUNT; i++) {
        cr_assert_float_eq(found->data[i] / exp(-0.5 * x->data[i]), 1, 2 * DBL_EPSILON);
    }
}

CASE(exponential, is_exact_at_the_ends)
{
    double x[] = {0, -709, -1e300, -INFINITY, NAN};
    dadl_exponentials(x, DADL_COUNT(x), 1);
    cr_assert(x[0] == 1 && x[1] == 0 && x[2] == 0 && x[3] == 0 && isnan(x[4]));
}

CASE(exponential, inverse_sinh_agrees_with_the_c_library)
{
    enum { COUNT = 10007 };
    gsl_matrix *x = dadl_gaussian(cx, rng, 1, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        x->data[i] *= pow(10, (double)(i % 31) - 10);
    }
    gsl_matrix *found = dadl_copy(cx, x);
    dadl_inverse_sinhs(found->data, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const double right = asinh(x->data[i]);
        cr_assert_float_eq(found->data[i], right, 1e-15 * fmax(fabs(right), 1));
    }
    double ends[] = {0, -1e300};
    dadl_inverse_sinhs(ends, DADL_COUNT(ends));
    cr_assert(ends[0] == 0 && fabs(ends[1] + 710) < 1);
}
