/* A weighted ensemble, as fitted.  For rows x of one domain, its logits are
 *
 *     bias + sum over that domain's members of  weight F(scaler(x))
 *
 * where F is the output of the member's base learner.  Every term is a function of one row. */
#ifndef DADL_ADAPT_ENSEMBLE_H
#define DADL_ADAPT_ENSEMBLE_H

#include "adapt/atoms.h"
#include "learners/regression.h"
#include "solvers/calibration.h"

/* Its scores come from the trees if it has them, or else from the atoms, or else from the
 * regression.  Its output is their calibrated logits or, if it has `priors`, the log-likelihood
 * ratios log((probability + floor) / prior), with 0 for a class that it never saw. */
typedef struct {
    const gsl_matrix *trees; /* see solvers/trees.h */
    dadl_atoms atoms;
    dadl_regression regression;
    dadl_calibration calibration;
    const gsl_matrix *priors;
    double floor;
} dadl_base_learner;

typedef struct {
    size_t domain, scaler, learner;
    double weight;
} dadl_member;

typedef struct {
    size_t scaler_count, learner_count, member_count;
    const gsl_matrix **scalers; /* see alignment.h */
    dadl_base_learner *learners;
    dadl_member *members;
    const gsl_matrix *biases; /* domains x classes; the last domain is the target */
    double temperature;       /* which divides the target's logits */
    const gsl_matrix *axes;   /* classes x k, for dadl_ensemble_embed(); may be NULL */
} dadl_ensemble;

/* Each returns the number of what it added. */
size_t dadl_add_scaler(dadl_context *cx, dadl_ensemble *e, const gsl_matrix *scaler);
size_t dadl_add_learner(dadl_context *cx, dadl_ensemble *e, dadl_base_learner learner);
size_t dadl_add_member(dadl_context *cx, dadl_ensemble *e, dadl_member member);

/* rows x classes, for scaled rows. */
gsl_matrix *dadl_base_scores(dadl_context *cx, const dadl_base_learner *learner, size_t classes,
                             const gsl_matrix *z);
gsl_matrix *dadl_base_output(dadl_context *cx, const dadl_base_learner *learner, size_t classes,
                             const gsl_matrix *z);

/* The sum over a domain's members, without the bias. */
gsl_matrix *dadl_ensemble_sum(dadl_context *cx, const dadl_ensemble *e, size_t domain,
                              const gsl_matrix *x);

/* Log-probabilities, but for a constant in each row.  A row that the domain's last atoms take for
 * an outlier keeps its order of classes, and gives up most of its confidence. */
gsl_matrix *dadl_ensemble_logits(dadl_context *cx, const dadl_ensemble *e, size_t domain,
                                 const gsl_matrix *x);

/* That sum times the axes or, without them, less its mean in each row. */
gsl_matrix *dadl_ensemble_embed(dadl_context *cx, const dadl_ensemble *e, size_t domain,
                                const gsl_matrix *x);

/* Each row less its own mean, which no probability depends on. */
gsl_matrix *dadl_contrasts(dadl_context *cx, const gsl_matrix *f);

void dadl_archive_base_learner(const dadl_archive *a, dadl_base_learner *learner, size_t classes);
void dadl_archive_ensemble(const dadl_archive *a, dadl_ensemble *e, size_t domains, size_t classes);

#endif
