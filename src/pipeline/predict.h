/* Using a fitted model:
 *
 *     table -> each row's domain -> encoded rows -> the method's scores -> probabilities ->
 * decision */
#ifndef DADL_PIPELINE_PREDICT_H
#define DADL_PIPELINE_PREDICT_H

#include "pipeline/fit.h"

/* The rows of one domain, encoded. */
typedef struct {
    size_t domain;
    const dadl_adapted *adapted; /* which answers for them, */
    size_t within;               /* and the domain's number in its model */
    dadl_table rows;
    const size_t *places; /* each row's position in the table */
} dadl_batch;

typedef struct {
    const dadl_fitted *fitted;
    dadl_table table; /* as given, but for the marks of unlabelled rows */
    size_t passed;    /* rows of its file that came before it */
    dadl_batch *batches;
    size_t count;
    dadl_criterion criterion; /* of the options */
    dadl_decision decision;   /* the model's, unless the options give another */
} dadl_routed;

/* The domain of a table's rows where nothing else says: the one that the option "as" names, by name
 * or by number from 1; or the one that is named like the table; or else the first target. */
size_t dadl_usual_domain(dadl_context *cx, const dadl_fitted *fitted, const dadl_options *options,
                         const char *path);

/* Sorts rows by their domain, and encodes them.  All are of `domain`, unless that is the first
 * target: then a row whose own domain the model knows is of that, and any other of the usual one.
 * Fails if it could be of several targets.  Warns of values that the model never saw. */
dadl_routed dadl_route(dadl_context *cx, const dadl_fitted *fitted, const dadl_options *options,
                       const dadl_table *table, size_t domain);

/* The target's rows or, if there are none, the last source's.  Fails if there are several targets'.
 */
const dadl_batch *dadl_target_batch(dadl_context *cx, const dadl_routed *routed);

typedef struct {
    gsl_matrix *scores, *probabilities; /* rows x classes */
    size_t *classes;
    gsl_matrix *lows, *highs; /* in regression, around the scores; it has no probabilities */
} dadl_answers;

/* These keep the table's order.  An outlier gets even scores, and a warning. */
dadl_answers dadl_answer(dadl_context *cx, const dadl_routed *routed);
gsl_matrix *dadl_embed(dadl_context *cx, const dadl_routed *routed);
double *dadl_judge_novelty(dadl_context *cx, const dadl_routed *routed);

/* These make an empty sample for each target; add the rows of each target to its sample; and warn
 * of each sample that is unlike its target, and empty it. */
dadl_drift_sample *dadl_drift_samples(dadl_context *cx, const dadl_fitted *fitted);
void dadl_watch_rows(dadl_context *cx, const dadl_routed *routed, dadl_drift_sample *samples);
void dadl_warn_of_drift(dadl_context *cx, const dadl_fitted *fitted, dadl_drift_sample *samples,
                        const char *place);

#endif
