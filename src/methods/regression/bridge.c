/* The default for numeric responses: ridge regression, with each domain standardised by itself. */
#include "learners/linear.h"
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    dadl_end_with_learner(model, (dadl_learner){.coefficients = dadl_fit_linear(
                                                    cx, dadl_pool_all(cx, problem), &(double){0})});
}

const dadl_method dadl_regressor_bridge = {
    .name = "bridge",
    .summary = "ridge regression, with each domain standardised by itself",
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
