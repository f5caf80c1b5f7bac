/* Class proportions: comparing them, and imposing them on probabilities. */
#ifndef DADL_SOLVERS_SHARES_H
#define DADL_SOLVERS_SHARES_H

#include "core/matrix.h"

/* log(shares), with a finite value for a share of zero. */
gsl_matrix *dadl_log_shares(dadl_context *cx, const gsl_matrix *shares);

/* The share of rows that would have to change class to turn one set of shares into the other. */
double dadl_total_variation(const double *a, const double *b, size_t classes);

/* Reweights the columns of P, whose rows are positive probabilities, so that its mean row q moves
 * toward the positive `shares`.  The result minimises
 *
 *     mean_i KL(result_i | P_i) + strength / (1 - strength) KL(q | shares),
 *
 * so a strength of 0 changes nothing, and 1 imposes the shares.  Returns the logarithms of the
 * columns' factors, as one row.  The rows' `weights` in both means may be NULL. */
gsl_matrix *dadl_balance(dadl_context *cx, gsl_matrix *p, const double *weights,
                         const gsl_matrix *shares, double strength);

#endif
