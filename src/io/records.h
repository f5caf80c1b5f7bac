/* Rows of text cells, whether from CSV, ARFF or a workbook, with a look at the first of them. */
#ifndef DADL_IO_RECORDS_H
#define DADL_IO_RECORDS_H

#include "data/typed.h"
#include "io/dialect.h"
#include "io/stream.h"

/* How much of a file is looked at before reading it. */
enum { DADL_SAMPLE_RECORDS = 64, DADL_SAMPLE_BYTES = 1 << 22, DADL_LEAST_SAMPLE = 4 };

typedef struct {
    const char **cells; /* without the spaces around them */
    size_t count;
    size_t line;    /* where it starts */
    size_t empties; /* rows of empty cells just before it */
    bool *stored;   /* NULL, or for each cell whether the file holds a number there, and no text */
} dadl_cell_row;

/* Gives the next record that has something in it, good until the next call.  False at the end. */
typedef bool dadl_record_source(dadl_context *cx, void *state, dadl_cell_row *record);

typedef struct {
    const char *path;
    dadl_cell_row
        sample[DADL_SAMPLE_RECORDS]; /* copies of the first records, until they are read */
    size_t sampled;
    size_t width;           /* the commonest count of cells in the sample */
    size_t header;          /* as in the dialect; if it is a line, that is the first record */
    size_t rows;            /* 0, or the number of records after the header */
    dadl_notation notation; /* what is known before any cell is read */
    char usual_decimal;     /* as in the dialect */
    const bool *nominal;    /* ARFF: for each column whether it has a list of values */
    dadl_record_source *source;
    void *state;
    dadl_buffer *copies[DADL_SAMPLE_RECORDS];
    size_t done;
    bool ends_empty; /* once the end is reached: rows of empty cells followed the last record */
} dadl_records;

/* Takes the sample.  Fails if there is no record.  The source passes over the dialect's lines. */
dadl_records *dadl_records_of(dadl_context *cx, const char *path, const dadl_dialect *dialect,
                              dadl_record_source *source, void *state);

/* The formats. */
dadl_records *dadl_csv_records(dadl_context *cx, const char *path, const dadl_dialect *dialect);
dadl_records *dadl_arff_records(dadl_context *cx, const char *path, const dadl_dialect *dialect);
dadl_records *dadl_xlsx_records(dadl_context *cx, const char *path, const dadl_dialect *dialect);

/* A cell of the sample; "" past the end of its record. */
const char *dadl_sample_cell(const dadl_records *records, size_t i, size_t j);

/* The next record, from the first on, good until the next call.  False at the end. */
bool dadl_next_record(dadl_context *cx, dadl_records *records, dadl_cell_row *record);

/* Whether the record just given is a note, or else `totals`, and only notes and summaries follow
 * it.  If so, they are passed over, and named.  If not, `record` is still good. */
bool dadl_ends_table(dadl_context *cx, dadl_records *records, dadl_cell_row *record, bool totals);

/* A record's only cell if it is a word, or else NULL. */
const char *dadl_lone_word(const dadl_cell_row *record);

/* Whether a record's first cell that is filled is a word such as "Total" or "Mean". */
bool dadl_is_summary(const dadl_cell_row *record);

/* Fails unless the record has `count` cells, and only empty ones after those. */
void dadl_require_cells(dadl_context *cx, const dadl_records *records, const dadl_cell_row *record,
                        size_t count);

/* The commonest of some widths (the largest of equals), and how many have it. */
size_t dadl_commonest(const size_t *widths, size_t count, size_t *votes);

/* Points a list, which is kept in `cells`, at the first `count` texts pushed onto `texts`. */
const char **dadl_point_at(dadl_context *cx, dadl_buffer *cells, const char *texts, size_t count);

#endif
