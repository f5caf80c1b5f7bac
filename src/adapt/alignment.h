/* Maps by column: those that standardise a domain, and those that align it with a source.
 *
 * A scaler is two rows, offsets and factors, and takes x to (x - offset) factor. */
#ifndef DADL_ADAPT_ALIGNMENT_H
#define DADL_ADAPT_ALIGNMENT_H

#include "data/problem.h"

/* The scaler that standardises these rows, by the step `spread` of features/preprocess.h. */
gsl_matrix *dadl_own_scaler(dadl_context *cx, const gsl_matrix *x);

/* A copy of x under a scaler. */
gsl_matrix *dadl_scaled(dadl_context *cx, const gsl_matrix *scaler, const gsl_matrix *x);

/* All that aligning needs to know of a source.  The moments are those of its scaled rows.  The mean
 * of a class of a row or two reveals them, so a model must not keep such a class's. */
typedef struct {
    const gsl_matrix *scaler;
    const gsl_matrix *counts;          /* 1 x C: the weight of each class */
    const gsl_matrix *means, *squares; /* C x columns: E[z | c] and E[z^2 | c] */
} dadl_moments;

/* `scaled` holds labelled rows under that scaler. */
dadl_moments dadl_class_moments(dadl_context *cx, const gsl_matrix *scaler,
                                const dadl_domain *scaled, size_t classes);

/* The scaler under which some rows have the mean and spread that the source has under its own, once
 * its classes are reweighted to `priors`, which need not sum to 1.  A difference that sampling
 * explains is left alone, and so are the scale of a constant column, and fewer than five rows. */
gsl_matrix *dadl_aligned_scaler(dadl_context *cx, const dadl_moments *source,
                                const gsl_matrix *priors, const gsl_matrix *rows);

/* The scaler, but that it aligns those columns of the rows whose shift no priors could explain. */
gsl_matrix *dadl_without_evident_shifts(dadl_context *cx, const dadl_moments *source,
                                        const gsl_matrix *scaler, const gsl_matrix *rows);

/* The labelled rows of the sources that have the target's features, as one scaled domain: each is
 * aligned with their union, under its own class priors.  Fills in those sources' `scalers` and, in
 * the target's place, the union's.  With no such source, the result has no rows. */
dadl_domain dadl_pool_aligned(dadl_context *cx, const dadl_problem *problem,
                              const gsl_matrix **scalers);

#endif
