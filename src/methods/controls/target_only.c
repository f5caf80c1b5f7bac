/* The control that ignores the sources.  A method that does not beat it has gained nothing from
 * them.  The classifier is in ridge.c. */
#include "learners/ridge.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_ridge_fit(cx, model, problem, *dadl_target(problem), rng);
}

const dadl_method dadl_method_target_only = {
    .name = "target-only",
    .summary = "kernel ridge on the target's labels alone",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_TARGET_LABELS | DADL_IGNORES_SOURCES | DADL_USES_WEIGHTS,
    .fit = fit,
    DADL_RIDGE_CONTROL,
};
