/* For a numeric response, what priors.h and alignment.h are for classes: how its mean and spread
 * have moved, and the scaler that undoes the rest of the shift. */
#ifndef DADL_ADAPT_MEAN_SHIFT_H
#define DADL_ADAPT_MEAN_SHIFT_H

#include "adapt/regressors.h"

/* All that must be known of a source, whose scaled rows z have a mean of 0.  It holds no rows. */
typedef struct {
    const gsl_matrix *scaler;
    const gsl_matrix *columns; /* 3 x columns: b, w and the variance of z; see mean_shift.c */
    const gsl_matrix *axes, *scatter; /* k x columns, the principal ones; 1 x k, z'z along each */
    double rows, penalty;
    const gsl_matrix *weights;        /* 1 x 3, of its learners */
    double mean, variance, explained; /* of the left-out fits; the last is their slope on y */
} dadl_response_moments;

/* For labelled rows under `scaler`, and their learners in `e`. */
dadl_response_moments dadl_response_moments_of(dadl_context *cx, gsl_rng *rng,
                                               const gsl_matrix *scaler, const dadl_domain *scaled,
                                               const dadl_ensemble *e, const dadl_regressors *r);
void dadl_archive_response_moments(const dadl_archive *a, dadl_response_moments *moments);

typedef struct {
    const gsl_matrix *scaler; /* NULL if the rows tell nothing, and then all the rest is 0 */
    double mean, unadapted;   /* of the target's responses; of its predictions as they are */
    double slope;             /* at most 1: the factor of those predictions, about their mean */
    double trust;             /* from 0 to 1, in its rows as they are */
    double shift;             /* squared, beyond chance, as model/intervals.h takes it */
} dadl_mean_shift;

/* For some raw rows, and the source's three learners.  `change` is the prior deviation of the
 * change in the mean response. */
dadl_mean_shift dadl_estimate_mean_shift(dadl_context *cx, const dadl_response_moments *source,
                                         const dadl_base_learner *learners, const gsl_matrix *rows,
                                         double change);

/* Moves scaled rows as a rise of their responses by `change` would, on average. */
void dadl_raise_responses(dadl_context *cx, const dadl_response_moments *source, gsl_matrix *z,
                          double change);

/* z (Z'Z + penalty)^-1 for some scaled rows, where Z are the source's.  That inverse, times the
 * noise, is the covariance that the source leaves in its linear learner's slopes. */
gsl_matrix *dadl_times_slope_covariance(dadl_context *cx, const dadl_response_moments *source,
                                        const gsl_matrix *z);

#endif
