/* Cross-validating many methods on the same folds, within a time budget. */
#ifndef DADL_EVAL_CROSS_VALIDATION_H
#define DADL_EVAL_CROSS_VALIDATION_H

#include "data/groups.h"
#include "model/model.h"

/* Fewer labelled target rows than this rank nothing. */
enum { DADL_LEAST_LABELS = 6 };

typedef struct {
    dadl_model *model;     /* untrained, with its settings */
    const size_t *answers; /* a class for each judged row; NULL if it has none */
    bool constant;         /* whether each of its fits gave one answer to all its rows */
    bool late;             /* why it has none: its time ran out, */
    const char *skipped;   /* or it cannot take the problem, or failed */
} dadl_candidate;

/* With enough labels, the judged rows are the target's labelled ones, each answered by a fit that
 * saw it unlabelled.  Otherwise `folds` is 0, and one fit answers for all the target's rows. */
typedef struct {
    const dadl_problem *problem;
    size_t folds, rows;
    const size_t *fold_of; /* for each judged row */
    bool by_class;         /* the labels look picked, so many of each class, and not drawn */
    uint64_t seed;
    dadl_grouping groups; /* of the judged rows, if there are folds */
} dadl_folds;

dadl_folds dadl_plan_folds(dadl_context *cx, const dadl_problem *problem, uint64_t seed);

/* Seconds on a clock that only goes forward. */
double dadl_clock(void);

/* Runs the candidates that are not skipped, in order, until `deadline` on that clock, reporting
 * each as a stage.  The first may take two thirds of the time, and any other a quarter of what is
 * left unless fewer wait, so that no slow one starves the rest.  If none is late, the answers do
 * not depend on the clock. */
void dadl_cross_validate(dadl_context *cx, const dadl_folds *cv, dadl_candidate *candidates,
                         size_t count, double deadline);

#endif
