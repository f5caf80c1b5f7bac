/* Eigenfaces: one set of principal directions for the labelled rows of all domains, and the
 * nearest source row by angle.
 *
 * Nothing ties the domains together, so where they differ much, as poses do, the leading
 * directions describe the domain and not the class.  It is the floor of the multi-view table.
 *
 * Turk and Pentland, "Eigenfaces for recognition", Journal of Cognitive Neuroscience, 1991. */
#include "learners/mapped.h"
#include "learners/views.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const dadl_domain all = dadl_pool_all(cx, problem);
    const dadl_map reduce = dadl_view_of(cx, model, &all).reduce;
    dadl_end_with_maps(cx, model, problem, dadl_rng(cx, 1), &reduce, 1, DADL_BY_ANGLE);
}

static const dadl_parameter parameters[] = {
    DADL_VARIANCE_PARAMETER,
    DADL_GALLERY_PARAMETER("source"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_pca = {
    .name = "pca",
    .summary = "principal components of all labelled rows, with no adaptation",
    .citation = "Turk and Pentland, Journal of Cognitive Neuroscience 1991",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt",
    .preprocess_others = "none",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
