/* What table.c asks of each format, and what the formats share. */
#ifndef DADL_IO_FORMAT_H
#define DADL_IO_FORMAT_H

#include "data/marks.h"
#include "data/names.h"
#include "io/records.h"
#include "io/table.h"

/* The cells of a row that are neither features nor its label. */
#define DADL_ROW_ENTRY(option, list, type) DADL_ROW_##option,
enum { DADL_ROW_NAME, DADL_SIDE_COLUMNS(DADL_ROW_ENTRY) DADL_ROW_KEPT };

/* A side column, as the options give it. */
typedef struct {
    const char *option, **column;
    bool numeric;
} dadl_side;

/* For each k between DADL_ROW_NAME and DADL_ROW_KEPT. */
dadl_side dadl_side_at(dadl_read_options *options, size_t k);

struct dadl_reader {
    /* Set before the format opens the file. */
    const char *path; /* to open; head.path is for messages */
    dadl_read_options options;
    const char **labels; /* all of them, from a second file; a format may also set these */
    size_t label_count;
    const char **label_ids; /* NULL, or the row names in that second file */

    /* Set by the format. */
    dadl_table head; /* all that does not belong to a row */
    size_t width;
    size_t rows;         /* 0 if not known in advance */
    bool by_entries;     /* `next` gives its values to dadl_put_value() */
    const char **asides; /* NULL, or by the enum above, as of the last row; NULL for none */
    size_t line;         /* 0, or that of the last row */
    double numbers[DADL_ROW_KEPT]; /* the values of the asides that are numeric */
    uint64_t ignored;              /* see dadl_note_ignored() */
    void *state;

    /* Fills a zeroed row, with NaN for a gap, or returns false at the end.  The label, if the file
     * has labels, is good until the next call. */
    bool (*next)(dadl_context *cx, dadl_reader *reader, double *row, const char **label);

    /* Set once the file is open. */
    dadl_gap_marks marks;
    dadl_texts unlabelled;
    size_t done;                /* rows read so far */
    struct dadl_rows *gathered; /* where they go */
};

void dadl_open_cells(dadl_context *cx, dadl_reader *reader, dadl_records *records);
void dadl_open_svmlight(dadl_context *cx, dadl_reader *reader);
void dadl_open_mtx(dadl_context *cx, dadl_reader *reader);
void dadl_open_npy(dadl_context *cx, dadl_reader *reader);
void dadl_open_idx(dadl_context *cx, dadl_reader *reader);
void dadl_open_mat(dadl_context *cx, dadl_reader *reader);

/* For `next`: what to put in a row for a cell of text. */
double dadl_text_value(dadl_context *cx, dadl_reader *reader, const char *text);

/* For `next` of a sparse format: row[j] = value, where the row is NULL if it is kept compressed. */
void dadl_put_value(dadl_context *cx, dadl_reader *reader, double *row, size_t j, double value);

/* Fails because a label file does not have as many labels as there are `rows`. */
_Noreturn void dadl_miscounted(dadl_context *cx, const dadl_reader *reader, const char *rows);

/* A file of labels alone.  `name` is their column or variable, or NULL. */
const char **dadl_npy_labels(dadl_context *cx, const char *path, const char *name, size_t *count);
const char **dadl_idx_labels(dadl_context *cx, const char *path, const char *name, size_t *count);
const char **dadl_mat_labels(dadl_context *cx, const char *path, const char *name, size_t *count);

/* The same for records, as the reader's options say; sets its `labels` and `label_ids`. */
void dadl_cell_labels(dadl_context *cx, dadl_reader *reader, dadl_records *records);

/* Whether an array with one long side is one sample, and not one feature of many samples. */
bool dadl_is_one_sample(const dadl_reader *reader, size_t length);

bool dadl_keeps_all(const dadl_read_options *options);

/* Notes that entry `position` of options.ignore named something in this file. */
void dadl_note_ignored(dadl_reader *reader, size_t position);

#endif
