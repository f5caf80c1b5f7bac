/* dadl: adapt a classifier from labelled source domains to a target domain.
 *
 * Link with `pkg-config --cflags --libs dadl`.  No function prints, exits or aborts, and none keeps
 * a pointer that it is given, but for two that say so.  A classifier or a frame is for one
 * thread at a time; different ones are independent.  Work is spread over OMP_NUM_THREADS, which
 * changes no result, and the caller's OpenBLAS and OpenMP settings are left as they were.
 *
 * Matrices are doubles, row after row, with one sample or atom a row.  Texts are UTF-8.  The
 * structs that the library hands out by pointer may gain fields at their ends. */
#ifndef DADL_H
#define DADL_H

#include <stddef.h>

#define DADL_VERSION "0.3.0"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- A classifier, and how its calls end ---- */

/* Holds options, a model once it has one, and what its last call had to say.  A "call" is any
 * function that returns a dadl_status. */
typedef struct dadl_classifier dadl_classifier;

/* After DADL_FAILED the options and the model are as they were, and dadl_error() says why. */
typedef enum { DADL_OK = 0, DADL_FAILED = 1 } dadl_status;

/* A classifier that has learned nothing yet; NULL if memory is short.  Freeing NULL is harmless. */
dadl_classifier *dadl_new(void);
void dadl_free(dadl_classifier *classifier);

/* Why the last call failed; "" if it did not. */
const char *dadl_error(const dadl_classifier *classifier);

typedef enum {
    DADL_CAUSE_NONE,
    DADL_CAUSE_INPUT, /* arguments, data or files */
    DADL_CAUSE_MEMORY,
    DADL_CAUSE_CANCELLED
} dadl_cause;
dadl_cause dadl_error_cause(const dadl_classifier *classifier);

/* The last call's reasons to doubt its answers, and its notes on what it found and decided; NULL
 * past the end.  Loading a model repeats its method's, whose notes read "topic: text". */
const char *dadl_warning_at(const dadl_classifier *classifier, size_t index);
const char *dadl_note_at(const dadl_classifier *classifier, size_t index);

/* The same as data, in the order that they arose, and then the error if there was one.  Texts spell
 * an option as the command's flag.  To spell it in your own way, join the phrases. */
typedef enum { DADL_LEVEL_NOTE, DADL_LEVEL_WARNING, DADL_LEVEL_ERROR } dadl_message_level;

typedef struct {
    const char *words;
    const char *option, *value; /* that follow the words; either may be NULL */
} dadl_phrase_info;

typedef struct {
    dadl_message_level level;
    const char *code; /* its kind, such as "drift"; of an error, "input", "memory" or "cancelled" */
    const char *place;                      /* the file or domain that it concerns, or "" */
    const char *text;                       /* the place, the cause and the remedy */
    const dadl_phrase_info *const *phrases; /* the same text; ended by NULL */
} dadl_message_info;

const dadl_message_info *dadl_message_at(const dadl_classifier *classifier, size_t index);

/* During long calls, `report` is told the stage and the share of it that is done, from 0 to 1, on
 * the caller's thread.  Returning other than 0 cancels the call.  Both pointers are kept; NULL ends
 * the reports. */
typedef int dadl_progress_callback(void *argument, const char *stage, double done);
void dadl_on_progress(dadl_classifier *classifier, dadl_progress_callback *report, void *argument);

/* ---- Plain arrays ---- */

/* The rows of one domain. */
typedef struct {
    const double *values; /* rows * columns finite numbers, row after row */
    size_t rows, columns;
    const char *const *labels; /* any text for each row, NULL or "" if it has none; or NULL */
} dadl_data;

/* Learns to classify rows like the target's, replacing what was learned before.  `method` is a name
 * from `dadl methods`, or NULL for the default.  `settings` is NULL, or like "atoms=4 dim=60".
 * The classifier's options play no part. */
dadl_status dadl_fit(dadl_classifier *classifier, const char *method, const char *settings,
                     const dadl_data *sources, size_t source_count, const dadl_data *target,
                     unsigned long seed);

/* Gives each row a label, which lasts until the classifier is next fitted, loaded or freed, and a
 * confidence, which is that label's probability.  Either array may be NULL.  The data's own labels
 * are not read. */
dadl_status dadl_predict(dadl_classifier *classifier, const dadl_data *data, const char **labels,
                         double *confidences);

/* ---- Frames: tables with names, categories, gaps or sparse rows, in memory or in a file ---- */

typedef struct dadl_frame dadl_frame;

/* A frame with no columns yet; messages call it `name`.  Nothing fails in making a frame: the first
 * call that uses it reports what went wrong, and that includes its being NULL for want of memory.
 */
dadl_frame *dadl_frame_new(const char *name, size_t rows);
void dadl_frame_free(dadl_frame *frame);

/* Append columns.  Name all of a frame's columns, and they are matched by name; or none, and they
 * are matched by position.  NaN is a gap, and so is a NULL or empty text.  Texts are read as a
 * file's cells are, unless `categorical` says that each is a category. */
void dadl_frame_add_numbers(dadl_frame *frame, const char *const *names, size_t columns,
                            const double *values);
void dadl_frame_add_texts(dadl_frame *frame, const char *name, const char *const *cells,
                          int categorical);

/* Like dadl_frame_add_numbers(), with no copy: `values` must last as long as the frame. */
void dadl_frame_lend_numbers(dadl_frame *frame, const char *const *names, size_t columns,
                             const double *values);

/* Compressed sparse rows, as a frame's only columns: row i has values[k] in column indices[k], for
 * k from starts[i] up to starts[i + 1], with the indices rising. */
void dadl_frame_add_sparse(dadl_frame *frame, const char *const *names, size_t columns,
                           const size_t *starts, const size_t *indices, const double *values);

/* For each row, a label as in dadl_data; and a weight in fitting, where the usual one is 1. */
void dadl_frame_set_labels(dadl_frame *frame, const char *const *labels);
void dadl_frame_set_weights(dadl_frame *frame, const double *weights);

/* For regression, under the option "response": each row's number, or NaN if it has none. */
void dadl_frame_set_responses(dadl_frame *frame, const double *responses);

/* For each row, the patient or unit that it is of, as the option "group" gives for a file; and the
 * name of its domain.  In fitting a frame is one domain, which takes the name of its first row.  In
 * predicting, a row that names a domain of the model, even a source, is taken for one of that.
 * Sources without names are "source 1", "source 2" and so on. */
void dadl_frame_set_groups(dadl_frame *frame, const char *const *groups);
void dadl_frame_set_domains(dadl_frame *frame, const char *const *domains);

/* For each row, NULL or the sample that it is a measurement of, as the option "pairs" gives for a
 * file.  The samples that a source and a target share give the map from the one to the other. */
void dadl_frame_set_pairs(dadl_frame *frame, const char *const *pairs);

/* A frame that stands for a file, or for standard input if `path` is "-".  `label_file` may be
 * NULL.  Fitting and evaluating read the file whole, by the classifier's options. */
dadl_frame *dadl_frame_open(const char *path, const char *label_file);

/* Sets an option for this file alone, such as "sheet" or "encoding", over the classifier's. */
void dadl_frame_set_option(dadl_frame *frame, const char *name, const char *value);

/* Predicting and embedding take it in blocks.  This replaces the frame's rows by the file's next,
 * at most `most` and none at the end, taking them for rows of a domain of the classifier's model.
 */
dadl_status dadl_read_rows(dadl_classifier *classifier, dadl_frame *frame, size_t domain,
                           size_t most);

/* How many rows a frame holds now, and a row's label, or "". */
size_t dadl_frame_rows(const dadl_frame *frame);
const char *dadl_frame_label(const dadl_frame *frame, size_t row);

/* The names and those rows' cells of the columns that the option "keep" lists; NULL past the end.
 */
const char *dadl_frame_kept_name(const dadl_frame *frame, size_t column);
const char *dadl_frame_kept(const dadl_frame *frame, size_t row, size_t column);

/* ---- Fitting and using a model on frames ---- */

/* Sets an option for later calls, or with a NULL value clears it.  Names and values are those of
 * the command's flags, which is also how messages spell them:
 *
 *   fitting   method, seed, shares, scorer; set and search, which add up until method is next set
 *   mapping   pairs; and reference, for dadl_fit_correction()
 *   numbers   response, which makes the job a regression; set it before the method.  It names a
 *             file's column, and is any name for a frame in memory
 *   cells     unlabelled, missing, ignore, use, categorical, decimal, group
 *   deciding  positive, balanced (any value), threshold: a model keeps them, and they overrule it
 *   judging   metric, specificity
 *   files     format, label, features, keep, transpose (any value), domain, to (several are
 *             separated by newlines), weight, sheet, encoding, delimiter, header, skip
 *   rows      as: the domain that a frame's rows are of, by its name or its number from 1
 *
 * A model remembers what the options said of columns and marks, so later files need not repeat it.
 * Of a later file, "to" picks the rows of one domain. */
dadl_status dadl_set_option(dadl_classifier *classifier, const char *name, const char *value);

/* Like dadl_fit(), by the options.  With a NULL target, the options "domain" and "to" divide a
 * single source's file into domains; without them, the result is an ordinary classifier. */
dadl_status dadl_fit_frames(dadl_classifier *classifier, dadl_frame *const *sources,
                            size_t source_count, dadl_frame *target);

/* The same with any number of targets, to each of which the model adapts by itself. */
dadl_status dadl_fit_domains(dadl_classifier *classifier, dadl_frame *const *sources,
                             size_t source_count, dadl_frame *const *targets, size_t target_count);

/* For rows like the target's (a warning tells if, as a whole, they are not; for a file read in
 * blocks, that comes from the dadl_read_rows() that finds its end): each one's class and
 * confidence, and for each class its probability and the method's own score (rows x classes).  Any
 * of the arrays may be NULL. */
dadl_status dadl_predict_frame(dadl_classifier *classifier, dadl_frame *frame, size_t *classes,
                               double *confidences, double *probabilities, double *scores);

/* The same for a regression: each row's value, and the ends of its 90 % interval. */
dadl_status dadl_predict_values(dadl_classifier *classifier, dadl_frame *frame, double *values,
                                double *lows, double *highs);

/* Rows of a domain in the space that the domains share.  The result lasts until the next call. */
dadl_status dadl_embed_frame(dadl_classifier *classifier, dadl_frame *frame, size_t domain,
                             const double **coordinates, size_t *width);

/* One metric of docs/validate.md, with its 95 % interval.  What the rows leave undefined is NaN. */
typedef struct {
    const char *name, *title; /* as the option "metric" takes it; for people */
    double value, low, high;
    int percent;   /* it is a share, from 0 to 1, that is usually shown in percent */
    int direction; /* 1 if more is better, -1 if less is, and 0 if neither */
    int decimals;  /* that are worth showing, of the percentage if it is one */
} dadl_figure;

typedef struct {
    size_t rows, right, unlabelled; /* scored; right among those; passed over */
    double accuracy, low, high;     /* from 0 to 1, with Wilson's 95 % interval */
    double balanced_accuracy;       /* the mean recall of the classes that have rows */
    size_t class_count;
    const char *const *classes; /* the model's and the frame's together */
    const size_t *confusion;    /* rows by true class, then by predicted class */

    /* Of a regression, which has no classes, and of the above only `rows` and `unlabelled`. */
    double rmse, mae, bias, r2; /* bias is the mean of predicted less true */
    double coverage, width;     /* the share of rows within their intervals; their mean width */
    const double *truth, *predicted; /* of the scored rows; NULL for a classifier */

    const char *positive;              /* the class that is looked for, or NULL */
    const dadl_figure *const *figures; /* every metric that suits the job; ended by NULL */
} dadl_evaluation;

/* Scores the model on a frame's labelled rows.  The result lasts until the next call. */
dadl_status dadl_evaluate(dadl_classifier *classifier, dadl_frame *frame,
                          const dadl_evaluation **evaluation);

/* ---- Corrected rows ---- */

typedef struct {
    double x, y;
    int target, novel;
} dadl_point;

/* Some rows of the first source and of the targets, on their two principal axes. */
typedef struct {
    size_t point_count;
    const dadl_point *given, *corrected;
} dadl_overlap;

/* Like dadl_fit_domains(), where the model is wanted for correcting.  It learns from a sample of a
 * large domain, and a source needs no labels.  With the option "domain" and no "to", every domain
 * of a file is a target but the "reference".  `overlap` may be NULL, and lasts as long as the
 * model. */
dadl_status dadl_fit_correction(dadl_classifier *classifier, dadl_frame *const *sources,
                                size_t source_count, dadl_frame *const *targets,
                                size_t target_count, const dadl_overlap **overlap);

/* A frame's columns, among which are all that the model reads as features. */
typedef struct {
    size_t rows, columns;
    const double *values;     /* NaN for a gap or a text */
    const char *const *names; /* or NULL */
    const size_t *positions;  /* of the corrected columns in their frame or file, from 0 */
    const int *corrected;     /* for each column, whether it is corrected, as numbers are */
} dadl_corrected;

/* A frame's rows as the source would have measured them.  They are taken for the target's as in
 * dadl_predict_frame().  The result lasts until the next call, or until the frame changes. */
dadl_status dadl_correct_frame(dadl_classifier *classifier, dadl_frame *frame,
                               const dadl_corrected **corrected);

/* ---- Advice ----
 *
 * Accuracies and shares run from 0 to 1, intervals are of 95 %, and a figure that was not measured
 * is NaN.  Results last until the next call.  docs/advice.md says how each figure is found. */

typedef struct {
    const char *method;
    const char *settings; /* those of the call that it took, like "atoms=4 dim=60" */
    unsigned traits;
    const char *excuse; /* why it has no figures; or NULL */
    double accuracy, low, high, balanced_accuracy;
    double gain, gain_low, gain_high; /* in the score, over the baseline; above 0 is better */
    double p;                 /* that luck gives the best of all these methods so clear a gain */
    double agreement;         /* the share of the baseline's answers that it gives too; of numbers,
                                 to a quarter of their deviation */
    const dadl_figure *score; /* what the methods are ranked by */
    const dadl_figure *const *figures; /* ended by NULL; some have no interval */
} dadl_standing;

typedef struct {
    const char *recommended;
    double expected, expected_low, expected_high; /* its score, less the luck of being picked */
    const char *baseline; /* the default method if it has figures, or else the best; or NULL */
    size_t rows, folds; /* 0 folds: labels are too few to rank by, and only agreement is measured */
    int by_class;       /* the labels look picked by class, so accuracy counts classes evenly */
    int thinned, late;  /* whether rows were left out; whether the budget ran out */
    const char *commonest; /* the class of most of the rows, and its share of them */
    double commonest_share;
    const char *adapter, *control; /* whether adapting helps is asked of these two; or NULL */
    double adapting_p;             /* that luck gives the adapter so clear a lead */
    const dadl_standing *const
        *standings;     /* best first, then those with an excuse; ended by NULL */
    int across_sources; /* the target has no labels, and each fold left a source out in its place */
    const char *positive; /* the class that is looked for, or NULL */
} dadl_comparison;

/* Runs methods on the same folds of the target's labelled rows, or if it has none of several
 * sources, and recommends one.  The domains are as for dadl_fit_frames(), and of the options for
 * fitting, seed, shares, and those for deciding and judging count.  `methods` is like "bridge,svm",
 * or NULL for all.  `settings` is NULL, or like "kernel=rbf sddl.atoms=4"; a bare key is set
 * wherever it exists.  A domain gives at most about `rows` labelled and as many unlabelled rows,
 * and the call takes at most about `seconds`; 0 means 500 and 60.  The model is untouched. */
dadl_status dadl_compare(dadl_classifier *classifier, dadl_frame *const *sources,
                         size_t source_count, dadl_frame *target, const char *methods,
                         const char *settings, size_t rows, double seconds,
                         const dadl_comparison **comparison);

typedef struct {
    const char *name; /* or its number from 1, if it has none */
    double distance;  /* Kolmogorov and Smirnov's: 0 for like columns, 1 if they do not overlap */
    double source_mean, target_mean, source_sd, target_sd;
} dadl_moved_column;

typedef struct {
    const char *shift; /* "none", "mix", "features" or "both"; "unlike" columns; "unknown" */
    double separability, low, high; /* how often a row's domain can be told; 0.5 is chance */
    double residual;                /* the same, with the sources in the target's class mix */
    double novel_share;             /* of the target's rows, those with a novelty above 0.5 */
    size_t rows, labelled;          /* of the target */
    size_t class_count;
    const char *const *classes;
    const double *source_shares, *shares; /* the sources' labels; the target's, estimated */
    size_t column_count;
    const dadl_moved_column *const *moved; /* beyond chance, furthest first; ended by NULL */
    size_t point_count;
    const dadl_point *given, *adapted; /* some rows on two principal axes; either may be NULL */
    const double *least_shares, *most_shares; /* an interval about each of `shares` */

    /* In regression there are no classes, and "mix" is a change of the responses.  Their mean is
     * given in the sources; in the target, as estimated; and as its rows give it unadapted. */
    double source_mean, mean, unadapted_mean;
} dadl_diagnosis;

/* How the target differs from the sources taken together.  The shares are those that the default
 * method finds, and the adapted points come from a fit by the options.  The model is untouched. */
dadl_status dadl_diagnose(dadl_classifier *classifier, dadl_frame *const *sources,
                          size_t source_count, dadl_frame *target,
                          const dadl_diagnosis **diagnosis);

/* For each row, from 0 to 1, how unlike every known class it is; above 0.5, doubt its label.  The
 * array is sized as for dadl_predict_frame().  Fails on a model file of format 1. */
dadl_status dadl_novelty(dadl_classifier *classifier, dadl_frame *frame, double *novelty);

/* The frame's unlabelled rows whose labels would help most, counted from 0 and best first: `most`
 * of them, or all if there are fewer.  A file's rows keep their numbers under the option "to". */
dadl_status dadl_suggest_rows(dadl_classifier *classifier, dadl_frame *frame, size_t most,
                              const size_t **rows, size_t *count);

/* ---- Validating and explaining ----
 *
 * Results last until the next call.  docs/validate.md says how each figure is found. */

typedef struct {
    const char *domain;                /* NULL for the mean */
    size_t rows, labels;               /* that were scored; that the fit was shown */
    const char *excuse;                /* why its figures are all NaN; or NULL */
    const dadl_figure *score;          /* the one of the option "metric" */
    const dadl_figure *const *figures; /* ended by NULL */

    /* The recall at false positive rates that step evenly from 0 to 1; and for each part of the
     * rows, the mean probability and how often it came true.  Without an AUC there are no points.
     */
    size_t roc_points, calibration_points;
    const double *recalls, *stated, *observed;
} dadl_domain_result;

typedef struct {
    const char *method;
    int adapted;
    const dadl_domain_result *const *domains; /* ended by NULL */
    const dadl_domain_result *mean;
    const dadl_figure *lead; /* the first method's score less this one's, paired by domain */

    /* For each row of the frame, its class; and the positive class's probability, or else the
     * confidence, or the predicted value.  They are NULL and NaN where it was not scored. */
    const char *const *classes;
    const double *values;
} dadl_method_result;

typedef struct {
    size_t rows;
    const char *positive; /* the class that is looked for, or NULL */
    const dadl_method_result *const
        *methods; /* the options', the same unadapted, the others, NULL */
} dadl_validation;

/* Leaves each of a frame's domains out in turn, fits by the options with it as the target, and
 * scores it.  The fit sees `labels` of its labels, drawn at random, and if `ordered` only the
 * domains before it.  `methods` is NULL, or others to run too, like "logistic,forest".  The model
 * is untouched. */
dadl_status dadl_validate(dadl_classifier *classifier, dadl_frame *frame, const char *methods,
                          size_t labels, int ordered, const dadl_validation **validation);

typedef struct {
    const char *name;  /* or its number from 1, if it has none */
    double importance; /* how far the answers move when a row takes this column from another */
    double shift;      /* from the sources, from 0 to 1; NaN if it is left out, or not known */
    int matters;       /* as much as the mean column, and a tenth as much as the first */
    int moved;         /* by 0.2 or more, and beyond chance */
} dadl_column_effect;

/* The model's columns, as they bear on a frame's rows: the most important first, and ended by NULL.
 * It reads no label. */
dadl_status dadl_explain(dadl_classifier *classifier, dadl_frame *frame,
                         const dadl_column_effect *const **columns);

/* Two classes have one row, the second's score less the first's; more have a row each, less their
 * mean; and a regression has one. */
typedef struct {
    size_t rows, features;
    const double *coefficients; /* rows x (features + 1), with the intercept last */
    const char *const *names;   /* of the features, like "age" and "sex=male"; or NULL */
} dadl_linear_model;

/* For the target's features in their own units.  Fails if the scores are not linear in them. */
dadl_status dadl_coefficients(dadl_classifier *classifier, const dadl_linear_model **linear);

/* ---- Following a stream of batches ---- */

/* Moves the model to a later batch of its target's rows, with labels on all, some or none of them.
 * A new label becomes a class.  Like fitting, this ends the labels and descriptions that the
 * classifier has handed out.  Only the default method can do it. */
dadl_status dadl_update(dadl_classifier *classifier, dadl_frame *frame);

typedef struct {
    size_t number; /* from 1 */
    size_t rows, labelled;
    double distance, changed; /* as in dadl_drift */
} dadl_update_info;

typedef struct {
    const char *name; /* or its number from 1, if it has none */
    double distance;  /* as in dadl_moved_column */
    int dead;         /* whether it has a single value, where it had many */
} dadl_drifted_column;

typedef struct {
    const char *action; /* "keep" the model, "update" it, "label" rows first, "repair" a column */
    size_t rows, labelled;
    int drifted;             /* beyond chance, from the rows that the model last saw */
    double distance, chance; /* the largest, of a column or a principal axis; that of chance */
    double novel_share;      /* of the rows, those with a novelty above 0.5; or NaN */
    int updatable;
    double changed; /* the share of the rows' classes that an update changes; or NaN */
    const dadl_drifted_column *const *moved; /* beyond chance, furthest first; ended by NULL */
} dadl_drift;

/* How far a later batch has drifted, and what to do about it.  The model is untouched, and the
 * result lasts until the next call. */
dadl_status dadl_diagnose_drift(dadl_classifier *classifier, dadl_frame *frame,
                                const dadl_drift **drift);

/* ---- The model ---- */

typedef struct {
    size_t column_count;
    const char *const *columns; /* their names, or NULL */
    const char *name;           /* its value in the column of domains, its frame's name, or NULL */
} dadl_domain_info;

/* A matrix, or else `rows` texts.  What a method keeps is its own affair, and may change. */
typedef struct {
    const char *name;
    size_t rows, columns;
    const double *values;
    const char *const *texts;
} dadl_part_info;

typedef struct {
    const char *method;
    const char *const *settings; /* the value in force of each of the method's parameters */
    size_t class_count;
    const char *const *classes; /* numbers by value, then other labels by their bytes */
    int calibrated; /* 0 for a model file of format 1, whose "probabilities" only rank rows */
    size_t source_count;
    const dadl_domain_info *const *domains; /* the sources, then the targets */
    const dadl_part_info *const *parts;     /* ended by NULL */
    size_t target_count;
    const char *response; /* what a regression predicts, which then has no classes; or NULL */
    const char *positive; /* the class that it looks for, or NULL; and how it decides: */
    double threshold;     /* 0, or the probability from which a row is positive */
    int balanced;
    const dadl_update_info *const *updates; /* the latest 20, oldest first; ended by NULL */
} dadl_model_info;

/* NULL if there is no model.  Lasts until the classifier is next fitted, loaded or freed. */
const dadl_model_info *dadl_describe_model(const dadl_classifier *classifier);

/* The model file, the same as the command's.  Saving is atomic, and the file's mode is no wider
 * than that of any file which the model was fitted on or loaded from. */
dadl_status dadl_save(dadl_classifier *classifier, const char *path);
dadl_status dadl_load(dadl_classifier *classifier, const char *path);

/* That file's bytes, which last until the next call. */
dadl_status dadl_to_bytes(dadl_classifier *classifier, const void **bytes, size_t *size);
dadl_status dadl_from_bytes(dadl_classifier *classifier, const void *bytes, size_t size);

/* ---- The methods ---- */

typedef struct {
    const char *name;
    const char *preset; /* "auto" if it comes from the data */
    const char *values; /* those allowed, in words */
    const char *meaning;
} dadl_parameter_info;

enum {
    DADL_TRAIT_DEFAULT = 1,
    DADL_TRAIT_CONTROL = 2,         /* it does not adapt */
    DADL_TRAIT_TARGET_LABELS = 4,   /* needs some */
    DADL_TRAIT_SAME_FEATURES = 8,   /* needs them in every domain */
    DADL_TRAIT_PAIRS = 16,          /* pairs the k-th labelled row of a class across the domains */
    DADL_TRAIT_UNLABELLED = 32,     /* learns from unlabelled rows too */
    DADL_TRAIT_SHARED_SPACE = 64,   /* for dadl_embed_frame() */
    DADL_TRAIT_STATED_SHARES = 128, /* takes the option "shares" */
    DADL_TRAIT_CORRECTS = 256       /* for dadl_correct_frame(), with no pairs */
};

typedef struct {
    const char *name, *summary;
    const char *citation; /* or NULL */
    unsigned traits;
    const dadl_parameter_info *const *parameters; /* ended by NULL */
} dadl_method_info;

/* Every method, or under the option "response" every regressor, ended by NULL.  The list lasts
 * until the next call. */
dadl_status dadl_list_methods(dadl_classifier *classifier, const dadl_method_info *const **methods);

/* ---- Sparse coding ----
 *
 * Here the classifier only carries errors, warnings and progress; its model is untouched. */

/* Fill `codes` (signals x atoms) so that codes * atoms is near the signals.  Orthogonal matching
 * pursuit gives each signal at most `sparsity` atoms.  The lasso minimises, for each signal x,
 * 1/2 |x - code * atoms|^2 + lambda |code|_1. */
dadl_status dadl_omp_codes(dadl_classifier *classifier, const dadl_data *atoms,
                           const dadl_data *signals, size_t sparsity, double *codes);
dadl_status dadl_lasso_codes(dadl_classifier *classifier, const dadl_data *atoms,
                             const dadl_data *signals, double lambda, double *codes);

/* Fills `atoms` (atom_count x the signals' columns) with atoms of length at most 1 that minimise
 * the lasso's mean cost, by online learning: `epochs` passes, in batches of `batch` signals. */
dadl_status dadl_learn_dictionary(dadl_classifier *classifier, const dadl_data *signals,
                                  size_t atom_count, double lambda, size_t epochs, size_t batch,
                                  unsigned long seed, double *atoms);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
