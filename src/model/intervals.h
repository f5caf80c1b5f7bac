/* The intervals of a regression: the prediction, give or take a margin for each kind of domain. */
#ifndef DADL_MODEL_INTERVALS_H
#define DADL_MODEL_INTERVALS_H

#include "model/method.h"

/* The margin, in spreads, when nothing is known but the responses' mean and spread. */
#define DADL_IGNORANT_MARGIN 1.645

/* Of standardised responses, from fits that left those rows out.  There may be none. */
typedef struct {
    const double *values;
    size_t count;
} dadl_residuals;

/* How far the target's mean row lies from the sources', beyond chance: the mean over the columns of
 * the squared distance, in the sources' deviations.  It is 0 if they cannot be compared. */
double dadl_squared_shift(dadl_context *cx, const dadl_problem *problem);

/* Sets the model's `margins`, and leaves a note.  `shift` is such a squared distance, and
 * `disagreement` any further variance that the method sees in the target. */
void dadl_set_margins(dadl_context *cx, dadl_model *model, dadl_residuals source,
                      dadl_residuals target, double shift, double disagreement);

#endif
