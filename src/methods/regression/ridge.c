/* Linear ridge regression on all labelled rows, with no adaptation.
 *
 * Hoerl and Kennard, "Ridge regression: biased estimation for nonorthogonal problems",
 * Technometrics, 1970. */
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    dadl_end_with_learner(
        model, dadl_fit_linear(cx, dadl_pool_all(cx, problem), dadl_real(cx, model, "ridge")));
}

static const dadl_parameter parameters[] = {
    {"ridge", DADL_REAL, "1", 1e-12, 1e12, NULL, "penalty on the squared coefficients"},
    {0},
};

const dadl_method dadl_regressor_ridge = {
    .name = "ridge",
    .summary = "linear ridge regression, with no adaptation",
    .citation = "Hoerl and Kennard, Technometrics 1970",
    .role = DADL_CONTROL,
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
