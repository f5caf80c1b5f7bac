#include "solvers/pca.h"
#include "support/support.h"

#include <math.h>

/* Tall and wide, and large enough for the Lanczos route. */
CASE(pca, few_directions_match_the_dense_ones)
{
    for (size_t rows = 210; rows <= 310; rows += 100) {
        gsl_matrix *x = dadl_gaussian(cx, rng, rows, 250);
        for (size_t j = 0; j < x->size2; j++) {
            dadl_scale(dadl_columns(cx, x, j, 1), 1 / sqrt((double)j + 1));
        }
        const dadl_spectrum few = dadl_pca(cx, x, 10);
        const dadl_spectrum dense = dadl_principal(cx, dadl_centred(cx, x), 10);
        ASSERT_CLOSE(few.vectors, dense.vectors, 1e-8);
        ASSERT_CLOSE(dadl_matrix_of(cx, 1, 10, few.values), dadl_matrix_of(cx, 1, 10, dense.values),
                     1e-9);
    }
}

CASE(pca, finds_every_copy_of_a_repeated_value)
{
    gsl_matrix *half = dadl_orthonormal_rows(cx, dadl_gaussian(cx, rng, 200, 200));
    for (size_t i = 0; i < 200; i++) {
        dadl_scale(dadl_rows(cx, half, i, 1), i < 5 ? 0.3 : 1 / ((double)i - 1));
    }
    gsl_matrix *x = dadl_stack(cx, half, half);
    dadl_scale(dadl_rows(cx, x, 0, 200), -1);
    const double *values = dadl_pca(cx, x, 6).values;
    cr_assert_float_eq(values[4], 2 * 0.3 * 0.3, 1e-12);
    cr_assert_float_eq(values[5], 2 * 0.25 * 0.25, 1e-12);
}

CASE(pca, stops_at_the_rank)
{
    const gsl_matrix *x =
        dadl_mul(cx, dadl_gaussian(cx, rng, 220, 3), dadl_gaussian(cx, rng, 3, 200));
    cr_assert_eq(dadl_pca(cx, x, 8).vectors->size1, 3);
    cr_assert_eq(dadl_pca(cx, dadl_zeros(cx, 220, 200), 8).vectors->size1, 0);
}

/* Variances in the ratio 9 : 4 : 1. */
CASE(pca, share_keeps_the_fewest_that_suffice)
{
    const gsl_matrix *x = MATRIX(6, 3, 3, 0, 0, -3, 0, 0, 0, 2, 0, 0, -2, 0, 0, 0, 1, 0, 0, -1);
    cr_assert_eq(dadl_pca_share(cx, x, 0.64).vectors->size1, 1);
    cr_assert_eq(dadl_pca_share(cx, x, 0.65).vectors->size1, 2);
    cr_assert_eq(dadl_pca_share(cx, x, 1).vectors->size1, 3);
}
