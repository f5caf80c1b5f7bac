/* What the probes of advice share: further fits on a trial, and their scores. */
#ifndef DADL_LAB_RIVALS_H
#define DADL_LAB_RIVALS_H

#include "eval/folds.h"
#include "lab/trial.h"

/* The trial's method, and then those that the spec names after the probe; all untrained, and at
 * their defaults.  Fails if
 * the spec has no method. */
dadl_candidate *dadl_candidates_of(dadl_context *cx, const dadl_model *model,
                                   const dadl_trial *trial);

double dadl_percent_right(dadl_context *cx, const dadl_model *model, const dadl_domain *test);

#endif
