/* Logistic regression, kept in a model as `coefficients`.  Its scores are logits. */
#ifndef DADL_LEARNERS_LOGISTIC_H
#define DADL_LEARNERS_LOGISTIC_H

#include "model/method.h"

void dadl_logistic_store(dadl_context *cx, dadl_model *model, dadl_domain training, double cost);
gsl_matrix *dadl_logistic_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

#endif
