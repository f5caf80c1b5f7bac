/* Whether one method beats another, judged from their paired differences. */
#ifndef DADL_EVAL_STATS_H
#define DADL_EVAL_STATS_H

#include "core/context.h"

typedef struct {
    double mean;
    double low, high; /* the 95 % interval */
    double p;         /* two-sided, against a mean of zero */
} dadl_interval;

/* The corrected resampled t-test (Nadeau and Bengio, "Inference for the generalization error",
 * 2003).  Splits of one data set overlap, so the variance of the mean is taken as the sample
 * variance times 1 / count + test_to_train.  With test_to_train = 0 it is Student's paired test.
 *
 * Fewer than two differences give an infinite interval and p = 1.  Equal differences give an
 * interval of one point, and the sign test's p. */
dadl_interval dadl_paired_interval(const double *differences, size_t count, double test_to_train);

/* Wilson's interval for a share, from 0 to 1, of `count` independent rows.  p is not set. */
dadl_interval dadl_share_interval(double share, size_t count);

/* The two-sided p of Wilcoxon's signed-rank test.  Zeros are dropped, and magnitudes equal but for
 * rounding share their mean rank.  Exact, ties included, up to 200 differences; normal beyond. */
double dadl_wilcoxon(dadl_context *cx, const double *differences, size_t count);

/* Holm's adjustment of a family of p-values, in place. */
void dadl_holm(dadl_context *cx, double *p, size_t count);

#endif
