/* How well novelty finds the test rows of classes that no source has; see the split key `unseen`.
 * Novelty does not depend on the method, so the spec needs none.  The first four are areas under
 * the ROC curve, in percent.
 *
 *   novelty         as `dadl predict --novelty` gives it
 *   probability     one less the top probability of a logistic regression
 *   distance        to the nearest source row, standardised on the source
 *   distance_z      the same, with each domain standardised by itself
 *   new_marked, old_marked     the percentage of such rows, and of the others, above 0.5 */
#include "core/labels.h"
#include "diagnose/novelty.h"
#include "features/preprocess.h"
#include "features/sketch.h"
#include "lab/trial.h"
#include "solvers/logistic.h"

static double area(const double *scores, const bool *is_new, size_t count)
{
    double above = 0;
    double pairs = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; is_new[i] && k < count; k++) {
            above += is_new[k] ? 0 : (scores[i] > scores[k]) + (scores[i] == scores[k]) / 2.0;
            pairs += !is_new[k];
        }
    }
    return 100 * above / pairs;
}

/* The highest entry of each row, negated. */
static double *negated_tops(dadl_context *cx, const gsl_matrix *values)
{
    const size_t *top = dadl_best(cx, values);
    double *negated = DADL_NEW(cx, double, values->size1);
    for (size_t i = 0; i < values->size1; i++) {
        negated[i] = -DADL_AT(values, i, top[i]);
    }
    return negated;
}

static double *nearest(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *source)
{
    gsl_matrix *nearness = dadl_distances2(cx, x, source);
    dadl_scale(nearness, -1);
    return negated_tops(cx, nearness);
}

static void put_rivals(dadl_context *cx, const dadl_trial *trial, const dadl_domain *pool,
                       const bool *is_new, dadl_bundle *result)
{
    const size_t rows = trial->test.x->size1;
    gsl_matrix *source = dadl_copy(cx, pool->x);
    gsl_matrix *test = dadl_copy(cx, trial->test.x);
    gsl_matrix *by_itself = dadl_copy(cx, test);
    dadl_preprocess(cx, "zscore", dadl_preprocess_fit(cx, "zscore", source), test);
    dadl_preprocess_fit(cx, "zscore", by_itself);
    gsl_matrix *probabilities =
        dadl_logits(cx,
                    dadl_logistic(cx, source, pool->y, NULL, trial->problem.classes,
                                  (dadl_logistic_options){0}),
                    test);
    dadl_softmax(probabilities, 1);
    dadl_put_number(cx, result, "probability", area(negated_tops(cx, probabilities), is_new, rows));
    dadl_put_number(cx, result, "distance", area(nearest(cx, test, source), is_new, rows));
    dadl_put_number(cx, result, "distance_z", area(nearest(cx, by_itself, source), is_new, rows));
}

void dadl_probe_novelty(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                        dadl_bundle *result)
{
    (void)model;
    const size_t rows = trial->test.x->size1;
    const dadl_domain pool = dadl_pool_sources(cx, &trial->problem);
    const size_t *taught = dadl_class_counts(cx, pool.y, pool.x->size1, trial->problem.classes);
    const dadl_novelty_summary summary = dadl_fit_novelty(cx, &trial->problem, trial->seed);
    const double *novelty =
        dadl_novelty_of(cx, &summary, dadl_narrowed(cx, dadl_dense_rowset(trial->test.x)));
    bool *is_new = DADL_NEW(cx, bool, rows);
    double counts[2] = {0, 0};
    double marked[2] = {0, 0};
    for (size_t i = 0; i < rows; i++) {
        is_new[i] = !taught[trial->test.y[i]];
        counts[is_new[i]]++;
        marked[is_new[i]] += novelty[i] > DADL_NOVEL;
    }
    dadl_put_number(cx, result, "old_marked", 100 * marked[0] / counts[0]);
    if (counts[1] > 0) {
        dadl_put_number(cx, result, "new_marked", 100 * marked[1] / counts[1]);
        dadl_put_number(cx, result, "novelty", area(novelty, is_new, rows));
        put_rivals(cx, trial, &pool, is_new, result);
    }
}
