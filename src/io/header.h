/* Where the titles, the header and the data of a table of cells begin. */
#ifndef DADL_IO_HEADER_H
#define DADL_IO_HEADER_H

#include "io/format.h"

typedef struct {
    size_t top, data;   /* the places in the sample of its first record, and of the first row */
    const char **names; /* of every column, or NULL */
    size_t count;       /* of columns */
} dadl_header;

/* Decides from the first records, and notes each uncommon decision. */
dadl_header dadl_find_header(dadl_context *cx, const dadl_read_options *options,
                             const dadl_records *records);

/* Whether record `at` of the sample names all columns but the first, which holds the rows' names,
 * as R's write.table has it. */
bool dadl_is_short_header(const dadl_records *records, size_t at);

#endif
