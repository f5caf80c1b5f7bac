/* What the probes of advice share: further fits on a trial, and their scores. */
#ifndef DADL_LAB_RIVALS_H
#define DADL_LAB_RIVALS_H

#include "eval/contest.h"
#include "lab/trial.h"

/* The trial's method, and then those that the spec names after the probe; all untrained, and at
 * their defaults.  Fails if
 * the spec has no method. */
dadl_entrant *dadl_entrants_of(dadl_context *cx, const dadl_model *model, const dadl_trial *trial);

/* A new model with the settings of another, trained. */
dadl_model *dadl_trained_like(dadl_context *cx, const dadl_model *model,
                              const dadl_problem *problem, uint64_t seed);

double dadl_percent_right(dadl_context *cx, const dadl_model *model, const dadl_domain *test);

/* The trial's problem with a copy of its domains, which the caller may change through `domains`. */
dadl_problem dadl_problem_like(dadl_context *cx, const dadl_trial *trial, dadl_domain **domains);

#endif
