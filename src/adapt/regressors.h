/* The base learners for a numeric response, and their weights. */
#ifndef DADL_ADAPT_REGRESSORS_H
#define DADL_ADAPT_REGRESSORS_H

#include "adapt/ensemble.h"

enum { DADL_REGRESSORS = 3 }; /* linear, kernel and forest, in that order */

/* The learners of one set of rows, which are already in an ensemble. */
typedef struct {
    size_t first;               /* their place there */
    double penalty;             /* of the linear one */
    const gsl_matrix *left_out; /* rows x 3: each row's fits, had it been left out */
    const gsl_matrix *errors;   /* 1 x 3: a robust variance of each one's error */
    const gsl_matrix *weights;  /* 1 x 3, which sum to 1 */
    const gsl_matrix *fits;     /* rows x 1: the weighted `left_out` */
    const gsl_matrix *residuals;
} dadl_regressors;

/* The scaler that these learners expect of raw rows; and the kernel's landmarks in scaled ones. */
gsl_matrix *dadl_regressor_scaler(dadl_context *cx, const gsl_matrix *x);
dadl_map dadl_regressor_landmarks(dadl_context *cx, gsl_rng *rng, const gsl_matrix *z);

dadl_regressors dadl_add_regressors(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e,
                                    const dadl_domain *scaled, const dadl_map *landmarks);

/* rows x 3, of three learners on scaled rows. */
gsl_matrix *dadl_regressor_outputs(dadl_context *cx, const dadl_base_learner *learners,
                                   const gsl_matrix *z);

/* 1 x 3, from the outputs of three learners: the variance that each has apart from the others. */
gsl_matrix *dadl_own_variances(dadl_context *cx, const gsl_matrix *outputs);

/* 1 x 3: how far those of some new rows are above the `usual` ones. */
gsl_matrix *dadl_excess_variances(dadl_context *cx, const gsl_matrix *outputs,
                                  const gsl_matrix *usual);

/* Weights that sum to 1, for any number of learners with these errors.  `excess` may be NULL. */
gsl_matrix *dadl_weights_by_error(dadl_context *cx, const gsl_matrix *errors,
                                  const gsl_matrix *excess);

#endif
