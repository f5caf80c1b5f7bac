/* What comes of following `dadl compare`: { "ranking", ROWS, METHOD, ... } ranks the trial's
 * method, as the default, and the others named, on ROWS rows a domain, as with --rows.  Each is
 * then fitted to the whole trial, and scored on its test rows.  All figures are in percent or
 * points.
 *
 *   followed        the accuracy of the recommended method, less the default's
 *   top_scorer      the same for whichever method scored highest, as a control
 *   left            whether the recommended method is not the default
 *   covered         whether its interval holds its accuracy
 *   all_covered     the share of all methods' intervals that hold theirs
 *   gains_covered   likewise for their gains over the default */
#include "core/text.h"
#include "data/sample.h"
#include "eval/ranking.h"
#include "lab/rivals.h"

#include <math.h>

static double holds(const dadl_interval *interval, double percent)
{
    return 100 * (100 * interval->low <= percent + 1e-9 && percent <= 100 * interval->high + 1e-9);
}

void dadl_probe_ranking(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                        dadl_bundle *result)
{
    double rows = 0;
    if (trial->word_count < 2 || !dadl_parse_number(trial->words[0], &rows) || rows < 10) {
        dadl_fail(cx, "write the probe as { \"ranking\", \"500\", \"logistic\", ... }");
    }
    dadl_trial named = *trial;
    named.words++;
    named.word_count--;
    const size_t count = trial->word_count;
    dadl_candidate *candidates = dadl_candidates_of(cx, model, &named);
    const dadl_problem thin =
        dadl_thinned(cx, dadl_rng(cx, trial->seed), &trial->problem, (size_t)fmin(rows, 1e9));
    const dadl_folds cv = dadl_plan_folds(cx, &thin, (dadl_criterion){0}, trial->seed);
    if (!cv.folds) {
        dadl_fail(cx,
                  "the probe 'ranking' needs %d target labels or more, or none and several sources",
                  DADL_LEAST_LABELS);
    }
    dadl_cross_validate(cx, &cv, candidates, count, INFINITY);
    for (size_t m = 0; m < count; m++) {
        if (candidates[m].skipped) {
            dadl_fail(cx, "%s", candidates[m].skipped);
        }
    }
    const dadl_ranking r = dadl_rank(cx, &cv, candidates, count, candidates);

    double *truth = DADL_NEW(cx, double, count);
    for (size_t m = 0; m < count; m++) {
        const dadl_model *fitted =
            m ? dadl_trained_like(cx, candidates[m].model, &trial->problem, trial->seed) : model;
        truth[m] = dadl_percent_right(cx, fitted, &trial->test);
    }
    double covered = 0;
    double gains_covered = 0;
    for (const dadl_ranked *c = r.ranked; c < r.ranked + count; c++) {
        covered += holds(&c->score, truth[c->candidate - candidates]);
        gains_covered +=
            c == r.baseline ? 0 : holds(&c->gain, truth[c->candidate - candidates] - *truth);
    }
    dadl_put_number(cx, result, "followed", truth[r.recommended - candidates] - *truth);
    dadl_put_number(cx, result, "top_scorer", truth[r.ranked->candidate - candidates] - *truth);
    dadl_put_number(cx, result, "left", 100 * (r.recommended != candidates));
    dadl_put_number(cx, result, "covered", holds(&r.expected, truth[r.recommended - candidates]));
    dadl_put_number(cx, result, "all_covered", covered / (double)count);
    dadl_put_number(cx, result, "gains_covered", gains_covered / (double)(count - 1));
}
