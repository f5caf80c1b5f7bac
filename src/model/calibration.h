/* Probabilities from any method's scores: softmax(scores / temperature). */
#ifndef DADL_MODEL_CALIBRATION_H
#define DADL_MODEL_CALIBRATION_H

#include "model/model.h"

/* Sets the `temperature` of a model that dadl_train() has fitted to this problem.  It is fitted on
 * labelled rows that copies of the model were trained without: the target's if it has enough,
 * otherwise the sources'.  That costs at most three more fits, on a bounded number of rows, and
 * nothing for a method with DADL_GIVES_PROBABILITIES.  It changes no prediction.  In regression it
 * sets the `margins` from the same rows. */
void dadl_calibrate(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                    uint64_t seed);

/* rows x classes probabilities from the result of dadl_score(), for a calibrated model. */
gsl_matrix *dadl_calibrated(dadl_context *cx, const dadl_model *model, const gsl_matrix *scores);

#endif
