/* The classifier behind the controls `target-only`, `source-only` and `pooled`. */
#ifndef DADL_LEARNERS_RIDGE_H
#define DADL_LEARNERS_RIDGE_H

#include "model/kernel_map.h"
#include "model/seen.h"

/* The controls' default penalty. */
#define DADL_USUAL_RIDGE 0.1

/* Learns from lifted rows, and keeps the result as the model's map of that number. */
void dadl_ridge_store(dadl_context *cx, dadl_model *model, size_t map, const dadl_lift *lift,
                      dadl_domain training, double ridge);

extern const dadl_parameter dadl_ridge_parameters[];

/* Learns from the labelled rows of `training`, which the control has picked from the problem. */
void dadl_ridge_fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                    dadl_domain training, gsl_rng *rng);
gsl_matrix *dadl_ridge_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

/* A control's descriptor, but for its name, summary, needs and fit. */
#define DADL_RIDGE_CONTROL                                                                         \
    .citation = "Saunders, Gammerman and Vovk, ICML 1998", .parameters = dadl_ridge_parameters,    \
    .preprocess_histograms = "sum", .preprocess_others = "zscore", .score = dadl_ridge_score

#endif
