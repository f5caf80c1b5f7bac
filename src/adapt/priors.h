/* A target's class priors: the one estimate that every part of the program reports. */
#ifndef DADL_ADAPT_PRIORS_H
#define DADL_ADAPT_PRIORS_H

#include "core/random.h"
#include "data/problem.h"

/* The priors under which some rows are likeliest, if nothing else has changed.  `ratios` holds
 * their log-likelihoods of each class, but for a constant in each row.  One more row is counted,
 * of the `usual` priors, so that only a class that those lack gets none. */
gsl_matrix *dadl_likeliest_priors(dadl_context *cx, const gsl_matrix *ratios,
                                  const gsl_matrix *usual);

/* How a target's labels were gathered.  Only drawn ones are a sample of its classes. */
typedef enum {
    DADL_LABELS_DRAWN,
    DADL_LABELS_EVEN, /* picked by class, it seems */
    DADL_LABELS_APART /* their rows are unlike the unlabelled ones */
} dadl_gathering;

typedef struct {
    const gsl_matrix *priors;   /* 1 x C, of the unlabelled rows */
    const gsl_matrix *interval; /* 2 x C: the least and the most of each that the rows allow */
    dadl_gathering labels;
} dadl_prior_estimate;

/* The rows of both domains are one classifier's scores, C to a row: left out in the source, which
 * may have none.  `ratios` are as above, for the target's unlabelled rows.  More `caution` finds
 * less label shift, and less that is not there. */
dadl_prior_estimate dadl_estimate_priors(dadl_context *cx, gsl_rng *rng, const dadl_domain *source,
                                         const dadl_domain *target, const gsl_matrix *ratios,
                                         double caution);

/* 3 x C: the class proportions of all a target's rows, the least and the most, given those of its
 * unlabelled ones.  NULL if it has no rows. */
gsl_matrix *dadl_shares_of_all_rows(dadl_context *cx, const dadl_domain *target,
                                    const gsl_matrix *priors, const gsl_matrix *interval);

#endif
