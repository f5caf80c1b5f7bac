/* The classifier behind the controls `target-only`, `source-only` and `pooled`. */
#ifndef DADL_LEARNERS_RIDGE_H
#define DADL_LEARNERS_RIDGE_H

#include "learners/mapped.h"
#include "model/kernel_map.h"

/* The controls' default penalty. */
#define DADL_USUAL_RIDGE 0.1

/* Learns from lifted rows. */
dadl_learner dadl_fit_ridge(dadl_context *cx, const dadl_lift *lift, dadl_domain training,
                            size_t classes, double ridge);

extern const dadl_parameter dadl_ridge_parameters[];

/* Learns from the labelled rows of `training`, which the control has picked from the problem. */
void dadl_ridge_fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                    dadl_domain training, gsl_rng *rng);

/* A control's descriptor, but for its name, summary, needs and fit. */
#define DADL_RIDGE_CONTROL                                                                         \
    .citation = "Saunders, Gammerman and Vovk, ICML 1998", .parameters = dadl_ridge_parameters,    \
    .preprocess_histograms = "sum", .preprocess_others = "zscore", DADL_LEARNER_METHOD

#endif
