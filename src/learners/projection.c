#include "learners/projection.h"

#include "core/text.h"
#include "learners/nearest.h"

gsl_matrix *dadl_project(dadl_context *cx, dadl_projection map, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_mul_nt(cx, x, map.axes);
    dadl_add_row(cx, z, -1, dadl_mul_nt(cx, map.origin, map.axes));
    return z;
}

static gsl_matrix *for_matching(dadl_context *cx, const dadl_model *model, gsl_matrix *z)
{
    if (dadl_get_count(cx, model->parts, "by_angle")) {
        dadl_unit_rows(z);
    }
    return z;
}

void dadl_projection_store(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                           dadl_projection source, dadl_projection target, dadl_matching matching)
{
    dadl_put(cx, model->parts, "source_origin", source.origin);
    dadl_put(cx, model->parts, "source_axes", source.axes);
    dadl_put(cx, model->parts, "target_origin", target.origin);
    dadl_put(cx, model->parts, "target_axes", target.axes);
    dadl_put_number(cx, model->parts, "by_angle",
                    matching == DADL_BY_ANGLE && target.axes->size1 > 1);

    dadl_problem shared = *problem;
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        const dadl_domain *from = &problem->domains[d];
        const gsl_matrix *z = for_matching(cx, model, dadl_projection_embed(cx, model, d, from->x));
        domains[d] = (dadl_domain){z, from->y, dadl_rows(cx, z, 0, 0), from->weights};
    }
    shared.domains = domains;
    const dadl_domain gallery = dadl_is(cx, model, "gallery", "all")
                                    ? dadl_pool_all(cx, &shared)
                                    : dadl_pool_sources(cx, &shared);
    if (dadl_has_parameter(model->method, "classifier")) {
        dadl_final_fit(cx, model, dadl_rng(cx, 1), gallery.x, gallery.y, gallery.weights);
    } else {
        dadl_nearest_store(cx, model, gallery.x, gallery.y);
    }
}

gsl_matrix *dadl_projection_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                                  const gsl_matrix *x)
{
    const bool target = domain == dadl_sources(cx, model);
    const dadl_projection map = {
        dadl_get(cx, model->parts, target ? "target_origin" : "source_origin"),
        dadl_get(cx, model->parts, target ? "target_axes" : "source_axes")};
    return dadl_project(cx, map, x);
}

gsl_matrix *dadl_projection_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_projection_embed(cx, model, dadl_sources(cx, model), x);
    const bool chosen = dadl_has_parameter(model->method, "classifier");
    return (chosen ? dadl_final_score : dadl_nearest_score)(cx, model, for_matching(cx, model, z));
}

void dadl_note_dimension(dadl_context *cx, dadl_model *model, size_t reached)
{
    const size_t asked = dadl_decide_integer(cx, model, "dim", reached);
    if (reached < asked) {
        dadl_model_note(
            cx, model, "dim",
            dadl_format(cx, "the data allow %zu of the %zu dimensions asked for", reached, asked));
    }
}
