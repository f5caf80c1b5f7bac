/* What the rows that `dadl correct` writes are worth to a user who trains on the source alone.  A
 * method without a map stands for no correction.  Rows are taken in the source's z-scores, along
 * its 50 principal axes, and all but the last measure are percentages.
 *
 *   by_logistic, by_neighbours  the accuracy of logistic regression, and of five nearest neighbours
 *   accuracy    the mean of those two, in place of the method's own; likewise its other scores
 *   mixing      of a target row's ten nearest rows of its own class, the source's share, over what
 *               it would be if the domains were mixed at random
 *   separation  of a row's ten nearest in both domains, the share that is of its class
 *   change      the root mean square change of a number, in the source's standard deviations */
#include "core/labels.h"
#include "data/names.h"
#include "eval/metrics.h"
#include "features/decoder.h"
#include "features/preprocess.h"
#include "lab/trial.h"
#include "learners/learner.h"
#include "solvers/pca.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { AXES = 50, VOTERS = 5, NEIGHBOURS = 10 };

/* As in the command, categories and outliers stay as they are. */
static gsl_matrix *corrected(dadl_context *cx, const dadl_model *model, const dadl_trial *trial)
{
    gsl_matrix *x = dadl_copy(cx, trial->test.x);
    if (!model || !model->method->correct) {
        return x;
    }
    const size_t width = dadl_encoder_layout(cx, trial->encoder, model->sources).width;
    const size_t *features = dadl_numeric_features(cx, trial->encoder, model->sources,
                                                   &(dadl_table){dadl_zeros(cx, 0, width)});
    const bool *outliers = dadl_outliers(cx, &model->outliers, dadl_dense_rowset(x));
    const gsl_matrix *y = dadl_correct_rows(cx, model, model->sources, x);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < width && !outliers[i]; j++) {
            if (features[j] != DADL_NOWHERE) {
                DADL_AT(x, i, features[j]) = DADL_AT(y, i, features[j]);
            }
        }
    }
    return x;
}

/* Returns the five neighbours' votes for each target row. */
static gsl_matrix *judge_neighbours(dadl_context *cx, const dadl_domain *both, size_t sources,
                                    size_t classes, dadl_bundle *result)
{
    const size_t n = both->x->size1;
    const size_t *y = both->y;
    const size_t *all = dadl_class_counts(cx, y, n, classes);
    const size_t *in_source = dadl_class_counts(cx, y, sources, classes);
    const gsl_matrix *distances = dadl_distances2(cx, both->x, both->x);
    gsl_matrix *votes = dadl_zeros(cx, n - sources, classes);
    size_t near[NEIGHBOURS];
    double alike = 0;
    double mixed = 0;
    double expected = 0;
    for (size_t i = 0; i < n; i++) {
        double *d = dadl_row(distances, i);
        d[i] = INFINITY;
        gsl_sort_smallest_index(near, DADL_MIN(NEIGHBOURS, n - 1), d, 1, n);
        for (size_t k = 0; k < DADL_MIN(NEIGHBOURS, n - 1); k++) {
            alike += y[near[k]] == y[i];
        }
        if (i < sources) {
            continue;
        }
        gsl_sort_smallest_index(near, DADL_MIN(VOTERS, sources), d, 1, sources);
        for (size_t k = 0; k < DADL_MIN(VOTERS, sources); k++) { /* the nearer break a tie */
            DADL_AT(votes, i - sources, y[near[k]]) += 1 - 1e-3 * (double)k;
        }
        for (size_t m = 0; m < n; m++) {
            d[m] = y[m] == y[i] ? d[m] : (double)INFINITY;
        }
        const size_t count = DADL_MIN(NEIGHBOURS, all[y[i]] - 1);
        gsl_sort_smallest_index(near, count, d, 1, n);
        for (size_t k = 0; k < count; k++) {
            mixed += near[k] < sources;
            expected += (double)in_source[y[i]] / (double)(all[y[i]] - 1);
        }
    }
    dadl_put_number(cx, result, "mixing", 100 * mixed / expected);
    dadl_put_number(cx, result, "separation",
                    100 * alike / (double)(n * DADL_MIN(NEIGHBOURS, n - 1)));
    return votes;
}

void dadl_probe_correction(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                           dadl_bundle *result)
{
    const size_t classes = trial->problem.classes;
    const dadl_domain pool = dadl_pool_sources(cx, &trial->problem);
    gsl_matrix *source = dadl_copy(cx, pool.x);
    gsl_matrix *target = corrected(cx, model, trial);
    const gsl_matrix *scaler = dadl_preprocess_fit(cx, "zscore", source);
    gsl_matrix *change = dadl_difference(cx, target, trial->test.x);
    dadl_scale_columns(change, dadl_row(scaler, 1));
    dadl_put_number(cx, result, "change",
                    sqrt(dadl_norm2(change) / (double)(change->size1 * change->size2)));
    dadl_preprocess(cx, "zscore", scaler, target);

    const gsl_matrix *axes = dadl_pca(cx, source, AXES).vectors;
    const gsl_matrix *none = dadl_zeros(cx, 0, axes->size1);
    const dadl_domain sides[] = {{dadl_mul_nt(cx, source, axes), pool.y, none},
                                 {dadl_mul_nt(cx, target, axes), trial->test.y, none}};
    const dadl_learner logistic = dadl_fit_logistic(cx, sides[0], classes, 1);
    const dadl_domain both = dadl_pool_all(cx, &(dadl_problem){sides, 1, classes});
    const gsl_matrix *scores[] = {dadl_learner_scores(cx, &logistic, classes, sides[1].x),
                                  judge_neighbours(cx, &both, source->size1, classes, result)};
    const double *found[2];
    for (size_t k = 0; k < 2; k++) {
        const dadl_outcomes outcomes = {target->size1, classes, .truth = sides[1].y,
                                        .predicted = dadl_best(cx, scores[k])};
        found[k] = dadl_measure(cx, &outcomes, NULL);
        dadl_put_number(cx, result, k ? "by_neighbours" : "by_logistic",
                        100 * found[k][DADL_ACCURACY]);
    }
    for (size_t m = DADL_ACCURACY; m <= DADL_MACRO_F1; m++) {
        dadl_put_number(cx, result, dadl_metrics[m].name, 100 * (found[0][m] + found[1][m]) / 2);
    }
}
