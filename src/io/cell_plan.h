/* What each column of a table of cells is for. */
#ifndef DADL_IO_CELL_PLAN_H
#define DADL_IO_CELL_PLAN_H

#include "io/header.h"

/* Columns count from 0; DADL_NOWHERE stands for none. */
typedef struct {
    dadl_header header; /* its count leaves out empty columns at the end */
    size_t label;
    size_t *features; /* the column of each; none for one that the model does not use */
    size_t *asides;   /* the column of each of the reader's */
    size_t *blanks;   /* columns without a name, which may hold remarks */
    size_t blank_count;
} dadl_cell_plan;

/* Also sets the reader's width, and what its head says of the columns. */
dadl_cell_plan dadl_plan_cells(dadl_context *cx, dadl_reader *reader, const dadl_records *records);

#endif
