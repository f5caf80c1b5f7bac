/* sa, coral and jda, each against its definition written the slow way. */
#include "core/labels.h"
#include "core/text.h"
#include "solvers/pca.h"
#include "support/support.h"

#include <math.h>

/* No target labels, and a target whose features are stretched unevenly. */
static toy stretched(dadl_context *cx, gsl_rng *rng, size_t width)
{
    const toy_shape shape = {.classes = 3,
                             .sources = 1,
                             .width = width,
                             .source_rows = 12,
                             .test_rows = 9,
                             .shift = 0.5,
                             .noise = 1};
    const toy t = make_toy(cx, rng, shape);
    dadl_scale(dadl_columns(cx, t.test, 0, width / 2), 3);
    return t;
}

CASE(alignment, sa_maps_the_source_subspace_as_near_to_the_target_as_can_be)
{
    const toy t = stretched(cx, rng, 10);
    const dadl_model *model = trained(cx, "sa", "dim=3 preprocess=none", &t.problem);
    const gsl_matrix *source = dadl_pca(cx, t.problem.domains[0].x, 3).vectors;
    const gsl_matrix *target = dadl_pca(cx, t.test, 3).vectors;
    const gsl_matrix *aligned =
        dadl_transpose(cx, dadl_embed_rows(cx, model, 0, dadl_identity(cx, 10)));
    ASSERT_CLOSE(dadl_embed_rows(cx, model, 1, target), dadl_identity(cx, 3), 1e-10);

    /* Least squares: it lies in the source's span, and its error is orthogonal to that span. */
    ASSERT_CLOSE(dadl_mul(cx, aligned, dadl_scatter(cx, source)), aligned, 1e-10);
    ASSERT_CLOSE(dadl_mul_nt(cx, dadl_difference(cx, aligned, target), source),
                 dadl_zeros(cx, 3, 3), 1e-10);
}

static gsl_matrix *covariance(dadl_context *cx, const gsl_matrix *x, double ridge)
{
    gsl_matrix *c = dadl_scatter(cx, dadl_centred(cx, x));
    dadl_scale(c, 1 / (double)(x->size1 - 1));
    dadl_add_diagonal(c, ridge);
    return c;
}

/* Asserts that coral is an svm on the recoloured source, and returns that source. */
static const gsl_matrix *check_coral(dadl_context *cx, const toy *t, double ridge)
{
    const dadl_model *coral = trained(
        cx, "coral", dadl_format(cx, "cost=1 preprocess=none ridge=%g", ridge), &t->problem);
    dadl_domain *source = (dadl_domain *)t->problem.domains;
    const gsl_matrix *white =
        dadl_mul(cx, source->x, dadl_power(cx, covariance(cx, source->x, ridge), -0.5));
    source->x = dadl_mul(cx, white, dadl_power(cx, covariance(cx, t->test, ridge), 0.5));
    const dadl_model *svm = trained(cx, "svm", "cost=1 preprocess=none", &t->problem);
    ASSERT_CLOSE(dadl_get(cx, parts_of(cx, coral), "planes"),
                 dadl_get(cx, parts_of(cx, svm), "planes"), 1e-3);
    return source->x;
}

CASE(alignment, coral_trains_on_a_source_with_the_covariance_of_the_target)
{
    const toy tall = stretched(cx, rng, 6);
    ASSERT_CLOSE(covariance(cx, check_coral(cx, &tall, 1e-8), 0), covariance(cx, tall.test, 0),
                 1e-5);
    const toy wide = stretched(cx, rng, 60);
    check_coral(cx, &wide, 0.5);
}

/* The paper's M, for the source's rows followed by the target's. */
static gsl_matrix *discrepancy(dadl_context *cx, const dadl_domain *source, const size_t *guess,
                               size_t targets)
{
    const gsl_matrix *sides[2] = {dadl_one_hot(cx, source->y, source->x->size1, 3),
                                  dadl_one_hot(cx, guess, targets, 3)};
    gsl_matrix *e = dadl_zeros(cx, 0, 4);
    for (int side = 0; side < 2; side++) {
        gsl_matrix *members =
            dadl_beside(cx, sides[side], dadl_mul(cx, sides[side], MATRIX(3, 1, 1, 1, 1)));
        for (size_t c = 0; c < 4; c++) {
            gsl_matrix *column = dadl_columns(cx, members, c, 1);
            dadl_scale(column, (side ? -1 : 1) / dadl_norm2(column));
        }
        e = dadl_stack(cx, e, members);
    }
    gsl_matrix *m = dadl_gram(cx, e);
    dadl_scale(m, 1 / sqrt(dadl_norm2(m)));
    return m;
}

CASE(alignment, jda_solves_the_generalised_eigenproblem_in_both_forms)
{
    const toy t = stretched(cx, rng, 9);
    const gsl_matrix *raw = dadl_stack(cx, t.problem.domains[0].x, t.test);
    for (int dual = 0; dual < 2; dual++) {
        const char *settings =
            dadl_format(cx, "dim=3 lambda=0.5 preprocess=none dual=%s", dual ? "true" : "false");
        const dadl_model *first =
            trained(cx, "jda", dadl_format(cx, "%s rounds=1", settings), &t.problem);
        const dadl_model *second =
            trained(cx, "jda", dadl_format(cx, "%s rounds=2", settings), &t.problem);
        const size_t *guess = dadl_best(cx, dadl_score(cx, first, t.test));
        const gsl_matrix *x = dual ? dadl_mul_nt(cx, raw, dadl_centred(cx, raw)) : raw;
        const gsl_matrix *m = discrepancy(cx, t.problem.domains, guess, t.test->size1);
        gsl_matrix *cost = dadl_mul_tn(cx, x, dadl_mul(cx, m, x));
        dadl_add_diagonal(cost, 0.5);
        gsl_matrix *a =
            dadl_eigen_general(cx, dadl_scatter(cx, dadl_centred(cx, x)), cost, 3).vectors;
        dadl_unit_rows(a);
        gsl_matrix *z = dadl_mul_nt(cx, x, a);
        dadl_unit_rows(z);
        ASSERT_CLOSE(dadl_gram(cx, dadl_embed_rows(cx, second, 0, raw)), dadl_gram(cx, z), 1e-6);
    }
}
