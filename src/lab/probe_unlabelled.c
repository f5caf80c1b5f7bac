/* Choosing a method without target labels: { "unlabelled", METHOD, ... } lets each of four scores
 * choose among the trial's method and those named.  A measure is the accuracy of the choice, less
 * that of the trial's method, in points.
 *
 *   reverse                       reverse validation (eval/folds.h), on one fold
 *   weighted, agreement, density  the scorers of eval/scorers.c
 *   hindsight                     the best method on the test rows, which bounds them all */
#include "core/labels.h"
#include "eval/folds.h"
#include "eval/scorers.h"
#include "lab/rivals.h"
#include "model/calibration.h"

enum { REVERSE, WEIGHTED, AGREEMENT, DENSITY, HINDSIGHT, SCORES };

static double round_trips(dadl_context *cx, const dadl_folds *reverse, dadl_candidate candidate)
{
    dadl_run_folds(cx, reverse, 1, &candidate);
    double right = 0;
    for (size_t i = 0; i < reverse->rows; i++) {
        right += reverse->fold_of[i] == 0 && candidate.answers[i] == reverse->y[i];
    }
    return right;
}

void dadl_probe_unlabelled(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                           dadl_bundle *result)
{
    const size_t count = trial->word_count + 1;
    dadl_candidate *candidates = dadl_candidates_of(cx, model, trial);
    const dadl_folds reverse =
        dadl_plan_reverse(cx, &trial->problem, (dadl_criterion){0}, trial->seed);
    if (dadl_target(&trial->problem)->x->size1 > 0) {
        dadl_fail(cx, "the probe 'unlabelled' needs a target with no labels");
    }
    const dadl_unlabelled_plan plan = dadl_plan_unlabelled(cx, &trial->problem, trial->seed);
    const size_t **answers = DADL_NEW(cx, const size_t *, count);
    gsl_matrix *scores = dadl_zeros(cx, SCORES, count);
    for (size_t m = 0; m < count; m++) {
        const dadl_model *settings = candidates[m].model;
        const dadl_model *whole =
            m ? dadl_trained_like(cx, settings, &trial->problem, trial->seed) : model;
        dadl_model *part = dadl_trained_like(cx, settings, &plan.rest, trial->seed);
        dadl_calibrate(cx, part, &plan.rest, trial->seed);
        answers[m] = dadl_best(cx, dadl_score_rows(cx, whole, whole->sources, plan.target));
        DADL_AT(scores, REVERSE, m) = round_trips(cx, &reverse, candidates[m]);
        DADL_AT(scores, WEIGHTED, m) = dadl_weighted_accuracy(cx, &plan, part);
        DADL_AT(scores, DENSITY, m) = dadl_neighbourhood_density(cx, &plan, part);
        DADL_AT(scores, HINDSIGHT, m) = dadl_percent_right(cx, whole, &trial->test);
    }
    const double *agreements =
        dadl_agreements(cx, answers, count, plan.target.dense->size1, trial->problem.classes);
    dadl_assign(cx, dadl_rows(cx, scores, AGREEMENT, 1), dadl_matrix_of(cx, 1, count, agreements));
    static const char *const names[] = {"reverse", "weighted", "agreement", "density", "hindsight"};
    const size_t *choices = dadl_best(cx, scores); /* of equals, the trial's own */
    const double *truth = dadl_row(scores, HINDSIGHT);
    for (size_t s = 0; s < SCORES; s++) {
        dadl_put_number(cx, result, names[s], truth[choices[s]] - *truth);
    }
}
