/* Probabilities from a classifier's scores: softmax(slope scores + offsets). */
#ifndef DADL_SOLVERS_CALIBRATION_H
#define DADL_SOLVERS_CALIBRATION_H

#include "core/matrix.h"

/* The score of a class that a classifier has no sample of. */
#define DADL_IMPOSSIBLE (-1e30)

typedef struct {
    double slope;              /* one over the temperature; above 0 */
    const gsl_matrix *offsets; /* 1 x classes, or NULL for none */
} dadl_calibration;

/* The calibration under which the scores of left-out rows make their classes y likeliest.  Given
 * the class `priors`, it has offsets, which make those the mean probabilities.  The slope is 1 if
 * the scores say nothing.  `weights` and `priors` may be NULL. */
dadl_calibration dadl_fit_calibration(dadl_context *cx, const gsl_matrix *scores, const size_t *y,
                                      const double *weights, const gsl_matrix *priors);

/* Replaces scores by slope scores + offsets, and returns them.  What is impossible stays so. */
gsl_matrix *dadl_calibrated_logits(dadl_context *cx, dadl_calibration calibration,
                                   gsl_matrix *scores);

#endif
