/* The intervals of a regression: the prediction, give or take a margin for each kind of domain. */
#ifndef DADL_MODEL_INTERVALS_H
#define DADL_MODEL_INTERVALS_H

#include "model/method.h"

/* The margin, in spreads, when nothing is known but the responses' mean and spread. */
#define DADL_IGNORANT_MARGIN 1.645

/* How far the target's mean row lies from the sources', beyond chance: the mean over the columns of
 * the squared distance, in the sources' deviations.  It is 0 if they cannot be compared. */
double dadl_squared_shift(dadl_context *cx, const dadl_problem *problem);

/* Whether so many labelled rows share a group that to leave out one row at a time is no test. */
bool dadl_has_replicates(dadl_context *cx, const dadl_problem *problem);

/* These set the model's `margins`, the source's first.  Residuals are a column, which may have no
 * rows, of standardised responses less the fits that left them out.  `shift` is a squared distance
 * as above, and `discord` any further variance that the method sees in the target.  The second
 * leaves a note. */
void dadl_set_source_margin(dadl_context *cx, dadl_model *model, const gsl_matrix *residuals);
void dadl_set_target_margin(dadl_context *cx, dadl_model *model, const gsl_matrix *residuals,
                            double shift, double discord);

#endif
