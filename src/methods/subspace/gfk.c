/* The geodesic flow kernel: nearest neighbour under a metric that averages over all the subspaces
 * between the source's and the target's.
 *
 *   Ps, Pt  d x D   the source's subspace (PCA, or PLS against its labels) and the target's (PCA)
 *   Phi(t)  d x D   the geodesic from Ps to Pt
 *   G       D x D   the integral of Phi(t)' Phi(t), kept as its root L of 2d x D
 *
 * 1. Choose d: the first at which the subspace disagreement reaches 1.
 * 2. Find Ps and Pt.  PCA uses all of a domain's rows, labelled or not.
 * 3. Map every row by L, so that squared distances are (x - y) G (x - y)'.
 *
 * The paper's semi-supervised form only adds the labelled target rows to the gallery.  Several
 * sources are pooled.  The disagreement reaches 1 only in the limit, so 0.995 counts as 1.
 *
 * Gong, Shi, Sha and Grauman, "Geodesic flow kernel for unsupervised domain adaptation", CVPR
 * 2012. */
#include "learners/mapped.h"
#include "solvers/grassmann.h"
#include "solvers/pca.h"
#include "solvers/pls.h"

enum { FIRST_SEARCH = 32, LAST_SEARCH = 128 }; /* directions in which to look for d */
#define FULL_DISAGREEMENT 0.995

static size_t agreed_dimension(dadl_context *cx, const gsl_matrix *source, const gsl_matrix *target)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *both = dadl_stack(cx, source, target);
    const size_t most = DADL_MIN(LAST_SEARCH, DADL_MAX(source->size2 / 2, 1));
    size_t d = 0;
    size_t count = 0;
    double disagreement = 0;
    while (disagreement < FULL_DISAGREEMENT && d == count && count < most) {
        count = DADL_MIN(most, count ? LAST_SEARCH : FIRST_SEARCH);
        const gsl_matrix *ps = dadl_pca(cx, source, count).vectors;
        const gsl_matrix *pt = dadl_pca(cx, target, count).vectors;
        const gsl_matrix *pooled = dadl_pca(cx, both, count).vectors;
        const size_t rank = DADL_MIN(DADL_MIN(ps->size1, pt->size1), pooled->size1);
        while (disagreement < FULL_DISAGREEMENT && d < rank) {
            d++;
            disagreement = dadl_disagreement(cx, dadl_rows(cx, ps, 0, d), dadl_rows(cx, pt, 0, d),
                                             dadl_rows(cx, pooled, 0, d));
        }
    }
    dadl_leave(cx, mark);
    return d;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const dadl_domain sources = dadl_pool_sources(cx, problem);
    const gsl_matrix *source = dadl_all_rows(cx, &sources);
    const gsl_matrix *target = dadl_all_rows(cx, dadl_target(problem));
    if (target->size1 < 2) { /* it has no subspace to flow to */
        target = source;
    }
    if (dadl_is(cx, model, "dim", "auto")) {
        dadl_decide_integer(cx, model, "dim", agreed_dimension(cx, source, target));
    }
    size_t d = dadl_integer(cx, model, "dim");
    const gsl_matrix *pt = dadl_pca(cx, target, d).vectors;
    const gsl_matrix *ps =
        dadl_is(cx, model, "subspace", "pls")
            ? dadl_pls_classes(cx, sources.x, sources.y, problem->classes, d).weights
            : dadl_pca(cx, source, d).vectors;
    d = DADL_MIN(ps->size1, pt->size1);
    const dadl_geodesic path =
        dadl_geodesic_between(cx, dadl_rows(cx, ps, 0, d), dadl_rows(cx, pt, 0, d));
    const dadl_map flow = {.axes = dadl_geodesic_flow(cx, &path)};
    dadl_end_with_maps(cx, model, problem, dadl_rng(cx, 1), &flow, 1, DADL_BY_DISTANCE);
    dadl_note_dimension(cx, model, d);
    dadl_record(cx, model, "rod", dadl_rank_of_domain(cx, &path, source, target));
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "dimension of the subspaces; auto: the first at which they disagree fully, at most 128 and "
     "half the features"},
    {"subspace", DADL_CHOICE, "pca", 0, 0, "pca|pls",
     "the source's subspace: of most variance, or of most covariance with its labels"},
    DADL_GALLERY_PARAMETER("all"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_gfk = {
    .name = "gfk",
    .summary = "geodesic flow kernel: a metric averaged over the subspaces between the domains",
    .citation = "Gong, Shi, Sha and Grauman, CVPR 2012",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
