/* Rows of text cells, whether from CSV, ARFF or a workbook, with a look at the first of them. */
#ifndef DADL_IO_RECORDS_H
#define DADL_IO_RECORDS_H

#include "io/stream.h"

/* How much of a file is looked at before reading it. */
enum { DADL_SAMPLE_RECORDS = 64, DADL_SAMPLE_BYTES = 1 << 22, DADL_LEAST_SAMPLE = 4 };

typedef struct {
    const char **cells; /* without the spaces around them */
    size_t count;
    size_t line;    /* where it starts */
    size_t empties; /* rows of empty cells just before it */
} dadl_cell_row;

/* Gives the next record that has something in it, good until the next call.  False at the end. */
typedef bool dadl_record_source(dadl_context *cx, void *state, dadl_cell_row *record);

typedef struct {
    const char *path;
    const dadl_cell_row *sample; /* copies of the first records */
    size_t sampled;
    size_t width;        /* the commonest count of cells in the sample */
    bool headed;         /* the format says that the first record is a header */
    const bool *nominal; /* NULL, or for each column whether the format says it holds categories */
    dadl_record_source *source;
    void *state;
    size_t done;
    bool ends_empty; /* once the end is reached: rows of empty cells followed the last record */
} dadl_records;

/* Takes the sample.  Fails if there is no record. */
dadl_records *dadl_records_of(dadl_context *cx, const char *path, dadl_record_source *source,
                              void *state);

/* The formats.  `spaces` allows runs of spaces to be the separator; `sheet` may be NULL. */
dadl_records *dadl_csv_records(dadl_context *cx, const char *path, bool spaces);
dadl_records *dadl_arff_records(dadl_context *cx, const char *path);
dadl_records *dadl_xlsx_records(dadl_context *cx, const char *path, const char *sheet);

/* The next record, from the first on, good until the next call.  False at the end. */
bool dadl_next_record(dadl_context *cx, dadl_records *records, dadl_cell_row *record);

/* Fails unless the record has `count` cells, and only empty ones after those. */
void dadl_require_cells(dadl_context *cx, const dadl_records *records, const dadl_cell_row *record,
                        size_t count);

/* The commonest of some widths (the largest of equals), and how many have it. */
size_t dadl_commonest(const size_t *widths, size_t count, size_t *votes);

/* Shortens a text of `*size` bytes by the spaces around it, and returns its new start. */
const char *dadl_trim(const char *text, size_t *size);

/* Points a list, which is kept in `cells`, at the first `count` texts pushed onto `texts`. */
const char **dadl_point_at(dadl_context *cx, dadl_buffer *cells, const char *texts, size_t count);

#endif
