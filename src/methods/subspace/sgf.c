/* Sampled geodesic flow: a row is described in a few subspaces between the source's and the
 * target's, and classified on the PLS factors of that description.
 *
 *   Ps, Pt  d x D     PCA subspaces of whole domains; Ps is the Karcher mean of several sources'
 *   F       md x D    m subspaces of the geodesic from Ps to Pt, ends included, stacked
 *   R       p x md    PLS from F x to the classes of all labelled rows
 *
 * A target row takes the class of the nearest labelled row after the map R F.
 *
 * Gopalan, Li and Chellappa, "Domain adaptation for object recognition: an unsupervised
 * approach", ICCV 2011. */
#include "learners/mapped.h"
#include "solvers/grassmann.h"
#include "solvers/pca.h"
#include "solvers/pls.h"

static dadl_geodesic path_to_target(dadl_context *cx, const dadl_problem *problem, size_t dim)
{
    const gsl_matrix **bases = DADL_NEW(cx, const gsl_matrix *, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *x = dadl_all_rows(cx, &problem->domains[d]);
        const bool borrows = d > 0 && x->size1 < 2; /* too few rows to span a subspace */
        bases[d] =
            dadl_keep(cx, mark, dadl_copy(cx, borrows ? bases[0] : dadl_pca(cx, x, dim).vectors));
        dim = DADL_MIN(dim, bases[d]->size1);
    }
    for (size_t d = 0; d <= problem->sources; d++) {
        bases[d] = dadl_rows(cx, bases[d], 0, dim);
    }
    return dadl_geodesic_between(cx, dadl_karcher_mean(cx, bases, problem->sources),
                                 bases[problem->sources]);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const size_t width = labelled.x->size2;
    const size_t dim = dadl_decide_integer(cx, model, "dim", DADL_MIN(2 * problem->classes, width));
    const size_t factors = dadl_decide_integer(cx, model, "factors", problem->classes);
    const size_t points = dadl_integer(cx, model, "points");
    const dadl_geodesic path = path_to_target(cx, problem, dim);
    const size_t d = path.start->size1;
    gsl_matrix *flow = dadl_zeros(cx, points * d, width);
    for (size_t k = 0; k < points; k++) {
        dadl_assign(cx, dadl_rows(cx, flow, k * d, d),
                    dadl_geodesic_at(cx, &path, (double)k / (double)(points - 1)));
    }
    const dadl_factors pls = dadl_pls_classes(cx, dadl_mul_nt(cx, labelled.x, flow), labelled.y,
                                              problem->classes, factors);
    const dadl_map map = {dadl_mean_row(cx, labelled.x), dadl_mul(cx, pls.rotations, flow)};
    dadl_end_with_maps(cx, model, problem, dadl_rng(cx, 1), &map, 1, DADL_BY_DISTANCE);
    dadl_note_dimension(cx, model, d);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "dimension of the subspaces; auto: twice the classes"},
    {"points", DADL_INTEGER, "8", 2, 100, NULL, "subspaces taken from the geodesic, ends included"},
    {"factors", DADL_INTEGER, "auto", 1, 10000, NULL, "PLS factors; auto: one for each class"},
    DADL_GALLERY_PARAMETER("all"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_sgf = {
    .name = "sgf",
    .summary = "sampled geodesic flow: PLS on a few subspaces between the domains",
    .citation = "Gopalan, Li and Chellappa, ICCV 2011",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
