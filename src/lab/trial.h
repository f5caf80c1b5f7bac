/* One trial: train a model on a split, and score it.  Test labels stop here. */
#ifndef DADL_LAB_TRIAL_H
#define DADL_LAB_TRIAL_H

#include "pipeline/predict.h"

typedef struct {
    dadl_problem problem;           /* raw rows: all that the method is given */
    const size_t *unlabelled_truth; /* of the target's unlabelled rows; `classes` if unknown */
    dadl_domain test;               /* the rows that are scored, with their labels */
    dadl_domain source_test;        /* the first source's rows under its `test` filter, if any */
    size_t width, height;           /* of the images that the rows are; 0 if they are not */
    const dadl_axis *axes;          /* a grid to search first */
    size_t axis_count;
    const char *scorer; /* of that; NULL for the usual one */
    uint64_t seed;
    const char *const *words; /* that follow the probe's name in the spec */
    size_t word_count;
    const dadl_table *kinds; /* of each domain's columns, if the rows have gaps or categories */
    double spread;           /* in regression, the unit of `error`: the whole target's deviation */
    bool calibrate;          /* whether to judge the model's probabilities or intervals */
    const dadl_encoder *encoder; /* for a probe: what made its rows */

    /* In a stream, the problem's domains are the source and then the batches. */
    const char *follow;          /* how a method follows it: see docs/specs.md; else NULL */
    const size_t *const *truths; /* of each domain's unlabelled rows, like `unlabelled_truth` */
} dadl_trial;

/* Adds named matrices to a result.  The model is NULL in a spec that has no methods. */
typedef void dadl_probe(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                        dadl_bundle *result);

#define PROBE(name) dadl_probe dadl_probe_##name;
#include "lab/probes.def"
#undef PROBE

/* For stream.c: a domain's rows, labelled ones first, with their labels; all the domains, encoded.
 */
dadl_table dadl_trial_table(dadl_context *cx, const dadl_trial *trial, size_t domain);
dadl_inputs dadl_trial_inputs(dadl_context *cx, const dadl_trial *trial);

/* Fits a model to a stream's source, follows its batches, and adds their accuracies to a result.
 * Returns the first fit. */
dadl_fitted dadl_run_stream(dadl_context *cx, const dadl_recipe *recipe, const dadl_trial *trial,
                            dadl_bundle *result);

/* The trial with finite numbers for rows, as the pipeline makes them for a method.  As for a user,
 * the values that fill gaps and the lists of categories come from the rows of the problem. */
dadl_trial dadl_encode_trial(dadl_context *cx, const dadl_trial *trial);

/* Fits a model with these settings through the pipeline, scores it, and returns the result as the
 * text of a Lua table.  Either the settings or the probe may be NULL. */
const char *dadl_run_trial(dadl_context *cx, dadl_model *settings, dadl_probe *probe,
                           const dadl_trial *trial);

#endif
