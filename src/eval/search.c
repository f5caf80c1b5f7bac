#include "eval/search.h"

#include "core/parallel.h"
#include "core/text.h"
#include "eval/folds.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* With fewer points than this, threads share the folds of one, and not the points. */
enum { MANY_POINTS = 8 };

typedef struct {
    bool measured;
    double score;
    double closeness; /* the sum of 1 / (the true class's place among the scores) */
} merit;

typedef struct {
    const dadl_model *model;
    const dadl_axis *axes;
    size_t count;
    dadl_folds cv;
    merit *merits; /* of each point */
} grid;

typedef struct {
    const grid *g;
    size_t point;
} trial;

/* Sets a point, and returns it as "a=1 b=2".  The last axis runs fastest. */
static const char *set_point(dadl_context *cx, dadl_model *model, const grid *g, size_t point)
{
    const char *text = "";
    for (size_t a = g->count; a-- > 0; point /= g->axes[a].count) {
        const char *value = g->axes[a].values[point % g->axes[a].count];
        dadl_set(cx, model, g->axes[a].name, value);
        text = dadl_format(cx, "%s=%s%s%s", g->axes[a].name, value, *text ? " " : "", text);
    }
    return text;
}

static void run_trial(dadl_context *cx, void *argument)
{
    const trial *t = argument;
    const dadl_folds *cv = &t->g->cv;
    dadl_candidate candidate = {dadl_model_like(cx, t->g->model)};
    set_point(cx, candidate.model, t->g, t->point);
    dadl_run_folds(cx, cv, cv->folds, &candidate);
    size_t count = 0;
    const double *scores =
        dadl_defined(cx, dadl_measure_folds(cx, cv, &candidate), cv->criterion.metric, &count);
    merit m = {true, gsl_stats_mean(scores, 1, count)};
    for (size_t i = 0; i < cv->rows; i++) {
        const double *row = dadl_row(candidate.scores, i);
        size_t place = 1;
        for (size_t c = 0; c < candidate.scores->size2; c++) {
            place += row[c] > row[cv->y[i]] || (row[c] == row[cv->y[i]] && c < cv->y[i]);
        }
        m.closeness += 1 / (double)place;
    }
    t->g->merits[t->point] = m;
}

static void try_trials(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const dadl_mark mark = dadl_enter(cx);
    for (size_t point = first; point < first + count; point++) {
        dadl_try(cx, run_trial, &(trial){argument, point});
        dadl_leave(cx, mark);
    }
}

/* Checks every value before any work, and counts the points. */
static size_t grid_size(dadl_context *cx, const grid *g)
{
    dadl_model *scratch = dadl_model_like(cx, g->model);
    size_t points = 1;
    for (size_t a = 0; a < g->count; a++) {
        const dadl_axis *axis = &g->axes[a];
        points *= axis->count;
        if (points == 0 || points > DADL_MAX_GRID_POINTS) {
            dadl_fail(cx, "a search takes from 1 to %d combinations; change the values of '%.80s'",
                      DADL_MAX_GRID_POINTS, axis->name);
        }
        for (size_t v = 0; v < axis->count; v++) {
            dadl_set(cx, scratch, axis->name, axis->values[v]);
        }
    }
    return points;
}

/* Labels of one class would choose whatever always answers it. */
static dadl_folds folds_for(dadl_context *cx, const dadl_problem *problem, dadl_criterion criterion,
                            uint64_t seed)
{
    const dadl_folds cv = dadl_plan_folds(cx, problem, criterion, seed);
    bool varied = cv.values;
    for (size_t i = 0; cv.folds && i < cv.rows; i++) {
        varied |= cv.y[i] != *cv.y;
    }
    return varied ? cv : dadl_plan_reverse(cx, problem, criterion, seed);
}

void dadl_search(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                 const dadl_axis *axes, size_t count, dadl_criterion criterion, uint64_t seed)
{
    if (count == 0) {
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    grid g = {.model = model, .axes = axes, .count = count};
    const size_t points = grid_size(cx, &g);
    const char *obstacle = dadl_unsuitable(cx, model->method, problem);
    if (obstacle) {
        dadl_fail(cx, "%s", obstacle);
    }
    g.cv = folds_for(cx, problem, criterion, seed);
    g.merits = DADL_NEW(cx, merit, points);
    dadl_parallel(cx, points, points < MANY_POINTS ? points : 1, try_trials, &g);

    const dadl_metric_info *metric = &dadl_metrics[criterion.metric];
    const merit *best = g.merits;
    size_t failed = 0;
    for (const merit *m = g.merits; m < g.merits + points; m++) {
        failed += !m->measured;
        const bool tied = fabs(m->score - best->score) <= 1e-12 * fabs(best->score);
        const bool better = tied ? m->closeness > best->closeness + 1e-9
                                 : metric->direction * (m->score - best->score) > 0;
        best = m->measured && (better || !best->measured) ? m : best;
    }
    if (failed == points) { /* fail again, this time with the reason */
        run_trial(cx, &(trial){&g, 0});
    }
    dadl_note(cx, "search", NULL, "chose %s of %zu candidates%s by %s (%s)",
              set_point(cx, model, &g, (size_t)(best - g.merits)), points,
              failed ? dadl_format(cx, " (%zu failed)", failed) : "", dadl_folds_text(cx, &g.cv),
              criterion.metric == DADL_ACCURACY
                  ? dadl_format(cx, "%.1f %% right", 100 * best->score)
                  : dadl_format(cx, "%s %.3g", metric->name, best->score));
    dadl_leave(cx, mark);
}
