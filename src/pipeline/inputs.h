/* The first half of fitting, from typed tables to a problem:
 *
 *     tables -> domains -> reconciled columns -> encoded rows -> checks -> problem */
#ifndef DADL_PIPELINE_INPUTS_H
#define DADL_PIPELINE_INPUTS_H

#include "data/dataset.h"
#include "features/encoder.h"
#include "pipeline/options.h"

typedef struct {
    dadl_table *tables; /* the sources, then the targets; they may be changed */
    size_t sources, targets;
    const dadl_vocabulary *classes; /* NULL for those that occur */
    bool chosen_columns; /* the caller picked each column, and will not expect one to be left out */

    /* NULL, or what labels the encoded tables if the sources have fewer than two classes. */
    void (*stand_in)(dadl_context *cx, dadl_table *tables, size_t sources);
} dadl_given;

typedef struct {
    dadl_dataset data;
    const dadl_encoder *encoder;
    const char *const *names; /* of the domains, or NULL */
    dadl_options reading;     /* for later files */
    dadl_criterion criterion;
    unsigned withheld; /* by any of the tables' files, as in dadl_table */
    bool stood_in;     /* whether `stand_in` was called */
} dadl_inputs;

/* Leaves notes on what was read and made of it, and warns of what looks amiss.  With the options
 * "domain" and "to", a single table is divided.  Without a target, the problem's has no rows, and
 * the columns of the last source. */
dadl_inputs dadl_prepare_inputs(dadl_context *cx, dadl_given given, const dadl_options *options);

/* Fails unless there is just one target, which has rows. */
void dadl_require_one_target(dadl_context *cx, const dadl_inputs *inputs);

/* Empties the labels that a comma-separated list, which may be NULL, marks as none. */
void dadl_unlabel(dadl_context *cx, dadl_table *table, const char *list);

/* Of such marks, those that hold in a source too: all but numbers, which are as likely to be its
 * classes.  NULL if there are none. */
const char *dadl_marks_in_sources(dadl_context *cx, const char *marks);

/* The parameter `wild` is the one switch for outliers, be they cells, rows or responses. */
bool dadl_drops_outliers(dadl_context *cx, const dadl_options *options);

#endif
