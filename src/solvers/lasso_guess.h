/* A rough lasso solution, found quickly: the start that lasso.c makes exact. */
#ifndef DADL_SOLVERS_LASSO_GUESS_H
#define DADL_SOLVERS_LASSO_GUESS_H

#include "core/matrix.h"

/* The problem in single precision.  Threads may share it. */
typedef struct dadl_rough_lasso dadl_rough_lasso;
dadl_rough_lasso *dadl_rough_lasso_of(dadl_context *cx, const gsl_matrix *gram, double lambda);

/* Moves each code (N x K) that is zero to near the solution for its row of `correlations`; any
 * other is a guess already.  The result is finite, and nothing more is promised. */
void dadl_guess_codes(dadl_context *cx, const dadl_rough_lasso *problem,
                      const gsl_matrix *correlations, gsl_matrix *codes);

#endif
