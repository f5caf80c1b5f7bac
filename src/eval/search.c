#include "eval/search.h"

#include "core/parallel.h"
#include "core/text.h"
#include "eval/validate.h"

typedef struct {
    const dadl_model *model;
    const dadl_axis *axes;
    size_t count;
    dadl_plan plan;
    dadl_merit *merits; /* of each point's folds; no rows where training failed */
} grid;

typedef struct {
    const grid *g;
    size_t index; /* point * folds + fold */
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
    const grid *g = t->g;
    dadl_model *model = dadl_model_like(cx, g->model);
    set_point(cx, model, g, t->index / g->plan.folds);
    g->merits[t->index] = dadl_validate(cx, model, &g->plan, t->index % g->plan.folds);
}

static void try_trial(dadl_context *cx, size_t first, size_t count, void *argument)
{
    (void)count;
    dadl_try(cx, run_trial, &(trial){argument, first});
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

/* A point's merit over all folds; no rows if one of them failed. */
static dadl_merit total(const grid *g, size_t point)
{
    dadl_merit sum = {0};
    for (size_t fold = 0; fold < g->plan.folds; fold++) {
        const dadl_merit *m = &g->merits[point * g->plan.folds + fold];
        sum = (dadl_merit){sum.rows + m->rows, sum.right + m->right, sum.closeness + m->closeness};
    }
    return sum.rows == g->plan.rows ? sum : (dadl_merit){0};
}

void dadl_search(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                 const dadl_axis *axes, size_t count, uint64_t seed)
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
    g.plan = dadl_plan_validation(cx, problem, seed);
    g.merits = DADL_NEW(cx, dadl_merit, points * g.plan.folds);
    dadl_parallel(cx, points * g.plan.folds, 1, try_trial, &g);

    size_t chosen = 0;
    size_t failed = 0;
    dadl_merit best = {0};
    for (size_t point = 0; point < points; point++) {
        const dadl_merit m = total(&g, point);
        failed += m.rows == 0;
        if (m.right > best.right ||
            (m.right == best.right && m.closeness > best.closeness + 1e-9)) {
            best = m;
            chosen = point;
        }
    }
    if (failed == points) { /* fail again, this time with the reason */
        for (size_t fold = 0; fold < g.plan.folds; fold++) {
            run_trial(cx, &(trial){&g, fold});
        }
        best = total(&g, 0);
    }
    dadl_note(cx, "search", NULL, "chose %s of %zu candidates%s by %s (%.1f %% right)",
              set_point(cx, model, &g, chosen), points,
              failed ? dadl_format(cx, " (%zu failed)", failed) : "", dadl_plan_text(cx, &g.plan),
              100.0 * (double)best.right / (double)best.rows);
    dadl_leave(cx, mark);
}
