/* Principal component analysis. */
#ifndef DADL_SOLVERS_PCA_H
#define DADL_SOLVERS_PCA_H

#include "core/linalg.h"
#include "core/random.h"

/* The leading eigenpairs of the scatter of the rows about their mean: at most `count`, and at most
 * its rank.  Refuses a matrix that is too large both ways.  A few cost much less than all. */
dadl_spectrum dadl_pca(dadl_context *cx, const gsl_matrix *x, size_t count);

/* Orthonormal rows that nearly span the `count` leading axes, found from a sample of the rows, at a
 * cost linear in the columns.  NULL if x has no more columns than that. */
gsl_matrix *dadl_rough_axes(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, size_t count);

/* The principal axes within that span. */
const gsl_matrix *dadl_rough_pca(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, size_t count);

/* The fewest of them that hold this share of the variance. */
dadl_spectrum dadl_pca_share(dadl_context *cx, const gsl_matrix *x, double share);

#endif
