/* Minimising a smooth convex function by limited-memory BFGS. */
#ifndef DADL_SOLVERS_LBFGS_H
#define DADL_SOLVERS_LBFGS_H

#include "core/matrix.h"

/* Returns the value at `point` and fills `gradient`.  What it allocates is released after it. */
typedef double dadl_smooth_function(dadl_context *cx, const gsl_matrix *point, gsl_matrix *gradient,
                                    void *argument);

/* Moves `point` until no entry of the gradient exceeds `tolerance`, or rounding allows no descent.
 * Returns false if `iterations` did not suffice.  With A for `stiff`, which may have no rows, the
 * search takes I - A'A for the shape of the inverse Hessian of each column of the point. */
bool dadl_lbfgs(dadl_context *cx, dadl_smooth_function *f, void *argument, gsl_matrix *point,
                const gsl_matrix *stiff, double tolerance, size_t iterations);

#endif
