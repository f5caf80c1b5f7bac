/* When the warning of drift fires.  { "drift", METHOD } fits the method from the task's first
 * source alone; any further "sources" are the other domains, which play no part in the fit.  The
 * split must have a `holdout`, so that the test rows are fresh ones.  All figures are in percent.
 *
 *   accuracy               on the fresh rows
 *   fresh, fresh_30, fresh_10     warnings on all of them, and on disjoint files of 30 and 10
 *   fell                   other domains where accuracy is lower by 10 points or more
 *   fell_warned, fell_warned_30   other domains where it is, and the warning fires: on all their
 *                          rows; on 30 of them */
#include "diagnose/profile.h"
#include "features/sketch.h"
#include "lab/rivals.h"
#include "methods/registry.h"

enum { FALL = 10, SMALL = 30, TINY = 10, MOST_FILES = 10 };

/* Among disjoint files of `size` rows, drawn at random; one file if there are too few rows. */
static double percent_warned(dadl_context *cx, gsl_rng *rng, const dadl_profile *summary,
                             const gsl_matrix *x, size_t size, size_t most)
{
    size = DADL_MIN(size, x->size1);
    const size_t files = DADL_MIN(x->size1 / size, most);
    const size_t *order = dadl_permutation(cx, rng, x->size1);
    double warned = 0;
    for (size_t k = 0; k < files; k++) {
        const gsl_matrix *rows =
            dadl_pick_rows(cx, x, order + k * size, DADL_MIN(size, DADL_DRIFT_ROWS));
        warned +=
            dadl_gap_from_profile(cx, summary, dadl_narrowed(cx, dadl_dense_rowset(rows))).drifted;
    }
    return 100 * warned / (double)files;
}

void dadl_probe_drift(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                      dadl_bundle *result)
{
    if (model || trial->word_count != 1) {
        dadl_fail(cx, "write the probe as { \"drift\", METHOD }, in a spec without `methods`");
    }
    const size_t others = trial->problem.sources - 1;
    const dadl_domain pair[] = {trial->problem.domains[0], *dadl_target(&trial->problem)};
    const dadl_problem problem = {pair, 1, trial->problem.classes};
    dadl_model *fitted = dadl_model_new(cx, dadl_method_named(cx, trial->words[0]));
    dadl_train(cx, fitted, &problem, trial->seed);
    const dadl_profile summary = dadl_profile_of_target(cx, &problem, trial->seed);

    gsl_rng *rng = dadl_rng(cx, trial->seed);
    const gsl_matrix *fresh = trial->test.x;
    const double accuracy = dadl_percent_right(cx, fitted, &trial->test);
    dadl_put_number(cx, result, "accuracy", accuracy);
    dadl_put_number(cx, result, "fresh", percent_warned(cx, rng, &summary, fresh, fresh->size1, 1));
    dadl_put_number(cx, result, "fresh_30",
                    percent_warned(cx, rng, &summary, fresh, SMALL, MOST_FILES));
    dadl_put_number(cx, result, "fresh_10",
                    percent_warned(cx, rng, &summary, fresh, TINY, MOST_FILES));
    double fell = 0;
    double warned = 0;
    double warned_small = 0;
    for (size_t d = 1; d <= others; d++) {
        const dadl_domain *other = &trial->problem.domains[d];
        if (dadl_percent_right(cx, fitted, other) <= accuracy - FALL) {
            fell += 100 / (double)others;
            warned +=
                percent_warned(cx, rng, &summary, other->x, other->x->size1, 1) / (double)others;
            warned_small += percent_warned(cx, rng, &summary, other->x, SMALL, 1) / (double)others;
        }
    }
    dadl_put_number(cx, result, "fell", fell);
    dadl_put_number(cx, result, "fell_warned", warned);
    dadl_put_number(cx, result, "fell_warned_30", warned_small);
}
