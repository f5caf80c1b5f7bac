/* The weights of a logarithmic opinion pool, from labelled rows. */
#ifndef DADL_SOLVERS_POOLING_H
#define DADL_SOLVERS_POOLING_H

#include "core/matrix.h"

/* Row i is of class c with probability softmax(offset + sum_e u_e F_e)_ic, and each weight u_e has
 * a Gaussian prior, cut off at zero. */
typedef struct {
    const gsl_matrix *const *opinions; /* the F_e, each N x C */
    size_t count;
    const gsl_matrix *offset; /* 1 x C */
    const size_t *y;
    const double *means, *variances; /* of the priors; a variance of 0 fixes its weight */
    const double *row_weights;       /* or NULL */
} dadl_pool;

/* The most probable weights. */
double *dadl_pool_weights(dadl_context *cx, const dadl_pool *pool);

/* N x C: offset + sum_e u_e F_e. */
gsl_matrix *dadl_pool_logits(dadl_context *cx, const dadl_pool *pool, const double *weights);

/* Minus the logarithm of the weights' posterior, but for a constant. */
double dadl_pool_cost(dadl_context *cx, const dadl_pool *pool, const double *weights);

#endif
