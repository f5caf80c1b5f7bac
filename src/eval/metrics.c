/* The definitions are scikit-learn's, ties included.  Every metric takes weights of rows, so that
 * resampling needs no new rows, and sorts only once.
 *
 * An interval rests on the metric's standard error under the Bayesian bootstrap, whose positive
 * weights never lose a rare class.  A share gets Wilson's interval for the number of independent
 * rows that would have that error, as Korn and Graubard do, and so keeps a width at 0 and at 1.
 *
 * Rubin, "The Bayesian bootstrap", Annals of Statistics, 1981.
 * Korn and Graubard, "Confidence intervals for proportions with small expected number of positive
 * counts estimated from survey data", Survey Methodology, 1998. */
#include "eval/metrics.h"

#include "core/labels.h"
#include "core/random.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    CLASSES = DADL_OF_CLASSES,
    POSITIVE = DADL_OF_CLASSES | DADL_OF_POSITIVE,
    RANKS = DADL_OF_PROBABILITIES,
    CONFIDENCES = DADL_OF_CONFIDENCES,
    VALUES = DADL_OF_VALUES,
    INTERVALS = DADL_OF_INTERVALS
};

const dadl_metric_info dadl_metrics[DADL_METRICS] = {
    [DADL_ACCURACY] = {"accuracy", "accuracy", CLASSES, 1, true, 0, 1},
    [DADL_BALANCED_ACCURACY] = {"balanced_accuracy", "balanced accuracy", CLASSES, 1, true, 0, 1},
    [DADL_MACRO_F1] = {"macro_f1", "macro-F1", CLASSES, 1, true, 0, 1},
    [DADL_RECALL] = {"recall", "recall", POSITIVE, 1, true, 0, 1},
    [DADL_SPECIFICITY] = {"specificity", "specificity", POSITIVE, 1, true, 0, 1},
    [DADL_AUC] = {"auc", "AUC", RANKS, 1, false, 0, 1},
    [DADL_AVERAGE_PRECISION] = {"average_precision", "average precision", RANKS, 1, false, 0, 1},
    [DADL_RECALL_AT_SPECIFICITY] = {"recall_at_specificity", "recall", RANKS, 1, true, 0, 1},
    [DADL_BRIER] = {"brier", "Brier score", RANKS, -1, false, 0, 2},
    [DADL_CALIBRATION_ERROR] = {"calibration_error", "calibration error", CONFIDENCES, -1, true, 0,
                                1},
    [DADL_CONFIDENCE_GAP] = {"confidence_gap", "confidence gap", CONFIDENCES, -1, true, 0, 1},
    [DADL_RMSE] = {"rmse", "RMSE", VALUES, -1, false, 0, INFINITY},
    [DADL_MAE] = {"mae", "MAE", VALUES, -1, false, 0, INFINITY},
    [DADL_BIAS] = {"bias", "bias", VALUES, 0, false, -INFINITY, INFINITY},
    [DADL_R2] = {"r2", "R2", VALUES, 1, false, -INFINITY, 1},
    [DADL_COVERAGE_OF_INTERVALS] = {"coverage", "coverage", INTERVALS, 0, true, 0, 1},
    [DADL_WIDTH_OF_INTERVALS] = {"width", "interval width", INTERVALS, 0, false, 0, INFINITY},
};

/* More ranges would resolve more, but a few hundred test rows would leave each to chance. */
enum { RANGES = 10 };

/* Bootstrap draws leave a standard error uncertain by 5 % at the most, and by 16 % at the least,
 * which is for tables so large that the draws would visit more cells than this. */
enum { MOST_DRAWS = 200, LEAST_DRAWS = 20, MOST_CELLS = 4000000 };

static bool has_positive(const dadl_outcomes *o)
{
    return o->criterion.decision.has_positive;
}

static unsigned contents(const dadl_outcomes *o)
{
    return (o->predicted ? DADL_OF_CLASSES : 0U) | (has_positive(o) ? DADL_OF_POSITIVE : 0U) |
           (o->probabilities ? DADL_OF_PROBABILITIES : 0U) |
           (o->confidences ? DADL_OF_CONFIDENCES : 0U) | (o->values ? DADL_OF_VALUES : 0U) |
           (o->lows ? DADL_OF_INTERVALS : 0U);
}

bool dadl_can_measure(const dadl_outcomes *outcomes, dadl_metric metric)
{
    return (dadl_metrics[metric].needs & ~contents(outcomes)) == 0;
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

/* ---- One set of weights ---- */

typedef struct {
    const dadl_outcomes *o;
    unsigned wanted;
    size_t first, end; /* the classes that are told from the rest */
    size_t **orders;   /* for each, the rows by falling probability */
    double *weights;
} gauge;

static gauge gauge_of(dadl_context *cx, const dadl_outcomes *o, unsigned wanted)
{
    const size_t first = has_positive(o) ? o->criterion.decision.positive : 0;
    gauge g = {o,
               wanted & contents(o),
               first,
               has_positive(o) ? first + 1 : o->classes,
               DADL_NEW(cx, size_t *, o->classes),
               DADL_NEW(cx, double, o->rows)};
    for (size_t c = g.first; g.wanted & RANKS && c < g.end; c++) {
        for (size_t i = 0; i < o->rows; i++) {
            g.weights[i] = DADL_AT(o->probabilities, i, c);
        }
        g.orders[c] = dadl_argsort(cx, g.weights, o->rows);
    }
    for (size_t i = 0; i < o->rows; i++) {
        g.weights[i] = 1;
    }
    return g;
}

static double *class_weights(dadl_context *cx, const gauge *g, const size_t *classes)
{
    double *sums = DADL_NEW(cx, double, g->o->classes);
    for (size_t i = 0; i < g->o->rows; i++) {
        sums[classes[i]] += g->weights[i];
    }
    return sums;
}

static void of_classes(dadl_context *cx, const gauge *g, double total, double *m)
{
    const dadl_outcomes *o = g->o;
    const double *occur = class_weights(cx, g, o->truth);
    const double *called = class_weights(cx, g, o->predicted);
    double *right = DADL_NEW(cx, double, o->classes);
    for (size_t i = 0; i < o->rows; i++) {
        right[o->truth[i]] += o->truth[i] == o->predicted[i] ? g->weights[i] : 0;
    }
    double occurring = 0;
    double involved = 0;
    for (size_t c = 0; c < o->classes; c++) {
        m[DADL_ACCURACY] += right[c];
        occurring += occur[c] > 0;
        m[DADL_BALANCED_ACCURACY] += occur[c] > 0 ? right[c] / occur[c] : 0;
        involved += occur[c] + called[c] > 0;
        m[DADL_MACRO_F1] += occur[c] > 0 ? 2 * right[c] / (occur[c] + called[c]) : 0;
    }
    m[DADL_ACCURACY] /= total;
    m[DADL_BALANCED_ACCURACY] /= occurring;
    m[DADL_MACRO_F1] /= involved;
    const size_t p = g->first;
    m[DADL_RECALL] = ratio(right[p], occur[p]);
    m[DADL_SPECIFICITY] = 1 - ratio(called[p] - right[p], total - occur[p]);
}

/* A point of a class's ROC curve, not yet scaled: the weights above a threshold. */
typedef struct {
    size_t rows;
    double hits, alarms;
} roc_point;

/* Lowers the threshold past the next probability, and all that tie with it. */
static roc_point next_point(const gauge *g, size_t c, roc_point at)
{
    const size_t *order = g->orders[c];
    const gsl_matrix *p = g->o->probabilities;
    const double threshold = DADL_AT(p, order[at.rows], c);
    do {
        const size_t i = order[at.rows++];
        *(g->o->truth[i] == c ? &at.hits : &at.alarms) += g->weights[i];
    } while (at.rows < g->o->rows && DADL_AT(p, order[at.rows], c) == threshold);
    return at;
}

static void of_probabilities(dadl_context *cx, const gauge *g, double total, double *m)
{
    const dadl_outcomes *o = g->o;
    const double *occur = class_weights(cx, g, o->truth);
    double ranked = 0;
    for (size_t c = g->first; c < g->end; c++) {
        for (size_t i = 0; i < o->rows; i++) {
            const double error = DADL_AT(o->probabilities, i, c) - (o->truth[i] == c);
            m[DADL_BRIER] += g->weights[i] * error * error / total;
        }
        const double others = total - occur[c];
        if (!(occur[c] > 0 && others > 0)) {
            continue;
        }
        ranked++;
        for (roc_point from = {0}, to; from.rows < o->rows; from = to) {
            to = next_point(g, c, from);
            const double found = (to.hits - from.hits) / occur[c];
            m[DADL_AUC] += found * (1 - (from.alarms + to.alarms) / 2 / others);
            m[DADL_AVERAGE_PRECISION] += found > 0 ? found * to.hits / (to.hits + to.alarms) : 0;
            m[DADL_RECALL_AT_SPECIFICITY] +=
                to.alarms / others <= 1 - o->criterion.specificity + 1e-12 ? found : 0;
        }
    }
    for (size_t k = DADL_AUC; k <= DADL_RECALL_AT_SPECIFICITY; k++) {
        m[k] = ratio(m[k], ranked);
    }
}

static void of_confidences(const gauge *g, double total, double *m)
{
    const dadl_outcomes *o = g->o;
    double excess[RANGES] = {0};
    for (size_t i = 0; i < o->rows; i++) {
        const size_t range = (size_t)fmin(o->confidences[i] * RANGES, RANGES - 1);
        excess[range] += g->weights[i] * (o->confidences[i] - (o->truth[i] == o->predicted[i]));
    }
    double gap = 0;
    for (size_t range = 0; range < RANGES; range++) {
        m[DADL_CALIBRATION_ERROR] += fabs(excess[range]) / total;
        gap += excess[range];
    }
    m[DADL_CONFIDENCE_GAP] = fabs(gap) / total;
}

static void of_values(const gauge *g, double total, double *m)
{
    const dadl_outcomes *o = g->o;
    double mean = 0; /* less the first value, so that equal ones have no spread at all */
    for (size_t i = 0; i < o->rows; i++) {
        mean += g->weights[i] / total * (o->values[i] - *o->values);
    }
    double spread = 0;
    for (size_t i = 0; i < o->rows; i++) {
        const double share = g->weights[i] / total;
        const double error = o->estimates[i] - o->values[i];
        m[DADL_RMSE] = hypot(m[DADL_RMSE], sqrt(share) * error);
        m[DADL_MAE] += share * fabs(error);
        m[DADL_BIAS] += share * error;
        spread = hypot(spread, sqrt(share) * (o->values[i] - *o->values - mean));
        if (o->lows) {
            m[DADL_COVERAGE_OF_INTERVALS] +=
                o->lows[i] <= o->values[i] && o->values[i] <= o->highs[i] ? g->weights[i] : 0;
            m[DADL_WIDTH_OF_INTERVALS] += share * (o->highs[i] - o->lows[i]);
        }
    }
    m[DADL_COVERAGE_OF_INTERVALS] /= total;
    m[DADL_R2] = 1 - pow(ratio(m[DADL_RMSE], spread), 2);
}

static double *measured(dadl_context *cx, const gauge *g)
{
    double *m = DADL_NEW(cx, double, DADL_METRICS);
    const dadl_mark mark = dadl_enter(cx);
    double total = 0;
    for (size_t i = 0; i < g->o->rows; i++) {
        total += g->weights[i];
    }
    if (g->wanted & CLASSES) {
        of_classes(cx, g, total, m);
    }
    if (g->wanted & RANKS) {
        of_probabilities(cx, g, total, m);
    }
    if (g->wanted & CONFIDENCES) {
        of_confidences(g, total, m);
    }
    if (g->wanted & (VALUES | INTERVALS)) {
        of_values(g, total, m);
    }
    for (size_t k = 0; k < DADL_METRICS; k++) {
        const dadl_metric_info *info = &dadl_metrics[k];
        const bool known = (info->needs & ~g->wanted) == 0 && isfinite(m[k]);
        m[k] = known ? fmin(fmax(m[k], info->least), info->most) : NAN;
    }
    dadl_leave(cx, mark);
    return m;
}

double *dadl_measure(dadl_context *cx, const dadl_outcomes *outcomes, const double *weights)
{
    const dadl_mark mark = dadl_enter(cx);
    const gauge g = gauge_of(cx, outcomes, ~0U);
    for (size_t i = 0; weights && i < outcomes->rows; i++) {
        g.weights[i] = weights[i];
    }
    return dadl_keep(cx, mark, measured(cx, &g));
}

/* ---- Resampling ---- */

dadl_interval dadl_bounded(dadl_metric metric, dadl_interval interval)
{
    interval.low = fmax(interval.low, dadl_metrics[metric].least);
    interval.high = fmin(interval.high, dadl_metrics[metric].most);
    return interval;
}

dadl_interval dadl_bounded_gain(dadl_metric metric, dadl_interval interval)
{
    const double span = dadl_metrics[metric].most - dadl_metrics[metric].least;
    return (dadl_interval){interval.mean, fmax(interval.low, -span), fmin(interval.high, span),
                           interval.p};
}

static size_t group_of(const dadl_outcomes *o, size_t row)
{
    return o->groups ? o->groups[row] : row;
}

/* How many groups a share rests on: for a metric of a class, those that hold its rarer side. */
static size_t support(dadl_context *cx, const dadl_outcomes *o, dadl_metric metric)
{
    const bool sided = has_positive(o) && metric >= DADL_RECALL && metric < DADL_BRIER;
    size_t counts[2] = {0};
    bool *seen = DADL_NEW(cx, bool, 2 * o->rows);
    for (size_t i = 0; i < o->rows; i++) {
        const size_t side = sided && o->truth[i] == o->criterion.decision.positive;
        counts[side] += !seen[2 * group_of(o, i) + side];
        seen[2 * group_of(o, i) + side] = true;
    }
    return !sided || metric == DADL_SPECIFICITY
               ? counts[0]
               : (metric == DADL_RECALL ? counts[1] : DADL_MIN(counts[0], counts[1]));
}

static dadl_interval interval_of(dadl_context *cx, const dadl_outcomes *o, dadl_metric metric,
                                 double value, double error)
{
    const dadl_metric_info *info = &dadl_metrics[metric];
    if (isnan(value)) {
        return (dadl_interval){NAN, NAN, NAN, NAN};
    }
    if (info->least == 0 && info->most == 1 && info->direction >= 0) {
        const bool counted = !o->groups && (metric == DADL_ACCURACY || info->needs == POSITIVE);
        const double rows = value * (1 - value) / (error * error);
        const bool telling = !counted && error > 1e-9 && rows >= 1;
        return dadl_share_interval(value, telling ? (size_t)rows : support(cx, o, metric));
    }
    const double reach = gsl_cdf_ugaussian_Qinv(0.025) * error;
    return dadl_bounded(metric, (dadl_interval){value, value - reach, value + reach, NAN});
}

dadl_interval *dadl_measure_with_intervals(dadl_context *cx, const dadl_outcomes *outcomes)
{
    dadl_interval *intervals = DADL_NEW(cx, dadl_interval, DADL_METRICS);
    const dadl_mark mark = dadl_enter(cx);
    const gauge g = gauge_of(cx, outcomes, ~0U);
    const double *values = measured(cx, &g);
    const size_t affordable = MOST_CELLS / (outcomes->rows * (g.end - g.first + 1));
    const size_t draws = DADL_MIN(DADL_MAX(affordable, LEAST_DRAWS), MOST_DRAWS);
    gsl_matrix *drawn = dadl_zeros(cx, DADL_METRICS, draws);
    double *of_groups = DADL_NEW(cx, double, outcomes->rows);
    gsl_rng *rng = dadl_rng(cx, 1);
    for (size_t draw = 0; draw < draws; draw++) {
        for (size_t i = 0; i < outcomes->rows; i++) {
            of_groups[i] = gsl_ran_exponential(rng, 1);
        }
        for (size_t i = 0; i < outcomes->rows; i++) {
            g.weights[i] = of_groups[group_of(outcomes, i)];
        }
        const double *again = measured(cx, &g);
        for (size_t k = 0; k < DADL_METRICS; k++) {
            DADL_AT(drawn, k, draw) = again[k];
        }
    }
    for (dadl_metric k = 0; k < DADL_METRICS; k++) {
        intervals[k] =
            interval_of(cx, outcomes, k, values[k], gsl_stats_sd(dadl_row(drawn, k), 1, draws));
    }
    dadl_leave(cx, mark);
    return intervals;
}

double *dadl_pseudo_values(dadl_context *cx, const dadl_outcomes *outcomes, dadl_metric metric,
                           size_t parts)
{
    double *pseudo = DADL_NEW(cx, double, parts);
    const dadl_mark mark = dadl_enter(cx);
    const gauge g = gauge_of(cx, outcomes, dadl_metrics[metric].needs);
    const double whole = measured(cx, &g)[metric];
    for (size_t part = 0; part < parts; part++) {
        for (size_t i = 0; i < outcomes->rows; i++) {
            g.weights[i] = group_of(outcomes, i) % parts != part;
        }
        const double without = measured(cx, &g)[metric];
        pseudo[part] = isnan(without) ? whole : without;
    }
    const double mean = gsl_stats_mean(pseudo, 1, parts);
    for (size_t part = 0; part < parts; part++) {
        pseudo[part] = whole + (double)(parts - 1) * (mean - pseudo[part]);
    }
    dadl_leave(cx, mark);
    return pseudo;
}

/* ---- Curves ---- */

/* Rows that tie stay in one fifth, which then stands for those that it swallowed too. */
static void trace_calibration(dadl_context *cx, const gauge *g, dadl_curves *curves)
{
    const dadl_outcomes *o = g->o;
    double *stated = DADL_NEW(cx, double, o->rows);
    for (size_t i = 0; i < o->rows; i++) {
        stated[i] = DADL_AT(o->probabilities, i, has_positive(o) ? g->first : o->predicted[i]);
    }
    const size_t *order = dadl_argsort(cx, stated, o->rows);
    double sum = 0;
    double right = 0;
    for (size_t k = 0, first = 0, point = 0; k < o->rows; k++) {
        const size_t i = order[k];
        sum += stated[i];
        right += o->truth[i] == (has_positive(o) ? g->first : o->predicted[i]);
        const bool tied = k + 1 < o->rows && stated[order[k + 1]] == stated[i];
        const size_t reached = tied ? point : (k + 1) * DADL_CALIBRATION_POINTS / o->rows;
        if (reached > point) {
            for (; point < reached; point++) {
                curves->stated[point] = sum / (double)(k + 1 - first);
                curves->observed[point] = right / (double)(k + 1 - first);
            }
            first = k + 1;
            sum = right = 0;
        }
    }
}

dadl_curves dadl_curves_of(dadl_context *cx, const dadl_outcomes *outcomes)
{
    dadl_curves curves = {0};
    const dadl_mark mark = dadl_enter(cx);
    const gauge g = gauge_of(cx, outcomes, RANKS);
    const double *occur = class_weights(cx, &g, outcomes->truth);
    double ranked = 0;
    for (size_t c = g.first; c < g.end; c++) {
        const double others = (double)outcomes->rows - occur[c];
        if (!(occur[c] > 0 && others > 0)) {
            continue;
        }
        ranked++;
        roc_point from = {0};
        roc_point to = {0};
        for (size_t k = 0; k < DADL_ROC_POINTS; k++) {
            const double alarms = others * (double)k / (DADL_ROC_POINTS - 1);
            while (to.rows < outcomes->rows && to.alarms <= alarms) {
                from = to;
                to = next_point(&g, c, from);
            }
            const double along =
                to.alarms > alarms ? (alarms - from.alarms) / (to.alarms - from.alarms) : 1;
            curves.recall[k] += (from.hits + along * (to.hits - from.hits)) / occur[c];
        }
    }
    for (size_t k = 0; k < DADL_ROC_POINTS; k++) {
        curves.recall[k] = ratio(curves.recall[k], ranked);
    }
    trace_calibration(cx, &g, &curves);
    dadl_leave(cx, mark);
    return curves;
}
