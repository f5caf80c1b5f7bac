/* The control that ignores the target's labels.  It shows what the shift between domains costs.
 * The classifier is in ridge.c. */
#include "learners/ridge.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_ridge_fit(cx, model, problem, dadl_pool_sources(cx, problem), rng);
}

const dadl_method dadl_method_source_only = {
    .name = "source-only",
    .summary = "kernel ridge on the sources' labels alone",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_IGNORES_TARGET_LABELS | DADL_USES_WEIGHTS,
    .fit = fit,
    DADL_RIDGE_CONTROL,
};
