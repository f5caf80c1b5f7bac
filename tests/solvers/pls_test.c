#include "core/linalg.h"
#include "solvers/pls.h"
#include "support/support.h"

#include <math.h>

/* Against the textbook form, which removes each score from X itself. */
CASE(pls, matches_nipals)
{
    const gsl_matrix *x = dadl_centred(cx, dadl_gaussian(cx, rng, 30, 9));
    const gsl_matrix *y = dadl_centred(cx, dadl_gaussian(cx, rng, 30, 3));
    const dadl_factors f = dadl_pls(cx, x, y, 6);
    ASSERT_CLOSE(dadl_gram(cx, f.weights), dadl_identity(cx, 6), 1e-12);
    gsl_matrix *left = dadl_copy(cx, x);
    for (size_t k = 0; k < 6; k++) {
        const gsl_matrix *w = dadl_rows(cx, dadl_svd(cx, dadl_mul_tn(cx, y, left)).right, 0, 1);
        const gsl_matrix *t = dadl_mul_nt(cx, w, left);
        ASSERT_CLOSE(dadl_rows(cx, f.weights, k, 1), w, 1e-10);
        ASSERT_CLOSE(dadl_mul_nt(cx, dadl_rows(cx, f.rotations, k, 1), x), t, 1e-10);
        dadl_gemm(cx, "TN", -1 / dadl_norm2(t), t, dadl_mul(cx, t, left), 1, left);
    }
}

CASE(pls, all_factors_give_least_squares)
{
    const gsl_matrix *x = dadl_centred(cx, dadl_gaussian(cx, rng, 25, 5));
    const gsl_matrix *y = dadl_centred(cx, dadl_gaussian(cx, rng, 25, 2));
    const dadl_factors f = dadl_pls(cx, x, y, 100);
    ASSERT_CLOSE(dadl_mul_tn(cx, f.rotations, f.loadings),
                 dadl_mul(cx, dadl_pseudo_inverse(cx, x), y), 1e-10);
}

CASE(pls, stops_when_nothing_is_left_to_explain)
{
    const gsl_matrix *x =
        dadl_mul(cx, dadl_centred(cx, dadl_gaussian(cx, rng, 20, 2)), dadl_gaussian(cx, rng, 2, 8));
    cr_assert_eq(dadl_pls(cx, x, dadl_columns(cx, x, 0, 3), 8).weights->size1, 2);
    cr_assert_eq(dadl_pls(cx, x, dadl_zeros(cx, 20, 3), 8).weights->size1, 0);
}
