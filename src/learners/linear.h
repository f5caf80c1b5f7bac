/* Linear regressions of numeric responses.  Each gives (columns + 1) x 1 coefficients, the last of
 * which is the intercept, as dadl_logits() takes them. */
#ifndef DADL_LEARNERS_LINEAR_H
#define DADL_LEARNERS_LINEAR_H

#include "core/random.h"
#include "data/problem.h"

/* Ridge regression.  A penalty of 0 is replaced by the one of least leave-one-out error. */
gsl_matrix *dadl_fit_linear(dadl_context *cx, dadl_domain training, double *penalty);

/* Partial least squares.  0 factors are replaced by the number of least cross-validated error. */
gsl_matrix *dadl_fit_pls(dadl_context *cx, gsl_rng *rng, dadl_domain training, size_t *factors);

/* From 1 x columns slopes, with the intercept that takes the mean of x to the mean of y. */
gsl_matrix *dadl_through_means(dadl_context *cx, const gsl_matrix *slopes, const gsl_matrix *x,
                               const gsl_matrix *y);

#endif
