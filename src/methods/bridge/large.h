/* Bridge on domains with more rows than it can hold lifted.  Its stages run on a sample of each,
 * and then a source's two regressions learn again from all its rows, a block at a time. */
#ifndef DADL_METHODS_BRIDGE_LARGE_H
#define DADL_METHODS_BRIDGE_LARGE_H

#include "methods/bridge/stages.h"
#include "model/method.h"

/* The rows of a domain in that sample. */
size_t dadl_rows_held(size_t classes);

/* Refuses a problem with so many classes that even the sample's scores do not fit. */
void dadl_require_room_for_bridge(dadl_context *cx, const dadl_problem *problem);

/* The problem with such a sample for its target. */
dadl_problem dadl_with_target_held(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem);

/* Refits the linear and the kernel expert to labelled rows, which are not yet in the experts'
 * frame.  The penalties, landmarks and calibration stay those of the sample. */
void dadl_refit_experts(dadl_context *cx, dadl_experts *experts, const gsl_matrix *frame,
                        const dadl_domain *all, const dadl_bridge_options *options);

/* Leaves a note on all that was given up for the size of the `whole` problem.  Forgets guesses
 * that cover only a sample of its rows. */
void dadl_explain_size(dadl_context *cx, const dadl_problem *whole, dadl_fitting *f);

#endif
