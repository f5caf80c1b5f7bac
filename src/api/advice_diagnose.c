/* dadl_diagnose(): measure a sample of the domains, and hand out the figures. */
#include "api/advice.h"
#include "api/options.h"
#include "core/text.h"
#include "data/sample.h"
#include "diagnose/draw.h"
#include "diagnose/novelty.h"
#include "diagnose/shift.h"
#include "diagnose/sketch.h"

/* Rows of a domain: enough for shares to a point or two; as many as a plot can show. */
enum { MEASURED_ROWS = 2000, PLOTTED_ROWS = 300 };

typedef struct {
    dadl_frame *const *sources;
    size_t source_count;
    dadl_frame *target;
    const dadl_diagnosis **diagnosis;
} request;

static const dadl_moved_column *const *moved_columns(dadl_context *cx, const dadl_inputs *inputs,
                                                     const gsl_matrix *source,
                                                     const gsl_matrix *target)
{
    size_t count = 0;
    const dadl_table *table = &inputs->tables[inputs->problem.sources];
    const dadl_move *moves = dadl_moved_columns(cx, inputs->problem.sparse, source, target, &count);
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
                 const dadl_problem *problem, const gsl_matrix *drawn, const double *novelty,
                 dadl_diagnosis *d)
{
    const gsl_matrix *source = dadl_draw_rows(cx, rng, problem->domains, PLOTTED_ROWS);
    const gsl_matrix *target = dadl_rows(cx, drawn, 0, DADL_MIN(drawn->size1, PLOTTED_ROWS));
    d->point_count = source->size1 + target->size1;
    if (source->size2 == target->size2) {
        const gsl_matrix *map = dadl_flat_map(cx, dadl_narrowed(cx, problem->sparse, source),
                                              dadl_narrowed(cx, problem->sparse, target), true);
        d->given = points_of(cx, map, source->size1, novelty);
    }
    if (model->method->embed && !problem->sparse) {
        const gsl_matrix *map =
            dadl_flat_map(cx, dadl_embed_rows(cx, model, 0, source),
                          dadl_embed_rows(cx, model, problem->sources, target), false);
        d->adapted = points_of(cx, map, source->size1, novelty);
    }
}

static void diagnose(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->diagnosis, "diagnosis");
    const dadl_recipe recipe = dadl_recipe_of(cx, classifier);
    const dadl_inputs inputs = dadl_gather_both(cx, classifier, r->sources, r->source_count,
                                                r->target, recipe.model->parts);
    const dadl_problem *whole = &inputs.problem;
    gsl_rng *rng = dadl_rng(cx, recipe.seed);
    const dadl_problem problem = dadl_thinned(cx, rng, whole, MEASURED_ROWS);
    dadl_train(cx, recipe.model, &problem, recipe.seed);
    dadl_learn_novelty(cx, recipe.model->parts, whole, recipe.seed);

    const gsl_matrix *target = dadl_draw_rows(cx, rng, dadl_target(whole), MEASURED_ROWS);
    const gsl_matrix *source = dadl_draw_sources(cx, rng, whole, MEASURED_ROWS);
    const double *novelty =
        dadl_novelty_of(cx, recipe.model->parts, dadl_narrowed(cx, whole->sparse, target));
    const dadl_shift shift = dadl_shift_of(cx, rng, recipe.model, whole);
    dadl_diagnosis *d = DADL_NEW(cx, dadl_diagnosis, 1);
    *d = (dadl_diagnosis){.shift = shift.kind,
                          .separability = shift.separability.mean,
                          .low = shift.separability.low,
                          .high = shift.separability.high,
                          .residual = shift.residual.mean,
                          .rows =
                              dadl_target(whole)->x->size1 + dadl_target(whole)->unlabelled->size1,
                          .labelled = dadl_target(whole)->x->size1,
                          .class_count = inputs.classes.count,
                          .classes = inputs.classes.names,
                          .source_shares = shift.source_shares,
                          .shares = shift.shares.likeliest,
                          .cautious_shares = shift.shares.cautious,
                          .column_count = dadl_width(whole, whole->sources),
                          .moved = moved_columns(cx, &inputs, source, target)};
    for (size_t i = 0; i < target->size1; i++) {
        d->novel_share += novelty[i] > DADL_NOVEL;
    }
    d->novel_share /= (double)target->size1;
    plot(cx, rng, recipe.model, whole, target, novelty, d);
    *r->diagnosis = d;
}

dadl_status dadl_diagnose(dadl_classifier *classifier, dadl_frame *const *sources,
                          size_t source_count, dadl_frame *target, const dadl_diagnosis **diagnosis)
{
    return dadl_perform(classifier, diagnose, &(request){sources, source_count, target, diagnosis});
}
