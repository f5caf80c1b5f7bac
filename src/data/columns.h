/* Finding wanted columns among a table's: by name, or for a spectrum between its wavelengths. */
#ifndef DADL_DATA_COLUMNS_H
#define DADL_DATA_COLUMNS_H

#include "data/table.h"

/* A wanted column is (1 - share) of column `left` and `share` of column `right`. */
typedef struct {
    size_t left, right; /* equal if its name is there; DADL_NOWHERE if it cannot be had */
    double share;
} dadl_blend;

typedef struct {
    dadl_blend *blends; /* for each wanted column */
    size_t found, interpolated;
    bool spectra; /* both lists have wavelengths */
} dadl_column_match;

/* Names are wavelengths if six or more are numbers in fairly even steps, in any order, bare or with
 * the same words around them, as in "X1100" or "1100 nm".  Counting from 0 or 1 is only numbering.
 */
dadl_column_match dadl_match_columns(dadl_context *cx, dadl_texts wanted, dadl_texts names);

/* The same for a later file and the columns of training.  Fails if it lacks features, unless they
 * are a few of many and gaps can be filled; then it warns. */
dadl_column_match dadl_find_features(dadl_context *cx, const char *path, const dadl_layout *layout,
                                     dadl_texts names);

/* The table with the wanted columns, and gaps in those that cannot be had.  It shares the table's
 * cells if they are the same.  Notes an interpolation. */
dadl_table dadl_with_columns(dadl_context *cx, const dadl_table *table, dadl_texts wanted,
                             const dadl_column_match *match);

#endif
