/* What a method is.  Its file exports one descriptor, `dadl_method_<file name>`, and has a line
 * in registry.def.  It knows nothing of files, Lua or test labels. */
#ifndef DADL_MODEL_METHOD_H
#define DADL_MODEL_METHOD_H

#include "core/bundle.h"
#include "core/random.h"
#include "data/problem.h"
#include "model/settings.h"

/* What a method asks of a problem.  dadl_train() refuses what does not fit before `fit` runs. */
enum {
    DADL_NEEDS_TARGET_LABELS = 1U << 0U, /* at least one labelled target row */
    DADL_NEEDS_EQUAL_WIDTHS = 1U << 1U,  /* the same features in every domain */
    DADL_NEEDS_PAIRS = 1U << 2U,         /* see dadl_pair_up() */
    DADL_USES_UNLABELLED = 1U << 3U,     /* without this, `fit` is given no unlabelled rows */
    DADL_IGNORES_SOURCES = 1U << 4U,
    DADL_USES_SHARES = 1U << 5U,         /* without this, stated shares are refused */
    DADL_GIVES_PROBABILITIES = 1U << 6U, /* scores are calibrated log-probabilities already */
    DADL_IGNORES_TARGET_LABELS = 1U << 7U,
    DADL_SHARES_SCALING = 1U << 8U, /* like a control, it preprocesses all domains alike */
    DADL_USES_WEIGHTS = 1U << 9U,   /* without this, `fit` is given rows drawn by their weights */
};

/* A control shows what can be had without adapting. */
typedef enum { DADL_ADAPTS, DADL_CONTROL } dadl_role;

typedef struct dadl_method dadl_method;

/* A method, its settings and, once trained, all that it learned.  Besides the method's own
 * entries, `parts` holds `version`, `classes`, `widths`, `set_<parameter>`,
 * `preprocess_<domain>`, the entries of wild.h and, if `fit_sparse` made it, `sparse`.
 *  A method that estimates the target's class shares keeps them as `shares`.
 *
 * Four kinds of entry also reach the results of an experiment:
 *   trace_<name>  one number a round, from dadl_record();
 *   guess_<name>  a row a round, with a class for each unlabelled target row, or -1 for no
 *                 guess; the harness, which has the labels, turns it into percent correct;
 *   note_<name>   a text for the user, such as why the method stopped;
 *   warning_<name>  likewise, of a reason to doubt the answers. */
struct dadl_model {
    const dadl_method *method;
    dadl_bundle *parts;
    const struct dadl_encoder *encoder; /* of a model for people's own data */
};

struct dadl_method {
    const char *name;
    const char *summary;  /* one line */
    const char *citation; /* or NULL */
    dadl_role role;
    unsigned version; /* of its saved parts, from 0; `score` reads every earlier one too */
    unsigned needs;
    const dadl_parameter *parameters; /* ended by {0}; or NULL */

    /* What the parameter `preprocess`, which every method has, means when left at "auto". */
    const char *preprocess_histograms;
    const char *preprocess_others;

    /* Learns from preprocessed rows, and stores all that `score` will need in model->parts. */
    void (*fit)(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng);

    /* rows x classes finite scores of preprocessed target rows, higher for likelier classes.
     * A row's scores do not depend on the other rows. */
    gsl_matrix *(*score)(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

    /* Optional: preprocessed rows of any domain, in the space that the domains share. */
    gsl_matrix *(*embed)(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x);

    /* Optional: `fit` and `score` for rows that are too wide and empty to write out.  Left at
     * "auto", `preprocess` is then "none".  Other methods get such rows dense, or refuse them. */
    void (*fit_sparse)(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                       gsl_rng *rng);
    gsl_matrix *(*score_sparse)(dadl_context *cx, const dadl_model *model, const dadl_sparse *x);
};

/* Scaling each domain by itself is a way of adapting, so a control does not unless it is told to.
 */
static inline bool dadl_prefers_shared_scaling(const dadl_method *method)
{
    return method->role == DADL_CONTROL || method->needs & DADL_SHARES_SCALING;
}

/* The score of a class that a method has no sample of. */
#define DADL_IMPOSSIBLE (-1e30)

/* Of a trained model.  The target is domain number dadl_sources(). */
size_t dadl_classes(dadl_context *cx, const dadl_model *model);
size_t dadl_sources(dadl_context *cx, const dadl_model *model);

/* The version of the method that wrote the model's parts. */
size_t dadl_version_of(dadl_context *cx, const dadl_model *model);

/* Appends to the series trace_<name>; sets the text note_<name>; sets the text warning_<name>. */
void dadl_record(dadl_context *cx, dadl_model *model, const char *name, double value);
void dadl_model_note(dadl_context *cx, dadl_model *model, const char *name, const char *text);
void dadl_caution(dadl_context *cx, dadl_model *model, const char *name, const char *text);

#endif
