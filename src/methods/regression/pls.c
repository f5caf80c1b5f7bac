/* Partial least squares regression on all labelled rows, with no adaptation: the usual calibration
 * of a spectrometer.
 *
 * Wold, Sjostrom and Eriksson, "PLS-regression: a basic tool of chemometrics", Chemometrics and
 * Intelligent Laboratory Systems, 2001. */
#include "learners/linear.h"
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    size_t factors = dadl_is(cx, model, "factors", "auto") ? 0 : dadl_integer(cx, model, "factors");
    const gsl_matrix *coefficients = dadl_fit_pls(cx, rng, dadl_pool_all(cx, problem), &factors);
    dadl_decide_integer(cx, model, "factors", factors);
    dadl_end_with_learner(model, (dadl_learner){.coefficients = coefficients});
}

static const dadl_parameter parameters[] = {
    {"factors", DADL_INTEGER, "auto", 1, 1000, NULL,
     "latent variables; auto: up to 20, by cross-validation on the labelled rows"},
    {0},
};

const dadl_method dadl_regressor_pls = {
    .name = "pls",
    .summary = "partial least squares regression, with no adaptation",
    .citation = "Wold, Sjostrom and Eriksson, Chemometrics and Intelligent Laboratory Systems 2001",
    .role = DADL_CONTROL,
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    DADL_STANDARDISED,
    .fit = fit,
    DADL_LEARNER_METHOD,
};
