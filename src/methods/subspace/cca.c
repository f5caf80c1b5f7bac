/* Canonical correlation analysis: the axes along which paired rows of two views correlate most.
 *
 *   X, Y    N x r   the paired rows of the two views, centred and reduced by PCA
 *   Cx, Cy  r x r   their scatters, plus a ridge
 *
 * With  Cx^(-1/2) X'Y Cy^(-1/2) = U' diag(rho) V,  the axes are U Cx^(-1/2) and V Cy^(-1/2), and
 * rho holds the correlations.  Labels serve only to pair the rows.
 *
 * Hotelling, "Relations between two sets of variates", Biometrika, 1936; across pose, Sharma and
 * Jacobs, "Bypassing synthesis: PLS for face recognition with pose, low-resolution and sketch",
 * CVPR 2011. */
#include "core/linalg.h"
#include "learners/mapped.h"
#include "learners/views.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    dadl_view views[2];
    dadl_two_views(cx, model, problem, views);
    const gsl_matrix *whiten[2];
    const gsl_matrix *white[2];
    for (size_t v = 0; v < 2; v++) {
        gsl_matrix *scatter = dadl_scatter(cx, views[v].x);
        whiten[v] = dadl_power(cx, dadl_view_ridged(cx, model, &views[v], scatter), -0.5);
        white[v] = dadl_mul(cx, views[v].x, whiten[v]);
    }
    const dadl_singular rho = dadl_svd(cx, dadl_mul_tn(cx, white[0], white[1]));
    const size_t asked =
        dadl_decide_integer(cx, model, "dim", DADL_MIN(problem->classes - 1, rho.rank));
    const size_t dim = DADL_MIN(asked, rho.rank);
    dadl_views_store(cx, model, problem, views,
                     dadl_mul(cx, dadl_rows(cx, rho.left, 0, dim), whiten[0]),
                     dadl_mul(cx, dadl_rows(cx, rho.right, 0, dim), whiten[1]));
    dadl_record_detail(cx, model, "correlations", dadl_matrix_of(cx, 1, dim, rho.values));
    dadl_note_dimension(cx, model, dim);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL, "pairs of axes; auto: the classes less one"},
    DADL_RIDGE_PARAMETER,
    DADL_VARIANCE_PARAMETER,
    DADL_GALLERY_PARAMETER("source"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_cca = {
    .name = "cca",
    .summary = "canonical correlation between paired source and target rows",
    .citation = "Hotelling, Biometrika 1936; Sharma and Jacobs, CVPR 2011",
    .needs = DADL_NEEDS_PAIRS,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt",
    .preprocess_others = "none",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
