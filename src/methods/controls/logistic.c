/* Logistic regression, with no adaptation.
 *
 * It is trained on all labelled rows, source and target.  solvers/logistic.c states the problem,
 * which at the default cost is that of scikit-learn's LogisticRegression.
 *
 * Cox, "The regression analysis of binary sequences", J. Royal Statistical Society B, 1958. */
#include "learners/logistic.h"
#include "solvers/logistic.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    dadl_logistic_store(cx, model, dadl_pool_all(cx, problem), dadl_real(cx, model, "cost"));
}

static void fit_sparse(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                       gsl_rng *rng)
{
    (void)rng;
    const dadl_domain d = dadl_pool_all(cx, problem);
    const dadl_logistic_options options = {.cost = dadl_real(cx, model, "cost")};
    dadl_put(cx, model->parts, "coefficients",
             dadl_sparse_logistic(cx, dadl_numbered_rows(cx, problem->sparse, d.x), d.y, d.weights,
                                  problem->classes, options));
}

static gsl_matrix *score_sparse(dadl_context *cx, const dadl_model *model, const dadl_sparse *x)
{
    return dadl_sparse_logits(cx, dadl_get(cx, model->parts, "coefficients"), x);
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
    .score = dadl_logistic_score,
    .fit_sparse = fit_sparse,
    .score_sparse = score_sparse,
};
