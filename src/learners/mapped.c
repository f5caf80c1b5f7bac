#include "learners/mapped.h"

#include <string.h>

gsl_matrix *dadl_mapped_rows(dadl_context *cx, const dadl_model *model, const dadl_mapped *mapped,
                             size_t domain, const gsl_matrix *x)
{
    if (mapped->count == 0) {
        return dadl_rows(cx, x, 0, x->size1);
    }
    const size_t last = mapped->count - 1;
    const size_t own = domain == model->sources ? last : (last == model->sources ? domain : 0);
    return dadl_apply_map(cx, &mapped->maps[own], x);
}

static const gsl_matrix *for_learner(dadl_context *cx, const dadl_model *model,
                                     const dadl_mapped *mapped, size_t domain, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_mapped_rows(cx, model, mapped, domain, x);
    if (mapped->by_angle && mapped->count > 0) {
        dadl_unit_rows(z);
    }
    return z;
}

dadl_mapped dadl_fit_mapped(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                            gsl_rng *rng, const dadl_map *maps, size_t count,
                            dadl_matching matching)
{
    dadl_mapped mapped = {memcpy(DADL_NEW(cx, dadl_map, count), maps, count * sizeof *maps), count,
                          matching == DADL_BY_ANGLE && maps[count - 1].axes->size1 > 1};
    dadl_problem shared = *problem;
    dadl_domain *domains = dadl_own_domains(cx, &shared);
    for (size_t d = 0; d <= problem->sources; d++) {
        const size_t own = d < problem->sources ? d : model->sources;
        domains[d].x = for_learner(cx, model, &mapped, own, domains[d].x);
        domains[d].unlabelled = dadl_rows(cx, domains[d].x, 0, 0);
    }
    const bool all =
        !dadl_has_parameter(model->method, "gallery") || dadl_is(cx, model, "gallery", "all");
    mapped.learner =
        dadl_fit_learner(cx, model, rng, (all ? dadl_pool_all : dadl_pool_sources)(cx, &shared));
    return mapped;
}

gsl_matrix *dadl_mapped_scores(dadl_context *cx, const dadl_model *model, const dadl_mapped *mapped,
                               size_t domain, const gsl_matrix *x)
{
    return dadl_learner_scores(cx, &mapped->learner, model->classes,
                               for_learner(cx, model, mapped, domain, x));
}

void dadl_archive_mapped(const dadl_archive *a, const dadl_model *model, dadl_mapped *mapped)
{
    if (dadl_archive_has(a, "maps", mapped->count > 0)) {
        dadl_archive_count(a, "maps", &mapped->count);
    }
    if (mapped->count > model->sources + 1) {
        dadl_fail(a->cx, "the model has more maps than domains; fit it again");
    }
    dadl_map *maps = dadl_archive_room(a, mapped->maps, mapped->count, sizeof *maps);
    mapped->maps = maps;
    for (size_t k = 0; k < mapped->count; k++) {
        const dadl_archive own = dadl_numbered_section(a, k);
        dadl_archive_map(&own, &maps[k]);
    }
    dadl_archive_marker(a, "by_angle", &mapped->by_angle);
    dadl_archive_learner(a, &mapped->learner, model->classes);
}

void dadl_end_with(dadl_model *model, dadl_mapped mapped)
{
    *(dadl_mapped *)model->state = mapped;
    model->holds_rows =
        dadl_learner_holds_rows(&mapped.learner) || (mapped.count > 0 && mapped.maps->anchors);
}

void dadl_end_with_maps(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                        gsl_rng *rng, const dadl_map *maps, size_t count, dadl_matching matching)
{
    dadl_end_with(model, dadl_fit_mapped(cx, model, problem, rng, maps, count, matching));
}

void dadl_end_with_learner(dadl_model *model, dadl_learner learner)
{
    dadl_end_with(model, (dadl_mapped){.learner = learner});
}

void dadl_mapped_archive(const dadl_archive *a, dadl_model *model)
{
    dadl_archive_mapped(a, model, model->state);
}

gsl_matrix *dadl_mapped_score(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x)
{
    return dadl_mapped_scores(cx, model, model->state, domain, x);
}

gsl_matrix *dadl_mapped_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x)
{
    return dadl_mapped_rows(cx, model, model->state, domain, x);
}

void dadl_note_dimension(dadl_context *cx, dadl_model *model, size_t reached)
{
    const size_t asked = dadl_decide_integer(cx, model, "dim", reached);
    if (reached < asked) {
        dadl_note(cx, "dim", NULL, "the data allow %zu of the %zu dimensions asked for", reached,
                  asked);
    }
}
