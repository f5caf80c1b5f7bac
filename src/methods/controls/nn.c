/* One nearest neighbour, with no adaptation.
 *
 * A target row takes the class of the nearest labelled row, source or target, in Euclidean
 * distance.  With histograms scaled to sum 1 and z-scored with scaling=per-domain this is the
 * usual first row of Office-Caltech tables.  It has no parameter and no randomness, so matching the
 * published row tests loading and preprocessing exactly.
 *
 * Cover and Hart, "Nearest neighbor pattern classification", IEEE Trans. Inf. Theory, 1967. */
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_end_with_learner(model, dadl_fit_learner(cx, model, rng, dadl_pool_all(cx, problem)));
}

const dadl_method dadl_method_nn = {
    .name = "nn",
    .summary = "nearest labelled row, with no adaptation",
    .citation = "Cover and Hart, IEEE Transactions on Information Theory 1967",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
