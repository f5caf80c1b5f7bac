/* For a numeric response, what stacking.h is for classes: the target's labels correct an ensemble.
 */
#ifndef DADL_ADAPT_RESIDUALS_H
#define DADL_ADAPT_RESIDUALS_H

#include "core/matrix.h"

/* A prediction p = mean + outputs weights', for n labelled rows and K members. */
typedef struct {
    const gsl_matrix *y;       /* n x 1 */
    const double *importances; /* of the rows; may be NULL */
    const gsl_matrix *outputs; /* n x K, each less its mean over the whole domain; left out, for a
                                  member that learned from these rows */
    const double *shares;      /* K: how much each member's weight may change; about 1 in all */
    double noise;              /* the variance of the ensemble's error where it was trained */

    /* Covariances, n x n, each of which may be NULL: of a smooth term, about 1 on the diagonal; and
     * of what the sources left unknown in their linear learner. */
    const gsl_matrix *local, *linear;

    double mean;
    gsl_matrix *weights; /* 1 x K */
} dadl_combination;

/* Each is n x 1. */
typedef struct {
    const gsl_matrix *local, *linear; /* such a term is its covariance with the rows, times this */
    const gsl_matrix *left_out;       /* each row's residual, had it been left out */
} dadl_residual_terms;

/* Moves `mean` and `weights` to their posterior means, and returns what remains to be added. */
dadl_residual_terms dadl_fit_residuals(dadl_context *cx, dadl_combination *c);

#endif
