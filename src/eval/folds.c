#include "eval/folds.h"

#include "core/labels.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/text.h"
#include "data/sample.h"
#include "model/calibration.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* More folds would hide fewer labels from each fit, at as many more fits.  Sources differ more than
 * rows do, so more of them take a turn. */
enum { MOST_FOLDS = 5, REVERSE_FOLDS = 3, MOST_SOURCE_FOLDS = 10 };

/* ---- Making them ---- */

static dadl_folds undealt(dadl_context *cx, const dadl_problem *problem, dadl_criterion criterion,
                          uint64_t seed)
{
    return (dadl_folds){problem, criterion, seed,
                        .dealt = DADL_NEW(cx, size_t *, problem->sources + 1),
                        .rows = dadl_row_count(dadl_target(problem))};
}

static void list_judged_rows(dadl_context *cx, dadl_folds *cv)
{
    const dadl_domain *domains = cv->problem->domains;
    size_t room = 0;
    for (size_t d = 0; d <= cv->problem->sources; d++) {
        room += cv->dealt[d] ? domains[d].x->size1 : 0;
    }
    size_t *fold_of = DADL_NEW(cx, size_t, room);
    size_t *y = DADL_NEW(cx, size_t, room);
    size_t *groups = DADL_NEW(cx, size_t, room);
    double *values = DADL_NEW(cx, double, room);
    size_t at = 0;
    for (size_t d = 0; d <= cv->problem->sources; d++) {
        for (size_t i = 0; cv->dealt[d] && i < domains[d].x->size1; i++) {
            fold_of[at] = cv->dealt[d][i];
            y[at] = domains[d].y[i];
            groups[at] = domains[d].groups ? domains[d].groups[i] : at;
            values[at] = domains[d].values ? domains[d].values[i] : 0;
            at += fold_of[at] < cv->folds;
        }
    }
    cv->rows = at;
    cv->fold_of = fold_of;
    cv->y = y;
    cv->values = dadl_is_regression(cv->problem->classes) ? values : NULL;
    cv->groups = dadl_grouping_of(cx, &(dadl_domain){dadl_zeros(cx, at, 0), .groups = groups});
}

static void deal_target(dadl_context *cx, dadl_folds *cv)
{
    const size_t classes = cv->problem->classes;
    const dadl_domain *target = dadl_target(cv->problem);
    const size_t *counts = dadl_groups_by_class(cx, target, classes);
    size_t most = 0;
    for (size_t c = 0; c < classes; c++) {
        most = DADL_MAX(most, counts[c]);
    }
    size_t present = 0;
    size_t full = 0;
    for (size_t c = 0; c < classes; c++) {
        present += counts[c] > 0;
        full += counts[c] == most;
    }
    /* Holding out the one label of a class, while all others keep theirs, is a harder task. */
    const bool one_each = most == 1 && 4 * present >= 3 * classes;
    const size_t groups = dadl_grouping_of(cx, target).count;
    if (target->x->size1 < DADL_LEAST_LABELS || groups < 2 || one_each) {
        return;
    }
    /* Picked labels are dealt so that a fold takes as many from every class. */
    cv->scheme = DADL_TARGET_FOLDS;
    cv->by_class = most > 1 && present > 1 && 4 * full >= 3 * present && most < groups;
    cv->folds = DADL_MIN(cv->by_class ? most : groups, MOST_FOLDS);
    cv->dealt[cv->problem->sources] =
        dadl_deal_folds(cx, dadl_rng(cx, cv->seed), target, cv->folds, true);
}

static void deal_sources(dadl_context *cx, dadl_folds *cv)
{
    const dadl_problem *problem = cv->problem;
    size_t *large = DADL_NEW(cx, size_t, problem->sources);
    size_t count = 0;
    for (size_t d = 0; d < problem->sources; d++) {
        if (dadl_width(problem, d) != dadl_width(problem, problem->sources)) {
            return;
        }
        large[count] = d;
        count += problem->domains[d].x->size1 >= DADL_LEAST_LABELS;
    }
    if (count < 2) {
        return;
    }
    cv->scheme = DADL_SOURCE_FOLDS;
    cv->folds = DADL_MIN(count, MOST_SOURCE_FOLDS);
    const size_t *chosen = dadl_choose(cx, dadl_rng(cx, cv->seed), count, cv->folds);
    for (size_t fold = 0; fold < cv->folds; fold++) {
        const size_t d = large[chosen[fold]];
        cv->dealt[d] = DADL_NEW(cx, size_t, problem->domains[d].x->size1);
        for (size_t i = 0; i < problem->domains[d].x->size1; i++) {
            cv->dealt[d][i] = fold;
        }
    }
}

dadl_folds dadl_plan_folds(dadl_context *cx, const dadl_problem *problem, dadl_criterion criterion,
                           uint64_t seed)
{
    dadl_folds cv = undealt(cx, problem, criterion, seed);
    (dadl_target(problem)->x->size1 ? deal_target : deal_sources)(cx, &cv);
    if (cv.folds) {
        list_judged_rows(cx, &cv);
    }
    return cv;
}

dadl_folds dadl_plan_reverse(dadl_context *cx, const dadl_problem *problem,
                             dadl_criterion criterion, uint64_t seed)
{
    dadl_folds cv = undealt(cx, problem, criterion, seed);
    cv.scheme = DADL_REVERSE_FOLDS;
    cv.folds = REVERSE_FOLDS;
    for (size_t d = 0; d < problem->sources; d++) {
        cv.dealt[d] =
            dadl_deal_folds(cx, dadl_rng(cx, seed), &problem->domains[d], cv.folds, false);
    }
    list_judged_rows(cx, &cv);
    if (DADL_MIN(cv.rows, dadl_row_count(dadl_target(problem))) < DADL_LEAST_LABELS) {
        dadl_fail(cx,
                  "there are too few rows to hold any out; give at least %d labelled rows of the "
                  "target, two or more a class, or that many of a source and %d target rows",
                  DADL_LEAST_LABELS, DADL_LEAST_LABELS);
    }
    return cv;
}

const char *dadl_folds_text(dadl_context *cx, const dadl_folds *cv)
{
    if (cv->scheme == DADL_SOURCE_FOLDS) {
        return dadl_format(cx, "leaving out each of %zu sources, with %zu labelled rows", cv->folds,
                           cv->rows);
    }
    const bool reverse = cv->scheme == DADL_REVERSE_FOLDS;
    return dadl_format(cx, "%zu-fold %s on %zu labelled %s rows", cv->folds,
                       reverse ? "reverse validation" : "cross-validation", cv->rows,
                       reverse ? "source" : "target");
}

/* ---- Running them ---- */

typedef struct {
    const dadl_folds *cv;
    const dadl_model *model;
    bool calibrates; /* each fit by itself */
    gsl_matrix *scores, *probabilities;
    size_t *answers;
} run;

/* Stated shares are the target's, and go to the methods that can use them, skipping no other. */
static dadl_problem problem_for(const dadl_folds *cv, const dadl_method *method)
{
    dadl_problem problem = *cv->problem;
    const bool used = method->needs & DADL_USES_SHARES && cv->scheme <= DADL_TARGET_FOLDS;
    problem.shares = used ? problem.shares : NULL;
    return problem;
}

/* Fits, and answers some target rows as the fold's next judged rows, from `*at` on. */
static void answer(dadl_context *cx, const run *r, const dadl_problem *problem, dadl_rowset x,
                   size_t fold, size_t *at)
{
    const dadl_folds *cv = r->cv;
    dadl_model *model = dadl_trained_like(cx, r->model, problem, cv->seed);
    if (r->calibrates) {
        dadl_calibrate(cx, model, problem, cv->seed);
    }
    if (cv->criterion.decision.balanced) {
        dadl_fit_priors(cx, model, problem, cv->seed);
    }
    const gsl_matrix *scores = dadl_score_rows(cx, model, problem->sources, x);
    const gsl_matrix *p = dadl_calibrated(cx, model, scores);
    const size_t *classes = dadl_classify(cx, &cv->criterion.decision, model, scores, p);
    for (size_t k = 0; k < scores->size1; ++*at) {
        if (!cv->folds || cv->fold_of[*at] == fold) {
            memcpy(dadl_row(r->scores, *at), dadl_row(scores, k), p->size2 * sizeof(double));
            memcpy(dadl_row(r->probabilities, *at), dadl_row(p, k), p->size2 * sizeof(double));
            r->answers[*at] = classes[k++];
        }
    }
}

/* All the target's rows as a source: its labels where it has them, and a fit's elsewhere. */
static dadl_domain self_labelled(dadl_context *cx, const run *r, const dadl_problem *problem)
{
    const dadl_model *model = dadl_trained_like(cx, r->model, problem, r->cv->seed);
    const dadl_domain *target = dadl_target(problem);
    const dadl_rowset x = dadl_domain_rows(cx, target);
    gsl_matrix *scores = dadl_score_rows(cx, model, model->sources, x);
    size_t *y = dadl_best(cx, scores);
    for (size_t i = 0; i < target->x->size1; i++) {
        y[i] = target->y[i];
        scores->data[i] = target->values ? target->values[i] : 0;
    }
    dadl_domain all = {x.dense, y, .values = r->cv->values ? scores->data : NULL,
                       .sparse_x = x.sparse};
    dadl_set_unlabelled(&all, dadl_rowset_block(cx, x, 0, 0));
    return all;
}

/* A source as the target of the way back, with as many labels a class as the real target has. */
static dadl_domain as_target(dadl_context *cx, const dadl_problem *problem,
                             const dadl_domain *source)
{
    const dadl_domain *target = dadl_target(problem);
    size_t *quota = dadl_class_counts(cx, target->y, target->x->size1, problem->classes);
    bool *shown = DADL_NEW(cx, bool, source->x->size1);
    for (size_t i = 0; i < source->x->size1; i++) {
        shown[i] = quota[source->y[i]] > 0;
        quota[source->y[i]] -= shown[i];
    }
    dadl_domain back = dadl_flagged(cx, source, shown, true);
    const dadl_domain hidden = dadl_flagged(cx, source, shown, false);
    dadl_set_unlabelled(&back, dadl_labelled_rows(&hidden));
    return back;
}

static void run_fold(dadl_context *cx, size_t fold, size_t one, void *argument)
{
    (void)one;
    const run *r = argument;
    const dadl_folds *cv = r->cv;
    dadl_problem problem = problem_for(cv, r->model->method);
    dadl_domain *domains = dadl_own_domains(cx, &problem);
    dadl_domain *held = DADL_NEW(cx, dadl_domain, problem.sources + 1);
    size_t from = problem.sources; /* the last domain that gave rows */
    for (size_t d = 0; d <= problem.sources; d++) {
        bool *flags = DADL_NEW(cx, bool, domains[d].x->size1);
        for (size_t i = 0; cv->dealt[d] && i < domains[d].x->size1; i++) {
            flags[i] = cv->dealt[d][i] == fold;
            from = flags[i] ? d : from;
        }
        held[d] = cv->dealt[d] ? dadl_take_labelled(cx, &domains[d], flags) : held[d];
    }
    size_t at = 0;
    if (cv->scheme == DADL_NO_FOLDS) {
        answer(cx, r, &problem, dadl_domain_rows(cx, &domains[from]), fold, &at);
    } else if (cv->scheme == DADL_REVERSE_FOLDS) {
        dadl_domain pair[2] = {self_labelled(cx, r, &problem)};
        dadl_problem back = problem;
        back.domains = pair;
        back.sources = 1;
        for (size_t d = 0; d < problem.sources; d++) {
            pair[1] = as_target(cx, &problem, &domains[d]);
            dadl_add_unlabelled(cx, &pair[1], &held[d]);
            answer(cx, r, &back, dadl_labelled_rows(&held[d]), fold, &at);
        }
    } else {
        dadl_domain target = domains[from];
        if (from < problem.sources) {
            memmove(domains + from, domains + from + 1, (--problem.sources - from) * sizeof target);
        }
        dadl_drop_groups(cx, domains, problem.sources, &held[from]);
        dadl_add_unlabelled(cx, &target, &held[from]);
        domains[problem.sources] = target;
        answer(cx, r, &problem, dadl_labelled_rows(&held[from]), fold, &at);
    }
}

static bool is_constant(const run *r)
{
    const dadl_folds *cv = r->cv;
    size_t last[MOST_SOURCE_FOLDS] = {0}; /* a row of each fold, from 1 */
    bool same = true;
    for (size_t i = 0; i < cv->rows; i++) {
        size_t *other = &last[cv->folds ? cv->fold_of[i] : 0];
        same &= !*other || (cv->values ? r->scores->data[i] == r->scores->data[*other - 1]
                                       : r->answers[i] == r->answers[*other - 1]);
        *other = i + 1;
    }
    return same;
}

void dadl_run_folds(dadl_context *cx, const dadl_folds *cv, size_t folds, dadl_candidate *candidate)
{
    const dadl_criterion *c = &cv->criterion;
    const size_t classes = cv->problem->classes;
    run r = {cv,
             candidate->model,
             c->decision.balanced || c->decision.threshold > 0 ||
                 (c->metric >= DADL_BRIER && c->metric < DADL_RMSE),
             dadl_zeros(cx, cv->rows, classes),
             dadl_zeros(cx, cv->rows, classes),
             DADL_NEW(cx, size_t, cv->rows)};
    dadl_parallel(cx, DADL_MAX(folds, 1), 1, run_fold, &r);
    if (cv->folds && !cv->values && !r.calibrates &&
        !(r.model->method->needs & DADL_GIVES_PROBABILITIES)) {
        dadl_assign(cx, r.probabilities, r.scores);
        dadl_softmax(r.probabilities,
                     1 / dadl_fit_calibration(cx, r.scores, cv->y, NULL, NULL).slope);
    }
    *candidate =
        (dadl_candidate){candidate->model, r.answers, r.scores, r.probabilities, is_constant(&r)};
}

/* ---- Measuring them ---- */

dadl_outcomes dadl_fold_outcomes(const dadl_folds *cv, const dadl_candidate *candidate)
{
    dadl_outcomes o = {cv->rows, cv->problem->classes, cv->criterion, .groups = cv->groups.of};
    if (cv->values) {
        o.values = cv->values;
        o.estimates = candidate->scores->data;
    } else {
        o.truth = cv->y;
        o.predicted = candidate->answers;
        o.probabilities = candidate->probabilities;
    }
    return o;
}

gsl_matrix *dadl_measure_folds(dadl_context *cx, const dadl_folds *cv,
                               const dadl_candidate *candidate)
{
    const dadl_outcomes o = dadl_fold_outcomes(cv, candidate);
    const bool apart = cv->scheme == DADL_SOURCE_FOLDS;
    gsl_matrix *measured = dadl_zeros(cx, apart ? cv->folds : 1, DADL_METRICS);
    double *weights = DADL_NEW(cx, double, cv->rows);
    bool defined = false;
    for (size_t k = 0; k < measured->size1; k++) {
        for (size_t i = 0; i < cv->rows; i++) {
            weights[i] = !apart || cv->fold_of[i] == k;
        }
        memcpy(dadl_row(measured, k), dadl_measure(cx, &o, weights), DADL_METRICS * sizeof(double));
        defined |= !isnan(DADL_AT(measured, k, cv->criterion.metric));
    }
    if (!defined) {
        dadl_fail(cx,
                  "the held-out labels are all alike, and give no %s; label other rows too, or "
                  "choose another " DADL_OPTION("metric"),
                  dadl_metrics[cv->criterion.metric].name);
    }
    return measured;
}

double *dadl_defined(dadl_context *cx, const gsl_matrix *measured, dadl_metric metric,
                     size_t *count)
{
    double *values = DADL_NEW(cx, double, measured->size1);
    *count = 0;
    for (size_t k = 0; k < measured->size1; k++) {
        values[*count] = DADL_AT(measured, k, metric);
        *count += isnan(values[*count]) ? 0 : 1;
    }
    return values;
}

/* ---- Within a time ---- */

double dadl_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

typedef struct {
    dadl_context *outer;
    double deadline;
} limit;

static bool may_go_on(const char *stage, size_t done, size_t total, void *argument)
{
    (void)stage, (void)done, (void)total;
    const limit *l = argument;
    return dadl_clock() < l->deadline && !dadl_cancelled(l->outer);
}

static void free_context(void *cx)
{
    dadl_context_free(cx);
}

const char *dadl_attempt(dadl_context *cx, double deadline, void (*body)(dadl_context *, void *),
                         void *argument)
{
    dadl_context *own = dadl_context_new();
    if (!own) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory");
    }
    dadl_defer(cx, free_context, own);
    dadl_watch(own, may_go_on, &(limit){cx, deadline});
    const bool done = dadl_try(own, body, argument);
    dadl_watch(own, NULL, NULL);
    if (dadl_cancelled(cx)) {
        dadl_fail_as(cx, DADL_FAILURE_CANCELLED, "cancelled");
    }
    if (done) {
        return NULL;
    }
    return dadl_failure_kind(own) == DADL_FAILURE_CANCELLED ? "" : dadl_failure_text(own);
}

typedef struct {
    const dadl_folds *cv;
    dadl_candidate *candidate;
} turn;

static void take_turn(dadl_context *cx, void *argument)
{
    const turn *t = argument;
    dadl_run_folds(cx, t->cv, t->cv->folds, t->candidate);
}

void dadl_cross_validate(dadl_context *cx, const dadl_folds *cv, dadl_candidate *candidates,
                         size_t count, double deadline)
{
    size_t fit = 0;
    for (dadl_candidate *e = candidates; e < candidates + count; e++) {
        const dadl_problem problem = problem_for(cv, e->model->method);
        e->skipped = e->skipped ? e->skipped : dadl_unsuitable(cx, e->model->method, &problem);
        fit += !e->skipped;
    }
    size_t done = 0;
    for (dadl_candidate *e = candidates; e < candidates + count; e++) {
        if (e->skipped) {
            continue;
        }
        const double now = dadl_clock();
        const size_t waiting = fit - done;
        const double share = !done && waiting > 1 ? 2.0 / 3 : 1 / (double)DADL_MIN(waiting, 4);
        const char *failure = "";
        if (now < deadline) {
            dadl_advance(cx, dadl_format(cx, "trying %s", e->model->method->name), done, fit);
            failure = dadl_attempt(cx, now + share * (deadline - now), take_turn, &(turn){cv, e});
        }
        e->late = failure && !*failure;
        e->skipped = e->late ? NULL : failure;
        done++;
    }
}
