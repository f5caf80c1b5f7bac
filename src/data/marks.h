/* What the options say of a table's columns, be it from a file or from memory: which values are
 * gaps, and which columns hold categories. */
#ifndef DADL_DATA_MARKS_H
#define DADL_DATA_MARKS_H

#include "data/table.h"

/* The entries of an option that is a list, which may be NULL. */
dadl_texts dadl_list_of(dadl_context *cx, const char *option);

typedef struct {
    size_t feature; /* DADL_NOWHERE for all */
    const char *text;
    double value; /* NaN unless the text is a number */
} dadl_gap_mark;

typedef struct {
    const dadl_gap_mark *marks;
    size_t count;
} dadl_gap_marks;

/* Adds the marks of a layout's list, such as "-9,chol=0", whose columns are the layout's.  Those
 * that it lacks go to `unmatched`. */
void dadl_add_marks(dadl_context *cx, dadl_gap_marks *all, const dadl_layout *layout,
                    dadl_texts *unmatched);

/* Whether a cell is marked by its text, or by its value, which may be NaN. */
bool dadl_is_marked(dadl_gap_marks all, size_t feature, const char *cell, double value);

/* Makes a gap of each marked number in a row. */
void dadl_blank_marked(dadl_gap_marks all, double *row, size_t width);

/* Declares the listed columns categorical, in a table whose cells may be yet to come. */
void dadl_declare_categorical(dadl_context *cx, dadl_table *table, size_t width, const char *list);

#endif
