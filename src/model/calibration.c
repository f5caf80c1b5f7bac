/* The held-out rows on which solvers/calibration.h finds a method's temperature.
 *
 * Source rows stand in for target rows by forming the target of a smaller problem.  They have not
 * shifted, so the probabilities that they give are too confident as far as the target has. */
#include "model/calibration.h"

#include "core/labels.h"
#include "core/progress.h"
#include "data/groups.h"
#include "data/sample.h"
#include "model/intervals.h"

#include <math.h>
#include <string.h>

enum {
    FOLDS = 3,
    LEAST_ROWS = 10,   /* to hold out of the target; fewer say little about an error rate */
    MOST_ROWS = 3000,  /* of a domain in the extra fits, which bounds their cost ... */
    CLASS_ROWS = 6,    /* ... unless the classes would have fewer than this */
    ENOUGH_ROWS = 200, /* held out, after which no further fold is fitted */
};

/* Held-out rows, as they are gathered. */
typedef struct {
    const dadl_model *model;
    dadl_problem problem; /* thinned */
    uint64_t seed;
    bool from_target;
    const gsl_matrix *scores;
    size_t *y;
    double *values;
} evidence;

static size_t spare_rows(dadl_context *cx, const dadl_domain *domain, size_t classes)
{
    const size_t *counts = dadl_class_counts(cx, domain->y, domain->x->size1, classes);
    const size_t *groups = dadl_groups_by_class(cx, domain, classes);
    size_t rows = 0;
    for (size_t c = 0; c < classes; c++) {
        rows += groups[c] > 1 ? counts[c] : 0;
    }
    return rows;
}

/* Takes out of some rows as many of each class as the real target has labels. */
static dadl_domain like_target(dadl_context *cx, const dadl_problem *problem, dadl_domain *rows)
{
    const dadl_domain *target = dadl_target(problem);
    size_t *quota = dadl_class_counts(cx, target->y, target->x->size1, problem->classes);
    bool *shown = DADL_NEW(cx, bool, rows->x->size1);
    for (size_t i = 0; i < rows->x->size1; i++) {
        shown[i] = quota[rows->y[i]] > 0;
        quota[rows->y[i]] -= shown[i];
    }
    return dadl_take_labelled(cx, rows, shown);
}

static void score_fold(dadl_context *cx, evidence *e, size_t from, size_t fold)
{
    dadl_problem problem = e->problem;
    dadl_domain *domains = dadl_own_domains(cx, &problem);
    dadl_domain *target = &domains[problem.sources];
    dadl_domain held = dadl_hold_out(cx, dadl_rng(cx, e->seed), &domains[from], FOLDS, fold);
    dadl_drop_groups(cx, domains, problem.sources, &held);
    held = dadl_unweighted(cx, dadl_rng(cx, e->seed), held);
    if (!e->from_target) {
        *target = like_target(cx, &e->problem, &held);
        dadl_drop_groups(cx, &held, 1, target);
        dadl_set_unlabelled(target, dadl_rowset_block(cx, dadl_labelled_rows(&held), 0, 0));
        problem.shares = NULL;
    }
    dadl_add_unlabelled(cx, target, &held);
    if (held.x->size1 > 0) {
        const dadl_model *copy = dadl_trained_like(cx, e->model, &problem, e->seed);
        memcpy(e->y + e->scores->size1, held.y, held.x->size1 * sizeof *e->y);
        for (size_t i = 0; held.values && i < held.x->size1; i++) {
            e->values[e->scores->size1 + i] = held.values[i];
        }
        e->scores = dadl_stack(
            cx, e->scores, dadl_score_rows(cx, copy, problem.sources, dadl_labelled_rows(&held)));
    }
}

static void gather(dadl_context *cx, void *argument)
{
    evidence *e = argument;
    const dadl_domain *domains = e->problem.domains;
    size_t from = e->from_target ? e->problem.sources : 0;
    for (size_t d = 1; !e->from_target && d < e->problem.sources; d++) {
        from = domains[d].x->size1 > domains[from].x->size1 ? d : from;
    }
    e->y = DADL_NEW(cx, size_t, domains[from].x->size1);
    e->values = DADL_NEW(cx, double, domains[from].x->size1);
    e->scores = dadl_zeros(cx, 0, e->problem.classes);
    for (size_t fold = 0; fold < FOLDS && e->scores->size1 < ENOUGH_ROWS; fold++) {
        dadl_advance(cx, "calibrating", fold, FOLDS);
        score_fold(cx, e, from, fold);
    }
}

void dadl_calibrate(dadl_context *cx, dadl_model *model, const dadl_problem *problem, uint64_t seed)
{
    model->calibrated = true;
    if (model->method->needs & DADL_GIVES_PROBABILITIES &&
        !(dadl_is_regression(problem->classes) && dadl_has_replicates(cx, problem))) {
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    const size_t most = DADL_MAX(MOST_ROWS, CLASS_ROWS * problem->classes);
    evidence e = {model, dadl_thinned(cx, dadl_rng(cx, seed), problem, most), seed};
    const dadl_domain *target = dadl_target(&e.problem);
    e.from_target = spare_rows(cx, target, problem->classes) >= LEAST_ROWS;
    const bool held = dadl_try(cx, gather, &e) && e.scores->size1 > 0;
    if (dadl_is_regression(problem->classes)) {
        const size_t count = held ? e.scores->size1 : 0;
        for (size_t i = 0; i < count; i++) {
            e.values[i] = (e.values[i] - e.scores->data[i]) / model->spread;
        }
        const gsl_matrix *residuals =
            count ? dadl_matrix_of(cx, count, 1, e.values) : dadl_zeros(cx, 0, 1);
        dadl_set_source_margin(cx, model, residuals);
        dadl_set_target_margin(cx, model, dadl_rows(cx, residuals, 0, e.from_target ? count : 0),
                               dadl_squared_shift(cx, &e.problem), 0);
    } else if (held) {
        model->temperature = 1 / dadl_fit_calibration(cx, e.scores, e.y, NULL, NULL).slope;
        dadl_note(cx, "calibration", NULL, "probabilities are calibrated on %zu held-out %s",
                  e.scores->size1,
                  e.from_target ? "target rows" : "source rows, and may be too sure of the target");
    } else {
        /* The model's own answers stand in for labels, which at least finds the scores' scale. */
        const gsl_matrix *scores = dadl_score_rows(
            cx, model, problem->sources,
            dadl_rowset_sample(cx, dadl_rng(cx, seed), dadl_domain_rows(cx, target), LEAST_ROWS));
        model->temperature =
            1 / dadl_fit_calibration(cx, scores, dadl_best(cx, scores), NULL, NULL).slope;
        dadl_note(cx, "calibration", NULL,
                  "probabilities are not calibrated: too few labelled rows could be held out");
    }
    dadl_leave(cx, mark);
}

gsl_matrix *dadl_calibrated(dadl_context *cx, const dadl_model *model, const gsl_matrix *scores)
{
    gsl_matrix *p = dadl_copy(cx, scores);
    dadl_softmax(p, model->temperature);
    return p;
}
