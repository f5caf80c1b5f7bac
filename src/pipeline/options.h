/* What a caller can ask of the pipeline, as texts, and the way to fit that they spell out. */
#ifndef DADL_PIPELINE_OPTIONS_H
#define DADL_PIPELINE_OPTIONS_H

#include "data/dataset.h"
#include "eval/metrics.h"
#include "eval/search.h"

#define DADL_DEFAULT_METHOD "bridge"

/* The rules of options.def.  Where a flag is repeated, its values become one text. */
enum {
    DADL_LIST = 1U << 0U,       /* its values are separated by commas */
    DADL_LINES = 1U << 1U,      /* or by the end of a line */
    DADL_ADDS_UP = 1U << 2U,    /* each time that it is set adds a line, until `method` is set */
    DADL_REMEMBERED = 1U << 3U, /* a model keeps it for later files */
    DADL_OF_A_FILE = 1U << 4U   /* on a command line, it may belong to one file */
};

/* NULL is an option that is not set. */
typedef struct {
#define OPTION(name, rules) const char *name;
#define TABLE_OPTION(name, rules, value, meaning) const char *name;
#include "pipeline/options.def"
#undef OPTION
#undef TABLE_OPTION
} dadl_options;

/* A copy in `cx`, with an option set, or cleared for NULL.  dadl_recipe_of() checks the
 * method and its settings. */
dadl_options dadl_with_option(dadl_context *cx, const dadl_options *options, const char *name,
                              const char *value);

/* A copy in `cx`, in which options that are not set take the values of `others`, if those are
 * given.
 */
dadl_options dadl_options_over(dadl_context *cx, const dadl_options *options,
                               const dadl_options *others);

/* Those that a model remembers. */
void dadl_archive_options(const dadl_archive *a, dadl_options *options);

/* The lines of an option; none for NULL. */
dadl_texts dadl_lines_of(dadl_context *cx, const char *value);

/* The KEY and the VALUE of "KEY=VALUE". */
const char *dadl_split_setting(dadl_context *cx, const char *setting, const char **value);

typedef struct {
    dadl_model *model;     /* untrained, with its settings */
    const dadl_axis *axes; /* a grid to search first */
    size_t axis_count;
    uint64_t seed;
    bool calibrate, summarise; /* whether to fit a temperature; to keep what advice needs */
    dadl_scorer scorer;        /* of the search */
} dadl_recipe;

dadl_recipe dadl_recipe_of(dadl_context *cx, const dadl_options *options);

/* The options "positive", "balanced", "threshold", "metric" and "specificity": as far as they can
 * be read without the data; and for these classes, which in regression are the response.  Unless it
 * is named, the positive class is that of the decision `kept`, or of two classes is guessed from
 * their names and `sizes`.  Either may be NULL. */
dadl_criterion dadl_parse_criterion(dadl_context *cx, const dadl_options *options);
dadl_criterion dadl_criterion_of(dadl_context *cx, const dadl_options *options,
                                 const dadl_vocabulary *classes, const double *sizes,
                                 const dadl_decision *kept);

/* The option "shares": the classes that it names and their shares, which sum to 1.  There are none
 * for the words "source" and "even". */
typedef struct {
    const char **classes;
    double *shares;
    size_t count;
} dadl_stated_shares;

dadl_stated_shares dadl_parse_shares(dadl_context *cx, const char *text);

#endif
