/* What the user has said of how a table is written, in place of the reader's guesses. */
#ifndef DADL_IO_DIALECT_H
#define DADL_IO_DIALECT_H

#include "io/table.h"

#define DADL_NO_HEADER SIZE_MAX

/* Zero is for what was not said. */
typedef struct {
    const char *encoding, *sheet;
    char delimiter, decimal;
    char usual_delimiter, usual_decimal; /* these yield to what the file shows */
    size_t header;                       /* its line, or DADL_NO_HEADER */
    size_t (*skipped)[2];                /* the first and last line of each range */
    size_t ranges;
    bool one_column; /* the file may hold labels alone, so spaces separate nothing */
} dadl_dialect;

/* Fails on a value that means nothing. */
const dadl_dialect *dadl_dialect_of(dadl_context *cx, const dadl_read_options *options);

/* Whether a line, from 1, is to be passed over, as those above the header are. */
bool dadl_is_skipped(const dadl_dialect *dialect, size_t line);

#endif
