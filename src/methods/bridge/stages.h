/* The stages of Bridge, run in turn. */
#ifndef DADL_METHODS_BRIDGE_STAGES_H
#define DADL_METHODS_BRIDGE_STAGES_H

#include "methods/bridge/mix.h"
#include "methods/bridge/pool.h"

/* The fitted pool, and what was found on the way. */
typedef struct {
    dadl_bridge bridge;
    const dadl_problem *problem;
    const dadl_bridge_options *options;
    gsl_rng *rng;
    const gsl_matrix *rows;    /* of the target, labelled ones first */
    const gsl_matrix *counts;  /* 1 x C, of its labels */
    dadl_domain *sources;      /* each leader's rows, in its frame */
    double *trust;             /* in each source before labels are seen; 0 if it has no vote */
    const gsl_matrix *present; /* the shares to align under: `at_hand` of mix.h, given the labels */
    dadl_opinions opinions;    /* of `rows`; the adapted ones end with the correction added */
    dadl_mix mix;              /* what the unlabelled rows say */
    dadl_gathering gathering;
    bool sampled;        /* whether a source had more rows than are held: see large.h */
    bool crowded;        /* whether the rounds were left out for want of landmarks */
    gsl_matrix *guesses; /* the unlabelled rows' classes at first and after each round; or NULL */
} dadl_fitting;

dadl_fitting dadl_fit_bridge(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                             const dadl_bridge_options *options);

#endif
