#include "eval/ranking.h"

#include "core/labels.h"
#include "diagnose/shift.h"
#include "eval/evidence.h"

#include <math.h>

/* Rows of one fold share a fit, and the final fit differs from them all, so intervals count each
 * row as half.  That is about Nadeau and Bengio's correction for five folds.  Counting rows whole,
 * they held the test accuracy in under 80 % of the open field tasks. */
static const double ROW_WORTH = 0.5;

static const dadl_interval unknown = {NAN, NAN, NAN, NAN};

dadl_contender dadl_unmeasured(const dadl_entrant *entrant)
{
    return (dadl_contender){entrant, NAN, unknown, NAN, unknown};
}

static bool is_control(const dadl_contender *c)
{
    return c->entrant->model->method->role == DADL_CONTROL;
}

static double is_right(const dadl_contest *contest, const dadl_contender *c, size_t row)
{
    return c->entrant->answers[row] == dadl_target(contest->problem)->y[row];
}

/* Labels that were picked by class do not show the target's mix.  So the interval is widened to
 * hold that of the sources' mix too, in which a row counts for its class's share. */
static void allow_for_mix(dadl_context *cx, const dadl_problem *problem, const double *rights,
                          const size_t *counts, dadl_interval *accuracy)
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
            dadl_exact_interval(right / total, ROW_WORTH * total * total / squares);
        accuracy->low = fmin(accuracy->low, mixed.low);
        accuracy->high = fmax(accuracy->high, mixed.high);
    }
}

static void score(dadl_context *cx, const dadl_contest *contest, dadl_contender *c)
{
    const size_t *y = dadl_target(contest->problem)->y;
    const size_t *counts = dadl_class_counts(cx, y, contest->rows, contest->problem->classes);
    double *rights = DADL_NEW(cx, double, contest->problem->classes);
    for (size_t i = 0; i < contest->rows; i++) {
        rights[y[i]] += is_right(contest, c, i);
    }
    double right = 0;
    double recalls = 0;
    double classes = 0;
    for (size_t k = 0; k < contest->problem->classes; k++) {
        right += rights[k];
        recalls += counts[k] ? rights[k] / (double)counts[k] : 0;
        classes += counts[k] > 0;
    }
    c->accuracy =
        dadl_exact_interval(right / (double)contest->rows, ROW_WORTH * (double)contest->rows);
    if (contest->by_class) {
        allow_for_mix(cx, contest->problem, rights, counts, &c->accuracy);
    }
    c->balanced_accuracy = recalls / classes;
}

/* Of equals, the earlier entrant stays first. */
static bool precedes(const dadl_contender *a, const dadl_contender *b)
{
    return a->accuracy.mean != b->accuracy.mean
               ? a->accuracy.mean > b->accuracy.mean
               : a->balanced_accuracy > b->balanced_accuracy + 1e-9;
}

static void line_up(dadl_context *cx, const dadl_contest *contest, const dadl_entrant *entrants,
                    size_t count, dadl_ranking *r)
{
    r->contenders = DADL_NEW(cx, dadl_contender, count);
    for (const dadl_entrant *e = entrants; e < entrants + count; e++) {
        if (!e->answers) {
            continue;
        }
        dadl_contender next = dadl_unmeasured(e);
        size_t at = r->count++;
        if (contest->folds) {
            score(cx, contest, &next);
            for (; at > 0 && precedes(&next, &r->contenders[at - 1]); at--) {
                r->contenders[at] = r->contenders[at - 1];
            }
        }
        r->contenders[at] = next;
    }
}

static const dadl_contender *baseline_of(const dadl_ranking *r, const dadl_entrant *preferred)
{
    const dadl_contender *best = r->count ? r->contenders : NULL;
    for (size_t m = r->count; m-- > 0;) {
        if (r->contenders[m].entrant == preferred) {
            return &r->contenders[m];
        }
        best = r->contenders[m].entrant->constant ? best : &r->contenders[m];
    }
    return best;
}

/* A row for each contender: 1 where it is right, less 1 where `rival`, if any, is.  The rows of
 * those that could not be picked are zero, and so count for nothing. */
static gsl_matrix *outcomes(dadl_context *cx, const dadl_contest *contest, const dadl_ranking *r,
                            const dadl_contender *rival, bool adapters_only)
{
    gsl_matrix *table = dadl_zeros(cx, r->count, contest->rows);
    for (size_t m = 0; m < r->count; m++) {
        const dadl_contender *c = &r->contenders[m];
        const bool counts = !c->entrant->constant && !(adapters_only && is_control(c));
        for (size_t i = 0; counts && i < contest->rows; i++) {
            DADL_AT(table, m, i) =
                is_right(contest, c, i) - (rival ? is_right(contest, rival, i) : 0);
        }
    }
    return table;
}

static void measure_gains(dadl_context *cx, gsl_rng *rng, const dadl_contest *contest,
                          dadl_ranking *r)
{
    const double *chances =
        dadl_chances_of_leads(cx, rng, outcomes(cx, contest, r, r->baseline, false));
    for (size_t m = 0; m < r->count; m++) {
        double wins = 0;
        double losses = 0;
        for (size_t i = 0; i < contest->rows; i++) {
            wins += is_right(contest, &r->contenders[m], i) > is_right(contest, r->baseline, i);
            losses += is_right(contest, &r->contenders[m], i) < is_right(contest, r->baseline, i);
        }
        r->contenders[m].gain = dadl_gain_interval(ROW_WORTH * wins, ROW_WORTH * losses,
                                                   ROW_WORTH * (double)contest->rows);
        r->contenders[m].gain.p = chances[m];
    }
}

static const dadl_contender *choice(const dadl_contest *contest, const dadl_ranking *r)
{
    const double level = contest->by_class ? DADL_STRONG_EVIDENCE : DADL_REAL_EVIDENCE;
    for (const dadl_contender *c = r->contenders; c < r->baseline; c++) {
        if (c->gain.p <= level && c->balanced_accuracy >= r->baseline->balanced_accuracy - 1e-9) {
            return c;
        }
    }
    return r->baseline;
}

static void judge_adapting(dadl_context *cx, gsl_rng *rng, const dadl_contest *contest,
                           dadl_ranking *r, const dadl_entrant *preferred)
{
    const dadl_contender *adapter = NULL;
    const dadl_contender *control = NULL;
    for (const dadl_contender *c = r->contenders; c < r->contenders + r->count; c++) {
        control = !control && is_control(c) ? c : control;
        adapter = !is_control(c) && (!adapter || c->entrant == r->recommended) ? c : adapter;
    }
    if (adapter && control) {
        const size_t place = (size_t)(adapter - r->contenders);
        const gsl_matrix *leads = outcomes(cx, contest, r, control, true);
        r->adapting_chance = adapter->entrant == preferred /* which was not picked by its score */
                                 ? *dadl_chances_of_leads(cx, rng, dadl_rows(cx, leads, place, 1))
                                 : dadl_chances_of_leads(cx, rng, leads)[place];
        r->adapter = adapter;
        r->control = control;
    }
}

static void recommend(dadl_context *cx, const dadl_contest *contest, dadl_ranking *r,
                      const dadl_entrant *preferred)
{
    gsl_rng *rng = dadl_rng(cx, contest->seed);
    measure_gains(cx, rng, contest, r);
    if (!preferred || !preferred->late) {
        const dadl_contender *chosen = choice(contest, r);
        const double luck = chosen->entrant == preferred
                                ? 0
                                : dadl_optimism(cx, rng, outcomes(cx, contest, r, NULL, false));
        r->recommended = chosen->entrant;
        r->expected =
            (dadl_interval){fmax(chosen->accuracy.mean - luck, 0),
                            fmax(chosen->accuracy.low - luck, 0), chosen->accuracy.high, NAN};
    }
    judge_adapting(cx, rng, contest, r, preferred);
    const size_t classes = contest->problem->classes;
    const size_t *counts =
        dadl_class_counts(cx, dadl_target(contest->problem)->y, contest->rows, classes);
    for (size_t c = 0; c < classes; c++) {
        r->commonest = counts[c] > counts[r->commonest] ? c : r->commonest;
    }
    r->commonest_share = (double)counts[r->commonest] / (double)contest->rows;
}

dadl_ranking dadl_rank(dadl_context *cx, const dadl_contest *contest, const dadl_entrant *entrants,
                       size_t count, const dadl_entrant *preferred)
{
    dadl_ranking r = {.expected = unknown, .commonest_share = NAN, .adapting_chance = NAN};
    for (size_t m = count; m-- > 0;) {
        r.recommended = entrants[m].excuse ? r.recommended : &entrants[m];
    }
    if (!r.recommended) {
        dadl_fail(cx, "no method can take these files: %s", entrants[0].excuse);
    }
    line_up(cx, contest, entrants, count, &r);
    r.baseline = baseline_of(&r, preferred);
    if (preferred && !preferred->excuse) {
        r.recommended = preferred;
    } else if (r.baseline) {
        r.recommended = r.baseline->entrant;
    }
    for (dadl_contender *c = r.contenders; r.baseline && c < r.contenders + r.count; c++) {
        double same = 0;
        for (size_t i = 0; i < contest->rows; i++) {
            same += c->entrant->answers[i] == r.baseline->entrant->answers[i];
        }
        c->agreement = same / (double)contest->rows;
    }
    if (contest->folds && r.baseline) {
        recommend(cx, contest, &r, preferred);
    }
    return r;
}
