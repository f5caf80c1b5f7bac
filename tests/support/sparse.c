#include "support/sparse.h"

#include "core/random.h"

#include <omp.h>

gsl_matrix *sparse_rows(dadl_context *cx, gsl_rng *rng, size_t rows, size_t columns, size_t count)
{
    gsl_matrix *a = dadl_zeros(cx, rows, columns);
    for (size_t i = 0; i < rows; i++) {
        const size_t *order = dadl_permutation(cx, rng, columns);
        for (size_t k = 0; k < count; k++) {
            const double magnitude = 1 + gsl_rng_uniform(rng);
            DADL_AT(a, i, order[k]) = gsl_rng_uniform_int(rng, 2) ? magnitude : -magnitude;
        }
    }
    return a;
}

size_t nonzeros(const gsl_matrix *a)
{
    size_t count = 0;
    for (size_t i = 0; i < a->size1 * a->size2; i++) {
        count += DADL_AT(a, i / a->size2, i % a->size2) != 0;
    }
    return count;
}

void assert_same_on_any_threads(dadl_context *cx,
                                gsl_matrix *(*compute)(dadl_context *, const gsl_matrix *),
                                const gsl_matrix *x)
{
    omp_set_num_threads(1);
    const gsl_matrix *alone = compute(cx, x);
    omp_set_num_threads(3);
    cr_assert(nonzeros(alone) > 0);
    ASSERT_CLOSE(compute(cx, x), alone, 0);
}
