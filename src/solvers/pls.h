/* Partial least squares regression of centred rows Y on centred rows X. */
#ifndef DADL_SOLVERS_PLS_H
#define DADL_SOLVERS_PLS_H

#include "core/matrix.h"

/* One row a factor.  The scores T = X rotations' have orthogonal columns, and T loadings is the
 * least-squares fit of Y on them. */
typedef struct {
    gsl_matrix *weights;   /* orthonormal; the first k span the same space as k rotations */
    gsl_matrix *rotations; /* as wide as X */
    gsl_matrix *loadings;  /* as wide as Y */
} dadl_factors;

/* At most `count` factors: fewer if no covariance is left to explain. */
dadl_factors dadl_pls(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *y, size_t count);

/* The same, from rows that need not be centred to the indicators of their classes. */
dadl_factors dadl_pls_classes(dadl_context *cx, const gsl_matrix *x, const size_t *y,
                              size_t classes, size_t count);

#endif
