#include "eval/ranking.h"

#include "core/labels.h"
#include "eval/evidence.h"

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

static const dadl_interval unknown = {NAN, NAN, NAN, NAN};

dadl_ranked dadl_unmeasured(const dadl_candidate *candidate)
{
    return (dadl_ranked){candidate, NAN, unknown, NAN, unknown};
}

static bool is_control(const dadl_ranked *c)
{
    return c->candidate->model->method->role == DADL_CONTROL;
}

static double is_right(const dadl_folds *cv, const dadl_ranked *c, size_t row)
{
    return c->candidate->answers[row] == dadl_target(cv->problem)->y[row];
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

static void score(dadl_context *cx, const dadl_folds *cv, dadl_ranked *c)
{
    const size_t *y = dadl_target(cv->problem)->y;
    const size_t *counts = dadl_class_counts(cx, y, cv->rows, cv->problem->classes);
    double *rights = DADL_NEW(cx, double, cv->problem->classes);
    for (size_t i = 0; i < cv->rows; i++) {
        rights[y[i]] += is_right(cv, c, i);
    }
    double right = 0;
    double recalls = 0;
    double classes = 0;
    for (size_t k = 0; k < cv->problem->classes; k++) {
        right += rights[k];
        recalls += counts[k] ? rights[k] / (double)counts[k] : 0;
        classes += counts[k] > 0;
    }
    const double worth = row_worth(cx, cv);
    c->accuracy = dadl_exact_interval(right / (double)cv->rows, worth * (double)cv->rows);
    if (cv->by_class) {
        allow_for_mix(cx, cv->problem, rights, counts, worth, &c->accuracy);
    }
    c->balanced_accuracy = recalls / classes;
}

/* Of equals, the earlier candidate stays first. */
static bool precedes(const dadl_ranked *a, const dadl_ranked *b)
{
    return a->accuracy.mean != b->accuracy.mean
               ? a->accuracy.mean > b->accuracy.mean
               : a->balanced_accuracy > b->balanced_accuracy + 1e-9;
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
            score(cx, cv, &next);
            for (; at > 0 && precedes(&next, &r->ranked[at - 1]); at--) {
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
        if (r->ranked[m].candidate == preferred) {
            return &r->ranked[m];
        }
        best = r->ranked[m].candidate->constant ? best : &r->ranked[m];
    }
    return best;
}

/* A row for each candidate: how often it is right in each group, less how often `rival`, if any,
 * is.  The rows of those that could not be picked are zero, and so count for nothing. */
static gsl_matrix *outcomes(dadl_context *cx, const dadl_folds *cv, const dadl_ranking *r,
                            const dadl_ranked *rival, bool adapters_only)
{
    gsl_matrix *table = dadl_zeros(cx, r->count, cv->groups.count);
    for (size_t m = 0; m < r->count; m++) {
        const dadl_ranked *c = &r->ranked[m];
        const bool counts = !c->candidate->constant && !(adapters_only && is_control(c));
        for (size_t i = 0; counts && i < cv->rows; i++) {
            DADL_AT(table, m, cv->groups.of[i]) +=
                is_right(cv, c, i) - (rival ? is_right(cv, rival, i) : 0);
        }
    }
    return table;
}

static void measure_gains(dadl_context *cx, gsl_rng *rng, const dadl_folds *cv, dadl_ranking *r)
{
    const double *chances = dadl_chances_of_leads(cx, rng, outcomes(cx, cv, r, r->baseline, false));
    const double worth = row_worth(cx, cv);
    for (size_t m = 0; m < r->count; m++) {
        double wins = 0;
        double losses = 0;
        for (size_t i = 0; i < cv->rows; i++) {
            wins += is_right(cv, &r->ranked[m], i) > is_right(cv, r->baseline, i);
            losses += is_right(cv, &r->ranked[m], i) < is_right(cv, r->baseline, i);
        }
        r->ranked[m].gain =
            dadl_gain_interval(worth * wins, worth * losses, worth * (double)cv->rows);
        r->ranked[m].gain.p = chances[m];
    }
}

static const dadl_ranked *choice(const dadl_folds *cv, const dadl_ranking *r)
{
    const double level = cv->by_class ? DADL_STRONG_EVIDENCE : DADL_REAL_EVIDENCE;
    for (const dadl_ranked *c = r->ranked; c < r->baseline; c++) {
        if (c->gain.p <= level && c->balanced_accuracy >= r->baseline->balanced_accuracy - 1e-9) {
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
        const gsl_matrix *leads = outcomes(cx, cv, r, control, true);
        r->adapting_chance = adapter->candidate == preferred /* which was not picked by its score */
                                 ? *dadl_chances_of_leads(cx, rng, dadl_rows(cx, leads, place, 1))
                                 : dadl_chances_of_leads(cx, rng, leads)[place];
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
        const double luck = chosen->candidate == preferred
                                ? 0
                                : dadl_optimism(cx, rng, outcomes(cx, cv, r, NULL, false)) *
                                      (double)cv->groups.count / (double)cv->rows;
        r->recommended = chosen->candidate;
        r->expected =
            (dadl_interval){fmax(chosen->accuracy.mean - luck, 0),
                            fmax(chosen->accuracy.low - luck, 0), chosen->accuracy.high, NAN};
    }
    judge_adapting(cx, rng, cv, r, preferred);
    const size_t classes = cv->problem->classes;
    const size_t *counts = dadl_class_counts(cx, dadl_target(cv->problem)->y, cv->rows, classes);
    for (size_t c = 0; c < classes; c++) {
        r->commonest = counts[c] > counts[r->commonest] ? c : r->commonest;
    }
    r->commonest_share = (double)counts[r->commonest] / (double)cv->rows;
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
    for (dadl_ranked *c = r.ranked; r.baseline && c < r.ranked + r.count; c++) {
        double same = 0;
        for (size_t i = 0; i < cv->rows; i++) {
            same += c->candidate->answers[i] == r.baseline->candidate->answers[i];
        }
        c->agreement = same / (double)cv->rows;
    }
    if (cv->folds && r.baseline) {
        recommend(cx, cv, &r, preferred);
    }
    return r;
}
