/* Text cells held in memory, for a workbook and for a table whose samples are columns. */
#ifndef DADL_IO_GRID_H
#define DADL_IO_GRID_H

#include "io/records.h"

typedef struct dadl_grid dadl_grid;

dadl_grid *dadl_grid_new(dadl_context *cx, const char *path);
void dadl_grid_clear(dadl_grid *grid);

/* Cells come row by row, from left to right; rows count from 1, columns from 0.  Those that are
 * left out are empty.  `stored` is as in dadl_cell_row. */
void dadl_grid_put(dadl_context *cx, dadl_grid *grid, size_t row, size_t column, const char *text,
                   bool stored);

/* Cells that are one, and so all hold what the first does. */
typedef struct {
    size_t top, left, bottom, right;
} dadl_range;

void dadl_grid_merge(dadl_context *cx, dadl_grid *grid, dadl_range range);

/* From the first column that holds something to the last. */
size_t dadl_grid_width(const dadl_grid *grid);

/* The rows, of that width. */
dadl_records *dadl_grid_records(dadl_context *cx, dadl_grid *grid, const dadl_dialect *dialect);

/* The columns of all the records, as records.  The samples' names become row names. */
dadl_records *dadl_transposed(dadl_context *cx, dadl_records *records);

#endif
