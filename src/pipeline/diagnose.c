/* Diagnosing a shift: measure a sample of the domains, and hand out the figures. */
#include "core/labels.h"
#include "core/text.h"
#include "data/sample.h"
#include "diagnose/draw.h"
#include "diagnose/novelty.h"
#include "diagnose/shift.h"
#include "features/sketch.h"
#include "methods/registry.h"
#include "pipeline/advice.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Rows of a domain: that are measured; as many as a plot can show. */
enum { MEASURED_ROWS = 2000, PLOTTED_ROWS = 300 };

static const dadl_moved_column *const *moved_columns(dadl_context *cx, const dadl_dataset *data,
                                                     dadl_rowset source, dadl_rowset target)
{
    size_t count = 0;
    const dadl_table *table = &data->tables[data->problem.sources];
    const dadl_move *moves = dadl_moved_columns(cx, source, target, &count);
    dadl_moved_column *columns = DADL_NEW(cx, dadl_moved_column, count);
    const dadl_moved_column **list = DADL_NEW(cx, const dadl_moved_column *, count + 1);
    for (size_t k = 0; k < count; k++) {
        const dadl_move *m = &moves[k];
        const char *name =
            table->columns ? table->columns[m->column] : dadl_format(cx, "%zu", m->column + 1);
        columns[k] = (dadl_moved_column){name,           m->distance,  m->source_mean,
                                         m->target_mean, m->source_sd, m->target_sd};
        list[k] = &columns[k];
    }
    return list;
}

static const dadl_point *points_of(dadl_context *cx, const gsl_matrix *map, size_t source_rows,
                                   const double *novelty)
{
    dadl_point *points = DADL_NEW(cx, dadl_point, map->size1);
    for (size_t i = 0; i < map->size1; i++) {
        const bool target = i >= source_rows;
        points[i] = (dadl_point){DADL_AT(map, i, 0), DADL_AT(map, i, 1), target,
                                 target && novelty[i - source_rows] > DADL_NOVEL};
    }
    return points;
}

/* The first source, and the first of the target's drawn rows. */
static void plot(dadl_context *cx, gsl_rng *rng, const dadl_model *model,
                 const dadl_problem *problem, dadl_rowset drawn, const double *novelty,
                 dadl_diagnosis *d)
{
    const dadl_rowset source = dadl_draw_rows(cx, rng, problem->domains, PLOTTED_ROWS);
    const dadl_rowset target =
        dadl_rowset_block(cx, drawn, 0, DADL_MIN(drawn.dense->size1, PLOTTED_ROWS));
    d->point_count = source.dense->size1 + target.dense->size1;
    if (dadl_rowset_width(source) == dadl_rowset_width(target)) {
        const gsl_matrix *map =
            dadl_flat_map(cx, dadl_narrowed(cx, source), dadl_narrowed(cx, target), true);
        d->given = points_of(cx, map, source.dense->size1, novelty);
    }
    if (model->method->embed && !source.sparse) {
        const gsl_matrix *map =
            dadl_flat_map(cx, dadl_embed_rows(cx, model, 0, source.dense),
                          dadl_embed_rows(cx, model, problem->sources, target.dense), false);
        d->adapted = points_of(cx, map, source.dense->size1, novelty);
    }
}

static double mean_prediction(dadl_context *cx, const dadl_model *model, size_t domain,
                              dadl_rowset x)
{
    return model->widths[domain] == dadl_rowset_width(x)
               ? *dadl_mean_row(cx, dadl_score_rows(cx, model, domain, x))->data
               : (double)NAN;
}

/* The sources' responses, cut into equal parts, stand in for classes.  The target's shares are
 * those of a Gaussian whose mean is higher by `change` deviations. */
static dadl_shift shift_by_parts(dadl_context *cx, gsl_rng *rng, dadl_problem problem,
                                 double change)
{
    enum { PARTS = 6 }; /* with three, much of a change stays within them */
    const gsl_matrix *all = dadl_source_responses(cx, &problem);
    const size_t *highest_first = dadl_argsort(cx, all->data, all->size1);
    size_t *parts = DADL_NEW(cx, size_t, all->size1);
    for (size_t k = 0; k < all->size1; k++) {
        parts[highest_first[k]] = PARTS * k / all->size1;
    }
    double shares[PARTS];
    for (size_t k = 0; k < PARTS; k++) {
        shares[k] = gsl_cdf_ugaussian_Q(gsl_cdf_ugaussian_Qinv((double)(k + 1) / PARTS) - change) -
                    gsl_cdf_ugaussian_Q(gsl_cdf_ugaussian_Qinv((double)k / PARTS) - change);
    }
    problem.classes = PARTS;
    for (dadl_domain *d = dadl_own_domains(cx, &problem); d < dadl_target(&problem); d++) {
        d->y = parts;
        parts += d->x->size1;
    }
    return dadl_shift_of(cx, rng, &problem, shares);
}

/* Fills in the shares or the means.  `usual` is the default method's model. */
static dadl_shift estimate(dadl_context *cx, gsl_rng *rng, const dadl_dataset *data,
                           const dadl_model *usual, dadl_rowset target, dadl_diagnosis *d)
{
    if (dadl_is_regression(usual->classes)) {
        d->source_mean = usual->centre;
        d->mean = mean_prediction(cx, usual, usual->sources, target);
        d->unadapted_mean = mean_prediction(cx, usual, 0, target);
        return shift_by_parts(cx, rng, data->problem, (d->mean - usual->centre) / usual->spread);
    }
    const gsl_matrix *shares = usual->share_estimate;
    const dadl_shift shift = dadl_shift_of(cx, rng, &data->problem, shares->data);
    d->source_mean = d->mean = d->unadapted_mean = NAN;
    d->class_count = data->classes.count;
    d->classes = data->classes.names;
    d->source_shares = shift.source_shares;
    d->shares = dadl_row(shares, 0);
    d->least_shares = dadl_row(shares, 1);
    d->most_shares = dadl_row(shares, 2);
    return shift;
}

const dadl_diagnosis *dadl_diagnosis_of(dadl_context *cx, const dadl_inputs *inputs,
                                        const dadl_recipe *recipe)
{
    dadl_require_one_target(cx, inputs);
    const dadl_problem *whole = &inputs->data.problem;
    gsl_rng *rng = dadl_rng(cx, recipe->seed);
    /* The shares are the default method's, fitted as `fit` would, whichever method is plotted. */
    const bool regression = dadl_is_regression(whole->classes);
    const dadl_method *method = dadl_method_for(cx, regression, DADL_DEFAULT_METHOD);
    const bool is_usual = recipe->model->method == method;
    const dadl_model *usual = dadl_train_quietly(
        cx, is_usual ? dadl_model_like(cx, recipe->model) : dadl_model_new(cx, method), whole,
        recipe->seed);
    const dadl_model *model = usual;
    if (regression ? dadl_row_count(dadl_target(whole)) == 0 : !usual->share_estimate) {
        dadl_fail(cx, "the target has no row that can be used; give it some");
    }
    if (!is_usual) {
        const dadl_problem some = dadl_thinned(cx, rng, whole, MEASURED_ROWS);
        model = dadl_train_quietly(cx, dadl_model_like(cx, recipe->model), &some, recipe->seed);
    }
    const dadl_novelty_summary summary = dadl_fit_novelty(cx, whole, recipe->seed);

    const dadl_rowset target = dadl_draw_rows(cx, rng, dadl_target(whole), MEASURED_ROWS);
    const dadl_rowset source = dadl_draw_sources(cx, rng, whole, MEASURED_ROWS);
    const double *novelty = summary.known ? dadl_novelty_of(cx, &summary, dadl_narrowed(cx, target))
                                          : DADL_NEW(cx, double, target.dense->size1);
    dadl_diagnosis *d = DADL_NEW(cx, dadl_diagnosis, 1);
    const dadl_shift shift = estimate(cx, rng, &inputs->data, usual, target, d);
    d->shift = shift.kind;
    d->separability = shift.separability.mean;
    d->low = shift.separability.low;
    d->high = shift.separability.high;
    d->residual = shift.residual.mean;
    d->rows = dadl_row_count(dadl_target(whole));
    d->labelled = dadl_target(whole)->x->size1;
    d->column_count = dadl_width(whole, whole->sources);
    d->moved = moved_columns(cx, &inputs->data, source, target);
    for (size_t i = 0; i < target.dense->size1; i++) {
        d->novel_share += novelty[i] > DADL_NOVEL;
    }
    d->novel_share /= (double)target.dense->size1;
    plot(cx, rng, model, whole, target, novelty, d);
    return d;
}
