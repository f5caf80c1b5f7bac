/* Subspace alignment.
 *
 *   S  dim x features  a source's leading principal directions
 *   T  dim x features  the target's
 *
 * The matrix M that minimises |M S - T| is T S'.  A source row x becomes M S x, a target row
 * becomes T x, and a linear support vector machine is trained on the labelled rows so mapped.
 *
 * Departures: the paper bounds `dim` by the gaps between eigenvalues and then cross-validates it;
 * here it is a parameter.  Several sources are each aligned to the target.  A target with too few
 * rows to have a principal direction borrows the first source's.
 *
 * Fernando, Habrard, Sebban and Tuytelaars, "Unsupervised visual domain adaptation using subspace
 * alignment", ICCV, 2013. */
#include "learners/mapped.h"
#include "solvers/pca.h"

enum { USUAL_DIM = 80 };

static gsl_matrix *directions(dadl_context *cx, const dadl_domain *domain, size_t dim)
{
    const dadl_mark mark = dadl_enter(cx);
    return dadl_keep(cx, mark, dadl_pca(cx, dadl_all_rows(cx, domain), dim).vectors);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const size_t half = DADL_MAX(problem->classes, dadl_target(problem)->x->size2 / 2);
    const size_t dim = dadl_decide_integer(cx, model, "dim", DADL_MIN(half, USUAL_DIM));
    const gsl_matrix *target = directions(cx, dadl_target(problem), dim);
    if (target->size1 == 0) {
        target = directions(cx, &problem->domains[0], dim);
    }
    dadl_map *maps = DADL_NEW(cx, dadl_map, problem->sources + 1);
    for (size_t d = 0; d < problem->sources; d++) {
        const gsl_matrix *source = directions(cx, &problem->domains[d], dim);
        maps[d].axes = dadl_mul(cx, dadl_mul_nt(cx, target, source), source);
    }
    maps[problem->sources].axes = target;
    dadl_end_with_maps(cx, model, problem, rng, maps, problem->sources + 1, DADL_BY_DISTANCE);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "most principal directions of a domain; auto: half the features, from one a class up to 80"},
    DADL_CLASSIFIER_PARAMETER("svm"),
    DADL_COST_PARAMETER,
    {0},
};

const dadl_method dadl_method_sa = {
    .name = "sa",
    .summary = "subspace alignment: maps the source's principal directions to the target's",
    .citation = "Fernando, Habrard, Sebban and Tuytelaars, ICCV 2013",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
