/* Kernel mean matching: weights on the source's rows that make it look like the target.
 *
 *     minimise  |sum_i b_i phi(x_i) - mean_j phi(t_j)|^2 + ridge |b|^2,   b >= 0,  sum_i b_i = 1
 *
 *     x_i  the n source rows;  t_j  the target's rows
 *     phi  the feature map of an RBF kernel, whose width is the mean squared distance among the t_j
 *          and the x_i
 *
 * Then n b_i estimates the ratio of the target's density to the source's at x_i.  A classifier is
 * trained on the source with those weights, and on any labelled target rows with weight 1.
 *
 * Departures: the paper bounds each weight, and lets their sum stray a little from 1.  Here the sum
 * is exact and a ridge does the bound's work.  Since |phi| = 1, the term |b|^2 bounds the variance
 * of the weighted mean, so the default of 1 counts that variance like squared bias; ridge=0 is the
 * paper's programme with a loose bound.  Several sources are pooled.  A large source is dealt into
 * parts, each matched to a sample of the target, so that the cost is linear.
 *
 * Huang, Smola, Gretton, Borgwardt and Scholkopf, "Correcting sample selection bias by unlabeled
 * data", NIPS 2006. */
#include "core/progress.h"
#include "features/kernel.h"
#include "learners/mapped.h"
#include "solvers/landmarks.h"

enum { PART_ROWS = 2000 }; /* whose kernel matrix takes 32 MB */

/* Of the gradient, as a share of what the default ridge adds to it for a row of weight 1. */
static const double TOLERANCE = 1e-3;

/* b for some source rows.  They are all given one class, since only the whole sum is fixed. */
static double *match(dadl_context *cx, dadl_kernel kernel, const gsl_matrix *source,
                     const gsl_matrix *target, double ridge)
{
    gsl_matrix *among = dadl_kernel_matrix(cx, kernel, source, source);
    dadl_add_diagonal(among, ridge);
    const gsl_matrix *pulls = dadl_mean_row(cx, dadl_kernel_matrix(cx, kernel, target, source));
    return dadl_landmark_weights(cx, among, pulls->data, DADL_NEW(cx, size_t, source->size1), 1,
                                 TOLERANCE / (double)source->size1);
}

/* Multiplies the weights of the source's rows by n b. */
static void reweight(dadl_context *cx, dadl_model *model, gsl_rng *rng, const gsl_matrix *source,
                     const gsl_matrix *target, double *weights)
{
    const size_t rows = source->size1;
    const gsl_matrix *both = dadl_stack(cx, dadl_sample_rows(cx, rng, source, PART_ROWS), target);
    const dadl_kernel kernel = {DADL_KERNEL_RBF, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, both)};
    dadl_record_detail(cx, model, "matching_gamma", dadl_matrix_of(cx, 1, 1, &kernel.gamma));
    const size_t *order = dadl_permutation(cx, rng, rows);
    const size_t parts = (rows + PART_ROWS - 1) / PART_ROWS;
    for (size_t part = 0; part < parts; part++) {
        dadl_advance(cx, "matching kernel means", part, parts);
        const dadl_mark mark = dadl_enter(cx);
        const size_t first = part * rows / parts;
        const size_t n = (part + 1) * rows / parts - first;
        const double *b = match(cx, kernel, dadl_pick_rows(cx, source, order + first, n), target,
                                dadl_real(cx, model, "ridge"));
        for (size_t i = 0; i < n; i++) {
            weights[order[first + i]] *= (double)n * b[i];
        }
        dadl_leave(cx, mark);
    }
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const size_t rows = labelled.x->size1;
    const size_t sources = rows - dadl_target(problem)->x->size1;
    gsl_matrix *weights = dadl_zeros(cx, 1, rows);
    for (size_t i = 0; i < rows; i++) {
        weights->data[i] = labelled.weights ? labelled.weights[i] : 1;
    }
    const gsl_matrix *target =
        dadl_sample_rows(cx, rng, dadl_all_rows(cx, dadl_target(problem)), PART_ROWS);
    if (target->size1 > 0) {
        reweight(cx, model, rng, dadl_rows(cx, labelled.x, 0, sources), target, weights->data);
    }
    dadl_record_detail(cx, model, "row_weights", dadl_columns(cx, weights, 0, sources));
    dadl_end_with_learner(
        model, dadl_fit_learner(cx, model, rng,
                                (dadl_domain){labelled.x, labelled.y, labelled.unlabelled,
                                              weights->data, labelled.values}));
}

static const dadl_parameter parameters[] = {
    {"ridge", DADL_REAL, "1", 0, 1e6, NULL, "penalty on uneven weights"},
    DADL_CLASSIFIER_PARAMETER("logistic"),
    {0},
};

const dadl_method dadl_method_kmm = {
    .name = "kmm",
    .summary = "kernel mean matching: weights the source's rows to look like the target",
    .citation = "Huang, Smola, Gretton, Borgwardt and Scholkopf, NIPS 2006",
    .needs =
        DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED | DADL_SHARES_SCALING | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};

static const dadl_parameter regressor_parameters[] = {
    {"ridge", DADL_REAL, "1", 0, 1e6, NULL, "penalty on uneven weights"},
    DADL_REGRESSOR_PARAMETER("ridge"),
    {0},
};

const dadl_method dadl_regressor_kmm = {
    .name = "kmm",
    .summary = "kernel mean matching: weights the source's rows to look like the target",
    .citation = "Huang, Smola, Gretton, Borgwardt and Scholkopf, NIPS 2006",
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED | DADL_SHARES_SCALING |
             DADL_USES_WEIGHTS,
    .parameters = regressor_parameters,
    DADL_STANDARDISED,
    .fit = fit,
    DADL_LEARNER_METHOD,
};
