/* The shares that the classes have of an unlabelled set: guessing, imposing and testing them. */
#ifndef DADL_SOLVERS_SHARES_H
#define DADL_SOLVERS_SHARES_H

#include "core/matrix.h"

/* Shares from a row of counts, drawn toward even ones: all the way if the counts are only mildly
 * uneven, which says little about another domain, and hardly at all if they are very uneven. */
gsl_matrix *dadl_expected_shares(dadl_context *cx, const gsl_matrix *counts);

/* Reweights the columns of P, whose rows are positive probabilities, so that its mean row q moves
 * toward the positive `shares`.  The result minimises
 *
 *     mean_i KL(result_i | P_i) + strength / (1 - strength) KL(q | shares),
 *
 * so a strength of 0 changes nothing, and 1 imposes the shares. */
void dadl_balance(dadl_context *cx, gsl_matrix *p, const gsl_matrix *shares, double strength);

/* How clearly scores whose rows sum to zero single out one class: 0 for Gaussian noise, and 1 if
 * every row is the same multiple of a centred one-hot row. */
double dadl_clarity(const gsl_matrix *scores);

/* Whether the rows of `other` are the classes of (x, y) in other shares, and nothing else has
 * changed.  Both must be standardised by the columns of x. */
bool dadl_only_shares_differ(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t classes,
                             const gsl_matrix *other);

#endif
