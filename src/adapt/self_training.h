/* What a domain's rows tell one another: those that are alike share a class. */
#ifndef DADL_ADAPT_SELF_TRAINING_H
#define DADL_ADAPT_SELF_TRAINING_H

#include "data/problem.h"
#include "learners/regression.h"

typedef struct {
    const gsl_matrix *z;     /* N standardised rows, labelled ones first */
    const gsl_matrix *start; /* N x C: their log-likelihood ratios so far */
    const size_t *y;
    size_t labelled;
    const gsl_matrix *priors;
    const dadl_map *landmarks;
    double penalty;
    double vote, smoothing; /* the say of the other rows' classes, and of neighbours; below 1 */
    size_t rounds;          /* at least 1 */
} dadl_self_training;

/* A function of a standardised row, to add to its log-likelihood ratios. */
dadl_regression dadl_self_train(dadl_context *cx, gsl_rng *rng, const dadl_self_training *s);

/* For standardised, labelled rows: the shares of the classes among each row's neighbours.  They
 * show what neighbours are worth, which is little among faces, where they share their lighting. */
gsl_matrix *dadl_neighbour_votes(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                                 size_t classes);

/* `rest`, with a one-hot row for the surest `share` of the rows that each class wins in P. */
gsl_matrix *dadl_supportive(dadl_context *cx, const gsl_matrix *p, const gsl_matrix *rest,
                            double share);

#endif
