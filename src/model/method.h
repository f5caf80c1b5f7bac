/* What a method is.  Its file exports one descriptor, `dadl_method_<file name>`, and has a line
 * in registry.def.  It knows nothing of files, Lua or test labels. */
#ifndef DADL_MODEL_METHOD_H
#define DADL_MODEL_METHOD_H

#include "core/message.h"
#include "core/random.h"
#include "features/outliers.h"
#include "model/settings.h"
#include "solvers/calibration.h"

/* What a method asks of a problem.  dadl_train() refuses what does not fit before `fit` runs. */
enum {
    DADL_NEEDS_TARGET_LABELS = 1U << 0U, /* at least one labelled target row */
    DADL_NEEDS_EQUAL_WIDTHS = 1U << 1U,  /* the same features in every domain */
    DADL_NEEDS_PAIRS = 1U << 2U,         /* see dadl_pair_up() */
    DADL_USES_UNLABELLED = 1U << 3U,     /* without this, `fit` is given no unlabelled rows */
    DADL_IGNORES_SOURCES = 1U << 4U,
    DADL_USES_SHARES = 1U << 5U,         /* without this, stated shares are refused */
    DADL_GIVES_PROBABILITIES = 1U << 6U, /* `fit` calibrates: log-probabilities, or `margins` */
    DADL_IGNORES_TARGET_LABELS = 1U << 7U,
    DADL_SHARES_SCALING = 1U << 8U, /* like a control, it preprocesses all domains alike */
    DADL_USES_WEIGHTS = 1U << 9U,   /* without this, `fit` is given rows drawn by their weights */
    DADL_PREFERS_AXES = 1U << 14U,  /* it is given counts of genes with the step `axes` */
    DADL_REGRESSES = 1U << 15U,     /* it is in regressors.def: see dadl_is_regression() */
};

/* A control shows what can be had without adapting. */
typedef enum { DADL_ADAPTS, DADL_CONTROL } dadl_role;

typedef struct dadl_method dadl_method;

/* A method, its settings and, once trained, all that it learned. */
struct dadl_model {
    const dadl_method *method;
    const char **settings; /* the value of each parameter: see settings.h */
    bool scores_only; /* if so, `fit` may skip what only `embed`, `correct` and `update` need */

    /* What dadl_train() finds for any method.  The target is domain number `sources`. */
    size_t classes, sources;
    const size_t *widths; /* of each domain */
    bool sparse;          /* whether `fit_sparse` made the state */
    dadl_outlier_rule outliers;
    const gsl_matrix *transfer; /* NULL, or the target's first step: see features/transfer.h */
    const size_t *variable;     /* NULL, or the columns that the step `variable` keeps */
    const gsl_matrix *axes;     /* NULL, or the map of the step `axes`: see axes.h */
    const gsl_matrix *means; /* of each domain, if preprocessing loses rows' sizes or baselines */
    const gsl_matrix **preprocess; /* what each domain's preprocessing learned */
    const gsl_matrix
        *class_counts; /* of the rows it learned from; a class of none is never given */

    /* In regression, a method learns and scores (response - centre) / spread. */
    double centre, spread;

    /* What `fit` sets. */
    void *state;              /* the method's own struct */
    const gsl_matrix *shares; /* 1 x classes: the target's class priors, if it estimates them */
    /* NULL, or 3 x classes: the class proportions of its rows, with the least and the most. */
    const gsl_matrix *share_estimate;
    bool holds_rows; /* whether training rows can be read from the state */
    bool updatable;  /* whether the state has what `update` needs */

    /* Probabilities are softmax(scores / temperature): see calibration.h. */
    double temperature;
    bool calibrated;
    const gsl_matrix *priors; /* NULL, or 1 x classes: see decision.h */
    double
        margins[2]; /* in regression, half an interval in a source and in the target, in spreads */

    /* For people and experiments, and never read back: see the end of this file. */
    dadl_bundle *traces, *guesses, *details;

    dadl_bundle *memory; /* owns all of the above */
};

struct dadl_method {
    const char *name;
    const char *summary;  /* one line */
    const char *citation; /* or NULL */
    dadl_role role;
    unsigned needs;
    const dadl_parameter *parameters; /* ended by {0}; or NULL */

    /* What the parameter `preprocess`, which every method has, means when left at "auto". */
    const char *preprocess_histograms;
    const char *preprocess_others;

    /* The state is a struct of this size, which starts zeroed.  `archive` lists its fields, as
     * core/archive.h shows; those are all that outlives `fit`. */
    size_t state_size;
    void (*archive)(const dadl_archive *a, dadl_model *model);

    /* Learns from preprocessed rows, and fills model->state.  It speaks through core/message.h. */
    void (*fit)(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng);

    /* rows x classes finite scores of a domain's preprocessed rows, higher for likelier classes.
     * A row's scores do not depend on the other rows. */
    gsl_matrix *(*score)(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x);

    /* Optional: preprocessed rows of any domain, in the space that the domains share. */
    gsl_matrix *(*embed)(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x);

    /* Optional: preprocessed rows of any domain, as the sources would have measured them. */
    gsl_matrix *(*correct)(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x);

    /* Optional: its own way to find a transfer, in place of dadl_fit_transfer(). */
    gsl_matrix *(*transfer)(dadl_context *cx, const dadl_model *model, dadl_standards standards);

    /* Optional: `fit` and `score` for rows that are too wide and empty to write out.  Left at
     * "auto", `preprocess` is then "none".  Other methods get such rows dense, or refuse them. */
    void (*fit_sparse)(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                       gsl_rng *rng);
    gsl_matrix *(*score_sparse)(dadl_context *cx, const dadl_model *model, size_t domain,
                                const dadl_sparse *x);

    /* Optional: moves a model to a later batch of its target, which is preprocessed, and may have
     * no rows.  The state is a shallow copy of the old model's, so replace what it points to, and
     * change none of that.  Labels may have brought new classes: of the `former` ones, class c is
     * now places[c]. */
    void (*update)(dadl_context *cx, dadl_model *model, const dadl_domain *batch,
                   const size_t *places, size_t former, gsl_rng *rng);
};

/* For the descriptor of a regressor, whose rows are not taken for histograms unless it is told. */
#define DADL_STANDARDISED .preprocess_histograms = "sum,zscore", .preprocess_others = "zscore"

/* Scaling each domain by itself is a way of adapting, so a control does not unless it is told to.
 */
static inline bool dadl_prefers_shared_scaling(const dadl_method *method)
{
    return method->role == DADL_CONTROL || method->needs & DADL_SHARES_SCALING;
}

/* For `correct`: fails if `map` is NULL, as in a model of an earlier format. */
void dadl_require_map(dadl_context *cx, const void *map);

/* 1 x classes: how many labels fall in each. */
gsl_matrix *dadl_count_labels(dadl_context *cx, const size_t *y, size_t rows, size_t classes);

/* Sets the scores of the classes with a count of 0 to DADL_IMPOSSIBLE, and returns `scores`.  With
 * NULL counts it does nothing. */
gsl_matrix *dadl_rule_out_unseen(dadl_context *cx, const gsl_matrix *counts, gsl_matrix *scores);

/* Appends a number to a named series, which an experiment can show, and a model's file keeps. */
void dadl_record(dadl_context *cx, dadl_model *model, const char *name, double value);

/* Appends a round's guesses to a named series: a class for each unlabelled target row, or -1.  An
 * experiment, which has the labels, turns them into percent correct.  They are not saved. */
void dadl_record_guesses(dadl_context *cx, dadl_model *model, const char *name,
                         const gsl_matrix *guesses);

/* Puts a by-product of fitting in the model's file, for people to look at. */
void dadl_record_detail(dadl_context *cx, dadl_model *model, const char *name,
                        const gsl_matrix *detail);

#endif
