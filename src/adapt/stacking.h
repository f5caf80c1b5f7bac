/* Base learners, each judged on rows that it left out, and their weights in an ensemble. */
#ifndef DADL_ADAPT_STACKING_H
#define DADL_ADAPT_STACKING_H

#include "adapt/alignment.h"
#include "adapt/ensemble.h"

enum { DADL_LINEAR, DADL_KERNEL, DADL_FOREST, DADL_ATOMS, DADL_BASE_KINDS };

typedef struct {
    size_t classes;
    size_t landmarks, averaged; /* see dadl_find_landmarks() */
    double penalty;             /* of a kernel regression */
    size_t without;             /* a kind that gets no weight, or DADL_BASE_KINDS */
} dadl_base_options;

typedef struct {
    dadl_base_learner learner;
    const gsl_matrix *left_out; /* the scores of its own rows; NULL if too few to fit it */
    double skill;               /* Brier's: 1 if perfect, 0 if no better than the priors */
} dadl_judged;

/* Calibrates a learner by its left-out scores of some rows, and finds its skill. */
void dadl_judge(dadl_context *cx, dadl_judged *judged, const dadl_domain *domain);

/* A source, and a learner of each kind. */
typedef struct {
    dadl_domain rows; /* scaled */
    dadl_moments moments;
    const gsl_matrix *priors;
    dadl_judged judged[DADL_BASE_KINDS];
    size_t numbers[DADL_BASE_KINDS]; /* in the ensemble */
    double weights[DADL_BASE_KINDS]; /* by skill; they sum to 1 */
    double skill;                    /* its mean under those */
} dadl_source_learners;

/* Fits them to labelled rows that are under this scaler, and adds them to an ensemble's learners.
 */
dadl_source_learners dadl_fit_source(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e,
                                     const gsl_matrix *scaler, const dadl_domain *scaled,
                                     const dadl_base_options *options);

/* The weight of a skill beside the best of theirs, from 0 to 1. */
double dadl_standing(const dadl_source_learners *source, double skill);

/* Their weighted log-likelihood ratios for scaled rows. */
gsl_matrix *dadl_source_ratios(dadl_context *cx, const dadl_source_learners *source,
                               const gsl_matrix *z);

/* Makes them members for a domain's rows under a scaler, with this weight in all. */
void dadl_add_members(dadl_context *cx, dadl_ensemble *e, size_t domain,
                      const dadl_source_learners *source, const gsl_matrix *scaler, double weight);

typedef struct {
    const dadl_domain *target; /* with some labels */
    const gsl_matrix *scaler;  /* of the target's own learners */
    const dadl_map *landmarks; /* among its rows under that */
    const dadl_base_options *options;
    const gsl_matrix *priors; /* of the classes, as the labels were gathered */
    double skill;             /* of the sources' learners, in the sources */
} dadl_stacking;

/* Adds members that learn from the target's labels alone, and moves the weights of all the
 * target's members to the most probable. */
void dadl_stack_members(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e, const dadl_stacking *s);

#endif
