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
#include "core/text.h"
#include "learners/final.h"
#include "learners/svm.h"
#include "solvers/pca.h"

enum { USUAL_DIM = 80 };

static const char *map_name(dadl_context *cx, size_t domain)
{
    return dadl_format(cx, "map_%zu", domain);
}

static gsl_matrix *embed(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    return dadl_mul_nt(cx, x, dadl_get(cx, model->parts, map_name(cx, domain)));
}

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
    const gsl_matrix *mapped = dadl_zeros(cx, 0, target->size1);
    for (size_t d = 0; d <= problem->sources; d++) {
        const gsl_matrix *map = target;
        if (d < problem->sources) {
            const gsl_matrix *source = directions(cx, &problem->domains[d], dim);
            map = dadl_mul(cx, dadl_mul_nt(cx, target, source), source);
        }
        dadl_put(cx, model->parts, map_name(cx, d), map);
        mapped = dadl_stack(cx, mapped, embed(cx, model, d, problem->domains[d].x));
    }
    dadl_final_fit(cx, model, rng, mapped, dadl_pool_all(cx, problem).y, NULL);
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    return dadl_final_score(cx, model, embed(cx, model, dadl_sources(cx, model), x));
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
    .score = score,
    .embed = embed,
};
