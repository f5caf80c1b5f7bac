#include "eval/ranking.h"

#include "core/labels.h"
#include "eval/evidence.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Rows of one fold share a fit, and the final fit differs from them all, so intervals count each
 * row as half.  That is about Nadeau and Bengio's correction for five folds.  Counting rows whole,
 * they held the test accuracy in under 80 % of the open field tasks. */
static const double ROW_WORTH = 0.5;

/* That, and less in a group, whose rows may all be right or wrong together (Kish's design effect).
 */
static double row_worth(dadl_context *cx, const dadl_folds *cv)
{
    const size_t *sizes = dadl_class_counts(cx, cv->groups.of, cv->rows, cv->groups.count);
    double squares = 0;
    for (size_t g = 0; g < cv->groups.count; g++) {
        squares += (double)sizes[g] * (double)sizes[g];
    }
    return ROW_WORTH * (double)cv->rows / squares;
}

/* The jackknife measures all rows once for each part, and more parts would add little. */
enum { MOST_PARTS = 200 };

static const dadl_interval unknown = {NAN, NAN, NAN, NAN};

dadl_ranked dadl_unmeasured(const dadl_candidate *candidate)
{
    dadl_ranked c = {candidate, NAN, unknown, .gain = unknown};
    for (size_t m = 0; m < DADL_METRICS; m++) {
        c.metrics[m] = unknown;
    }
    return c;
}

static bool is_control(const dadl_ranked *c)
{
    return c->candidate->model->method->role == DADL_CONTROL;
}

static double is_right(const dadl_folds *cv, const dadl_ranked *c, size_t row)
{
    return c->candidate->answers[row] == cv->y[row];
}

/* Labels that were picked by class do not show the target's mix.  So the interval is widened to
 * hold that of the sources' mix too, in which a row counts for its class's share. */
static void allow_for_mix(dadl_context *cx, const dadl_problem *problem, const double *rights,
                          const size_t *counts, double worth, dadl_interval *accuracy)
{
    const double *shares = dadl_labelled_shares(cx, problem, 0, problem->sources);
    double right = 0;
    double total = 0;
    double squares = 0;
    for (size_t k = 0; k < problem->classes; k++) {
        const double weight = counts[k] ? shares[k] / (double)counts[k] : 0;
        right += weight * rights[k];
        total += weight * (double)counts[k];
        squares += weight * weight * (double)counts[k];
    }
    if (total > 0) { /* with Kish's effective number of rows */
        const dadl_interval mixed =
            dadl_exact_interval(right / total, worth * total * total / squares);
        accuracy->low = fmin(accuracy->low, mixed.low);
        accuracy->high = fmax(accuracy->high, mixed.high);
    }
}

static dadl_interval exact_accuracy(dadl_context *cx, const dadl_folds *cv, const dadl_ranked *c)
{
    double *rights = DADL_NEW(cx, double, cv->problem->classes);
    for (size_t i = 0; i < cv->rows; i++) {
        rights[cv->y[i]] += is_right(cv, c, i);
    }
    const double worth = row_worth(cx, cv);
    dadl_interval accuracy =
        dadl_exact_interval(c->metrics[DADL_ACCURACY].mean, worth * (double)cv->rows);
    if (cv->by_class) {
        allow_for_mix(cx, cv->problem, rights,
                      dadl_class_counts(cx, cv->y, cv->rows, cv->problem->classes), worth,
                      &accuracy);
    }
    return accuracy;
}

/* Whether the score is a count of rows, which has exact intervals. */
static bool is_counted(const dadl_folds *cv)
{
    return cv->scheme == DADL_TARGET_FOLDS && cv->criterion.metric == DADL_ACCURACY;
}

/* Student's, in which a part of the target's rows counts as a row does. */
static dadl_interval interval_of(const dadl_folds *cv, const double *parts, size_t count)
{
    const bool shared = cv->scheme == DADL_TARGET_FOLDS;
    return dadl_paired_interval(parts, count, shared ? (1 / ROW_WORTH - 1) / (double)count : 0);
}

/* Returns the number of its parts. */
static size_t score(dadl_context *cx, const dadl_folds *cv, dadl_ranked *c)
{
    const dadl_metric metric = cv->criterion.metric;
    const gsl_matrix *measured = dadl_measure_folds(cx, cv, c->candidate);
    size_t count = 0;
    for (dadl_metric m = 0; m < DADL_METRICS; m++) {
        const double *values = dadl_defined(cx, measured, m, &count);
        c->metrics[m].mean = count ? *values : NAN;
        c->metrics[m] = count > 1 ? dadl_bounded(m, interval_of(cv, values, count)) : c->metrics[m];
    }
    double *parts = dadl_defined(cx, measured, metric, &count);
    if (cv->scheme == DADL_TARGET_FOLDS && !cv->values) {
        c->metrics[DADL_ACCURACY] = exact_accuracy(cx, cv, c);
    }
    if (is_counted(cv)) {
        parts = DADL_NEW(cx, double, count = cv->groups.count);
        for (size_t i = 0; i < cv->rows; i++) {
            parts[cv->groups.of[i]] += is_right(cv, c, i);
        }
    } else {
        if (cv->scheme == DADL_TARGET_FOLDS) {
            const dadl_outcomes outcomes = dadl_fold_outcomes(cv, c->candidate);
            count = DADL_MIN(cv->groups.count, MOST_PARTS);
            parts = dadl_pseudo_values(cx, &outcomes, metric, count);
        }
        const dadl_interval spread = dadl_bounded(metric, interval_of(cv, parts, count));
        c->metrics[metric].low = spread.low;
        c->metrics[metric].high = spread.high;
        for (size_t k = 0; k < count; k++) {
            parts[k] *= dadl_metrics[metric].direction;
        }
    }
    c->score = c->metrics[metric];
    c->parts = parts;
    return count;
}

static double balanced(const dadl_ranked *c)
{
    return c->metrics[DADL_BALANCED_ACCURACY].mean;
}

/* Of equals, the earlier candidate stays first. */
static bool precedes(const dadl_folds *cv, const dadl_ranked *a, const dadl_ranked *b)
{
    const double lead =
        dadl_metrics[cv->criterion.metric].direction * (a->score.mean - b->score.mean);
    return lead != 0 ? lead > 0 : balanced(a) > balanced(b) + 1e-9;
}

static void line_up(dadl_context *cx, const dadl_folds *cv, const dadl_candidate *candidates,
                    size_t count, dadl_ranking *r)
{
    r->ranked = DADL_NEW(cx, dadl_ranked, count);
    for (const dadl_candidate *e = candidates; e < candidates + count; e++) {
        if (!e->answers) {
            continue;
        }
        dadl_ranked next = dadl_unmeasured(e);
        size_t at = r->count++;
        if (cv->folds) {
            r->parts = score(cx, cv, &next);
            for (; at > 0 && precedes(cv, &next, &r->ranked[at - 1]); at--) {
                r->ranked[at] = r->ranked[at - 1];
            }
        }
        r->ranked[at] = next;
    }
}

static const dadl_ranked *baseline_of(const dadl_ranking *r, const dadl_candidate *preferred)
{
    const dadl_ranked *best = r->count ? r->ranked : NULL;
    for (size_t m = r->count; m-- > 0;) {
        if (preferred && r->ranked[m].candidate == preferred) {
            return &r->ranked[m];
        }
        best = r->ranked[m].candidate->constant ? best : &r->ranked[m];
    }
    return best;
}

/* A row for each candidate: its parts, less those of `rival`, if any.  The rows of those that could
 * not be picked are zero, and so count for nothing. */
static gsl_matrix *outcomes(dadl_context *cx, const dadl_ranking *r, const dadl_ranked *rival,
                            bool adapters_only)
{
    gsl_matrix *table = dadl_zeros(cx, r->count, r->parts);
    for (size_t m = 0; m < r->count; m++) {
        const dadl_ranked *c = &r->ranked[m];
        const bool counts = !c->candidate->constant && !(adapters_only && is_control(c));
        for (size_t k = 0; counts && k < r->parts; k++) {
            DADL_AT(table, m, k) = c->parts[k] - (rival ? rival->parts[k] : 0);
        }
    }
    return table;
}

/* A few sources have too few patterns of signs for any lead to stand out among them, so they get
 * Student's one-sided test, and Holm's correction. */
static double *chances_of(dadl_context *cx, gsl_rng *rng, const dadl_folds *cv,
                          const gsl_matrix *leads)
{
    if (cv->scheme == DADL_TARGET_FOLDS) {
        return dadl_chances_of_leads(cx, rng, leads);
    }
    double *chances = DADL_NEW(cx, double, leads->size1);
    for (size_t m = 0; m < leads->size1; m++) {
        const dadl_interval lead = interval_of(cv, dadl_row(leads, m), leads->size2);
        chances[m] = lead.mean > 0 ? lead.p / 2 : 1;
    }
    dadl_holm(cx, chances, leads->size1);
    return chances;
}

static void measure_gains(dadl_context *cx, gsl_rng *rng, const dadl_folds *cv, dadl_ranking *r)
{
    const double *chances = chances_of(cx, rng, cv, outcomes(cx, r, r->baseline, false));
    const double worth = row_worth(cx, cv);
    double *leads = DADL_NEW(cx, double, r->parts);
    for (dadl_ranked *c = r->ranked; c < r->ranked + r->count; c++) {
        double wins = 0;
        double losses = 0;
        for (size_t i = 0; i < cv->rows; i++) {
            wins += is_right(cv, c, i) > is_right(cv, r->baseline, i);
            losses += is_right(cv, c, i) < is_right(cv, r->baseline, i);
        }
        for (size_t k = 0; k < r->parts; k++) {
            leads[k] = c->parts[k] - r->baseline->parts[k];
        }
        c->gain = is_counted(cv)
                      ? dadl_gain_interval(worth * wins, worth * losses, worth * (double)cv->rows)
                      : dadl_bounded_gain(cv->criterion.metric, interval_of(cv, leads, r->parts));
        c->gain.p = chances[c - r->ranked];
    }
}

static const dadl_ranked *choice(const dadl_folds *cv, const dadl_ranking *r)
{
    const bool indirect = cv->by_class || cv->scheme == DADL_SOURCE_FOLDS;
    const double level = indirect ? DADL_STRONG_EVIDENCE : DADL_REAL_EVIDENCE;
    for (const dadl_ranked *c = r->ranked; c < r->baseline; c++) {
        if (c->gain.p <= level && (cv->criterion.metric != DADL_ACCURACY ||
                                   balanced(c) >= balanced(r->baseline) - 1e-9)) {
            return c;
        }
    }
    return r->baseline;
}

static void judge_adapting(dadl_context *cx, gsl_rng *rng, const dadl_folds *cv, dadl_ranking *r,
                           const dadl_candidate *preferred)
{
    const dadl_ranked *adapter = NULL;
    const dadl_ranked *control = NULL;
    for (const dadl_ranked *c = r->ranked; c < r->ranked + r->count; c++) {
        control = !control && is_control(c) ? c : control;
        adapter = !is_control(c) && (!adapter || c->candidate == r->recommended) ? c : adapter;
    }
    if (adapter && control) {
        const size_t place = (size_t)(adapter - r->ranked);
        const gsl_matrix *leads = outcomes(cx, r, control, true);
        r->adapting_chance = adapter->candidate == preferred /* which was not picked by its score */
                                 ? *chances_of(cx, rng, cv, dadl_rows(cx, leads, place, 1))
                                 : chances_of(cx, rng, cv, leads)[place];
        r->adapter = adapter;
        r->control = control;
    }
}

static void recommend(dadl_context *cx, const dadl_folds *cv, dadl_ranking *r,
                      const dadl_candidate *preferred)
{
    gsl_rng *rng = dadl_rng(cx, cv->seed);
    measure_gains(cx, rng, cv, r);
    if (!preferred || !preferred->late) {
        const dadl_ranked *chosen = choice(cv, r);
        const dadl_metric metric = cv->criterion.metric;
        const bool counted = is_counted(cv);
        const double luck =
            chosen->candidate == preferred
                ? 0
                : dadl_optimism(cx, rng, outcomes(cx, r, counted ? NULL : r->baseline, false)) *
                      (counted ? (double)r->parts / (double)cv->rows
                               : dadl_metrics[metric].direction);
        const dadl_interval *seen = &chosen->score;
        r->recommended = chosen->candidate;
        r->expected = dadl_bounded(
            metric, (dadl_interval){fmax(seen->mean - luck, dadl_metrics[metric].least),
                                    seen->low - fmax(luck, 0), seen->high - fmin(luck, 0), NAN});
    }
    judge_adapting(cx, rng, cv, r, preferred);
    const size_t classes = cv->problem->classes;
    const size_t *counts = dadl_class_counts(cx, cv->y, cv->rows, classes);
    for (size_t c = 0; c < classes; c++) {
        r->commonest = counts[c] > counts[r->commonest] ? c : r->commonest;
    }
    r->commonest_share = cv->values ? NAN : (double)counts[r->commonest] / (double)cv->rows;
}

/* Two numbers agree if they are within a quarter of the deviation of the first source's responses.
 */
static double agreement(const dadl_folds *cv, const dadl_candidate *a, const dadl_candidate *b)
{
    const dadl_domain *source = cv->problem->domains;
    const bool numbers = dadl_is_regression(cv->problem->classes);
    const double near = numbers ? gsl_stats_sd(source->values, 1, source->x->size1) / 4 : 0;
    double same = 0;
    for (size_t i = 0; i < cv->rows; i++) {
        same += numbers ? fabs(a->scores->data[i] - b->scores->data[i]) <= near
                        : a->answers[i] == b->answers[i];
    }
    return same / (double)cv->rows;
}

dadl_ranking dadl_rank(dadl_context *cx, const dadl_folds *cv, const dadl_candidate *candidates,
                       size_t count, const dadl_candidate *preferred)
{
    dadl_ranking r = {.expected = unknown, .commonest_share = NAN, .adapting_chance = NAN};
    for (size_t m = count; m-- > 0;) {
        r.recommended = candidates[m].skipped ? r.recommended : &candidates[m];
    }
    if (!r.recommended) {
        dadl_fail(cx, "no method can take these files: %s", candidates[0].skipped);
    }
    line_up(cx, cv, candidates, count, &r);
    r.baseline = baseline_of(&r, preferred);
    if (preferred && !preferred->skipped) {
        r.recommended = preferred;
    } else if (r.baseline) {
        r.recommended = r.baseline->candidate;
    }
    for (size_t m = 0; r.baseline && m < r.count; m++) {
        r.ranked[m].agreement = agreement(cv, r.ranked[m].candidate, r.baseline->candidate);
    }
    if (cv->folds && r.baseline) {
        recommend(cx, cv, &r, preferred);
    }
    return r;
}
