/* Classifiers judged on the same rows, allowing for the best of many having been picked. */
#ifndef DADL_EVAL_EVIDENCE_H
#define DADL_EVAL_EVIDENCE_H

#include "core/random.h"
#include "eval/stats.h"

/* Clopper and Pearson's interval for a share of `rows` independent rows, which need not be whole.
 * It covers at least 95 % at any size, where Wilson's can fall short on a few rows.  p is not set.
 */
dadl_interval dadl_exact_interval(double share, double rows);

/* The difference of two accuracies on the same `rows`, where the first alone is right `wins` times
 * and the second alone `losses` times.  The interval is Bonett and Price's ("Adjusted Wald
 * confidence interval for a difference of binomial proportions based on paired data", 2012), which
 * keeps a width even if the two never disagree.  p is not set. */
dadl_interval dadl_gain_interval(double wins, double losses, double rows);

/* `leads` has a row for each challenger and a column for each judged row: 1 where it alone is
 * right, -1 where the incumbent alone is, and else 0; or the sums of those over groups of rows.
 * Returns for each challenger the chance that, were none better than the incumbent, the best of
 * them all would lead as clearly.
 *
 * This is the one-sided max-T test of Westfall and Young (1993) on McNemar's statistic, with the
 * signs of whole columns flipped at random.  So a challenger that copies another costs nothing,
 * where Holm's method would count it twice. */
double *dadl_chances_of_leads(dadl_context *cx, gsl_rng *rng, const gsl_matrix *leads);

/* `rights` has a row for each classifier: 1 where it is right, and else 0, or such sums.  Returns
 * by how much the highest accuracy flatters its owner: the mean, over bootstrap samples of the
 * columns, of the sample's best accuracy less that classifier's accuracy on all columns. */
double dadl_optimism(dadl_context *cx, gsl_rng *rng, const gsl_matrix *rights);

#endif
