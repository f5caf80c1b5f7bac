/* Logistic regression, with no adaptation.
 *
 * It is trained on all labelled rows, source and target.  solvers/logistic.c states the problem,
 * which at the default cost is that of scikit-learn's LogisticRegression.
 *
 * Cox, "The regression analysis of binary sequences", J. Royal Statistical Society B, 1958. */
#include "solvers/logistic.h"
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    dadl_end_with_learner(model, dadl_fit_logistic(cx, dadl_pool_all(cx, problem), problem->classes,
                                                   dadl_real(cx, model, "cost")));
}

static gsl_matrix *score_sparse(dadl_context *cx, const dadl_model *model, size_t domain,
                                const dadl_sparse *x)
{
    (void)domain;
    const gsl_matrix *coefficients = ((const dadl_mapped *)model->state)->learner.coefficients;
    if (!coefficients) {
        dadl_fail(cx, "the model has no coefficients; fit it again");
    }
    return dadl_sparse_logits(cx, coefficients, x);
}

static const dadl_parameter parameters[] = {
    {"cost", DADL_REAL, "1", 1e-6, 1e6, NULL, "C, the inverse of the penalty on the coefficients"},
    {0},
};

const dadl_method dadl_method_logistic = {
    .name = "logistic",
    .summary = "logistic regression, with no adaptation",
    .citation = "Cox, Journal of the Royal Statistical Society B 1958",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
    .fit_sparse = fit,
    .score_sparse = score_sparse,
};
