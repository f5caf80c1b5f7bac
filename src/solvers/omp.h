/* Orthogonal matching pursuit: codes with at most `sparsity` atoms each.
 *
 * Atoms and signals are rows, and codes * atoms approximates the signals.  Atoms may have any
 * length, and may be zero or dependent.  A code has fewer atoms when no other would reduce its
 * residual.  Of atoms that tie, the first is taken. */
#ifndef DADL_SOLVERS_OMP_H
#define DADL_SOLVERS_OMP_H

#include "core/matrix.h"

/* Atoms K x d and signals N x d give codes N x K. */
gsl_matrix *dadl_omp(dadl_context *cx, const gsl_matrix *atoms, const gsl_matrix *signals,
                     size_t sparsity);

#endif
