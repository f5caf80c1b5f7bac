/* Such a model holds a kernel map P_d for each domain, a trust t_s in each source, and a dictionary
 * with an atom for each class.  A target row lies at P_t(x) + sum_s t_s P_s(x), and its scores are
 * the products of that with the atoms. */
#include "methods/bridge/released.h"

#include "core/text.h"
#include "features/preprocess.h"
#include "methods/bridge/pool.h"
#include "model/kernel_map.h"
#include "model/method.h"

static const double POLE = 2;

/* Standardised rows and a constant feature, at unit length. */
static gsl_matrix *features(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x)
{
    gsl_matrix *rows = dadl_zeros(cx, x->size1, x->size2 + 1);
    gsl_matrix *body = dadl_columns(cx, rows, 0, x->size2);
    dadl_assign(cx, body, x);
    dadl_preprocess(
        cx, dadl_flag(cx, model, "root") ? "sqrt,spread" : "spread",
        dadl_get(cx, ((state *)model->state)->parts, dadl_format(cx, "scaling_%zu", domain)), body);
    for (size_t i = 0; i < x->size1; i++) {
        DADL_AT(rows, i, x->size2) = POLE;
    }
    dadl_unit_rows(rows);
    return rows;
}

static gsl_matrix *dadl_map_apply(dadl_context *cx, const dadl_model *model, size_t domain,
                                  const gsl_matrix *x)
{
    dadl_map map = {0};
    const dadl_archive own =
        dadl_numbered_section(&(dadl_archive){cx, ((state *)model->state)->parts, true}, domain);
    dadl_archive_map(&own, &map);
    return dadl_apply_map(cx, &map, x);
}

gsl_matrix *dadl_bridge0_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                               const gsl_matrix *x)
{
    const size_t sources = model->sources;
    const gsl_matrix *rows = features(cx, model, domain, x);
    if (domain < sources) {
        return dadl_map_apply(cx, model, domain, rows);
    }
    const gsl_matrix *trust = dadl_get(cx, ((state *)model->state)->parts, "trust");
    const double *widths = dadl_get(cx, ((state *)model->state)->parts, "widths")->data;
    dadl_require_shape(cx, trust, 1, sources);
    gsl_matrix *z =
        dadl_get_count(cx, ((state *)model->state)->parts, "target_projected")
            ? dadl_map_apply(cx, model, sources, rows)
            : dadl_zeros(cx, x->size1,
                         dadl_get(cx, ((state *)model->state)->parts, "dictionary")->size2);
    for (size_t s = 0; s < sources; s++) {
        if (trust->data[s] > 0 && widths[s] == widths[sources]) {
            dadl_add(cx, z, trust->data[s], dadl_map_apply(cx, model, s, rows));
        }
    }
    return z;
}

gsl_matrix *dadl_bridge0_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    const gsl_matrix *z = dadl_bridge0_embed(cx, model, model->sources, x);
    return dadl_rule_out_unseen(
        cx, NULL, dadl_mul_nt(cx, z, dadl_get(cx, ((state *)model->state)->parts, "dictionary")));
}
