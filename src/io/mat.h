/* Fixed splits in MAT files.  Samples in MAT files are read through io/table.h. */
#ifndef DADL_IO_MAT_H
#define DADL_IO_MAT_H

#include "core/context.h"

/* The positive whole numbers, as stored, in cell number `cell` (from 0) of a cell array.  `field`
 * names a variable or a field within one, such as "train.source". */
size_t *dadl_read_indices(dadl_context *cx, const char *path, const char *field, size_t cell,
                          size_t *count);

#endif
