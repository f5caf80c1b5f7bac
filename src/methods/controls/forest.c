/* A random forest, with no adaptation.
 *
 * It is trained on all labelled rows, source and target, with the defaults of scikit-learn's
 * RandomForestClassifier; in regression a split tries a third of the columns.
 * solvers/forest.c describes the trees.  They do not depend on a column's
 * scale, so `zscore` matters only where each domain is scaled by itself.
 *
 * Breiman, "Random forests", Machine Learning, 2001. */
#include "learners/mapped.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const size_t draws = DADL_MIN(labelled.x->size1, DADL_FOREST_DRAWS);
    const dadl_forest_options options = {
        .trees = dadl_integer(cx, model, "trees"),
        .leaf = dadl_integer(cx, model, "leaf"),
        .draws = dadl_decide_integer(cx, model, "draws", draws),
        .extreme = dadl_is(cx, model, "splits", "random"),
    };
    dadl_end_with_learner(model, dadl_fit_forest(cx, rng, labelled, problem->classes, options));
}

static const dadl_parameter parameters[] = {
    {"trees", DADL_INTEGER, "100", 1, 10000, NULL, "number of trees"},
    {"leaf", DADL_INTEGER, "1", 1, 1e7, NULL, "fewest rows in a leaf"},
    {"draws", DADL_INTEGER, "auto", 1, 1e7, NULL,
     "rows drawn for each tree; auto: as many as there are, up to 50000"},
    {"splits", DADL_CHOICE, "best", 0, 0, "best|random",
     "a column's best threshold, or a random one as in extremely randomised trees"},
    {0},
};

const dadl_method dadl_method_forest = {
    .name = "forest",
    .summary = "random forest, with no adaptation",
    .citation = "Breiman, Machine Learning 2001",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};

const dadl_method dadl_regressor_forest = {
    .name = "forest",
    .summary = "random forest, with no adaptation",
    .citation = "Breiman, Machine Learning 2001",
    .role = DADL_CONTROL,
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_WEIGHTS,
    .parameters = parameters,
    DADL_STANDARDISED,
    .fit = fit,
    DADL_LEARNER_METHOD,
};
