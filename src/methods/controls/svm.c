/* A support vector machine, with no adaptation.
 *
 * It is trained on all labelled rows, source and target, for each pair of classes.  solvers/svm.c
 * states the problem.  Unless set, the linear machine's cost comes from cross-validation on those
 * rows.  The RBF kernel's gamma is one over the number of features times the variance of all their
 * values, which scikit-learn calls `scale`.
 *
 * Cortes and Vapnik, "Support-vector networks", Machine Learning, 1995. */
#include "data/sample.h"
#include "learners/mapped.h"

#include <gsl/gsl_statistics_double.h>

/* A usual choice for standardised features; it was not tuned. */
static const double RBF_COST = 10;

static gsl_matrix *kernel_among(dadl_context *cx, const gsl_matrix *rows, const void *kernel)
{
    return dadl_kernel_matrix(cx, *(const dadl_kernel *)kernel, rows, rows);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain d = dadl_unweighted(cx, rng, dadl_pool_all(cx, problem));
    if (dadl_is(cx, model, "kernel", "linear")) {
        dadl_end_with_learner(model, dadl_fit_linear_svm(cx, model, rng, d));
        return;
    }
    const size_t count = d.x->size1 * d.x->size2;
    const double variance = gsl_stats_variance_with_fixed_mean(d.x->data, 1, count,
                                                               gsl_stats_mean(d.x->data, 1, count));
    const dadl_kernel kernel = {DADL_KERNEL_RBF,
                                variance > 0 ? 1 / (variance * (double)d.x->size2) : 1};
    const dadl_kernel_svm svm = dadl_svm_with_kernel(cx, rng, d.x, d.y, problem->classes,
                                                     dadl_decide_real(cx, model, "cost", RBF_COST),
                                                     (dadl_svm_kernel){kernel_among, &kernel});
    dadl_end_with_learner(model, (dadl_learner){.svm = svm, .gamma = kernel.gamma});
}

static const dadl_parameter parameters[] = {
    {"kernel", DADL_CHOICE, "linear", 0, 0, "linear|rbf",
     "rbf has the width that scikit-learn calls scale"},
    {"cost", DADL_REAL, "auto", 1e-3, 1e3, NULL,
     "the penalty C, if linear for rows of total variance 1; auto: 10 for rbf, else by "
     "cross-validation on the labelled rows"},
    {0},
};

const dadl_method dadl_method_svm = {
    .name = "svm",
    .summary = "support vector machine, linear or RBF, with no adaptation",
    .citation = "Cortes and Vapnik, Machine Learning 1995",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
