/* The records of a CSV file, through libcsv, with the separator found from the first of them. */
#ifndef DADL_IO_RECORDS_H
#define DADL_IO_RECORDS_H

#include "io/stream.h"

typedef struct {
    const char **cells; /* without the spaces around them */
    size_t count;
    size_t line; /* where it starts */
} dadl_record;

typedef struct {
    const char *path;
    const dadl_record *sample; /* copies of the first records */
    size_t sampled;
    size_t width; /* the commonest count of cells in the sample */
    struct dadl_csv_parser *parser;
} dadl_records;

/* `spaces` allows runs of spaces to be the separator.  Fails if there is no record. */
dadl_records dadl_records_open(dadl_context *cx, const char *path, bool spaces);

/* The next record, from the first on, good until the next call.  Blank lines and rows of empty
 * cells are skipped.  False at the end. */
bool dadl_next_record(dadl_context *cx, const dadl_records *records, dadl_record *record);

/* Fails unless the record has at least `least` cells, and only empty ones after `most`. */
void dadl_require_cells(dadl_context *cx, const dadl_records *records, const dadl_record *record,
                        size_t least, size_t most);

/* Whether a spreadsheet would run this text as a formula, once any apostrophes in front are gone.
 */
bool dadl_is_formula(const char *text);

#endif
