#include "eval/cross_validation.h"

#include "core/labels.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "core/text.h"
#include "data/sample.h"

#include <string.h>
#include <time.h>

/* More folds would hide fewer labels from each fit, at as many more fits. */
enum { MOST_FOLDS = 5 };

dadl_folds dadl_plan_folds(dadl_context *cx, const dadl_problem *problem, uint64_t seed)
{
    const dadl_domain *target = dadl_target(problem);
    const size_t rows = target->x->size1;
    const size_t *counts = dadl_groups_by_class(cx, target, problem->classes);
    size_t most = 0;
    for (size_t c = 0; c < problem->classes; c++) {
        most = DADL_MAX(most, counts[c]);
    }
    size_t present = 0;
    size_t full = 0;
    for (size_t c = 0; c < problem->classes; c++) {
        present += counts[c] > 0;
        full += counts[c] == most;
    }
    /* Holding out the one label of a class, while all others keep theirs, is a harder task. */
    const bool one_each = most == 1 && 4 * present >= 3 * problem->classes;
    const dadl_grouping groups = dadl_grouping_of(cx, target);
    if (rows < DADL_LEAST_LABELS || groups.count < 2 || one_each) {
        return (dadl_folds){problem, .rows = rows + target->unlabelled->size1, .seed = seed};
    }
    /* Picked labels are dealt so that a fold takes as many from every class. */
    const bool by_class = most > 1 && present > 1 && 4 * full >= 3 * present && most < groups.count;
    const size_t folds = DADL_MIN(by_class ? most : groups.count, MOST_FOLDS);
    const size_t *fold_of = dadl_deal_folds(cx, dadl_rng(cx, seed), target, folds, true);
    return (dadl_folds){problem, folds, rows, fold_of, by_class, seed, groups};
}

double dadl_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* One candidate's turn. */
typedef struct {
    const dadl_folds *cv;
    const dadl_model *model;
    size_t *answers;
    dadl_context *outer;
    double deadline;
} turn;

/* Stated shares go to the methods that can use them, and skipped no other. */
static dadl_problem problem_for(const dadl_folds *cv, const dadl_method *method)
{
    dadl_problem problem = *cv->problem;
    problem.shares = method->needs & DADL_USES_SHARES ? problem.shares : NULL;
    return problem;
}

static void answer_fold(dadl_context *cx, size_t fold, size_t one, void *argument)
{
    (void)one;
    const turn *t = argument;
    const dadl_folds *cv = t->cv;
    dadl_problem problem = problem_for(cv, t->model->method);
    dadl_domain *domains = dadl_own_domains(cx, &problem);
    dadl_domain *target = &domains[problem.sources];
    bool *asked = DADL_NEW(cx, bool, cv->rows);
    for (size_t i = 0; i < cv->rows; i++) {
        asked[i] = !cv->folds || cv->fold_of[i] == fold;
    }
    dadl_rowset x = {0};
    if (cv->folds) {
        const dadl_domain held = dadl_take_labelled(cx, target, asked);
        dadl_drop_groups(cx, domains, problem.sources, &held);
        dadl_add_unlabelled(cx, target, &held);
        x = dadl_labelled_rows(&held);
    } else {
        x = dadl_domain_rows(cx, target);
    }
    const dadl_model *model = dadl_trained_like(cx, t->model, &problem, cv->seed);
    const size_t *answer = dadl_best(cx, dadl_score_rows(cx, model, problem.sources, x));
    for (size_t i = 0; i < cv->rows; i++) {
        if (asked[i]) {
            t->answers[i] = *answer++;
        }
    }
}

static void answer_folds(dadl_context *cx, void *argument)
{
    const turn *t = argument;
    dadl_parallel(cx, DADL_MAX(t->cv->folds, 1), 1, answer_fold, argument);
}

static bool may_go_on(const char *stage, size_t done, size_t total, void *argument)
{
    (void)stage, (void)done, (void)total;
    const turn *t = argument;
    return dadl_clock() < t->deadline && !dadl_cancelled(t->outer);
}

static void free_context(void *cx)
{
    dadl_context_free(cx);
}

static bool is_constant(const dadl_folds *cv, const size_t *answers)
{
    const size_t *first[MOST_FOLDS] = {NULL};
    for (size_t i = 0; i < cv->rows; i++) {
        const size_t fold = cv->folds ? cv->fold_of[i] : 0;
        first[fold] = first[fold] ? first[fold] : &answers[i];
        if (answers[i] != *first[fold]) {
            return false;
        }
    }
    return true;
}

/* In a context of its own, which the clock can cancel without ending the cv. */
static void take_turn(dadl_context *cx, const dadl_folds *cv, dadl_candidate *candidate,
                      double deadline)
{
    turn t = {cv, candidate->model, DADL_NEW(cx, size_t, cv->rows), cx, deadline};
    dadl_context *own = dadl_context_new();
    if (!own) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory");
    }
    dadl_defer(cx, free_context, own);
    dadl_watch(own, may_go_on, &t);
    if (dadl_try(own, answer_folds, &t)) {
        candidate->answers = t.answers;
        candidate->constant = is_constant(cv, t.answers);
    } else if (dadl_failure_kind(own) == DADL_FAILURE_CANCELLED) {
        candidate->late = true;
    } else {
        candidate->skipped = dadl_format(cx, "%s", dadl_failure_text(own));
    }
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
        e->late = now >= deadline;
        if (!e->late) {
            dadl_advance(cx, dadl_format(cx, "trying %s", e->model->method->name), done, fit);
            take_turn(cx, cv, e, now + share * (deadline - now));
        }
        done++;
    }
    if (dadl_cancelled(cx)) {
        dadl_fail_as(cx, DADL_FAILURE_CANCELLED, "cancelled");
    }
}
