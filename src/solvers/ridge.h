/* Ridge regression of any responses, factored once for many, with leave-one-out fits.
 *
 *     minimise  sum_i v_i |Y_i - F_i W|^2 + penalty |W|^2
 *
 *     F  N x p   the rows' features, or just their kernel matrix K = F F'
 *     v  N       the rows' weights; NULL if all are 1
 *
 * It costs N p min(N, p).  The penalty must be positive. */
#ifndef DADL_SOLVERS_RIDGE_H
#define DADL_SOLVERS_RIDGE_H

#include "core/matrix.h"

typedef struct {
    const gsl_matrix *features; /* F, which the caller keeps; NULL if K was given */
    const gsl_matrix *factor;   /* Cholesky's, in the upper triangle */
    bool dual;                  /* whether that is N x N */
    const double *weights;
    double penalty;
    const double *leverages; /* once dadl_ridge_left_out() has found them */
} dadl_ridge;

dadl_ridge dadl_ridge_on_features(dadl_context *cx, const gsl_matrix *f, const double *weights,
                                  double penalty);
dadl_ridge dadl_ridge_on_kernel(dadl_context *cx, const gsl_matrix *k, const double *weights,
                                double penalty);

/* W', with a row for each column of Y.  If K was given, it has a coefficient for each row. */
gsl_matrix *dadl_ridge_coefficients(dadl_context *cx, const dadl_ridge *r, const gsl_matrix *y);

/* F W; and each row's fit from the other rows alone.  The first call of the latter allocates
 * r->leverages, so it must not be in a narrower scope than later ones. */
gsl_matrix *dadl_ridge_fitted(dadl_context *cx, const dadl_ridge *r, const gsl_matrix *y);
gsl_matrix *dadl_ridge_left_out(dadl_context *cx, dadl_ridge *r, const gsl_matrix *y);

/* W' from the sums F'VF and Y'VF, which can be gathered a block of rows at a time, under the
 * penalty trace(W' M W).  With F the kernel against some landmarks and M the kernel among them,
 * this is the subset of regressors. */
gsl_matrix *dadl_ridge_of_sums(dadl_context *cx, const gsl_matrix *scatter,
                               const gsl_matrix *moments, const gsl_matrix *m, double penalty);

/* The penalty of least leave-one-out error, for a regression with an intercept. */
double dadl_best_penalty(dadl_context *cx, const gsl_matrix *f, const double *weights,
                         const gsl_matrix *y);

/* Rows in the coordinates of a positive definite matrix A = R'R: replaces X by X R^-1, so that a
 * row's squared length is x A^-1 x'.  Returns log det A. */
double dadl_whiten(dadl_context *cx, gsl_matrix *x, const gsl_matrix *a);

#endif
