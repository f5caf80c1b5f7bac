/* Samples as people have them: columns of numbers or of text, with gaps, names and labels.
 *
 * Readers make tables, and features/encoder.h turns them into rows of finite numbers.  Zero is the
 * default for every field, so {.x = x, .path = "target"} is a table. */
#ifndef DADL_DATA_TABLE_H
#define DADL_DATA_TABLE_H

#include "core/message.h"
#include "core/sparse.h"

enum { DADL_NUMBER_SIZE = 32 };

typedef struct {
    const char *const *texts;
    size_t count;
} dadl_texts;

/* A table's columns as they stood in its file: what a later file must agree with. */
typedef struct {
    size_t width;
    const char *const *columns; /* `width` names, or NULL */
    bool sparse;                /* it came from svmlight, so that `zero_based` is known */
    bool zero_based;            /* svmlight indices start at 0, not 1 */
    bool fills_gaps;            /* so that a row of empty cells is a sample too */
    const bool *unused;         /* NULL, or for each column whether a later file may lack it */
    const bool *categorical;    /* NULL, or for each column whether it holds categories */
    const size_t *positions;    /* as in dadl_table, like the rest */
    size_t file_width;
    const char *missing, *label;
    bool resampled;
} dadl_layout;

typedef struct {
    /* The cells, one sample a row: `x`, or else `compressed`, which holds only finite numbers.  In
     * `x`, NaN is a gap, and a cell of a text column is a position among that column's levels. */
    gsl_matrix *x;
    dadl_sparse *compressed;
    const char **labels;  /* one a row, "" = unlabelled; NULL if there are none */
    const char **columns; /* feature names, or NULL */
    const char *path;     /* what messages call the table */
    dadl_texts *levels;   /* NULL, or for each column its distinct texts: none if it is numeric */
    bool *categorical;    /* NULL, or for each column whether it was declared to hold categories */

    /* Beside the features.  Each list has an entry a row, or is NULL. */
    const char **ids;      /* row names, as R and pandas write them */
    const char **domains;  /* the domain column */
    const char **groups;   /* the patient or unit of a row; "" if it stands alone */
    const char **pairs;    /* the sample that a row is a measurement of; "" if it has no other */
    const double *weights; /* in fitting; none is negative */
    const double *values;  /* numeric responses, NaN = unlabelled; they overrule `labels` */
    const char **kept;     /* row by row, the cells of the columns to keep, as written */
    dadl_texts kept_names; /* of those columns */

    /* Where it came from. */
    size_t *lines;     /* NULL, or each row's line in its file */
    size_t *positions; /* NULL, or each column's place, from 0, among its file's `file_width` */
    size_t file_width;
    const char *missing;  /* the marks of gaps that it was read with */
    const char *label;    /* the label column that it was read with */
    bool sparse;          /* svmlight: the file may never mention its last columns */
    bool zero_based;      /* svmlight: its indices were taken to start at 0 */
    bool transposed;      /* its features were the file's rows */
    unsigned withheld;    /* the bits of the mode that its files deny to their group and others */
    bool resampled;       /* its columns are not its file's, but interpolated from them */
    dadl_texts unmatched; /* columns that the options name and the file lacks */
} dadl_table;

/* The columns that say something of a row, and are no features: X(the option that names the column,
 * the table's list, the type of an entry).  The readers fill a list that is added here, and picking
 * rows carries it. */
#define DADL_SIDE_COLUMNS(X)                                                                       \
    X(domain, domains, const char *)                                                               \
    X(group, groups, const char *)                                                                 \
    X(pairs, pairs, const char *)                                                                  \
    X(weight, weights, double)

size_t dadl_table_rows(const dadl_table *table);
size_t dadl_table_width(const dadl_table *table);
dadl_layout dadl_layout_of(const dadl_table *table);

/* Makes column j of a dense table a text column, from a cell for each row, which is copied.  NULL
 * and "" are gaps, and so is a spreadsheet's error. */
void dadl_set_texts(dadl_context *cx, dadl_table *table, size_t j, const char *const *cells);

/* Some rows with all that belongs to them, or some columns, in the order given. */
dadl_table dadl_table_pick_rows(dadl_context *cx, const dadl_table *table, const size_t *rows,
                                size_t count);
dadl_table dadl_table_pick_columns(dadl_context *cx, const dadl_table *table, const size_t *columns,
                                   size_t count);

/* The table with `x` in place of `compressed`.  Fails past the limit for dense data. */
dadl_table dadl_dense_table(dadl_context *cx, const dadl_table *table);

/* A table for each value of `domains`: the sources in order of appearance, then the target, whose
 * value is `to`.  Fails if no row or every row has that value.  Rows without a value are left out,
 * with a note.  Each table's `domains` holds its own value. */
dadl_table *dadl_split_table(dadl_context *cx, const dadl_table *table, const char *to,
                             size_t *count);

/* Makes the tables of one problem agree, by replacing entries of `tables`.
 * svmlight tables get one index base and one width.  Tables that share names get the columns that
 * they all have, in the order of the first; spectra get its wavelengths.  Tables that share no name
 * are left as they are.  Fails on what looks like one column under two names, and on a column that
 * the options name and no table has. */
void dadl_reconcile(dadl_context *cx, dadl_table *tables, size_t count);

/* Fails if an svmlight file that is to have `width` columns uses neither index 0 nor that of the
 * last column, so that it could be numbered from 0 or from 1.  `seen` is its width so far. */
void dadl_require_index_base(dadl_context *cx, const dadl_table *table, size_t seen, size_t width);

/* Fails if a table of this size is past the limits. */
void dadl_require_size(dadl_context *cx, const char *path, size_t rows, size_t columns);

/* Fails at the first gap or text cell, naming its place. */
void dadl_require_numbers(dadl_context *cx, const dadl_table *table);

/* For messages: "x.csv: line 3, column 2 (b)"; and "'b'", or "column 2" if it has no name. */
const char *dadl_cell_place(dadl_context *cx, const dadl_table *table, size_t i, size_t j);
const char *dadl_column_name(dadl_context *cx, const dadl_table *table, size_t j);

/* Adds a text, which is not copied, to a short list. */
void dadl_add_text(dadl_context *cx, dadl_texts *list, const char *text);

/* A number as a label, in the fewest digits that tell it from others; NaN means unlabelled. */
const char *dadl_number_label(double value, char text[DADL_NUMBER_SIZE]);

/* A label given as text: "7.0" and "7.000e+00" become "7", and any other stays as it is. */
const char *dadl_plain_label(const char *label, char text[DADL_NUMBER_SIZE]);

#endif
