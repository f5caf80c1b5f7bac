#include "eval/search.h"

#include "core/labels.h"
#include "core/parallel.h"
#include "core/text.h"
#include "eval/folds.h"
#include "model/calibration.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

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
    dadl_scorer scorer;
    dadl_folds cv; /* for the scorers that have no folds, just the problem and the seed */
    dadl_unlabelled_plan plan;
    merit *merits;    /* of each point */
    size_t **answers; /* of each point, for their agreement */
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

static merit merit_in_folds(dadl_context *cx, const dadl_folds *cv, dadl_model *settings)
{
    dadl_candidate candidate = {settings};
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
    return m;
}

/* Agreement is scored once all points have answered. */
static double score_unlabelled(dadl_context *cx, const trial *t, const dadl_model *settings)
{
    const grid *g = t->g;
    const dadl_problem *problem = g->scorer == DADL_BY_AGREEMENT ? g->cv.problem : &g->plan.rest;
    dadl_model *model = dadl_trained_like(cx, settings, problem, g->cv.seed);
    if (g->answers) {
        const gsl_matrix *scores = dadl_score_rows(cx, model, model->sources, g->plan.target);
        memcpy(g->answers[t->point], dadl_best(cx, scores), scores->size1 * sizeof(size_t));
        return 0;
    }
    if (g->scorer == DADL_BY_WEIGHTS) {
        return dadl_weighted_accuracy(cx, &g->plan, model);
    }
    dadl_calibrate(cx, model, problem, g->cv.seed);
    return dadl_neighbourhood_density(cx, &g->plan, model);
}

static void run_trial(dadl_context *cx, void *argument)
{
    const trial *t = argument;
    dadl_model *settings = dadl_model_like(cx, t->g->model);
    set_point(cx, settings, t->g, t->point);
    t->g->merits[t->point] = t->g->cv.folds ? merit_in_folds(cx, &t->g->cv, settings)
                                            : (merit){true, score_unlabelled(cx, t, settings)};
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

static void plan(dadl_context *cx, grid *g, size_t points)
{
    const dadl_folds cv = g->cv;
    if (g->scorer <= DADL_BY_REVERSE) {
        g->cv = (g->scorer == DADL_BY_LABELS ? folds_for : dadl_plan_reverse)(
            cx, cv.problem, cv.criterion, cv.seed);
        return;
    }
    g->plan = dadl_plan_unlabelled(cx, cv.problem, cv.seed);
    if (cv.criterion.metric != DADL_ACCURACY) {
        dadl_fail(cx, "this scorer has its own measure; leave out " DADL_OPTION("metric"));
    }
    if (g->scorer == DADL_BY_AGREEMENT) {
        if (points < 3) {
            dadl_fail(cx, "two candidates agree with each other equally; search three or more");
        }
        g->answers = DADL_NEW(cx, size_t *, points);
        for (size_t point = 0; point < points; point++) {
            g->answers[point] = DADL_NEW(cx, size_t, g->plan.target.dense->size1);
        }
    }
}

static void score_agreement(dadl_context *cx, const grid *g, size_t points)
{
    const size_t **answers = DADL_NEW(cx, const size_t *, points);
    for (size_t point = 0; point < points; point++) {
        answers[point] = g->merits[point].measured ? g->answers[point] : NULL;
    }
    const double *shares =
        dadl_agreements(cx, answers, points, g->plan.target.dense->size1, g->cv.problem->classes);
    for (size_t point = 0; point < points; point++) {
        g->merits[point].score = shares[point];
    }
}

/* "reverse validation (93.0 % right)". */
static const char *grounds(dadl_context *cx, const grid *g, double score)
{
    const dadl_metric metric = g->cv.criterion.metric;
    if (g->scorer == DADL_BY_AGREEMENT) {
        return dadl_format(cx, "agreement with the others (%.1f %% of the answers)", 100 * score);
    }
    if (g->scorer == DADL_BY_DENSITY) {
        return dadl_format(cx, "neighbourhood density (%.3g)", score);
    }
    return dadl_format(
        cx, "%s (%s)",
        g->cv.folds ? dadl_folds_text(cx, &g->cv) : "importance-weighted source rows",
        metric == DADL_ACCURACY ? dadl_format(cx, "%.1f %% right", 100 * score)
                                : dadl_format(cx, "%s %.3g", dadl_metrics[metric].name, score));
}

void dadl_search(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                 const dadl_axis *axes, size_t count, dadl_criterion criterion, dadl_scorer scorer,
                 uint64_t seed)
{
    if (count == 0) {
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    grid g = {model, axes, count, scorer, {problem, criterion, seed}};
    const size_t points = grid_size(cx, &g);
    const char *obstacle = dadl_unsuitable(cx, model->method, problem);
    if (obstacle) {
        dadl_fail(cx, "%s", obstacle);
    }
    plan(cx, &g, points);
    g.merits = DADL_NEW(cx, merit, points);
    dadl_parallel(cx, points, points < MANY_POINTS ? points : 1, try_trials, &g);
    if (g.answers) {
        score_agreement(cx, &g, points);
    }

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
    dadl_note(cx, "search", NULL, "chose %s of %zu candidates%s by %s",
              set_point(cx, model, &g, (size_t)(best - g.merits)), points,
              failed ? dadl_format(cx, " (%zu failed)", failed) : "", grounds(cx, &g, best->score));
    dadl_leave(cx, mark);
}
