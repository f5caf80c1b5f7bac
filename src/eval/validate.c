#include "eval/validate.h"

#include "core/labels.h"
#include "core/text.h"
#include "data/groups.h"
#include "data/sample.h"

#include <string.h>

enum { LEAST_ROWS = 6, MOST_FOLDS = 5, REVERSE_FOLDS = 3 };

/* The rows that can be held out: all but the groups that are alone in their class. */
typedef struct {
    size_t rows, classes, largest_class;
} spare_rows;

static spare_rows spare(dadl_context *cx, const dadl_domain *domain, size_t classes)
{
    const size_t *counts = dadl_class_counts(cx, domain->y, domain->x->size1, classes);
    const size_t *groups = dadl_groups_by_class(cx, domain, classes);
    spare_rows s = {0};
    for (size_t c = 0; c < classes; c++) {
        if (groups[c] > 1) {
            s = (spare_rows){s.rows + counts[c], s.classes + 1,
                             DADL_MAX(s.largest_class, groups[c])};
        }
    }
    return s;
}

dadl_plan dadl_plan_validation(dadl_context *cx, const dadl_problem *problem, uint64_t seed)
{
    const dadl_domain *target = dadl_target(problem);
    const spare_rows s = spare(cx, target, problem->classes);
    if (s.rows >= LEAST_ROWS && s.classes >= 2) {
        return (dadl_plan){problem, false, DADL_MIN(s.largest_class, MOST_FOLDS), s.rows, seed};
    }
    dadl_plan plan = {problem, true, REVERSE_FOLDS, 0, seed};
    size_t most = 0;
    for (size_t d = 0; d < problem->sources; d++) {
        const size_t rows = spare(cx, &problem->domains[d], problem->classes).rows;
        plan.rows += rows;
        most = DADL_MAX(most, rows);
    }
    if (most < LEAST_ROWS || target->x->size1 + target->unlabelled->size1 < LEAST_ROWS) {
        dadl_fail(cx,
                  "there are too few rows to hold any out; give at least %d labelled rows of the "
                  "target, two or more a class, or that many of a source and %d target rows",
                  LEAST_ROWS, LEAST_ROWS);
    }
    return plan;
}

const char *dadl_plan_text(dadl_context *cx, const dadl_plan *plan)
{
    return dadl_format(cx, "%zu-fold %s on %zu labelled %s rows", plan->folds,
                       plan->reverse ? "reverse validation" : "cross-validation", plan->rows,
                       plan->reverse ? "source" : "target");
}

/* Takes this round's fold out of the domain. */
static dadl_domain hold_out(dadl_context *cx, const dadl_plan *plan, size_t round,
                            dadl_domain *domain)
{
    return dadl_hold_out(cx, dadl_rng(cx, plan->seed + round / plan->folds), domain, plan->folds,
                         round % plan->folds);
}

static dadl_model *trained_like(dadl_context *cx, const dadl_model *model, const dadl_plan *plan,
                                const dadl_domain *domains, size_t sources)
{

    dadl_problem problem = *plan->problem;
    problem.domains = domains;
    problem.sources = sources;
    problem.shares = plan->reverse ? NULL : problem.shares; /* they are not the sources' */
    return dadl_trained_like(cx, model, &problem, plan->seed);
}

static void credit(dadl_context *cx, dadl_merit *merit, const dadl_model *model,
                   const dadl_domain *held)
{
    const gsl_matrix *scores = dadl_score_rows(cx, model, model->sources, dadl_labelled_rows(held));
    for (size_t i = 0; i < scores->size1; i++) {
        const double *row = dadl_row(scores, i);
        const size_t truth = held->y[i];
        size_t place = 1;
        for (size_t c = 0; c < scores->size2; c++) {
            place += row[c] > row[truth] || (row[c] == row[truth] && c < truth);
        }
        merit->rows++;
        merit->right += place == 1;
        merit->closeness += 1 / (double)place;
    }
}

/* All the target's rows as a source: its labels where it has them, the model's elsewhere. */
static dadl_domain self_labelled(dadl_context *cx, const dadl_model *model,
                                 const dadl_problem *problem)
{
    const dadl_domain *target = dadl_target(problem);
    const dadl_rowset x = dadl_domain_rows(cx, target);
    size_t *y = dadl_best(cx, dadl_score_rows(cx, model, model->sources, x));
    for (size_t i = 0; i < target->x->size1; i++) {
        y[i] = target->y[i];
    }
    dadl_domain all = {x.dense, y, .sparse_x = x.sparse};
    dadl_set_unlabelled(&all, dadl_rowset_block(cx, x, 0, 0));
    return all;
}

/* A source as the target of the way back, with as many labels a class as the real target has. */
static dadl_domain as_target(dadl_context *cx, const dadl_problem *problem,
                             const dadl_domain *source, const dadl_domain *held)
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
    dadl_add_unlabelled(cx, &back, held);
    return back;
}

dadl_merit dadl_validate(dadl_context *cx, const dadl_model *model, const dadl_plan *plan,
                         size_t round)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t sources = plan->problem->sources;
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, sources + 1);
    memcpy(domains, plan->problem->domains, (sources + 1) * sizeof *domains);
    dadl_domain *target = &domains[sources];
    dadl_merit merit = {0};
    if (plan->reverse) {
        dadl_domain *held = DADL_NEW(cx, dadl_domain, sources);
        for (size_t d = 0; d < sources; d++) {
            held[d] = hold_out(cx, plan, round, &domains[d]);
        }
        dadl_domain back[2];
        back[0] = self_labelled(cx, trained_like(cx, model, plan, domains, sources), plan->problem);
        for (size_t d = 0; d < sources; d++) {
            back[1] = as_target(cx, plan->problem, &domains[d], &held[d]);
            credit(cx, &merit, trained_like(cx, model, plan, back, 1), &held[d]);
        }
    } else {
        const dadl_domain held = hold_out(cx, plan, round, target);
        dadl_drop_groups(cx, domains, sources, &held);
        dadl_add_unlabelled(cx, target, &held);
        credit(cx, &merit, trained_like(cx, model, plan, domains, sources), &held);
    }
    dadl_leave(cx, mark);
    return merit;
}
