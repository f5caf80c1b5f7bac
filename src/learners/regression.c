/* Both are ridge regressions on features F, with a constant feature for the intercept.
 *
 *     linear   F = x
 *     kernel   F = (k(u, Z) R^-1, slope u),   R'R = k(Z, Z),   u = x on the sphere
 *
 * The first part of the second is Nystrom's approximation of the kernel, on landmarks Z that are
 * means of clusters.  A few landmarks span few directions, which matters when the rows are wide.
 * There an RBF kernel is about equally a linear one and a diagonal one.  So half of what the
 * landmarks miss of k(u, u) = 1 comes back as the squared slope, and half is added to the penalty.
 *
 * Zhang, Tsang and Kwok, "Improved Nystrom low-rank approximation and error analysis", ICML 2008.
 */
#include "learners/regression.h"

#include "core/limits.h"
#include "solvers/clusters.h"

#include <math.h>

enum { PENALTY_ROWS = 2000 }; /* that choose a penalty, which hardly depends on their number */
static const double POLE = 1;

gsl_matrix *dadl_on_sphere(dadl_context *cx, const gsl_matrix *x, double pole)
{
    gsl_matrix *u = dadl_zeros(cx, x->size1, x->size2 + 1);
    gsl_matrix_set_all(u, pole);
    dadl_assign(cx, dadl_columns(cx, u, 0, x->size2), x);
    dadl_unit_rows(u);
    return u;
}

gsl_matrix *dadl_regression_at(dadl_context *cx, const dadl_regression *f, const gsl_matrix *x)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *u = f->pole > 0 ? dadl_on_sphere(cx, x, f->pole) : x;
    gsl_matrix *y = f->kernel.axes ? dadl_apply_map(cx, &f->kernel, u)
                                   : dadl_zeros(cx, x->size1, f->linear->size1);
    if (f->linear) {
        dadl_require_shape(cx, f->linear, y->size2, u->size2 + 1);
        dadl_gemm(cx, "NT", 1, u, dadl_columns(cx, f->linear, 0, u->size2), 1, y);
        dadl_add_row(cx, y, 1, dadl_transpose(cx, dadl_columns(cx, f->linear, u->size2, 1)));
    }
    return dadl_keep(cx, mark, y);
}

void dadl_archive_regression(const dadl_archive *a, dadl_regression *f)
{
    dadl_archive_number(a, "pole", &f->pole);
    dadl_archive_optional(a, "linear", &f->linear);
    if (dadl_archive_has(a, "weights", f->kernel.axes) || !f->linear) {
        dadl_archive_map(a, &f->kernel);
    }
}

/* They must not follow the classes: a row's own landmark would then tell its class, and its
 * left-out fit would be far too good. */
dadl_map dadl_find_landmarks(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, size_t most,
                             size_t least)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *u = dadl_on_sphere(cx, dadl_sample_rows(cx, rng, x, 2 * most * least), POLE);
    const dadl_kernel kernel = {DADL_KERNEL_RBF, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, u)};
    const gsl_matrix *means = least > 1 ? dadl_find_clusters(cx, rng, u, NULL, 1, most, least).means
                                        : dadl_sample_rows(cx, rng, u, most);
    return (dadl_map){.anchors = dadl_keep(cx, mark, dadl_copy(cx, means)), .kernel = kernel};
}

/* Room for the features of some rows, with x and the constant in the last columns. */
static gsl_matrix *features_of(dadl_context *cx, size_t landmarks, const gsl_matrix *x,
                               double constant)
{
    dadl_require_room(cx, "a table of features", x->size1, landmarks + x->size2 + 1,
                      "use fewer features or landmarks");
    gsl_matrix *f = dadl_zeros(cx, x->size1, landmarks + x->size2 + 1);
    dadl_assign(cx, dadl_columns(cx, f, landmarks, x->size2), x);
    gsl_matrix_set_all(dadl_columns(cx, f, landmarks + x->size2, 1), constant);
    return f;
}

static double penalty_for(dadl_context *cx, const gsl_matrix *x, const double *weights,
                          const gsl_matrix *y)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t count = DADL_MIN(x->size1, PENALTY_ROWS);
    const size_t *rows = dadl_permutation(cx, dadl_rng(cx, 1), x->size1);
    double *some = weights ? DADL_NEW(cx, double, count) : NULL;
    for (size_t i = 0; some && i < count; i++) {
        some[i] = weights[rows[i]];
    }
    const double penalty = dadl_best_penalty(cx, dadl_pick_rows(cx, x, rows, count), some,
                                             dadl_pick_rows(cx, y, rows, count));
    dadl_leave(cx, mark);
    return penalty;
}

/* The feature for the intercept.  Rows that were centred sum to zero, as their responses do. Unless
 * the intercept is all but free, an exact fit to the other rows then gives away the one that is
 * left out. */
static double constant_for(const gsl_matrix *f, double penalty)
{
    return 10 * sqrt(penalty + dadl_norm2(f) / (double)f->size1);
}

dadl_design dadl_linear_design(dadl_context *cx, const gsl_matrix *x, const double *weights,
                               double penalty)
{
    const double constant = constant_for(x, penalty);
    return (dadl_design){
        dadl_ridge_on_features(cx, features_of(cx, 0, x, constant), weights, penalty), .slope = 1,
        .constant = constant};
}

static gsl_matrix *among(dadl_context *cx, const dadl_map *landmarks)
{
    gsl_matrix *k =
        dadl_kernel_matrix(cx, landmarks->kernel, landmarks->anchors, landmarks->anchors);
    dadl_add_diagonal(k, 1e-6); /* for landmarks that nearly repeat */
    return k;
}

dadl_design dadl_kernel_design(dadl_context *cx, const gsl_matrix *x, const double *weights,
                               const dadl_map *landmarks, double penalty)
{
    const size_t m = landmarks->anchors->size1;
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *u = dadl_on_sphere(cx, x, POLE);
    gsl_matrix *f = features_of(cx, m, u, 0);
    gsl_matrix *lifted = dadl_columns(cx, f, 0, m);
    if (m > 0) {
        dadl_assign(cx, lifted, dadl_kernel_matrix(cx, landmarks->kernel, u, landmarks->anchors));
        dadl_whiten(cx, lifted, among(cx, landmarks));
    }
    const double missed = fmax(1 - dadl_norm2(lifted) / (double)x->size1, 0);
    const double slope = sqrt(missed / 2);
    dadl_scale(dadl_columns(cx, f, m, u->size2), slope);
    return (dadl_design){
        dadl_ridge_on_features(cx, dadl_keep(cx, mark, f), weights, penalty + missed / 2),
        {POLE, .kernel = m > 0 ? *landmarks : (dadl_map){0}},
        slope};
}

dadl_regression dadl_regression_of(dadl_context *cx, const dadl_design *design, gsl_matrix *w)
{
    dadl_regression f = design->form;
    const size_t m = f.kernel.anchors ? f.kernel.anchors->size1 : 0;

    gsl_matrix *linear = dadl_columns(cx, w, m, w->size2 - m);
    dadl_scale(dadl_columns(cx, linear, 0, linear->size2 - 1), design->slope);
    dadl_scale(dadl_columns(cx, linear, linear->size2 - 1, 1), design->constant);
    f.linear = linear;
    if (m > 0) {
        gsl_matrix *inverse_root = dadl_identity(cx, m);
        dadl_whiten(cx, inverse_root, among(cx, &f.kernel));
        f.kernel.axes = dadl_mul_nt(cx, dadl_columns(cx, w, 0, m), inverse_root);
    }
    return f;
}

dadl_regression dadl_regress(dadl_context *cx, const dadl_design *design, const gsl_matrix *y)
{
    return dadl_regression_of(cx, design, dadl_ridge_coefficients(cx, &design->ridge, y));
}

dadl_design dadl_tuned_design(dadl_context *cx, const gsl_matrix *x, const double *weights,
                              const dadl_map *landmarks, const gsl_matrix *y)
{
    if (!landmarks) {
        return dadl_linear_design(cx, x, weights, penalty_for(cx, x, weights, y));
    }
    dadl_design design = dadl_kernel_design(cx, x, weights, landmarks, 1);
    const gsl_matrix *f = design.ridge.features;
    const double penalty = penalty_for(cx, f, weights, y);
    design.constant = constant_for(f, penalty);
    gsl_matrix_set_all(dadl_columns(cx, f, f->size2 - 1, 1), design.constant);
    design.ridge = dadl_ridge_on_features(cx, f, weights, penalty);
    return design;
}
