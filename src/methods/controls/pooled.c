/* The control that treats all domains as one.  It has every label and no adaptation.  The
 * classifier is in ridge.c. */
#include "learners/ridge.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_ridge_fit(cx, model, problem, dadl_pool_all(cx, problem), rng);
}

const dadl_method dadl_method_pooled = {
    .name = "pooled",
    .summary = "kernel ridge on all labels, as if the domains were one",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .fit = fit,
    DADL_RIDGE_CONTROL,
};
