/* The residuals r = y - p of the labelled rows are a Gaussian process:
 *
 *     r(x) = offset + slope (p(x) - mean) + sum_k c_k (o_k(x) - p(x) + mean) + g(x) + h(x) + noise
 *
 *     offset  variance A
 *     slope   variance SLOPE A
 *     c_k     variance share_k A, so that a member can win weight from the others
 *     g       covariance T k(x, x')
 *     h       linear, with the covariance that the sources left; or none
 *
 * Five labels can find an offset and little else, and hundreds can replace the source.  No rule
 * says which: A, T, h and the noise run over a small grid, and the posterior means are averaged by
 * the evidence, N(r | 0, covariance).  The grid is in units of the response's variance in the
 * source. It gains a point for residuals beyond it, so a response in other units is followed too.
 *
 * Rasmussen and Williams, "Gaussian processes for machine learning", 2006, sections 2.2 and 5.4. */
#include "adapt/residuals.h"

#include "solvers/ridge.h"

#include <math.h>

enum { MOST = 4 };

typedef struct {
    double values[MOST];
    size_t count;
} axis;

/* These were chosen on the sets of `make regression`.  Each of the other values that were tried, up
 * to three times as large or small, changed the error by under 2 %. */
static const double SLOPE = 0.1;
static const double NUGGET = 0.1; /* of T, for what is too fine for the kernel */
static const axis AMPLITUDES = {{0.03, 0.3, 3}, 3};
static const axis LOCALS = {{0.02, 0.2, 1}, 3};
static const axis NOISES = {{1, 3}, 2}; /* of the noise in the sources */

/* Labels whose variance is this far from the source's, either way, may be in other units. */
static const double OTHER_UNITS = 25;

static axis with(axis a, double value, bool wanted)
{
    a.values[a.count] = value;
    a.count += wanted;
    return a;
}

/* Sums over the grid, by weights that are kept relative to the greatest so far. */
typedef struct {
    gsl_matrix *sums; /* n x TERMS */
    double total, greatest;
} average;

enum { LEVEL, SHARES, LOCAL, LINEAR, LEFT_OUT, TERMS };

static void add_point(dadl_context *cx, average *mean, const dadl_combination *c,
                      const gsl_matrix *const kernels[LEFT_OUT], const gsl_matrix *r,
                      const double scales[LEFT_OUT], double noise)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t n = r->size1;
    gsl_matrix *k = dadl_zeros(cx, n, n);
    for (size_t t = 0; t < LEFT_OUT; t++) {
        if (kernels[t]) {
            dadl_add(cx, k, scales[t], kernels[t]);
        }
    }
    dadl_ridge ridge = dadl_ridge_on_kernel(cx, k, c->importances, noise + 1e-10 * dadl_trace(k));
    const gsl_matrix *dual = dadl_transpose(cx, dadl_ridge_coefficients(cx, &ridge, r));
    double evidence = -dadl_inner(cx, dual, r) / 2;
    for (size_t i = 0; i < n; i++) {
        evidence -= log(DADL_AT(ridge.factor, i, i));
    }
    if (evidence > mean->greatest) {
        dadl_scale(mean->sums, exp(mean->greatest - evidence));
        mean->total *= exp(mean->greatest - evidence);
        mean->greatest = evidence;
    }
    const double weight = exp(evidence - mean->greatest);
    for (size_t t = 0; t < LEFT_OUT; t++) {
        dadl_add(cx, dadl_columns(cx, mean->sums, t, 1), weight * scales[t], dual);
    }
    dadl_add(cx, dadl_columns(cx, mean->sums, LEFT_OUT, 1), weight,
             dadl_difference(cx, r, dadl_ridge_left_out(cx, &ridge, r)));
    mean->total += weight;
    dadl_leave(cx, mark);
}

/* n x TERMS: for each kernel, the mean of its scale times the dual coefficients; and the residuals.
 */
static gsl_matrix *over_grid(dadl_context *cx, const dadl_combination *c,
                             const gsl_matrix *const kernels[LEFT_OUT], const gsl_matrix *r)
{
    const double n = (double)r->size1;
    const double square = dadl_norm2(r) / n;
    const double unexplained = dadl_norm2(dadl_centred(cx, r)) / n;
    const double variance = dadl_norm2(dadl_centred(cx, c->y)) / n;
    const bool foreign = n > 2 && variance > 0 && fabs(log(variance)) > log(OTHER_UNITS);
    const axis units = with((axis){{1}, 1}, variance, foreign);
    const axis amplitudes = with(AMPLITUDES, square, square > 3);
    const axis locals = c->local ? LOCALS : (axis){{0}, 1};
    const axis noises = with(NOISES, unexplained / c->noise, unexplained > 3 * c->noise);
    average mean = {dadl_zeros(cx, r->size1, TERMS), 0, -INFINITY};
    for (size_t point = 0; point < units.count * amplitudes.count * locals.count; point++) {
        const double unit = units.values[point % units.count];
        const double a = amplitudes.values[point / units.count % amplitudes.count];
        const double t = locals.values[point / units.count / amplitudes.count];
        for (size_t k = 0; k < noises.count * (c->linear ? 2 : 1); k++) {
            const double noise = noises.values[k % noises.count] * c->noise;
            const double scales[] = {a, unit * fmin(a, 3), unit * t,
                                     k < noises.count ? 0 : unit * noise};
            add_point(cx, &mean, c, kernels, r, scales, unit * (noise + NUGGET * t));
        }
    }
    dadl_scale(mean.sums, 1 / mean.total);
    return mean.sums;
}

dadl_residual_terms dadl_fit_residuals(dadl_context *cx, dadl_combination *c)
{
    const size_t members = c->weights->size2;
    const gsl_matrix *p = dadl_mul_nt(cx, c->outputs, c->weights);
    gsl_matrix *r = dadl_difference(cx, c->y, p);
    gsl_matrix_add_constant(r, -c->mean);
    gsl_matrix *gaps = dadl_copy(cx, c->outputs);
    for (size_t k = 0; k < members; k++) {
        dadl_add(cx, dadl_columns(cx, gaps, k, 1), -1, p);
    }
    gsl_matrix *shared = dadl_copy(cx, gaps);
    dadl_scale_columns(shared, c->shares);
    gsl_matrix *line = dadl_gram(cx, p);
    dadl_scale(line, SLOPE);
    gsl_matrix_add_constant(line, 1);
    const gsl_matrix *const kernels[] = {line, dadl_mul_nt(cx, shared, gaps), c->local, c->linear};

    const gsl_matrix *found = over_grid(cx, c, kernels, r);
    const gsl_matrix *level = dadl_columns(cx, found, LEVEL, 1);
    const gsl_matrix *won = dadl_mul_tn(cx, dadl_columns(cx, found, SHARES, 1), shared);
    c->mean += dadl_sum(level);
    dadl_scale(c->weights, 1 + SLOPE * dadl_inner(cx, level, p) - dadl_sum(won));
    dadl_add(cx, c->weights, 1, won);
    return (dadl_residual_terms){dadl_copy(cx, dadl_columns(cx, found, LOCAL, 1)),
                                 dadl_copy(cx, dadl_columns(cx, found, LINEAR, 1)),
                                 dadl_copy(cx, dadl_columns(cx, found, LEFT_OUT, 1))};
}
