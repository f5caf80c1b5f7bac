/* Partial least squares across two views: the factors of the source that best predict its
 * partners in the target.
 *
 *   X, Y  N x r   the paired rows of the two views, centred and reduced by PCA
 *   R, Q  k x r   the rotations and loadings of solvers/pls.c: T = X R', and Y is about T Q
 *
 * A source row maps to its scores R x, and a target row to the scores t whose t Q is nearest to
 * it.  As in the authors' program, each rotation has unit length.  Labels serve only to pair the
 * rows.
 *
 * Sharma and Jacobs, "Bypassing synthesis: PLS for face recognition with pose, low-resolution and
 * sketch", CVPR 2011. */
#include "solvers/pls.h"
#include "core/linalg.h"
#include "learners/mapped.h"
#include "learners/views.h"

#include <math.h>

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    dadl_view views[2];
    dadl_two_views(cx, model, problem, views);
    const size_t most = DADL_MIN(views[0].x->size2, views[1].x->size2);
    const size_t dim = dadl_decide_integer(cx, model, "dim", DADL_MIN(problem->classes - 1, most));
    const dadl_factors f = dadl_pls(cx, views[0].x, views[1].x, DADL_MIN(dim, most));
    for (size_t k = 0; k < f.rotations->size1; k++) {
        dadl_scale(dadl_rows(cx, f.loadings, k, 1),
                   sqrt(dadl_norm2(dadl_rows(cx, f.rotations, k, 1))));
    }
    dadl_unit_rows(f.rotations);
    dadl_views_store(cx, model, problem, views, f.rotations,
                     dadl_transpose(cx, dadl_pseudo_inverse(cx, f.loadings)));
    dadl_note_dimension(cx, model, f.rotations->size1);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL, "factors; auto: the classes less one"},
    DADL_VARIANCE_PARAMETER,
    DADL_GALLERY_PARAMETER("source"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_pls = {
    .name = "pls",
    .summary = "partial least squares between paired source and target rows",
    .citation = "Sharma and Jacobs, CVPR 2011",
    .needs = DADL_NEEDS_PAIRS,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt",
    .preprocess_others = "none",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
