/* Fisherfaces: one linear discriminant for the labelled rows of all domains.
 *
 *   B, W  r x r   the scatters between and within the classes, after PCA to r dimensions
 *
 * The axes are the leading solutions of  B v = value (W + ridge) v.  With the domains pooled, a
 * change of domain is variation within a class, which the axes suppress.
 *
 * Belhumeur, Hespanha and Kriegman, "Eigenfaces vs. Fisherfaces", IEEE Trans. PAMI, 1997. */
#include "core/linalg.h"
#include "learners/mapped.h"
#include "learners/views.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const dadl_domain all = dadl_pool_all(cx, problem);
    const dadl_view view = dadl_view_of(cx, model, &all);
    const size_t classes = problem->classes;
    const size_t dim = dadl_decide_integer(cx, model, "dim", classes - 1);
    const dadl_spectrum fisher = dadl_eigen_general(
        cx, dadl_between_classes(cx, &view, classes),
        dadl_view_ridged(cx, model, &view, dadl_within_classes(cx, &view, classes)), dim);
    const gsl_matrix *axes = dadl_positive_axes(cx, fisher);
    dadl_views_store(cx, model, problem, (dadl_view[]){view, view}, axes, axes);
    dadl_note_dimension(cx, model, axes->size1);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL, "discriminant axes; auto: the classes less one"},
    DADL_RIDGE_PARAMETER,
    DADL_VARIANCE_PARAMETER,
    DADL_GALLERY_PARAMETER("source"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_lda = {
    .name = "lda",
    .summary = "one linear discriminant for the labelled rows of all domains",
    .citation = "Belhumeur, Hespanha and Kriegman, IEEE Transactions on PAMI 1997",
    .role = DADL_CONTROL,
    .needs = DADL_NEEDS_EQUAL_WIDTHS,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt",
    .preprocess_others = "none",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
