/* Linear ridge regression on all labelled rows, with no adaptation.
 *
 * Hoerl and Kennard, "Ridge regression: biased estimation for nonorthogonal problems",
 * Technometrics, 1970. */
#include "learners/linear.h"
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    double penalty = dadl_is(cx, model, "ridge", "auto") ? 0 : dadl_real(cx, model, "ridge");
    const gsl_matrix *coefficients = dadl_fit_linear(cx, dadl_pool_all(cx, problem), &penalty);
    dadl_decide_real(cx, model, "ridge", penalty);
    dadl_end_with_learner(model, (dadl_learner){.coefficients = coefficients});
}

static const dadl_parameter parameters[] = {
    {"ridge", DADL_REAL, "auto", 1e-12, 1e12, NULL,
     "penalty on the squared coefficients; auto: the one of least leave-one-out error"},
    {0},
};

const dadl_method dadl_regressor_ridge = {
    .name = "ridge",
    .summary = "linear ridge regression, with no adaptation",
    .citation = "Hoerl and Kennard, Technometrics 1970",
    .role = DADL_CONTROL,
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .parameters = parameters,
    DADL_STANDARDISED,
    .fit = fit,
    DADL_LEARNER_METHOD,
};
