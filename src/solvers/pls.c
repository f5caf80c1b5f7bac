/* Partial least squares: the factors of NIPALS, found without changing X.
 *
 *   X  N x D   Y  N x m   centred rows
 *   A  m x D   what is left of the covariance Y'X
 *   w  the unit direction of greatest remaining covariance: A's first right singular vector
 *   r  w, corrected for the earlier factors so that the score is t = X r
 *   p, q  the regressions of X and of Y on t
 *
 * Each factor then removes (t't) q p' from A.
 *
 * Dayal and MacGregor, "Improved PLS algorithms", Journal of Chemometrics, 1997. */
#include "solvers/pls.h"

#include "core/labels.h"
#include "core/linalg.h"

#define EXHAUSTED 1e-14 /* the share of |A|^2 below which a direction would be rounding */

dadl_factors dadl_pls(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *y, size_t count)
{
    count = DADL_MIN(count, DADL_MIN(x->size1, x->size2));
    const dadl_factors f = {dadl_zeros(cx, count, x->size2), dadl_zeros(cx, count, x->size2),
                            dadl_zeros(cx, count, y->size2)};
    const dadl_mark outer = dadl_enter(cx);
    gsl_matrix *x_loadings = dadl_zeros(cx, count, x->size2);
    gsl_matrix *a = dadl_mul_tn(cx, y, x);
    const double least = EXHAUSTED * dadl_norm2(a);
    size_t k = 0;
    for (; k < count && dadl_norm2(a) > least; k++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *w = dadl_principal(cx, a, 1).vectors;
        gsl_matrix *r = dadl_copy(cx, w);
        dadl_gemm(cx, "NN", -1, dadl_mul_nt(cx, w, x_loadings), f.rotations, 1, r);
        const gsl_matrix *t = dadl_mul_nt(cx, r, x);
        const double length2 = dadl_norm2(t);
        gsl_matrix *p = dadl_rows(cx, x_loadings, k, 1);
        gsl_matrix *q = dadl_rows(cx, f.loadings, k, 1);
        dadl_gemm(cx, "NN", 1 / length2, t, x, 0, p);
        dadl_gemm(cx, "NN", 1 / length2, t, y, 0, q);
        dadl_gemm(cx, "TN", -length2, q, p, 1, a);
        dadl_assign(cx, dadl_rows(cx, f.weights, k, 1), w);
        dadl_assign(cx, dadl_rows(cx, f.rotations, k, 1), r);
        dadl_leave(cx, mark);
    }
    dadl_leave(cx, outer);
    return (dadl_factors){dadl_rows(cx, f.weights, 0, k), dadl_rows(cx, f.rotations, 0, k),
                          dadl_rows(cx, f.loadings, 0, k)};
}

dadl_factors dadl_pls_classes(dadl_context *cx, const gsl_matrix *x, const size_t *y,
                              size_t classes, size_t count)
{
    return dadl_pls(cx, dadl_centred(cx, x),
                    dadl_centred(cx, dadl_one_hot(cx, y, x->size1, classes)), count);
}
