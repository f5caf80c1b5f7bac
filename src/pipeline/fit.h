/* The second half of fitting.  For each target in turn:
 *
 *     problem -> search -> train -> calibrate -> priors of the decision -> summaries for advice
 *
 * The command, C, Python and the experiments all fit through here. */
#ifndef DADL_PIPELINE_FIT_H
#define DADL_PIPELINE_FIT_H

#include "diagnose/novelty.h"
#include "diagnose/profile.h"
#include "pipeline/inputs.h"

/* What was learned for one target. */
typedef struct {
    dadl_model *model;
    dadl_novelty_summary novelty;
    dadl_profile source_profile; /* of the rows of the sources that have its features */
    dadl_profile profile;        /* of the target's rows */
    const gsl_matrix *digests;   /* of its labelled rows: see seen.h */
} dadl_adapted;

/* All that a model file holds.  Its domains are numbered from 0: the sources, then the targets. */
typedef struct {
    size_t sources, targets;
    const char *const *names; /* of the domains, or NULL */
    dadl_options reading;     /* those that later files inherit */
    const dadl_encoder *encoder;
    dadl_vocabulary classes;
    dadl_adapted *adapted; /* for each target */
    dadl_log *messages;    /* what the method said */
    dadl_decision decision;
    const gsl_matrix *history; /* NULL, or a line for each of its latest updates */
} dadl_fitted;

/* The result shares memory with the inputs.  The method's messages are kept in it, and not said. */
dadl_fitted dadl_fit_inputs(dadl_context *cx, const dadl_inputs *inputs, const dadl_recipe *recipe);

/* Says the method's messages; a note reads "code: text". */
void dadl_repeat_messages(dadl_context *cx, const dadl_fitted *fitted);

/* To and from the entries of a model file.  Reading checks them, and what it gives lasts while both
 * the bundle and the present scope do. */
void dadl_archive_fitted(const dadl_archive *a, dadl_fitted *fitted);

/* Warns of the flagged rows as outliers, with their `fate`.  Row i is row `passed` + places[i] of
 * its file, or for NULL places `passed` + i. */
void dadl_name_outliers(dadl_context *cx, const dadl_table *table, const bool *flags, size_t passed,
                        const size_t *places, const char *fate);

#endif
