/* Temperature scaling, with or without a bias for each class.  With s_i the scores of a left-out
 * row of class y and weight v_i,
 *
 *     minimise  sum_i v_i (log sum_c exp(b s_ic + o_c) - b t_i - o_y),
 *
 * which is convex in the slope b and the offsets o.  For plain likelihood t_i = s_iy, but then n
 * rows that are all right give certainty.  So, as Platt does, each row is held to be wrong with
 * probability 1 / (n + 2), in which case its class is the best of the others.
 *
 * The slope is found by Newton's method, kept within a bracket.  It takes turns with the offsets,
 * which balancing finds.
 *
 * Platt, "Probabilistic outputs for support vector machines", 1999.
 * Guo, Pleiss, Sun and Weinberger, "On calibration of modern neural networks", ICML 2017.
 * Alexandari, Kundaje and Shrikumar, "Maximum likelihood with bias-corrected calibration is
 * hard-to-beat at label shift adaptation", ICML 2020. */
#include "solvers/calibration.h"

#include "core/labels.h"
#include "solvers/shares.h"

#include <math.h>

enum { TURNS = 3, MOST_STEPS = 50 };
static const double SETTLED = 1e-5; /* a step, as a share of the slope */

/* The range of log b, on either side of one over the typical gap between scores. */
static const double LOG_RANGE = 12;

gsl_matrix *dadl_calibrated_logits(dadl_context *cx, dadl_calibration calibration,
                                   gsl_matrix *scores)
{
    const gsl_matrix *offsets = calibration.offsets;
    if (offsets) {
        dadl_require_shape(cx, offsets, 1, scores->size2);
    }
    for (size_t i = 0; i < scores->size1; i++) {
        double *row = dadl_row(scores, i);
        for (size_t c = 0; c < scores->size2; c++) {
            const double offset = offsets ? offsets->data[c] : 0;
            const bool possible = row[c] > DADL_IMPOSSIBLE && offset > DADL_IMPOSSIBLE;
            row[c] = possible ? calibration.slope * row[c] + offset : DADL_IMPOSSIBLE;
        }
    }
    return scores;
}

static size_t runner_up(const double *row, size_t classes, size_t label)
{
    size_t best = label;
    for (size_t c = 0; c < classes; c++) {
        if (c != label && row[c] > DADL_IMPOSSIBLE && (best == label || row[c] > row[best])) {
            best = c;
        }
    }
    return best;
}

typedef struct {
    const gsl_matrix *scores;
    const double *weights; /* 0 for a row whose class is impossible */
    double wanted;         /* sum_i v_i t_i */
    double gap;
    gsl_matrix *p; /* the probabilities at the last slope tried */
} evidence;

static double best_slope(dadl_context *cx, const evidence *e, dadl_calibration c)
{
    double low = exp(-LOG_RANGE) / e->gap;
    double high = exp(LOG_RANGE) / e->gap;
    for (size_t k = 0; k < MOST_STEPS; k++) {
        dadl_assign(cx, e->p, e->scores);
        dadl_softmax(dadl_calibrated_logits(cx, c, e->p), 1);
        double gradient = -e->wanted;
        double curvature = 0;
        for (size_t i = 0; i < e->p->size1; i++) {
            const double *s = dadl_row(e->scores, i);
            const double *p = dadl_row(e->p, i);
            const double mean = e->weights[i] > 0 ? dadl_dot(s, p, e->p->size2) : 0;
            gradient += e->weights[i] * mean;
            for (size_t j = 0; j < e->p->size2; j++) {
                curvature += e->weights[i] * p[j] * (s[j] - mean) * (s[j] - mean);
            }
        }
        *(gradient > 0 ? &high : &low) = c.slope;
        const double newton = c.slope - gradient / curvature;
        const double next = newton >= low && newton <= high ? newton : sqrt(low * high);
        if (fabs(next - c.slope) <= SETTLED * c.slope) {
            break;
        }
        c.slope = next;
    }
    return c.slope;
}

dadl_calibration dadl_fit_calibration(dadl_context *cx, const gsl_matrix *scores, const size_t *y,
                                      const double *weights, const gsl_matrix *priors)
{
    gsl_matrix *offsets = priors ? dadl_log_shares(cx, priors) : NULL;
    const dadl_mark mark = dadl_enter(cx);
    double *v = DADL_NEW(cx, double, scores->size1);
    evidence e = {scores, v, .p = dadl_copy(cx, scores)};
    const double doubt = 1 / (double)(scores->size1 + 2);
    for (size_t i = 0; i < scores->size1; i++) {
        const double *row = dadl_row(scores, i);
        if (row[y[i]] > DADL_IMPOSSIBLE) {
            const double lead = row[y[i]] - row[runner_up(row, scores->size2, y[i])];
            v[i] = weights ? weights[i] : 1;
            e.wanted += v[i] * (row[y[i]] - doubt * lead);
            e.gap += fabs(lead) / (double)scores->size1;
        }
    }
    dadl_calibration c = {e.gap > 0 ? 1 / e.gap : 1, offsets};
    for (size_t turn = 0; e.gap > 0 && turn < (priors ? TURNS : 1); turn++) {
        c.slope = best_slope(cx, &e, c);
        if (priors) {
            dadl_add(cx, offsets, 1, dadl_balance(cx, e.p, v, priors, 1));
        }
    }
    dadl_leave(cx, mark);
    return c;
}
