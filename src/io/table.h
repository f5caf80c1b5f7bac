/* Samples from a file, one a row.  The extension gives the format: .csv .tsv .txt, .svm .svmlight
 * .libsvm, .npy, .mat, and IDX (.idx, *-ubyte).  All but .mat may end in .gz.  Every value read
 * is finite.  docs/formats.md has the rules. */
#ifndef DADL_IO_TABLE_H
#define DADL_IO_TABLE_H

#include "core/matrix.h"

#include <stdint.h>

/* What a later file must agree with.  A model keeps it. */
typedef struct {
    size_t width;
    const char *const *columns; /* `width` names, or NULL */
    bool sparse;                /* it came from svmlight, so that `zero_based` is known */
    bool zero_based;            /* svmlight indices start at 0, not 1 */
} dadl_layout;

/* Zero is the default for every field. */
typedef struct {
    const char *features;   /* the MAT variable that holds the samples */
    const char *label;      /* the column (name, or number from 1) or MAT variable of labels */
    const char *label_file; /* or a second file, with one label a sample */
    const char *ignore;     /* comma-separated columns to leave out */
    bool label_optional;    /* a file without `label` has no labels, as a target may */
    /* Read the file as this layout, or fail.  If both have names, columns are picked by name and
     * others are passed over.  Implies `label_optional`. */
    const dadl_layout *like;
} dadl_read_options;

typedef struct {
    gsl_matrix *x;
    const char **labels;  /* one a row, "" = unlabelled; NULL if the file has none */
    const char **columns; /* feature names, or NULL */
    const char *path;
    bool sparse;     /* svmlight: the file may never mention its last columns */
    bool zero_based; /* svmlight: its indices were taken to start at 0 */
    /* The option `ignore`, and a bit for each of its entries that named something here. */
    const char *ignore;
    uint64_t ignored;
} dadl_table;

/* The whole file, which has at least one row and one column.  `options` may be NULL. */
dadl_table dadl_read_table(dadl_context *cx, const char *path, const dadl_read_options *options);

dadl_layout dadl_layout_of(const dadl_table *table);

/* Makes the tables of one problem agree, in place.  svmlight tables get one index base and one
 * width.  Named columns are put in the order of the first table that has the same names.  Tables
 * that share no name are left as they are; sharing only some names is a failure, as is an
 * entry of `ignore` that names nothing in any table. */
void dadl_reconcile(dadl_context *cx, dadl_table *tables, size_t count);

/* Reading in constant memory (a MAT file or a column-major .npy is held whole):
 *
 *     dadl_reader *reader = dadl_open_table(cx, path, options);
 *     const dadl_mark mark = dadl_enter(cx);
 *     for (dadl_table block; dadl_read_block(cx, reader, 1024, &block); dadl_leave(cx, mark)) ...
 *
 * A block has from 1 to `most` rows and belongs to the current scope.  False at the end. */
typedef struct dadl_reader dadl_reader;
dadl_reader *dadl_open_table(dadl_context *cx, const char *path, const dadl_read_options *options);
bool dadl_read_block(dadl_context *cx, dadl_reader *reader, size_t most, dadl_table *block);

#endif
