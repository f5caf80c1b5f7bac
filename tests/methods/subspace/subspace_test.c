/* gfk, sgf, metric and rdalr.  Their solvers have suites of their own. */
#include "core/labels.h"
#include "solvers/grassmann.h"
#include "solvers/pca.h"
#include "solvers/pls.h"
#include "support/support.h"

#include <math.h>

static const gsl_matrix *directions(dadl_context *cx, const toy *t, size_t domain, size_t count)
{
    return dadl_pca(cx, dadl_all_rows(cx, &t->problem.domains[domain]), count).vectors;
}

CASE(gfk, embeds_by_the_flow_between_the_chosen_subspaces)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_domain *source = &t.problem.domains[0];
    const char *settings[] = {"preprocess=none dim=4", "preprocess=none dim=4 subspace=pls"};
    const gsl_matrix *bases[] = {directions(cx, &t, 0, 4),
                                 dadl_pls_classes(cx, source->x, source->y, 3, 4).weights};
    for (size_t i = 0; i < 2; i++) {
        const dadl_geodesic path = dadl_geodesic_between(cx, bases[i], directions(cx, &t, 1, 4));
        const dadl_model *model = trained(cx, "gfk", settings[i], &t.problem);
        ASSERT_CLOSE(dadl_gram(cx, dadl_embed_rows(cx, model, 1, dadl_identity(cx, 12))),
                     dadl_scatter(cx, dadl_geodesic_flow(cx, &path)), 1e-10);
    }
}

/* The domains share their first two directions.  Each then has a third of its own, and both have
 * a fourth that is weaker in either but is the third of the pool. */
CASE(gfk, dimension_is_where_the_domains_first_disagree)
{
    const double spread[2][8] = {{9, 7, 5, 0, 4}, {9, 7, 0, 5, 4}};
    const size_t y[16] = {1};
    dadl_domain domains[2];
    for (size_t d = 0; d < 2; d++) {
        gsl_matrix *x = dadl_stack(cx, dadl_identity(cx, 8), dadl_identity(cx, 8));
        dadl_scale(dadl_rows(cx, x, 0, 8), -1);
        dadl_scale_columns(x, spread[d]);
        domains[d] = (dadl_domain){x, y, dadl_rows(cx, x, 0, 0)};
    }
    const dadl_problem problem = {domains, 1, 2, false};
    cr_assert_eq(dadl_integer(cx, trained(cx, "gfk", "preprocess=none", &problem), "dim"), 3);
}

CASE(gfk, identical_domains_have_rank_zero_and_too_large_a_dimension_is_noted)
{
    toy_shape shape = easy_shape();
    shape.width = 4;
    const toy t = make_toy(cx, rng, shape);
    cr_assert_gt(accuracy(cx, trained(cx, "gfk", "dim=3", &t.problem), &t), 0.8);
    cr_assert_gt(
        dadl_get_number(cx, parts_of(cx, trained(cx, "gfk", "dim=2", &t.problem)), "trace_rod"), 0);
    ((dadl_domain *)t.problem.domains)[0] = t.problem.domains[1];
    const dadl_model *model = trained(cx, "gfk", "dim=9", &t.problem);
    cr_assert_eq(dadl_get_number(cx, parts_of(cx, model), "trace_rod"), 0);
    cr_assert_not_null(strstr(dadl_get_text(cx, parts_of(cx, model), "note_dim"), "4 of the 9"));
}

CASE(sgf, axes_lie_on_the_path_from_the_sources_mean)
{
    toy_shape shape = easy_shape();
    shape.sources = 2;
    const toy t = make_toy(cx, rng, shape);
    const dadl_geodesic across =
        dadl_geodesic_between(cx, directions(cx, &t, 0, 2), directions(cx, &t, 1, 2));
    const gsl_matrix *span = dadl_orthonormal_rows(
        cx, dadl_stack(cx, dadl_geodesic_at(cx, &across, 0.5), directions(cx, &t, 2, 2)));
    const dadl_model *model = trained(cx, "sgf", "preprocess=none dim=2", &t.problem);
    const gsl_matrix *axes = dadl_get(cx, parts_of(cx, model), "weights_0");
    cr_assert_eq(axes->size1, 3);
    ASSERT_CLOSE(dadl_mul(cx, axes, dadl_scatter(cx, span)), axes, 1e-7);
}

/* The domains are far apart, and the source's classes are renamed in each of three ways.  A method
 * that ignores the target's labels can be right about a row under only one of them. */
CASE(metric, learns_whichever_correspondence_the_labels_give)
{
    toy_shape shape = easy_shape();
    shape.shift = 1.5;
    const toy t = make_toy(cx, rng, shape);
    size_t *y = (size_t *)t.problem.domains[0].y;
    double plain = 0;
    for (size_t renaming = 0; renaming < 3; renaming++) {
        for (size_t i = 0; i < t.problem.domains[0].x->size1; i++) {
            y[i] = (y[i] + 1) % 3;
        }
        plain += accuracy(cx, trained(cx, "source-only", "", &t.problem), &t) / 3;
        cr_assert_gt(accuracy(cx, trained(cx, "metric", "", &t.problem), &t), 0.9);
    }
    cr_assert_lt(plain, 0.4);
}

REFUSAL(metric, states_its_need_for_memory, "lower `rows`")
{
    toy_shape shape = easy_shape();
    shape.width = 4;
    shape.source_rows = 16000;
    const toy t = make_toy(cx, rng, shape);
    trained(cx, "metric", "rows=100000", &t.problem);
}

CASE(rdalr, turns_a_source_without_changing_its_distances)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_model *model = trained(cx, "rdalr", "preprocess=none", &t.problem);
    const gsl_matrix *turned = dadl_embed_rows(cx, model, 0, t.problem.domains[0].x);
    const gsl_matrix *plain = dadl_embed_rows(cx, model, 1, t.problem.domains[0].x);
    cr_assert_gt(gap(turned, plain), 1e-3);
    ASSERT_CLOSE(dadl_gram(cx, turned), dadl_gram(cx, plain), 1e-10);
    cr_assert_leq(dadl_get_number(cx, parts_of(cx, model), "trace_residual"), 1e-6);
}
