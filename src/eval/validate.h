/* Judging a method without test labels.
 *
 * Cross-validation holds out a share of each class's labelled target rows, trains with them as
 * unlabelled rows, and counts how many it then gets right.
 *
 * Reverse validation (Zhong et al., ECML PKDD 2010) is for targets with too few labels for that.
 * It holds out source rows, trains, labels the target with the result, trains the same method
 * back from that target to each source, and counts how many held-out rows survive the round trip.
 * That is no estimate of target accuracy: a method that swaps two classes both ways does well. */
#ifndef DADL_EVAL_VALIDATE_H
#define DADL_EVAL_VALIDATE_H

#include "model/model.h"

typedef struct {
    const dadl_problem *problem;
    bool reverse;
    size_t folds; /* the held-out rows of this many consecutive rounds do not overlap */
    size_t rows;  /* held out over those rounds */
    uint64_t seed;
} dadl_plan;

/* Of one round's held-out rows. */
typedef struct {
    size_t rows, right;
    double closeness; /* the sum of 1 / (the true class's place among the scores) */
} dadl_merit;

/* Cross-validation if the target has six labelled rows to spare, from two classes or more, without
 * any class losing its last; otherwise reverse validation.  Fails if neither is possible. */
dadl_plan dadl_plan_validation(dadl_context *cx, const dadl_problem *problem, uint64_t seed);

/* "5-fold cross-validation on 40 labelled target rows". */
const char *dadl_plan_text(dadl_context *cx, const dadl_plan *plan);

/* One round with the settings of an untrained model.  The split depends only on the plan and the
 * round, so all methods share it; every `folds` rounds the rows are dealt anew. */
dadl_merit dadl_validate(dadl_context *cx, const dadl_model *model, const dadl_plan *plan,
                         size_t round);

#endif
