/* The multi-view baselines: pca, pls, lda, cca and gmlda. */
#include "core/labels.h"
#include "learners/views.h"
#include "support/support.h"

#include <math.h>

enum { PAIRS = 40 };

/* Two views, in which row i of one and of the other are a pair. */
static dadl_problem paired(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *partners)
{
    size_t *y = DADL_NEW(cx, size_t, x->size1);
    for (size_t i = 0; i < x->size1; i++) {
        y[i] = i % 4;
    }
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    domains[0] = (dadl_domain){x, y, dadl_rows(cx, x, 0, 0)};
    domains[1] = (dadl_domain){partners, y, dadl_rows(cx, partners, 0, 0)};
    return (dadl_problem){domains, 1, 4, false};
}

static dadl_view embedded(dadl_context *cx, const dadl_model *model, const dadl_problem *p,
                          size_t d)
{
    return (dadl_view){.x = dadl_embed_rows(cx, model, d, p->domains[d].x), .y = p->domains[d].y};
}

static void assert_diagonal(dadl_context *cx, const gsl_matrix *a, double tolerance)
{
    gsl_matrix *diagonal = dadl_zeros(cx, a->size1, a->size2);
    for (size_t i = 0; i < a->size1; i++) {
        DADL_AT(diagonal, i, i) = DADL_AT(a, i, i);
        cr_assert(i == 0 || DADL_AT(a, i, i) <= DADL_AT(a, i - 1, i - 1));
    }
    ASSERT_CLOSE(a, diagonal, tolerance);
}

CASE(cca, recovers_planted_correlations_behind_any_mixing)
{
    const double rho[] = {0.9, 0.6, 0.2};
    const gsl_matrix *white = dadl_polar(cx, dadl_centred(cx, dadl_gaussian(cx, rng, PAIRS, 6)));
    const gsl_matrix *u = dadl_columns(cx, white, 0, 3);
    gsl_matrix *v = dadl_zeros(cx, PAIRS, 3);
    gsl_matrix *expected = dadl_zeros(cx, 3, 3);
    for (size_t k = 0; k < 3; k++) {
        gsl_matrix *column = dadl_columns(cx, v, k, 1);
        dadl_add(cx, column, rho[k], dadl_columns(cx, white, k, 1));
        dadl_add(cx, column, sqrt(1 - rho[k] * rho[k]), dadl_columns(cx, white, 3 + k, 1));
        DADL_AT(expected, k, k) = rho[k];
    }
    const dadl_problem p = paired(cx, dadl_mul(cx, u, dadl_gaussian(cx, rng, 3, 7)),
                                  dadl_mul(cx, v, dadl_gaussian(cx, rng, 3, 9)));
    const dadl_model *model = trained(cx, "cca", "variance=1 ridge=1e-8", &p);
    const gsl_matrix *a = embedded(cx, model, &p, 0).x;
    ASSERT_CLOSE(dadl_get(cx, parts_of(cx, model), "correlations"), dadl_matrix_of(cx, 1, 3, rho),
                 1e-6);
    ASSERT_CLOSE(dadl_scatter(cx, a), dadl_identity(cx, 3), 1e-6);
    ASSERT_CLOSE(dadl_mul_tn(cx, a, embedded(cx, model, &p, 1).x), expected, 1e-6);
}

CASE(pls, linearly_related_pairs_meet_in_the_shared_space)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, PAIRS, 5);
    const dadl_problem p = paired(cx, x, dadl_mul(cx, x, dadl_gaussian(cx, rng, 5, 8)));
    const dadl_model *model = trained(cx, "pls", "variance=1 dim=5", &p);
    ASSERT_CLOSE(embedded(cx, model, &p, 0).x, embedded(cx, model, &p, 1).x, 1e-9);
}

CASE(pca, decorrelates_the_pooled_rows_and_keeps_the_asked_variance)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const gsl_matrix *x = dadl_pool_all(cx, &t.problem).x;
    const gsl_matrix *z = dadl_embed_rows(cx, trained(cx, "pca", "", &t.problem), 0, x);
    assert_diagonal(cx, dadl_scatter(cx, z), 1e-9);
    cr_assert(z->size2 < x->size2 && dadl_norm2(z) >= 0.95 * dadl_norm2(dadl_centred(cx, x)));
}

CASE(lda, whitens_within_classes_and_orders_between_them)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_domain all = dadl_pool_all(cx, &t.problem);
    const dadl_model *model = trained(cx, "lda", "variance=1 ridge=1e-8 dim=5", &t.problem);
    const dadl_view z = {.x = dadl_embed_rows(cx, model, 0, all.x), .y = all.y};
    const gsl_matrix *between = dadl_between_classes(cx, &z, 3);
    ASSERT_CLOSE(dadl_within_classes(cx, &z, 3), dadl_identity(cx, 2), 1e-5);
    assert_diagonal(cx, between, 1e-9);

    const dadl_view raw = {.x = dadl_centred(cx, all.x), .y = all.y}; /* no separation is lost */
    const double total = dadl_trace(
        dadl_solve(cx, dadl_within_classes(cx, &raw, 3), dadl_between_classes(cx, &raw, 3)));
    cr_assert_float_eq(dadl_trace(between), total, 1e-5 * total);
}

CASE(gmlda, a_turned_copy_of_a_view_lands_on_it_as_on_its_own_discriminant)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, PAIRS, 6);
    gsl_matrix *turn = dadl_orthonormal_rows(cx, dadl_gaussian(cx, rng, 6, 9));
    dadl_scale(turn, 7);
    const dadl_problem p = paired(cx, x, dadl_mul(cx, x, turn));
    const dadl_model *model = trained(cx, "gmlda", "variance=1 ridge=1e-8", &p);
    const dadl_view z = embedded(cx, model, &p, 0);
    gsl_matrix *within = dadl_within_classes(cx, &z, 4);
    dadl_scale(within, 2);
    ASSERT_CLOSE(z.x, embedded(cx, model, &p, 1).x, 1e-9);
    ASSERT_CLOSE(within, dadl_identity(cx, 3), 1e-6);
    assert_diagonal(cx, dadl_between_classes(cx, &z, 4), 1e-9);
}

REFUSAL(cca, says_when_there_are_too_few_pairs, "at least two different labelled rows")
{
    const dadl_problem p = paired(cx, dadl_gaussian(cx, rng, 8, 3), dadl_gaussian(cx, rng, 1, 3));
    trained(cx, "cca", "", &p);
}
