/* Information-theoretic metric learning across two domains, in kernel form. */
#ifndef DADL_SOLVERS_ITML_H
#define DADL_SOLVERS_ITML_H

#include "core/matrix.h"

/* The N rows are `sources` source rows and then the target rows.  Each (source, target) pair of
 * one class should lie within the squared distance `near`, and each other pair beyond `far`. */
typedef struct {
    const gsl_matrix *kernel; /* N x N, positive semidefinite */
    const size_t *y;
    size_t sources;
    double near, far; /* above zero */
    double slack;     /* the weight of these wishes against staying near the kernel */
} dadl_itml_problem;

typedef struct {
    gsl_matrix *axes;        /* N x N: kernel values times axes' are coordinates under the metric */
    gsl_matrix *multipliers; /* sources x targets: positive where a pair is pulled together */
    size_t steps;
    bool converged;
} dadl_itml_solution;

dadl_itml_solution dadl_itml(dadl_context *cx, const dadl_itml_problem *problem);

#endif
