/* The lasso: for each signal x, the code a that minimises 1/2 |x - a D|^2 + lambda |a|_1.
 *
 * Atoms and signals are rows.  Atoms may have any length, and may be zero or dependent.  Solutions
 * are exact up to rounding, so there is no tolerance to choose. */
#ifndef DADL_SOLVERS_LASSO_H
#define DADL_SOLVERS_LASSO_H

#include "core/matrix.h"

/* Atoms K x d and signals N x d give codes N x K. */
gsl_matrix *dadl_lasso(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                       double lambda);

/* Minimises 1/2 a G a' - a c' + lambda |a|_1 for each row c of `correlations` (N x K), where G is
 * any positive semidefinite K x K matrix.  `codes` (N x K) holds the start, which may be zero, and
 * receives the solutions. */
void dadl_lasso_gram(dadl_context *cx, const gsl_matrix *gram, const gsl_matrix *correlations,
                     double lambda, gsl_matrix *codes);

/* The mean over the signals of 1/2 |x - a D|^2 + lambda |a|_1. */
double dadl_lasso_cost(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                       const gsl_matrix *codes, double lambda);

#endif
