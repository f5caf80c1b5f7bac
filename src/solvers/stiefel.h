/* Minimising a smooth function of matrices with orthonormal columns or rows. */
#ifndef DADL_SOLVERS_STIEFEL_H
#define DADL_SOLVERS_STIEFEL_H

#include "core/matrix.h"

/* Returns f(x) and writes its Euclidean gradient.  What it allocates is released afterwards. */
typedef double dadl_smooth(dadl_context *cx, const gsl_matrix *x, gsl_matrix *gradient,
                           const void *argument);

/* The unknown is a stack of blocks.  A block with at least as many rows as columns has orthonormal
 * columns; a wider one has orthonormal rows. */
typedef struct {
    dadl_smooth *function;
    const void *argument;
    const size_t *heights; /* of the blocks, from the top */
    size_t blocks;
    size_t max_iterations;
    double tolerance; /* on the gradient along the manifold, as a share of the whole gradient */
} dadl_stiefel_problem;

typedef enum {
    DADL_STIEFEL_STATIONARY, /* the tolerance was met */
    DADL_STIEFEL_NO_DESCENT, /* no step lowers f by more than rounding */
    DADL_STIEFEL_LIMIT,      /* max_iterations were spent */
} dadl_stiefel_stop;

typedef struct {
    double value;
    size_t iterations;
    dadl_stiefel_stop stop;
} dadl_stiefel_result;

/* Moves x, which must meet the constraints, to the lowest point that the search visits. */
dadl_stiefel_result dadl_stiefel(dadl_context *cx, const dadl_stiefel_problem *problem,
                                 gsl_matrix *x);

#endif
