/* How unlike every known class a target row is, for a model of any method. */
#ifndef DADL_DIAGNOSE_NOVELTY_H
#define DADL_DIAGNOSE_NOVELTY_H

#include "model/model.h"

/* A row above this is clearly further from the labelled rows than target rows usually are. */
#define DADL_NOVEL 0.5

/* Puts a summary of the problem, of bounded size, into `parts` as the entries novelty_*. */
void dadl_learn_novelty(dadl_context *cx, dadl_bundle *parts, const dadl_problem *problem,
                        uint64_t seed);

/* From 0 to 1 for each target row, as dadl_narrowed() gives it, whatever the other rows.  Fails
 * without the summary. */
double *dadl_novelty_of(dadl_context *cx, const dadl_bundle *parts, const gsl_matrix *x);

#endif
