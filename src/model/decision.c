/* With p(c | x) a row's probabilities and p(c) their mean over the target, the class that is
 * expected to give the best
 *
 *     accuracy           maximises  p(c | x),
 *     balanced accuracy  maximises  p(c | x) / p(c).
 *
 * So neither needs another fit, and both leave the probabilities as they are.  p(c) is the model's
 * own belief, and not the sources' share: a method may have moved it, and the ratio cancels
 * whatever prior the probabilities hold.
 *
 * Elkan, "The foundations of cost-sensitive learning", IJCAI 2001.
 * Menon, Narasimhan, Agarwal and Chawla, "On the statistical consistency of algorithms for binary
 * classification under class imbalance", ICML 2013. */
#include "model/decision.h"

#include "core/labels.h"
#include "data/sample.h"
#include "model/calibration.h"

#include <math.h>

/* Rows that are scored for the priors: these give the mean of a probability near 5 % to within a
 * tenth of itself. */
enum { PRIOR_ROWS = 2000 };

/* A class that is rarer than this is taken to be absent, and is not made up for. */
static const double LEAST_PRIOR = 1e-6;

void dadl_fit_priors(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                     uint64_t seed)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t d = dadl_row_count(dadl_target(problem)) ? problem->sources : 0;
    const dadl_rowset x = dadl_rowset_sample(
        cx, dadl_rng(cx, seed), dadl_domain_rows(cx, &problem->domains[d]), PRIOR_ROWS);
    const gsl_matrix *p = dadl_calibrated(cx, model, dadl_score_rows(cx, model, d, x));
    model->priors = dadl_keep(cx, mark, dadl_mean_row(cx, p));
}

size_t *dadl_classify(dadl_context *cx, const dadl_decision *decision, const dadl_model *model,
                      const gsl_matrix *scores, const gsl_matrix *probabilities)
{
    if (!decision->balanced && !(decision->threshold > 0)) {
        return dadl_best(cx, scores);
    }
    if (!model->calibrated || (decision->balanced && !model->priors)) {
        dadl_fail(cx, "the model is too old for " DADL_OPTION("%s") "; fit it again",
                  decision->balanced ? "balanced" : "threshold");
    }
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *merits = dadl_copy(cx, scores);
    for (size_t i = 0; i < merits->size1; i++) {
        double *row = dadl_row(merits, i);
        const double *p = dadl_row(probabilities, i);
        const bool answered = dadl_dot(row, row, merits->size2) > 0;
        for (size_t c = 0; answered && decision->balanced && c < merits->size2; c++) {
            row[c] = p[c] / fmax(model->priors->data[c], LEAST_PRIOR);
        }
        if (answered && !decision->balanced) {
            row[decision->positive] =
                p[decision->positive] >= decision->threshold ? INFINITY : -INFINITY;
        }
    }
    return dadl_keep(cx, mark, dadl_best(cx, merits));
}

void dadl_archive_decision(const dadl_archive *a, dadl_decision *decision, size_t classes)
{
    if (dadl_archive_has(a, "positive", decision->has_positive)) {
        decision->has_positive = true;
        dadl_archive_count(a, "positive", &decision->positive);
        dadl_archive_number(a, "threshold", &decision->threshold);
    }
    dadl_archive_marker(a, "balanced", &decision->balanced);
    if (decision->positive >= classes) {
        dadl_fail(a->cx, "the model's positive class is none of its classes; fit it again");
    }
}
