/* The few leading eigenvectors of a scatter matrix, by the band Lanczos method.
 *
 *   A  n x n   the smaller of X'X and XX'
 *   V  m x n   an orthonormal basis of the Krylov space of BAND fixed random vectors
 *   T  m x m   V A V', whose eigenpairs approximate the leading ones of A
 *
 * Row j + BAND of V is A v_j, orthogonalised against all rows before it.  The space grows until
 * every wanted residual |A u - value u| is at rounding level, so the answer does not depend on the
 * start.  A dense factorisation costs n^3 and this about 6 n^2 for each direction.
 *
 * A Krylov space holds at most BAND vectors of a repeated eigenvalue.  So if BAND of the values
 * found are equal, or the space stops growing or grows too large, the dense routine decides.
 *
 * Ruhe, "Implementation aspects of band Lanczos algorithms for computation of eigenvalues of
 * large sparse symmetric matrices", Mathematics of Computation, 1979. */
#include "solvers/pca.h"

#include "core/limits.h"
#include "core/random.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

enum { BAND = 2, CHECK_EVERY = 16 };
#define TOLERANCE 1e-11 /* of a residual, beside the largest eigenvalue */

/* Extends V by A v_j, and puts its coordinates in row j of T.  False if nothing new is left. */
static bool extend(const gsl_matrix *a, gsl_matrix *v, gsl_matrix *t, size_t j, double *work)
{
    const int n = (int)a->size1;
    const int known = (int)(j + BAND);
    double *next = dadl_row(v, j + BAND);
    cblas_dsymv(CblasRowMajor, CblasUpper, n, 1, a->data, n, dadl_row(v, j), 1, 0, next, 1);
    const double before = cblas_dnrm2(n, next, 1);
    for (int pass = 0; pass < 2; pass++) { /* twice is enough */
        cblas_dgemv(CblasRowMajor, CblasNoTrans, known, n, 1, v->data, n, next, 1, 0, work, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, known, n, -1, v->data, n, work, 1, 1, next, 1);
        cblas_daxpy(known, 1, work, 1, dadl_row(t, j), 1);
    }
    const double after = cblas_dnrm2(n, next, 1);
    DADL_AT(t, j, j + BAND) = after;
    if (!(after > 1e-6 * before)) {
        return false;
    }
    cblas_dscal(n, 1 / after, next, 1);
    return true;
}

static bool all_distinct_and_positive(const double *values, size_t count)
{
    for (size_t i = 0; i + BAND <= count; i++) {
        if (values[i] - values[i + BAND - 1] < 1e-8 * values[0]) {
            return false;
        }
    }
    return values[count - 1] > DADL_RANK_TOLERANCE * values[0];
}

/* The `count` leading eigenpairs of A; no vectors if the dense routine must decide. */
static dadl_spectrum lanczos(dadl_context *cx, const gsl_matrix *a, size_t count)
{
    const size_t n = a->size1;
    const size_t most = 3 * n / 4;
    gsl_matrix *v = dadl_zeros(cx, most + BAND, n);
    gsl_matrix *t = dadl_zeros(cx, most, most + BAND);
    double *work = DADL_NEW(cx, double, most + BAND);
    dadl_assign(cx, dadl_rows(cx, v, 0, BAND),
                dadl_orthonormal_rows(cx, dadl_gaussian(cx, dadl_rng(cx, 1), BAND, n)));
    for (size_t m = 1; m <= most && extend(a, v, t, m - 1, work); m++) {
        if (m < 4 * count || m % CHECK_EVERY != 0) {
            continue;
        }
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *filled = dadl_rows(cx, t, 0, m);
        const dadl_spectrum ritz = dadl_eigen_top(cx, dadl_columns(cx, filled, 0, m), count);
        const gsl_matrix *residuals = dadl_mul(cx, ritz.vectors, dadl_columns(cx, filled, m, BAND));
        if (sqrt(dadl_norm2(residuals)) <= TOLERANCE * ritz.values[0]) {
            if (!all_distinct_and_positive(ritz.values, count)) {
                break;
            }
            return (dadl_spectrum){dadl_mul(cx, ritz.vectors, dadl_rows(cx, v, 0, m)), ritz.values};
        }
        dadl_leave(cx, mark);
    }
    return (dadl_spectrum){0};
}

dadl_spectrum dadl_pca(dadl_context *cx, const gsl_matrix *x, size_t count)
{
    const size_t side = DADL_MIN(x->size1, x->size2);
    dadl_require_room(cx, "a covariance matrix", side, side, "use fewer rows or fewer features");
    const gsl_matrix *centred = dadl_centred(cx, x);
    if (count == 0 || count > side / 10 || side < 200) {
        return dadl_principal(cx, centred, count);
    }
    const bool wide = x->size1 < x->size2;
    const dadl_spectrum found =
        lanczos(cx, wide ? dadl_gram(cx, centred) : dadl_scatter(cx, centred), count);
    if (!found.vectors) {
        return dadl_principal(cx, centred, count);
    }
    /* The directions times their singular values are a small matrix with the same answer. */
    for (size_t i = 0; !wide && i < count; i++) {
        dadl_scale(dadl_rows(cx, found.vectors, i, 1), sqrt(found.values[i]));
    }
    return dadl_principal(cx, wide ? dadl_mul(cx, found.vectors, centred) : found.vectors, count);
}

/* Subspace iteration (Halko, Martinsson and Tropp, SIAM Review 2011).  It starts from random sums
 * of the rows, so the order of the columns does not matter. */
gsl_matrix *dadl_rough_axes(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, size_t count)
{
    enum { ROWS = 2500, PASSES = 3 };
    if (x->size2 <= count) {
        return NULL;
    }
    const dadl_mark mark = dadl_enter(cx);
    x = dadl_centred(cx, dadl_sample_rows(cx, rng, x, ROWS));
    gsl_matrix *axes = NULL;
    for (size_t pass = 0; pass < PASSES; pass++) {
        const gsl_matrix *sums =
            axes ? dadl_mul_nt(cx, axes, x) : dadl_gaussian(cx, rng, count, x->size1);
        gsl_matrix *directions = dadl_mul(cx, sums, x);
        dadl_unit_rows(directions);
        axes = dadl_principal(cx, directions, count).vectors;
    }
    return dadl_keep(cx, mark, dadl_copy(cx, axes));
}

const gsl_matrix *dadl_rough_pca(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, size_t count)
{
    const gsl_matrix *span = dadl_rough_axes(cx, rng, x, count);
    if (span && span->size1 == 0) {
        return span;
    }
    const gsl_matrix *axes = dadl_pca(cx, span ? dadl_mul_nt(cx, x, span) : x, count).vectors;
    return span ? dadl_mul(cx, axes, span) : axes;
}

dadl_spectrum dadl_pca_share(dadl_context *cx, const gsl_matrix *x, double share)
{
    const dadl_spectrum s = dadl_pca(cx, x, x->size2);
    double wanted = 0;
    for (size_t i = 0; i < s.vectors->size1; i++) {
        wanted += share * s.values[i];
    }
    size_t count = 0;
    while (count < s.vectors->size1 && wanted > 0) {
        wanted -= s.values[count++];
    }
    return (dadl_spectrum){dadl_rows(cx, s.vectors, 0, count), s.values};
}
