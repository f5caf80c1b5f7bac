/* Bridge's estimate of the priors and its alignment, for a later batch and without the source. */
#ifndef DADL_ADAPT_REALIGNMENT_H
#define DADL_ADAPT_REALIGNMENT_H

#include "adapt/stacking.h"

/* What those two steps need of a source.  Each number is a mean of five rows or more. */
typedef struct {
    dadl_moments moments;
    size_t learner;           /* in the ensemble: the regression whose scores judge the priors */
    size_t count;             /* of clusters among its left-out scores, which may be 0 */
    const gsl_matrix *scores; /* count x C: their means */
    const size_t *classes;
    const gsl_matrix *weights; /* 1 x count */
    double caution;            /* see dadl_estimate_priors() */
} dadl_source_summary;

dadl_source_summary dadl_summarise_source(dadl_context *cx, gsl_rng *rng,
                                          const dadl_source_learners *source, double caution);

typedef struct {
    const gsl_matrix *scaler; /* takes a batch's rows to the source's scaled ones */
    const gsl_matrix *priors; /* 1 x C, of its classes */
} dadl_alignment;

/* `fitted` is the scaler by which the ensemble aligns its target. */
dadl_alignment dadl_realign(dadl_context *cx, gsl_rng *rng, const dadl_source_summary *source,
                            const dadl_ensemble *e, const gsl_matrix *fitted,
                            const dadl_domain *batch);

/* The scaler that does for the rows that `now` aligns what `scaler` did for those that `then`
 * aligned: in their centre and, if it `stretches`, in their spread. */
gsl_matrix *dadl_carried_scaler(dadl_context *cx, const gsl_matrix *scaler, const gsl_matrix *then,
                                const gsl_matrix *now, bool stretches);

/* The rows that a scaler takes to z.  A constant column gets its constant. */
gsl_matrix *dadl_unscaled(dadl_context *cx, const gsl_matrix *scaler, const gsl_matrix *z);

/* Rows that `now` aligns, as they would be among those that `then` aligned. */
gsl_matrix *dadl_carried_rows(dadl_context *cx, const gsl_matrix *then, const gsl_matrix *now,
                              const gsl_matrix *x);

void dadl_archive_source_summary(const dadl_archive *a, dadl_source_summary *s,
                                 const dadl_ensemble *e);

#endif
