/* Sinkhorn's scaling, kept in range.
 *
 *   C     n x m  the cost
 *   f, g         potentials of the rows and of the columns
 *   K     n x m  exp((f_i + g_j - C_ij) / entropy)
 *   u, v         scalings, so that the plan is diag(u) K diag(v)
 *
 * A step sets v to give each column its mass, and then u to give each row its own.  Every few
 * steps, if the scalings have grown, they are absorbed into the potentials and K is made anew, so
 * nothing overflows however small the entropy.  Mass crosses a high cost only slowly, so a first
 * call starts at an entropy as large as the costs and lowers it in stages.
 *
 * Cuturi, "Sinkhorn distances", NIPS, 2013.  Schmitzer, "Stabilized sparse scaling algorithms for
 * entropy regularized transport problems", SIAM J. Scientific Computing, 2019.  The class penalty:
 * Courty, Flamary and Tuia, "Domain adaptation with regularized optimal transport", ECML, 2014. */
#include "solvers/sinkhorn.h"

#include "core/exponential.h"
#include "core/progress.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

/* Steps at the wanted entropy, which bound the time; and at each stage on the way to it. */
enum { MOST_STEPS = 1000, STAGE_STEPS = 20 };
#define STAGE_RATIO 3.0       /* between entropies: a stage costs a pass of exponentials */
#define STAGE_TOLERANCE 0.02  /* a stage only has to start the next one well */
#define SEARCH_RATIO 0.8      /* between entropies tried for a given reach */
#define MOST_SCALING 1e30     /* far from overflow, and seldom reached */
#define LEAST_EXPONENT (-200) /* keeps K, and its products with scalings, from going subnormal */

dadl_transport dadl_transport_new(dadl_context *cx, size_t rows, size_t columns)
{
    return (dadl_transport){.plan = dadl_zeros(cx, rows, columns),
                            .rows = DADL_NEW(cx, double, rows),
                            .columns = DADL_NEW(cx, double, columns)};
}

/* Makes K, with f chosen so that each row has its mass. */
static void make_kernel(dadl_transport *t, const gsl_matrix *cost, double entropy)
{
    const size_t m = cost->size2;
    for (size_t i = 0; i < cost->size1; i++) {
        const double *c = dadl_row(cost, i);
        double *k = dadl_row(t->plan, i);
        double least = INFINITY;
        for (size_t j = 0; j < m; j++) {
            k[j] = c[j] - t->columns[j];
            least = DADL_MIN(least, k[j]);
        }
        for (size_t j = 0; j < m; j++) {
            k[j] = DADL_MAX((least - k[j]) / entropy, LEAST_EXPONENT);
        }
        dadl_exponentials(k, m, 1);
        const double factor = 1 / (cblas_dasum((int)m, k, 1) * (double)cost->size1);
        cblas_dscal((int)m, factor, k, 1);
        t->rows[i] = least + entropy * log(factor);
    }
}

/* Takes steps until done, or until the scalings must be absorbed; absorbs them; counts them. */
static size_t scale(dadl_context *cx, dadl_transport *t, double entropy, double tolerance,
                    size_t most)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *k = t->plan;
    const size_t n = k->size1;
    const size_t m = k->size2;
    double *u = DADL_NEW(cx, double, n);
    double *v = DADL_NEW(cx, double, m);
    for (size_t j = 0; j < m; j++) {
        v[j] = 1;
    }
    size_t steps = 0;
    bool in_range = true;
    for (;; steps++) {
        const dadl_mark step = dadl_enter(cx);
        double *received = DADL_NEW(cx, double, m); /* K'u, in the same pass over K as u */
        for (size_t i = 0; i < n; i++) {
            u[i] = 1 / ((double)n * cblas_ddot((int)m, dadl_row(k, i), 1, v, 1));
            cblas_daxpy((int)m, u[i], dadl_row(k, i), 1, received, 1);
        }
        t->misplaced = 0;
        for (size_t j = 0; j < m; j++) {
            t->misplaced += fabs(v[j] * received[j] - 1 / (double)m);
        }
        if (t->misplaced <= tolerance || steps == most || !in_range) {
            break;
        }
        for (size_t j = 0; j < m; j++) {
            v[j] = 1 / ((double)m * received[j]);
            in_range = in_range && v[j] < MOST_SCALING && v[j] > 1 / MOST_SCALING;
        }
        dadl_leave(cx, step);
    }
    dadl_scale_rows(k, u);
    dadl_scale_columns(k, v);
    for (size_t i = 0; i < n; i++) {
        t->rows[i] += entropy * log(u[i]);
    }
    for (size_t j = 0; j < m; j++) {
        t->columns[j] += entropy * log(v[j]);
    }
    dadl_leave(cx, mark);
    return steps;
}

static void solve(dadl_context *cx, dadl_transport *t, const gsl_matrix *cost, double entropy,
                  double tolerance, size_t most)
{
    size_t steps = 0;
    do {
        make_kernel(t, cost, entropy);
        steps += scale(cx, t, entropy, tolerance, most - steps);
    } while (t->misplaced > tolerance && steps < most);
    t->steps += DADL_MAX(steps, 1);
}

void dadl_sinkhorn(dadl_context *cx, dadl_transport *t, const gsl_matrix *cost, double entropy,
                   double tolerance)
{
    dadl_require_shape(cx, cost, t->plan->size1, t->plan->size2);
    if (!dadl_is_finite(cost)) {
        dadl_fail(cx, "a cost of transport has overflowed: normalise the data");
    }
    if (t->steps == 0) {
        const double range = gsl_matrix_max(cost) - gsl_matrix_min(cost);
        const int stages = (int)(log(fmax(range / entropy, 1)) / log(STAGE_RATIO)) - 1;
        for (int stage = stages; stage > 0; stage--) {
            solve(cx, t, cost, entropy * pow(STAGE_RATIO, stage), STAGE_TOLERANCE, STAGE_STEPS);
        }
    }
    solve(cx, t, cost, entropy, tolerance, MOST_STEPS);
}

/* The mean of log plan under the plan comes from the potentials, with no logarithm to take. */
static double perplexity(dadl_context *cx, const dadl_transport *t, const gsl_matrix *cost,
                         double entropy)
{
    const size_t n = cost->size1;
    double sum = (double)n * dadl_dot(dadl_mean_row(cx, t->plan)->data, t->columns, cost->size2) -
                 dadl_inner(cx, t->plan, cost);
    for (size_t i = 0; i < n; i++) {
        sum += t->rows[i] / (double)n;
    }
    return exp(-sum / entropy) / (double)n;
}

double dadl_sinkhorn_entropy(dadl_context *cx, const gsl_matrix *cost, double reach, double least,
                             double most)
{
    const dadl_mark mark = dadl_enter(cx);
    dadl_transport t = dadl_transport_new(cx, cost->size1, cost->size2);
    double entropy = most;
    while (entropy * SEARCH_RATIO >= least) {
        solve(cx, &t, cost, entropy, STAGE_TOLERANCE, STAGE_STEPS);
        if (perplexity(cx, &t, cost, entropy) <= reach) {
            break;
        }
        entropy *= SEARCH_RATIO;
    }
    dadl_leave(cx, mark);
    return entropy;
}

/* classes x m: the penalty's slope at the present plan. */
static gsl_matrix *slopes(dadl_context *cx, const gsl_matrix *plan, const size_t *y, size_t classes,
                          double weight)
{
    const size_t m = plan->size2;
    gsl_matrix *s = dadl_zeros(cx, classes, m);
    for (size_t i = 0; i < plan->size1; i++) {
        cblas_daxpy((int)m, (double)m, dadl_row(plan, i), 1, dadl_row(s, y[i]), 1);
    }
    for (size_t k = 0; k < classes * m; k++) {
        s->data[k] = weight / (2 * sqrt(s->data[k] + DADL_SHARE_FLOOR));
    }
    return s;
}

void dadl_sinkhorn_classes(dadl_context *cx, dadl_transport *t, const gsl_matrix *cost,
                           double entropy, double tolerance, const size_t *y, size_t classes,
                           double weight, size_t rounds)
{
    dadl_sinkhorn(cx, t, cost, entropy, tolerance);
    for (size_t round = 1; round < rounds && weight > 0; round++) {
        const dadl_mark mark = dadl_enter(cx);
        dadl_advance(cx, "transporting", round, rounds);
        gsl_matrix *tangent =
            dadl_pick_rows(cx, slopes(cx, t->plan, y, classes, weight), y, cost->size1);
        dadl_add(cx, tangent, 1, cost);
        dadl_sinkhorn(cx, t, tangent, entropy, tolerance);
        dadl_leave(cx, mark);
    }
}
