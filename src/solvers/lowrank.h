/* Low-rank reconstruction of turned source rows from target rows. */
#ifndef DADL_SOLVERS_LOWRANK_H
#define DADL_SOLVERS_LOWRANK_H

#include "core/matrix.h"

/* Minimise  sum_i (|Z_i|_* + alpha |E_i|_{2,1}) + beta |A|_*  such that
 * A_i = S_i W_i = Z_i diag(strengths) + E_i  and each W_i is orthogonal. */
typedef struct {
    const gsl_matrix *rows;  /* N x d: the sources S_i, one below the other, of length about 1 */
    const size_t *first;     /* source i has the rows first[i] .. first[i + 1] - 1 */
    size_t sources;          /* with one, the last term is constant */
    const double *strengths; /* d: the target's singular values, along the d axes */
    double alpha, beta;
    double penalty; /* the first mu, times beta if that is above 1 */
    size_t rounds;  /* at most */
} dadl_lowrank_problem;

typedef struct {
    gsl_matrix *turns;  /* the W_i, each d x d, one below the other */
    gsl_matrix *turned; /* A */
    gsl_matrix *codes;  /* Z */
    gsl_matrix *errors; /* E: zero but for the rows that the target cannot explain */
    double residual;    /* the most by which an entry of a constraint is missed */
    size_t rounds;
} dadl_lowrank_solution;

dadl_lowrank_solution dadl_lowrank(dadl_context *cx, const dadl_lowrank_problem *problem);

#endif
