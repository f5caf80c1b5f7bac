/* What twenty labels are worth.  The trial's model, fitted without them, suggests some of the
 * unlabelled rows; those get their true labels, and the method is fitted again.  The split must
 * have a `holdout`, so that all choices are scored on the same rows, of which none could be chosen.
 *
 *   suggested   the accuracy with the suggested labels, in percent
 *   drawn       with as many drawn at random: the mean of two draws
 *   advantage   the first less the second */
#include "diagnose/suggest.h"
#include "features/sketch.h"
#include "lab/rivals.h"
#include "model/calibration.h"

enum { LABELS = 20, DRAWS = 2 };

static double accuracy_with(dadl_context *cx, const dadl_model *settings, const dadl_trial *trial,
                            const size_t *rows)
{
    dadl_problem problem = trial->problem;
    dadl_domain *domains = dadl_own_domains(cx, &problem);
    dadl_domain *target = &domains[problem.sources];
    bool *chosen = DADL_NEW(cx, bool, target->unlabelled->size1);
    for (size_t k = 0; k < LABELS; k++) {
        chosen[rows[k]] = trial->unlabelled_truth[rows[k]] < problem.classes;
    }
    dadl_domain all = {target->unlabelled, trial->unlabelled_truth, target->unlabelled};
    *target = dadl_take_labelled(cx, &all, chosen);
    target->unlabelled = all.x;
    return dadl_percent_right(cx, dadl_trained_like(cx, settings, &problem, trial->seed),
                              &trial->test);
}

void dadl_probe_suggest(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                        dadl_bundle *result)
{
    const dadl_model *settings = dadl_candidates_of(cx, model, trial)->model;
    const dadl_domain *target = dadl_target(&trial->problem);
    const gsl_matrix *pool = target->unlabelled;
    if (target->x->size1 > 0 || pool->size1 < LABELS || pool->size1 > DADL_SUGGESTION_POOL) {
        dadl_fail(cx, "the probe 'suggest' needs from %d to %d target rows, none with a label",
                  LABELS, DADL_SUGGESTION_POOL);
    }
    dadl_model calibrated = *model; /* gains a temperature, which changes no answer */
    dadl_calibrate(cx, &calibrated, &trial->problem, trial->seed);
    const gsl_matrix *probabilities = dadl_calibrated(cx, &calibrated, dadl_score(cx, model, pool));
    const double suggested =
        accuracy_with(cx, settings, trial,
                      dadl_rows_to_label(cx, dadl_narrowed(cx, dadl_dense_rowset(pool)),
                                         probabilities, 0, LABELS));
    gsl_rng *rng = dadl_rng(cx, trial->seed);
    double drawn = 0;
    for (size_t k = 0; k < DRAWS; k++) {
        drawn += accuracy_with(cx, settings, trial, dadl_permutation(cx, rng, pool->size1)) / DRAWS;
    }
    dadl_put_number(cx, result, "suggested", suggested);
    dadl_put_number(cx, result, "drawn", drawn);
    dadl_put_number(cx, result, "advantage", suggested - drawn);
}
