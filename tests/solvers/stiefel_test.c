/* The curvilinear search, on problems whose minima are known in closed form. */
#include "core/linalg.h"
#include "solvers/stiefel.h"
#include "support/support.h"

#include <math.h>

static double trace_form(dadl_context *cx, const gsl_matrix *x, gsl_matrix *gradient, const void *h)
{
    dadl_gemm(cx, "NN", 2, h, x, 0, gradient);
    return dadl_inner(cx, x, gradient) / 2;
}

static double linear_form(dadl_context *cx, const gsl_matrix *x, gsl_matrix *gradient,
                          const void *a)
{
    dadl_assign(cx, gradient, a);
    return dadl_inner(cx, x, a);
}

static gsl_matrix *random_frame(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns)
{
    return dadl_polar(cx, dadl_gaussian(cx, rng, rows, columns));
}

static gsl_matrix *indefinite(dadl_context *cx, gsl_rng *rng, size_t size)
{
    gsl_matrix *h = dadl_gaussian(cx, rng, size, size);
    dadl_add(cx, h, 1, dadl_transpose(cx, h));
    return h;
}

CASE(stiefel, reaches_the_sum_of_the_smallest_eigenvalues)
{
    const size_t size = 24;
    for (size_t n = 1; n < size; n += 5) {
        const gsl_matrix *h = indefinite(cx, rng, size);
        gsl_matrix *x = random_frame(cx, rng, size, n);
        const dadl_stiefel_result result =
            dadl_stiefel(cx, &(dadl_stiefel_problem){trace_form, h, &size, 1, 2000, 1e-6}, x);
        const double *values = dadl_eigen(cx, h).values;
        double least = 0;
        for (size_t i = size - n; i < size; i++) {
            least += values[i];
        }
        cr_expect_eq(result.stop, DADL_STIEFEL_STATIONARY);
        cr_expect_float_eq(result.value, least, 1e-6);
        cr_expect_float_eq(dadl_inner(cx, x, dadl_mul(cx, h, x)), result.value, 1e-10);
        ASSERT_CLOSE(dadl_scatter(cx, x), dadl_identity(cx, n), 1e-13);
    }
}

/* trace(A'X) is least where each block of X is minus the polar factor of that block of A. */
CASE(stiefel, solves_tall_wide_and_empty_blocks_together)
{
    const size_t heights[] = {9, 0, 3, 6};
    const gsl_matrix *a = dadl_gaussian(cx, rng, 18, 5);
    gsl_matrix *x = dadl_zeros(cx, 18, 5);
    gsl_matrix *best = dadl_zeros(cx, 18, 5);
    for (size_t b = 0, first = 0; b < DADL_COUNT(heights); first += heights[b++]) {
        if (heights[b] > 0) {
            dadl_assign(cx, dadl_rows(cx, x, first, heights[b]),
                        random_frame(cx, rng, heights[b], 5));
            dadl_add(cx, dadl_rows(cx, best, first, heights[b]), -1,
                     dadl_polar(cx, dadl_rows(cx, a, first, heights[b])));
        }
    }
    dadl_stiefel(cx, &(dadl_stiefel_problem){linear_form, a, heights, 4, 1000, 1e-7}, x);
    ASSERT_CLOSE(x, best, 1e-4);
}

CASE(stiefel, says_why_it_stopped_and_never_ends_higher)
{
    const size_t size = 20;
    gsl_matrix *h = indefinite(cx, rng, size);
    const gsl_matrix *start = random_frame(cx, rng, size, 4);
    dadl_stiefel_problem problem = {trace_form, h, &size, 1, 0, 0};
    double lowest = HUGE_VAL;
    for (; problem.max_iterations < 20; problem.max_iterations++) {
        const dadl_stiefel_result result = dadl_stiefel(cx, &problem, dadl_copy(cx, start));
        cr_expect(result.stop == DADL_STIEFEL_LIMIT && result.value <= lowest);
        cr_expect_eq(result.iterations, problem.max_iterations);
        lowest = result.value;
    }
    problem.max_iterations = 100000; /* and a tolerance of zero, which cannot be met */
    cr_expect_eq(dadl_stiefel(cx, &problem, dadl_copy(cx, start)).stop, DADL_STIEFEL_NO_DESCENT);
    dadl_scale(h, 0);
    cr_expect_eq(dadl_stiefel(cx, &problem, dadl_copy(cx, start)).stop, DADL_STIEFEL_STATIONARY);
}

CASE(stiefel, scaling_the_function_changes_no_iterate)
{
    const size_t size = 20;
    gsl_matrix *h = indefinite(cx, rng, size);
    gsl_matrix *x = random_frame(cx, rng, size, 4);
    gsl_matrix *y = dadl_copy(cx, x);
    const dadl_stiefel_problem problem = {trace_form, h, &size, 1, 10, 0};
    dadl_stiefel(cx, &problem, x);
    dadl_scale(h, 1e9);
    dadl_stiefel(cx, &problem, y);
    ASSERT_CLOSE(x, y, 1e-9);
}
