#include "learners/learner.h"

#include "data/sample.h"
#include "learners/linear.h"
#include "learners/ridge.h"
#include "solvers/logistic.h"

#include <math.h>
#include <string.h>

/* Shared among the classes, so that one that no tree votes for is unlikely and not impossible: the
 * worth of one tree in the usual hundred. */
static const double SPARE_VOTE = 0.01;

dadl_learner dadl_fit_logistic(dadl_context *cx, dadl_domain training, size_t classes, double cost)
{
    const dadl_logistic_options options = {.cost = cost};
    const dadl_domain *d = &training;
    return (dadl_learner){
        .coefficients =
            d->sparse_x ? dadl_sparse_logistic(cx, d->sparse_x, d->y, d->weights, classes, options)
                        : dadl_logistic(cx, d->x, d->y, d->weights, classes, options)};
}

dadl_learner dadl_fit_linear_svm(dadl_context *cx, dadl_model *model, gsl_rng *rng,
                                 dadl_domain training)
{
    const dadl_domain d = dadl_unweighted(cx, rng, training);
    const bool settable = dadl_has_parameter(model->method, "cost");
    double cost = 0;
    if (!settable || dadl_is(cx, model, "cost", "auto")) {
        cost = dadl_svm_choose_cost(cx, rng, d.x, d.y, model->classes);
    }
    cost = settable ? dadl_decide_real(cx, model, "cost", cost) : cost;
    return (dadl_learner){.planes = dadl_svm(cx, rng, d.x, d.y, model->classes, cost)};
}

dadl_learner dadl_fit_forest(dadl_context *cx, gsl_rng *rng, dadl_domain training, size_t classes,
                             dadl_forest_options options)
{
    const size_t rows = training.x->size1;
    options.draws = options.draws ? options.draws : DADL_MIN(rows, DADL_FOREST_DRAWS);
    if (options.draws < rows) {
        dadl_note(cx, "draws", NULL, "each tree draws %zu of the %zu rows", options.draws, rows);
    }
    if (dadl_is_regression(classes)) { /* Breiman's third of the columns */
        options.values = training.values;
        options.tries = (training.x->size2 + 2) / 3;
    }
    const dadl_forest forest =
        dadl_grow_forest(cx, rng, training.x, training.y, training.weights, classes, options);
    return (dadl_learner){.trees = forest.nodes,
                          .class_counts = dadl_count_labels(cx, training.y, rows, classes)};
}

dadl_learner dadl_fit_learner(dadl_context *cx, dadl_model *model, gsl_rng *rng,
                              dadl_domain training)
{
    const size_t classes = model->classes;
    if (dadl_is_regression(classes)) {
        if (dadl_is(cx, model, "regressor", "forest")) {
            return dadl_fit_forest(cx, rng, training, classes, (dadl_forest_options){0});
        }
        return (dadl_learner){.coefficients = dadl_is(cx, model, "regressor", "pls")
                                                  ? dadl_fit_pls(cx, rng, training, &(size_t){0})
                                                  : dadl_fit_linear(cx, training, &(double){0})};
    }
    const char *kind = dadl_has_parameter(model->method, "classifier")
                           ? dadl_setting(cx, model, "classifier")
                           : "nearest";
    if (strcmp(kind, "ridge") == 0) {
        const dadl_lift lift = dadl_lift_with(
            cx, DADL_KERNEL_RBF, dadl_usual_landmarks(training.x->size1), training.x, rng);
        return dadl_fit_ridge(cx, &lift, training, classes, DADL_USUAL_RIDGE);
    }
    if (strcmp(kind, "logistic") == 0) {
        return dadl_fit_logistic(cx, training, classes, 1);
    }
    if (strcmp(kind, "forest") == 0) {
        return dadl_fit_forest(cx, rng, training, classes, (dadl_forest_options){0});
    }
    if (strcmp(kind, "svm") == 0) {
        return dadl_fit_linear_svm(cx, model, rng, training);
    }
    training = dadl_unweighted(cx, rng, training);
    return (dadl_learner){.nearest = dadl_gallery_of(cx, training.x, training.y, classes)};
}

gsl_matrix *dadl_learner_scores(dadl_context *cx, const dadl_learner *learner, size_t classes,
                                const gsl_matrix *x)
{
    gsl_matrix *scores = NULL;
    if (learner->ridge.axes) {
        scores = dadl_apply_map(cx, &learner->ridge, x);
    } else if (learner->coefficients) {
        scores = dadl_logits(cx, learner->coefficients, x);
    } else if (learner->planes) {
        scores = dadl_svm_vote(cx, learner->planes, classes, x);
    } else if (learner->svm.support) {
        const dadl_kernel kernel = {DADL_KERNEL_RBF, learner->gamma};
        scores = dadl_kernel_svm_vote(cx, &learner->svm,
                                      dadl_kernel_matrix(cx, kernel, x, learner->svm.support));
    } else if (learner->trees) {
        scores = dadl_forest_probabilities(cx, learner->trees, classes, x);
        for (size_t i = 0; !dadl_is_regression(classes) && i < scores->size1 * classes; i++) {
            scores->data[i] = log(scores->data[i] + SPARE_VOTE / (double)classes);
        }
    } else {
        scores = dadl_gallery_scores(cx, &learner->nearest, classes, x);
    }
    return dadl_rule_out_unseen(cx, learner->class_counts, scores);
}

static void archive_kernel_svm(const dadl_archive *a, dadl_learner *learner, size_t classes)
{
    dadl_kernel_svm *svm = &learner->svm;
    dadl_archive_matrix(a, "support", &svm->support);
    size_t count = svm->support->size1;
    dadl_archive_indices(a, "support_labels", &svm->labels, &count, classes);
    dadl_archive_shaped(a, "dual", &svm->dual, count, classes);
    dadl_archive_matrix(a, "biases", &svm->biases);
    dadl_archive_number(a, "gamma", &learner->gamma);
}

void dadl_archive_learner(const dadl_archive *a, dadl_learner *learner, size_t classes)
{
    const dadl_archive ridge = dadl_section(a, "ridge");
    dadl_archive_optional(a, "learner_seen", &learner->class_counts);
    dadl_archive_optional(a, "coefficients", &learner->coefficients);
    dadl_archive_optional(a, "planes", &learner->planes);
    dadl_archive_optional(a, "trees", &learner->trees);
    if (dadl_archive_has(&ridge, "weights", learner->ridge.axes)) {
        dadl_archive_map(&ridge, &learner->ridge);
    } else if (dadl_archive_has(a, "support", learner->svm.support)) {
        archive_kernel_svm(a, learner, classes);
    } else if (!learner->coefficients && !learner->planes && !learner->trees) {
        dadl_archive_gallery(a, &learner->nearest, classes);
    }
}

bool dadl_learner_holds_rows(const dadl_learner *learner)
{
    return learner->ridge.anchors || learner->svm.support || learner->nearest.rows;
}
