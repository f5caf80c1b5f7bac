/* Scoring a method's settings without target labels.  Higher is better.  No scorer estimates the
 * target's accuracy, and each fails on some shifts: experiments/advice-unlabelled.lua. */
#ifndef DADL_EVAL_SCORERS_H
#define DADL_EVAL_SCORERS_H

#include "model/model.h"

typedef enum {
    DADL_BY_LABELS,    /* the folds of folds.h or, where there are none, reverse validation */
    DADL_BY_REVERSE,   /* reverse validation, whatever labels there are */
    DADL_BY_WEIGHTS,   /* dadl_weighted_accuracy() */
    DADL_BY_AGREEMENT, /* dadl_agreements() */
    DADL_BY_DENSITY    /* dadl_neighbourhood_density() */
} dadl_scorer;

/* By the name that a user gives; NULL is the first. */
dadl_scorer dadl_scorer_named(dadl_context *cx, const char *name);

/* What the last three share, whatever the settings. */
typedef struct {
    dadl_problem rest;     /* the problem without the held rows */
    dadl_domain held;      /* a third of each source */
    const double *weights; /* of those; they sum to 1 */
    dadl_rowset target;    /* a sample of its rows */
} dadl_unlabelled_plan;

/* Fails on a regression, on too few rows, and on sources with other features than the target. */
dadl_unlabelled_plan dadl_plan_unlabelled(dadl_context *cx, const dadl_problem *problem,
                                          uint64_t seed);

/* Of a model that was trained on `rest`, and for the second calibrated too. */
double dadl_weighted_accuracy(dadl_context *cx, const dadl_unlabelled_plan *plan,
                              const dadl_model *model);
double dadl_neighbourhood_density(dadl_context *cx, const dadl_unlabelled_plan *plan,
                                  const dadl_model *model);

/* Each list of answers' mean agreement with the others, from 0 to 1.  A NULL list has no say. */
double *dadl_agreements(dadl_context *cx, const size_t *const *answers, size_t count, size_t rows,
                        size_t classes);

#endif
