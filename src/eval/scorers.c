/* weighted    the accuracy on held-out source rows, each weighted by a logistic regression's odds
 *             that it is the target's (Sugiyama, Krauledat and Mueller, JMLR 2007)
 * agreement   how often the other candidates answer the target's rows alike
 * density     soft neighbourhood density (Saito et al., ICCV 2021): the entropy of each target
 *             row's similarities to the others, in class probabilities */
#include "eval/scorers.h"

#include "core/labels.h"
#include "core/text.h"
#include "data/sample.h"
#include "eval/folds.h"
#include "features/sketch.h"
#include "model/calibration.h"
#include "solvers/logistic.h"

#include <math.h>

enum {
    SOURCE_FOLDS = 3, /* as in reverse validation */
    MOST_ROWS = 1000, /* of each kind; the density's cost grows with their square */
};
static const double DENSITY_TEMPERATURE = 0.05; /* Saito et al.'s */

dadl_scorer dadl_scorer_named(dadl_context *cx, const char *name)
{
    static const char *const names[] = {"auto", "reverse", "weighted", "agreement", "density"};
    return name ? (dadl_scorer)dadl_lookup(cx, "scorer", name, names, DADL_COUNT(names))
                : DADL_BY_LABELS;
}

static double *importances(dadl_context *cx, const dadl_domain *held, dadl_rowset source,
                           dadl_rowset target)
{
    const size_t count = held->x->size1;
    const dadl_rowset all[] = {dadl_labelled_rows(held), source, target};
    const gsl_matrix *x = dadl_condensed(cx, dadl_narrowed(cx, dadl_rowset_stack(cx, all, 3)));
    const size_t rows = x->size1 - count;
    size_t *side = DADL_NEW(cx, size_t, rows);
    for (size_t i = source.dense->size1; i < rows; i++) {
        side[i] = 1;
    }
    const gsl_matrix *coefficients =
        dadl_logistic(cx, dadl_rows(cx, x, count, rows), side, NULL, 2, (dadl_logistic_options){0});
    const gsl_matrix *logits = dadl_logits(cx, coefficients, dadl_rows(cx, x, 0, count));
    gsl_matrix *odds = dadl_zeros(cx, 1, count);
    for (size_t i = 0; i < count; i++) {
        const double log_odds = DADL_AT(logits, i, 1) - DADL_AT(logits, i, 0);
        odds->data[i] =
            exp(fmax(fmin(log_odds, 100), -100)) * (held->weights ? held->weights[i] : 1);
    }
    dadl_scale(odds, 1 / dadl_sum(odds));
    return odds->data;
}

dadl_unlabelled_plan dadl_plan_unlabelled(dadl_context *cx, const dadl_problem *problem,
                                          uint64_t seed)
{
    bool possible = problem->sources > 0 && !dadl_is_regression(problem->classes);
    for (size_t d = 0; d < problem->sources; d++) {
        possible = possible && dadl_width(problem, d) == dadl_width(problem, problem->sources);
    }
    if (!possible) {
        dadl_fail(cx, "this scorer needs classes, and sources with the target's features; leave "
                      "out " DADL_OPTION("scorer"));
    }
    dadl_unlabelled_plan plan = {*problem};
    dadl_problem held = *problem;
    dadl_domain *rest = dadl_own_domains(cx, &plan.rest);
    dadl_domain *parts = dadl_own_domains(cx, &held);
    for (size_t d = 0; d < problem->sources; d++) {
        parts[d] = dadl_hold_out(cx, dadl_rng(cx, seed), &rest[d], SOURCE_FOLDS, 0);
    }
    gsl_rng *rng = dadl_rng(cx, seed);
    plan.held = dadl_pool_sources(cx, &held);
    plan.held = dadl_thinned_domain(cx, rng, &plan.held, MOST_ROWS);
    plan.target =
        dadl_rowset_sample(cx, rng, dadl_domain_rows(cx, dadl_target(problem)), MOST_ROWS);
    if (DADL_MIN(plan.held.x->size1, plan.target.dense->size1) < DADL_LEAST_LABELS) {
        dadl_fail(cx,
                  "there are too few rows to score by; give at least %d of a source and %d of "
                  "the target",
                  SOURCE_FOLDS * DADL_LEAST_LABELS, DADL_LEAST_LABELS);
    }
    const dadl_domain sources = dadl_pool_sources(cx, &plan.rest);
    plan.weights = importances(cx, &plan.held,
                               dadl_rowset_sample(cx, rng, dadl_labelled_rows(&sources), MOST_ROWS),
                               plan.target);
    return plan;
}

double dadl_weighted_accuracy(dadl_context *cx, const dadl_unlabelled_plan *plan,
                              const dadl_model *model)
{
    const size_t *answers =
        dadl_best(cx, dadl_score_rows(cx, model, model->sources, dadl_labelled_rows(&plan->held)));
    double sum = 0;
    for (size_t i = 0; i < plan->held.x->size1; i++) {
        sum += answers[i] == plan->held.y[i] ? plan->weights[i] : 0;
    }
    return sum;
}

double dadl_neighbourhood_density(dadl_context *cx, const dadl_unlabelled_plan *plan,
                                  const dadl_model *model)
{
    gsl_matrix *p =
        dadl_calibrated(cx, model, dadl_score_rows(cx, model, model->sources, plan->target));
    dadl_unit_rows(p);
    gsl_matrix *similarity = dadl_gram(cx, p);
    dadl_add_diagonal(similarity, -1e3);
    dadl_softmax(similarity, DENSITY_TEMPERATURE);
    double entropy = 0;
    for (size_t i = 0; i < similarity->size1 * similarity->size2; i++) {
        entropy -= similarity->data[i] > 0 ? similarity->data[i] * log(similarity->data[i]) : 0;
    }
    return entropy / (double)p->size1;
}

double *dadl_agreements(dadl_context *cx, const size_t *const *answers, size_t count, size_t rows,
                        size_t classes)
{
    gsl_matrix *votes = dadl_zeros(cx, rows, classes);
    double others = -1;
    for (size_t m = 0; m < count; m++) {
        others += answers[m] != NULL;
        for (size_t i = 0; answers[m] && i < rows; i++) {
            DADL_AT(votes, i, answers[m][i])++;
        }
    }
    double *shares = DADL_NEW(cx, double, count);
    for (size_t m = 0; m < count; m++) {
        for (size_t i = 0; answers[m] && i < rows; i++) {
            shares[m] += DADL_AT(votes, i, answers[m][i]) - 1;
        }
        shares[m] /= fmax(others, 1) * (double)rows;
    }
    return shares;
}
