/* Linear optimal transport: the cheapest affine map that gives a source the target's mean and
 * covariance.
 *
 *   S, T    a source's rows and the target's, centred, and divided by the root of their number
 *   Cs, Ct  their covariances, S'S and T'T
 *
 * Between two Gaussians the Monge map is x -> mt + A (x - ms), with
 *
 *     A = Cs^(-1/2) (Cs^(1/2) Ct Cs^(1/2))^(1/2) Cs^(-1/2).
 *
 * On the source's own rows S A = U V' T, where U diag(s) V' is the singular
 * value decomposition of S T'.  That form inverts nothing, so it holds for singular covariances
 * too, as the limit of a vanishing ridge.  A domain with more rows than features is first reduced
 * by a QR factorisation, so the decomposed matrix has sides min(rows, features).  A classifier is
 * trained on the mapped rows and on any labelled target rows.
 *
 * For other rows, A = P'P with P = diag(s)^(-1/2) V' T.  Its inverse, which corrects the target, is
 * Q'Q with Q = diag(s)^(-1/2) U' S.
 *
 * Departures: several sources are each mapped to the target.  A target with too few rows to have a
 * covariance leaves the sources as they are.
 *
 * Flamary, Lounici and Ferrari, "Concentration bounds for linear Monge mapping estimation and
 * optimal transport domain adaptation", arXiv:1905.10155, 2019. */
#include "core/limits.h"
#include "core/linalg.h"
#include "core/progress.h"
#include "learners/mapped.h"

#include <math.h>

/* A singular value of S T' below this share of the largest is rounding error. */
#define NOISE 1e-13

/* S = basis' factor, where the basis has orthonormal rows, and is NULL for the identity. */
typedef struct {
    const gsl_matrix *basis, *factor;
} reduced;

typedef struct {
    dadl_mapped mapped;
    const gsl_matrix *means;  /* of each domain; NULL in an old model */
    const gsl_matrix **roots; /* P of each source, then Q of the first; NULL for the identity */
} state;

static reduced reduce(dadl_context *cx, const gsl_matrix *x)
{
    gsl_matrix *s = dadl_centred(cx, x);
    dadl_scale(s, 1 / sqrt((double)x->size1));
    if (x->size1 <= x->size2) {
        return (reduced){NULL, s};
    }
    const gsl_matrix *basis = dadl_orthonormal_rows(cx, dadl_transpose(cx, s));
    return (reduced){basis, dadl_mul(cx, basis, s)};
}

/* The source's rows, centred and times A.  Sets P, and Q unless that is NULL. */
static gsl_matrix *recolour(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *target_factor,
                            const gsl_matrix **p, const gsl_matrix **q)
{
    const reduced source = reduce(cx, x);
    const dadl_singular svd = dadl_svd(cx, dadl_mul_nt(cx, source.factor, target_factor));
    size_t rank = 0;
    while (rank < svd.left->size1 && svd.values[rank] > NOISE * svd.values[0]) {
        rank++;
    }
    gsl_matrix *turn =
        dadl_mul_tn(cx, dadl_rows(cx, svd.left, 0, rank), dadl_rows(cx, svd.right, 0, rank));
    dadl_scale(turn, sqrt((double)x->size1));
    for (size_t k = 0; k < rank; k++) {
        svd.values[k] = 1 / sqrt(svd.values[k]);
    }
    dadl_scale_rows(dadl_rows(cx, svd.left, 0, rank), svd.values);
    dadl_scale_rows(dadl_rows(cx, svd.right, 0, rank), svd.values);
    *p = dadl_mul(cx, dadl_rows(cx, svd.right, 0, rank), target_factor);
    if (q) {
        *q = dadl_mul(cx, dadl_rows(cx, svd.left, 0, rank), source.factor);
    }
    gsl_matrix *factor = dadl_mul(cx, turn, target_factor);
    return source.basis ? dadl_mul_tn(cx, source.basis, factor) : factor;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const gsl_matrix *target = dadl_all_rows(cx, dadl_target(problem));
    for (size_t d = 0; d < problem->sources; d++) {
        dadl_require_copies(cx, "a cross-covariance", 8,
                            DADL_MIN(problem->domains[d].x->size1, target->size2),
                            DADL_MIN(target->size1, target->size2), "use fewer rows or features");
    }
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const gsl_matrix *mapped = dadl_copy(cx, labelled.x);
    state *s = model->state;
    s->roots = DADL_NEW(cx, const gsl_matrix *, problem->sources + 1);
    s->means = dadl_zeros(cx, problem->sources + 1, target->size2);
    if (target->size1 > 1) {
        dadl_assign(cx, dadl_rows(cx, s->means, problem->sources, 1), dadl_mean_row(cx, target));
        const gsl_matrix *factor = reduce(cx, target).factor;
        size_t first = 0;
        for (size_t d = 0; d < problem->sources; d++) {
            dadl_advance(cx, "mapping the sources", d, problem->sources);
            const gsl_matrix *x = problem->domains[d].x;
            dadl_assign(cx, dadl_rows(cx, s->means, d, 1), dadl_mean_row(cx, x));
            gsl_matrix *moved =
                recolour(cx, x, factor, &s->roots[d], d ? NULL : &s->roots[problem->sources]);
            dadl_add_row(cx, moved, 1, dadl_mean_row(cx, target));
            dadl_assign(cx, dadl_rows(cx, mapped, first, moved->size1), moved);
            first += moved->size1;
        }
    }
    dadl_end_with_learner(model,
                          dadl_fit_learner(cx, model, rng, (dadl_domain){mapped, labelled.y}));
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_mapped(a, model, &s->mapped);
    dadl_archive_optional(a, "means", &s->means);
    DADL_ARCHIVE_ROOM(a, s->roots, model->sources + 1);
    for (size_t d = 0; d <= model->sources; d++) {
        const dadl_archive own = dadl_numbered_section(a, d);
        dadl_archive_optional(&own, "root", &s->roots[d]);
    }
}

/* A source's rows in the target, or the target's in the first source. */
static gsl_matrix *across(dadl_context *cx, const dadl_model *model, size_t from,
                          const gsl_matrix *x)
{
    const state *s = model->state;
    gsl_matrix *y = dadl_copy(cx, x);
    if (s->means && s->roots[from]) {
        dadl_add_row(cx, y, -1, dadl_rows(cx, s->means, from, 1));
        y = dadl_mul(cx, dadl_mul_nt(cx, y, s->roots[from]), s->roots[from]);
        dadl_add_row(cx, y, 1,
                     dadl_rows(cx, s->means, from < model->sources ? model->sources : 0, 1));
    }
    return y;
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    return dadl_mapped_score(cx, model, domain,
                             domain < model->sources ? across(cx, model, domain, x) : x);
}

static gsl_matrix *correct(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x)
{
    dadl_require_map(cx, ((const state *)model->state)->means);
    if (domain == 0) {
        return dadl_copy(cx, x);
    }
    return across(cx, model, model->sources,
                  domain < model->sources ? across(cx, model, domain, x) : x);
}

static const dadl_parameter parameters[] = {
    DADL_CLASSIFIER_PARAMETER("logistic"),
    {0},
};

const dadl_method dadl_method_linear_ot = {
    .name = "linear-ot",
    .summary = "linear optimal transport: the cheapest map to the target's mean and covariance",
    .citation = "Flamary, Lounici and Ferrari, arXiv 2019",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    .state_size = sizeof(state),
    .archive = archive,
    .score = score,
    .correct = correct,
};
