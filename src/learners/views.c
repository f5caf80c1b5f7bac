#include "learners/views.h"

#include "core/labels.h"
#include "solvers/pca.h"

dadl_view dadl_view_of(dadl_context *cx, const dadl_model *model, const dadl_domain *domain)
{
    const dadl_map reduce = {
        dadl_mean_row(cx, domain->x),
        dadl_pca_share(cx, domain->x, dadl_real(cx, model, "variance")).vectors};
    return (dadl_view){reduce, dadl_apply_map(cx, &reduce, domain->x), domain->y};
}

void dadl_two_views(dadl_context *cx, const dadl_model *model, const dadl_problem *problem,
                    dadl_view views[2])
{
    const size_t n = problem->sources;
    dadl_domain *sides = DADL_NEW(cx, dadl_domain, 2 * n); /* the sources, then their partners */
    const bool paired = model->method->needs & DADL_NEEDS_PAIRS;
    for (size_t d = 0; d < n; d++) {
        if (problem->domains[d].x->size2 != problem->domains[0].x->size2) {
            dadl_fail(cx,
                      "%s takes the sources as one view, but source %zu has other features than "
                      "source 1; give it one of them, or use sddl",
                      model->method->name, d + 1);
        }
        dadl_domain pair[2] = {problem->domains[d], *dadl_target(problem)};
        if (paired) {
            dadl_pair_up(cx, &problem->domains[d], dadl_target(problem), problem->classes, pair);
        }
        sides[d] = pair[0];
        sides[n + d] = pair[1];
    }
    for (size_t v = 0; v < 2; v++) {
        const dadl_problem side = {.domains = sides + v * n, .sources = paired || v == 0 ? n : 1};
        const dadl_domain pooled = dadl_pool_sources(cx, &side);
        views[v] = pooled.x->size1 > 1 ? dadl_view_of(cx, model, &pooled) : (dadl_view){0};
        if (!views[v].x || views[v].x->size2 == 0) {
            dadl_fail(cx,
                      "%s needs at least two different labelled rows in the %s, of classes that "
                      "both domains have; label more",
                      model->method->name, v == 0 ? "sources" : "target");
        }
    }
}

gsl_matrix *dadl_view_ridged(dadl_context *cx, const dadl_model *model, const dadl_view *view,
                             gsl_matrix *scatter)
{
    const double mean = dadl_norm2(view->x) / (double)view->x->size2;
    dadl_add_diagonal(scatter, dadl_real(cx, model, "ridge") * mean);
    return scatter;
}

static gsl_matrix *own_class_means(dadl_context *cx, const dadl_view *view, size_t classes)
{
    const gsl_matrix *means = dadl_class_means(cx, view->x, view->y, classes);
    return dadl_pick_rows(cx, means, view->y, view->x->size1);
}

gsl_matrix *dadl_between_classes(dadl_context *cx, const dadl_view *view, size_t classes)
{
    return dadl_scatter(cx, own_class_means(cx, view, classes));
}

gsl_matrix *dadl_within_classes(dadl_context *cx, const dadl_view *view, size_t classes)
{
    return dadl_scatter(cx, dadl_difference(cx, view->x, own_class_means(cx, view, classes)));
}

gsl_matrix *dadl_positive_axes(dadl_context *cx, dadl_spectrum spectrum)
{
    size_t count = 0;
    while (count < spectrum.vectors->size1 &&
           spectrum.values[count] > DADL_RANK_TOLERANCE * spectrum.values[0]) {
        count++;
    }
    return dadl_rows(cx, spectrum.vectors, 0, count);
}

static dadl_map after_reduction(dadl_context *cx, const dadl_view *view, const gsl_matrix *axes)
{
    return (dadl_map){view->reduce.origin, dadl_mul(cx, axes, view->reduce.axes)};
}

void dadl_views_store(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                      const dadl_view views[2], const gsl_matrix *source, const gsl_matrix *target)
{
    const dadl_map maps[] = {after_reduction(cx, &views[0], source),
                             after_reduction(cx, &views[1], target)};
    dadl_end_with_maps(cx, model, problem, dadl_rng(cx, 1), maps, 2, DADL_BY_ANGLE);
}
