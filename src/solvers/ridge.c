/* The system is R'R = F'VF + penalty I or, if that is the smaller, K + penalty V^-1.  The fit is
 * H Y for a matrix H that is never formed, and leaving row i out divides its residual by 1 - H_ii.
 * With V^1/2 F = U S Q', H is U diag(S^2 / (S^2 + penalty)) U', so one decomposition serves to try
 * every penalty.
 *
 * LAPACK reads columns where we keep rows, so its lower triangle is our upper one, and its
 * right-hand sides are our rows.
 *
 * Rifkin and Lippert, "Notes on regularized least squares", 2007. */
#include "solvers/ridge.h"

#include "core/limits.h"
#include "core/linalg.h"
#include "core/parallel.h"

#include <gsl/gsl_cblas.h>
#include <lapacke.h>
#include <math.h>

enum {
    BLOCK = 1024,
    WEAKEST = -10, /* the penalties tried, in half decades of the mean squared length of a row */
    STRONGEST = 3,
};

/* What keeps a system definite when landmarks repeat, as a share of its trace; and the weight that
 * stands for none. */
static const double JITTER = 1e-12;

static double weight_of(const double *weights, size_t row)
{
    return weights ? fmax(weights[row], JITTER) : 1;
}

static gsl_matrix *weighted(dadl_context *cx, const gsl_matrix *a, const double *weights,
                            double power)
{
    gsl_matrix *b = dadl_copy(cx, a);
    for (size_t i = 0; weights && i < b->size1; i++) {
        cblas_dscal((int)b->size2, pow(weight_of(weights, i), power), dadl_row(b, i), 1);
    }
    return b;
}

static gsl_matrix *factored(dadl_context *cx, gsl_matrix *system)
{
    const int m = (int)system->size1;
    if (m > 0 && LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'L', m, system->data, (int)system->tda) != 0) {
        dadl_fail(cx, "a kernel matrix is singular; use a larger ridge");
    }
    return system;
}

static gsl_matrix *solve_in_place(const gsl_matrix *factor, gsl_matrix *w)
{
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', (int)factor->size1, (int)w->size1, factor->data,
                        (int)factor->tda, w->data, (int)w->tda);
    return w;
}

static void divide_by_factor(gsl_matrix *x, const gsl_matrix *factor)
{
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, (int)x->size1,
                (int)x->size2, 1, factor->data, (int)factor->tda, x->data, (int)x->tda);
}

double dadl_whiten(dadl_context *cx, gsl_matrix *x, const gsl_matrix *a)
{
    dadl_require_shape(cx, a, x->size2, x->size2);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *factor = factored(cx, dadl_copy(cx, a));
    divide_by_factor(x, factor);
    double log_determinant = 0;
    for (size_t j = 0; j < a->size1; j++) {
        log_determinant += 2 * log(DADL_AT(factor, j, j));
    }
    dadl_leave(cx, mark);
    return log_determinant;
}

static dadl_ridge dual_of(dadl_context *cx, const gsl_matrix *f, gsl_matrix *k,
                          const double *weights, double penalty)
{
    for (size_t i = 0; i < k->size1; i++) {
        DADL_AT(k, i, i) += penalty / weight_of(weights, i);
    }
    return (dadl_ridge){f, factored(cx, k), true, weights, penalty};
}

dadl_ridge dadl_ridge_on_kernel(dadl_context *cx, const gsl_matrix *k, const double *weights,
                                double penalty)
{
    return dual_of(cx, NULL, dadl_copy(cx, k), weights, penalty);
}

static void require_room(dadl_context *cx, const gsl_matrix *f)
{
    const size_t side = DADL_MIN(f->size1, f->size2);
    dadl_require_room(cx, "a covariance matrix", side, side, "use fewer features");
}

dadl_ridge dadl_ridge_on_features(dadl_context *cx, const gsl_matrix *f, const double *weights,
                                  double penalty)
{
    require_room(cx, f);
    if (f->size1 < f->size2) {
        return dual_of(cx, f, dadl_gram(cx, f), weights, penalty);
    }
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *system = dadl_scatter(cx, weights ? weighted(cx, f, weights, 0.5) : f);
    dadl_add_diagonal(system, penalty + JITTER * dadl_trace(system));
    return (dadl_ridge){f, factored(cx, dadl_keep(cx, mark, system)), false, weights, penalty};
}

gsl_matrix *dadl_ridge_of_sums(dadl_context *cx, const gsl_matrix *scatter,
                               const gsl_matrix *moments, const gsl_matrix *m, double penalty)
{
    dadl_require_shape(cx, moments, moments->size1, scatter->size1);
    gsl_matrix *system = dadl_copy(cx, scatter);
    dadl_add(cx, system, penalty, m);
    dadl_add_diagonal(system, JITTER * dadl_trace(system));
    return solve_in_place(factored(cx, system), dadl_copy(cx, moments));
}

static gsl_matrix *dual_coefficients(dadl_context *cx, const dadl_ridge *r, const gsl_matrix *y)
{
    dadl_require_shape(cx, y, r->factor->size1, y->size2);
    return solve_in_place(r->factor, dadl_transpose(cx, y));
}

gsl_matrix *dadl_ridge_coefficients(dadl_context *cx, const dadl_ridge *r, const gsl_matrix *y)
{
    const dadl_mark mark = dadl_enter(cx);
    if (!r->dual) {
        gsl_matrix *moments = dadl_mul_tn(cx, weighted(cx, y, r->weights, 1), r->features);
        return dadl_keep(cx, mark, solve_in_place(r->factor, moments));
    }
    gsl_matrix *w = dual_coefficients(cx, r, y);
    return dadl_keep(cx, mark, r->features ? dadl_mul(cx, w, r->features) : w);
}

gsl_matrix *dadl_ridge_fitted(dadl_context *cx, const dadl_ridge *r, const gsl_matrix *y)
{
    const dadl_mark mark = dadl_enter(cx);
    if (!r->dual) {
        return dadl_keep(cx, mark, dadl_mul_nt(cx, r->features, dadl_ridge_coefficients(cx, r, y)));
    }
    gsl_matrix *fit = dadl_copy(cx, y);
    dadl_add(cx, fit, -r->penalty,
             weighted(cx, dadl_transpose(cx, dual_coefficients(cx, r, y)), r->weights, -1));
    return dadl_keep(cx, mark, fit);
}

typedef struct {
    const dadl_ridge *ridge;
    double *leverages;
} leverage_task;

/* H_ii = v_i |F_i R^-1|^2. */
static void primal_leverages(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const leverage_task *t = argument;
    gsl_matrix *block = dadl_copy(cx, dadl_rows(cx, t->ridge->features, first, count));
    divide_by_factor(block, t->ridge->factor);
    for (size_t i = 0; i < count; i++) {
        t->leverages[first + i] = weight_of(t->ridge->weights, first + i) *
                                  dadl_dot(dadl_row(block, i), dadl_row(block, i), block->size2);
    }
}

static double *leverages_of(dadl_context *cx, const dadl_ridge *r)
{
    const size_t n = r->dual ? r->factor->size1 : r->features->size1;
    leverage_task task = {r, DADL_NEW(cx, double, n)};
    if (!r->dual) {
        dadl_parallel(cx, n, BLOCK, primal_leverages, &task);
        return task.leverages;
    }
    /* H = I - penalty V^-1 R^-1 R^-T. */
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *inverse = dadl_copy(cx, r->factor);
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'L', 'N', (int)n, inverse->data, (int)n);
    for (size_t i = 0; i < n; i++) {
        const double *upper = &DADL_AT(inverse, i, i);
        task.leverages[i] =
            1 - r->penalty / weight_of(r->weights, i) * dadl_dot(upper, upper, n - i);
    }
    dadl_leave(cx, mark);
    return task.leverages;
}

gsl_matrix *dadl_ridge_left_out(dadl_context *cx, dadl_ridge *r, const gsl_matrix *y)
{
    r->leverages = r->leverages ? r->leverages : leverages_of(cx, r);
    gsl_matrix *fit = dadl_ridge_fitted(cx, r, y);
    for (size_t i = 0; i < y->size1; i++) {
        const double h = r->leverages[i];
        for (size_t c = 0; c < y->size2; c++) {
            DADL_AT(fit, i, c) = (DADL_AT(fit, i, c) - h * DADL_AT(y, i, c)) / fmax(1 - h, JITTER);
        }
    }
    return fit;
}

/* V^1/2 (A less its weighted mean row). */
static gsl_matrix *centred(dadl_context *cx, const gsl_matrix *a, const double *weights)
{
    gsl_matrix *b = dadl_copy(cx, a);
    dadl_add_row(cx, b, -1, dadl_weighted_mean_row(cx, a, weights));
    return weights ? weighted(cx, b, weights, 0.5) : b;
}

/* U' and S^2. */
static dadl_spectrum left_vectors(dadl_context *cx, const gsl_matrix *f)
{
    if (f->size1 <= f->size2) {
        return dadl_eigen_positive(cx, dadl_gram(cx, f), f->size1);
    }
    dadl_spectrum s = dadl_eigen_positive(cx, dadl_scatter(cx, f), f->size2);
    s.vectors = dadl_mul_nt(cx, s.vectors, f);
    dadl_unit_rows(s.vectors);
    return s;
}

double dadl_best_penalty(dadl_context *cx, const gsl_matrix *f, const double *weights,
                         const gsl_matrix *y)
{
    require_room(cx, f);
    const dadl_mark mark = dadl_enter(cx);
    const size_t n = f->size1;
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        total += weight_of(weights, i);
    }
    f = centred(cx, f, weights);
    y = centred(cx, y, weights);
    const dadl_spectrum s = left_vectors(cx, f);
    const gsl_matrix *moments = dadl_mul(cx, s.vectors, y);
    const double unit = s.vectors->size1 ? dadl_norm2(f) / total : 1;
    double best = unit;
    double least = INFINITY;
    for (int step = STRONGEST; step >= WEAKEST; step--) {
        const dadl_mark each = dadl_enter(cx);
        const double penalty = unit * pow(10, step / 2.0);
        double *kept = DADL_NEW(cx, double, moments->size1);
        double *leverages = DADL_NEW(cx, double, n);
        for (size_t k = 0; k < moments->size1; k++) {
            kept[k] = s.values[k] / (s.values[k] + penalty);
            const double *u = dadl_row(s.vectors, k);
            for (size_t i = 0; i < n; i++) {
                leverages[i] += u[i] * u[i] * kept[k];
            }
        }
        gsl_matrix *shrunk = dadl_copy(cx, moments);
        dadl_scale_rows(shrunk, kept);
        gsl_matrix *residuals = dadl_copy(cx, y);
        dadl_gemm(cx, "TN", -1, s.vectors, shrunk, 1, residuals);
        double error = 0;
        for (size_t i = 0; i < n; i++) {
            const double rest = 1 - weight_of(weights, i) / total - leverages[i];
            const double *r = dadl_row(residuals, i);
            error += rest > 0 ? dadl_dot(r, r, y->size2) / (rest * rest) : 0;
        }
        if (error < least * (1 - DADL_RANK_TOLERANCE)) {
            least = error;
            best = penalty;
        }
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    return best;
}
