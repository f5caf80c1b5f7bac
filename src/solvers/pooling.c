/* The cost is convex:
 *
 *     sum_i (log sum_c exp Z_ic - Z_iy)  +  sum_e (u_e - mean_e)^2 / (2 variance_e),   u >= 0.
 *
 * Each step minimises its quadratic model under the bound, by coordinate descent, and is halved
 * until the cost falls.
 *
 * Heskes, "Selecting weighting factors in logarithmic opinion pools", NIPS 1997. */
#include "solvers/pooling.h"

#include "core/labels.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 50, MOST_HALVINGS = 30, SWEEPS = 200 };
static const double SETTLED = 1e-9; /* a step's gain, for each row */

gsl_matrix *dadl_pool_logits(dadl_context *cx, const dadl_pool *pool, const double *weights)
{
    gsl_matrix *z = dadl_zeros(cx, pool->opinions[0]->size1, pool->offset->size2);
    dadl_add_row(cx, z, 1, pool->offset);
    for (size_t e = 0; e < pool->count; e++) {
        dadl_add(cx, z, weights[e], pool->opinions[e]);
    }
    return z;
}

static double weight_of(const dadl_pool *pool, size_t row)
{
    return pool->row_weights ? pool->row_weights[row] : 1;
}

/* Also leaves the rows' probabilities in `p`. */
static double cost_at(dadl_context *cx, const dadl_pool *pool, const double *weights,
                      gsl_matrix **p)
{
    *p = dadl_pool_logits(cx, pool, weights);
    dadl_softmax(*p, 1);
    double cost = 0;
    for (size_t i = 0; i < (*p)->size1; i++) {
        cost -= weight_of(pool, i) * log(fmax(DADL_AT(*p, i, pool->y[i]), 1e-300));
    }
    for (size_t e = 0; e < pool->count; e++) {
        const double away = weights[e] - pool->means[e];
        cost += pool->variances[e] > 0 ? away * away / (2 * pool->variances[e]) : 0;
    }
    return cost;
}

double dadl_pool_cost(dadl_context *cx, const dadl_pool *pool, const double *weights)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *p = NULL;
    const double cost = cost_at(cx, pool, weights, &p);
    dadl_leave(cx, mark);
    return cost;
}

/* The labels' part of the cost's Hessian, the covariance of the opinions under each row's
 * probabilities; and of its gradient. */
static gsl_matrix *derivatives(dadl_context *cx, const dadl_pool *pool, const gsl_matrix *p,
                               double *gradient)
{
    const size_t classes = p->size2;
    gsl_matrix *hessian = dadl_zeros(cx, pool->count, pool->count);
    gsl_matrix *centred = dadl_zeros(cx, pool->count, classes);
    double *weighted = DADL_NEW(cx, double, classes);
    for (size_t i = 0; i < p->size1; i++) {
        for (size_t e = 0; e < pool->count; e++) {
            const double *f = dadl_row(pool->opinions[e], i);
            const double expected = dadl_dot(f, dadl_row(p, i), classes);
            gradient[e] += weight_of(pool, i) * (expected - f[pool->y[i]]);
            for (size_t c = 0; c < classes; c++) {
                DADL_AT(centred, e, c) = f[c] - expected;
                weighted[c] = weight_of(pool, i) * (f[c] - expected) * DADL_AT(p, i, c);
            }
            for (size_t k = 0; k <= e; k++) {
                DADL_AT(hessian, e, k) += dadl_dot(weighted, dadl_row(centred, k), classes);
                DADL_AT(hessian, k, e) = DADL_AT(hessian, e, k);
            }
        }
    }
    return hessian;
}

static double *newton_step(dadl_context *cx, const dadl_pool *pool, const double *weights,
                           const gsl_matrix *p)
{
    double *gradient = DADL_NEW(cx, double, pool->count);
    const gsl_matrix *hessian = derivatives(cx, pool, p, gradient);
    double *step = DADL_NEW(cx, double, pool->count);
    for (size_t k = 0; k < SWEEPS * pool->count; k++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the loop needs a count above 0 */
        const size_t e = k % pool->count;
        if (pool->variances[e] > 0) {
            const double slope = gradient[e] + dadl_dot(dadl_row(hessian, e), step, pool->count) +
                                 (weights[e] + step[e] - pool->means[e]) / pool->variances[e];
            const double curvature = DADL_AT(hessian, e, e) + 1 / pool->variances[e];
            step[e] = fmax(step[e] - slope / curvature, -weights[e]);
        }
    }
    return step;
}

double *dadl_pool_weights(dadl_context *cx, const dadl_pool *pool)
{
    double *weights = DADL_NEW(cx, double, pool->count);
    memcpy(weights, pool->means, pool->count * sizeof *weights);
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *p = NULL;
    double cost = cost_at(cx, pool, weights, &p);
    for (size_t k = 0; k < MOST_STEPS; k++) {
        const double *step = newton_step(cx, pool, weights, p);
        double *tried = DADL_NEW(cx, double, pool->count);
        double lower = INFINITY;
        for (int halvings = 0; halvings < MOST_HALVINGS && !(lower <= cost); halvings++) {
            for (size_t e = 0; e < pool->count; e++) {
                tried[e] = weights[e] + ldexp(step[e], -halvings);
            }
            const dadl_mark each = dadl_enter(cx);
            lower = cost_at(cx, pool, tried, &p);
            dadl_keep(cx, each, lower <= cost ? p : NULL);
        }
        if (!(lower <= cost)) {
            break;
        }
        memcpy(weights, tried, pool->count * sizeof *weights);
        if (cost - lower <= SETTLED * (double)p->size1) {
            break;
        }
        cost = lower;
        dadl_keep(cx, mark, p);
    }
    dadl_leave(cx, mark);
    return weights;
}
