/* Choosing a method without target labels: { "unlabelled", METHOD, ... } lets each of four scores
 * choose among the trial's method and those named.  A measure is the accuracy of the choice, less
 * that of the trial's method, in points.
 *
 *   reverse     reverse validation (Zhong et al., ECML PKDD 2010), on one fold
 *   weighted    the accuracy on held-out source rows, weighted by a logistic regression's odds that
 *               a row is the target's (Sugiyama, Krauledat and Mueller, JMLR 2007)
 *   agreement   how often the other methods answer the target's rows alike
 *   density     soft neighbourhood density (Saito et al., ICCV 2021): the entropy of each target
 *               row's similarities to the others, in class probabilities
 *   hindsight   the best method on the test rows, which bounds them all */
#include "core/labels.h"
#include "data/sample.h"
#include "diagnose/sketch.h"
#include "eval/folds.h"
#include "lab/rivals.h"
#include "model/calibration.h"
#include "solvers/logistic.h"

#include <math.h>

enum { REVERSE, WEIGHTED, AGREEMENT, DENSITY, HINDSIGHT, SCORES };

enum { SOURCE_FOLDS = 3 };                      /* as in reverse validation */
static const double DENSITY_TEMPERATURE = 0.05; /* Saito et al.'s */

static double *importances(dadl_context *cx, const gsl_matrix *held, const gsl_matrix *source,
                           const gsl_matrix *target)
{
    const gsl_matrix *x = dadl_condensed(cx, dadl_stack(cx, held, dadl_stack(cx, source, target)));
    const size_t rows = source->size1 + target->size1;
    size_t *side = DADL_NEW(cx, size_t, rows);
    for (size_t i = source->size1; i < rows; i++) {
        side[i] = 1;
    }
    const gsl_matrix *coefficients = dadl_logistic(cx, dadl_rows(cx, x, held->size1, rows), side,
                                                   NULL, 2, (dadl_logistic_options){0});
    const gsl_matrix *logits = dadl_logits(cx, coefficients, dadl_rows(cx, x, 0, held->size1));
    double *odds = DADL_NEW(cx, double, held->size1);
    for (size_t i = 0; i < held->size1; i++) {
        odds[i] = exp(fmin(DADL_AT(logits, i, 1) - DADL_AT(logits, i, 0), 100));
    }
    return odds;
}

static double weighted_rights(dadl_context *cx, const dadl_model *model, const dadl_domain *held,
                              const double *weights)
{
    const size_t *answers = dadl_best(cx, dadl_score(cx, model, held->x));
    double sum = 0;
    for (size_t i = 0; i < held->x->size1; i++) {
        sum += answers[i] == held->y[i] ? weights[i] : 0;
    }
    return sum;
}

static double round_trips(dadl_context *cx, const dadl_folds *reverse, dadl_candidate candidate)
{
    dadl_run_folds(cx, reverse, 1, &candidate);
    double right = 0;
    for (size_t i = 0; i < reverse->rows; i++) {
        right += reverse->fold_of[i] == 0 && candidate.answers[i] == reverse->y[i];
    }
    return right;
}

static double density(dadl_context *cx, gsl_matrix *probabilities)
{
    dadl_unit_rows(probabilities);
    gsl_matrix *similarity = dadl_gram(cx, probabilities);
    dadl_add_diagonal(similarity, -1e3);
    dadl_softmax(similarity, DENSITY_TEMPERATURE);
    double entropy = 0;
    for (size_t i = 0; i < similarity->size1 * similarity->size2; i++) {
        entropy -= similarity->data[i] > 0 ? similarity->data[i] * log(similarity->data[i]) : 0;
    }
    return entropy;
}

void dadl_probe_unlabelled(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                           dadl_bundle *result)
{
    const size_t count = trial->word_count + 1;
    dadl_candidate *candidates = dadl_candidates_of(cx, model, trial);
    const gsl_matrix *target = dadl_target(&trial->problem)->unlabelled;
    const dadl_folds reverse =
        dadl_plan_reverse(cx, &trial->problem, (dadl_criterion){0}, trial->seed);
    if (dadl_target(&trial->problem)->x->size1 > 0 ||
        trial->problem.domains->x->size2 != target->size2) {
        dadl_fail(cx, "the probe 'unlabelled' needs like features, and no target labels");
    }
    dadl_problem less = trial->problem;
    dadl_domain *domains = dadl_own_domains(cx, &less);
    const dadl_domain held = dadl_hold_out(cx, dadl_rng(cx, trial->seed), domains, SOURCE_FOLDS, 0);
    const double *weights = importances(cx, held.x, domains->x, target);

    gsl_matrix *scores = dadl_zeros(cx, SCORES, count);
    for (size_t m = 0; m < count; m++) {
        const dadl_model *settings = candidates[m].model;
        const dadl_model *whole =
            m ? dadl_trained_like(cx, settings, &trial->problem, trial->seed) : model;
        dadl_model *part = dadl_trained_like(cx, settings, &less, trial->seed);
        dadl_calibrate(cx, part, &less, trial->seed);
        candidates[m].answers = dadl_best(cx, dadl_score(cx, whole, target));
        DADL_AT(scores, REVERSE, m) = round_trips(cx, &reverse, candidates[m]);
        DADL_AT(scores, WEIGHTED, m) = weighted_rights(cx, part, &held, weights);
        DADL_AT(scores, DENSITY, m) =
            density(cx, dadl_calibrated(cx, part, dadl_score(cx, part, target)));
        DADL_AT(scores, HINDSIGHT, m) = dadl_percent_right(cx, whole, &trial->test);
    }
    for (size_t pair = 0; pair < count * count; pair++) {
        for (size_t i = 0; i < target->size1; i++) {
            DADL_AT(scores, AGREEMENT, pair / count) +=
                candidates[pair / count].answers[i] == candidates[pair % count].answers[i];
        }
    }
    static const char *const names[] = {"reverse", "weighted", "agreement", "density", "hindsight"};
    const size_t *choices = dadl_best(cx, scores); /* of equals, the trial's own */
    const double *truth = dadl_row(scores, HINDSIGHT);
    for (size_t s = 0; s < SCORES; s++) {
        dadl_put_number(cx, result, names[s], truth[choices[s]] - *truth);
    }
}
