/* Gathering a format's rows into a table.
 *
 * Whether a column is text is known only at the end.  Until then a text cell is held as a NaN whose
 * low bits say where its text is, so that a table of numbers pays nothing for the possibility. */
#include "core/bundle.h"
#include "core/text.h"
#include "io/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t MOST_BLOCK_VALUES = (size_t)1 << 23U;
static const uint64_t TEXT_TAG = (uint64_t)0x7FFC << 48U;

typedef union {
    double value;
    uint64_t bits;
} cell;

typedef struct {
    size_t column;
    double value;
} entry;

/* Made before the reader's scope, which it outlives. */
typedef struct dadl_rows {
    dadl_buffer *texts, *index, *labels, *lines, *asides[DADL_ROW_KEPT + 1];
    dadl_buffer *entries, *ends; /* of compressed rows */
    size_t count;
    bool textual; /* some feature is */
} gathering;

static gathering *start_gathering(dadl_context *cx)
{
    gathering *rows = DADL_NEW(cx, gathering, 1);
    dadl_buffer **buffers[] = {&rows->texts, &rows->index,   &rows->labels,
                               &rows->lines, &rows->entries, &rows->ends};
    for (size_t k = 0; k < DADL_COUNT(buffers); k++) {
        *buffers[k] = dadl_buffer_new(cx);
    }
    for (size_t k = 0; k <= DADL_ROW_KEPT; k++) {
        rows->asides[k] = dadl_buffer_new(cx);
    }
    return rows;
}

static void push_size(dadl_context *cx, dadl_buffer *buffer, size_t size)
{
    *(size_t *)dadl_extend(cx, buffer, sizeof size) = size;
}

static double push_cell(dadl_context *cx, const gathering *rows, const char *text)
{
    return (cell){.bits = TEXT_TAG | dadl_intern(cx, rows->texts, rows->index, text)}.value;
}

/* Labels and the like are lists of places among the texts. */
static void push_place(dadl_context *cx, const gathering *rows, dadl_buffer *list, const char *text)
{
    push_size(cx, list, dadl_intern(cx, rows->texts, rows->index, text));
}

static bool is_text(double value)
{
    return ((cell){value}.bits & TEXT_TAG) == TEXT_TAG;
}

double dadl_text_value(dadl_context *cx, dadl_reader *reader, const char *text)
{
    reader->gathered->textual = true;
    return push_cell(cx, reader->gathered, text);
}

void dadl_put_value(dadl_context *cx, dadl_reader *reader, double *row, size_t j, double value)
{
    if (row) {
        row[j] = value;
    } else if (value != 0) {
        *(entry *)dadl_extend(cx, reader->gathered->entries, sizeof(entry)) = (entry){j, value};
    }
}

static void check_values(dadl_context *cx, const dadl_reader *reader, double *row)
{
    dadl_blank_marked(reader->marks, row, reader->width);
    for (size_t j = 0; j < reader->width; j++) {
        if (isinf(row[j])) {
            dadl_fail(cx, "%s: row %zu, column %zu is infinite; correct it, or make it NaN",
                      reader->head.path, reader->done + 1, j + 1);
        }
    }
}

/* A label file's rows are taken in order.  Numbered rows are often renumbered, but names are not.
 */
static void check_row_name(dadl_context *cx, dadl_reader *reader)
{
    const char *ours = reader->asides ? reader->asides[DADL_ROW_NAME] : NULL;
    const char *theirs = reader->label_ids ? reader->label_ids[reader->done] : NULL;
    if (!ours || !theirs || strcmp(ours, theirs) == 0) {
        return;
    }
    if (!dadl_is_count(ours) && !dadl_is_count(theirs)) {
        dadl_fail(cx,
                  "%s: sample %zu is '%.40s', but in %s it is '%.40s'; list the same samples in "
                  "the same order",
                  reader->head.path, reader->done + 1, ours, reader->options.label_file, theirs);
    }
    if (dadl_is_count(ours) && dadl_is_count(theirs)) {
        dadl_warn(cx, "label-order", reader->head.path,
                  "the label file numbers its rows otherwise; the labels were taken in "
                  "order, not by those numbers");
    }
}

static void push_label(dadl_context *cx, const dadl_reader *reader, const char *label)
{
    char number[DADL_NUMBER_SIZE];
    char other[DADL_NUMBER_SIZE];
    label = dadl_plain_label(label, number);
    for (size_t k = 0; k < reader->unlabelled.count; k++) {
        label = strcmp(label, dadl_plain_label(reader->unlabelled.texts[k], other)) ? label : "";
    }
    push_place(cx, reader->gathered, reader->gathered->labels, label);
}

/* Reads one sample into a zeroed row, or as entries if that is NULL, and gathers the rest of it. */
static bool read_row(dadl_context *cx, dadl_reader *reader, double *row)
{
    gathering *rows = reader->gathered;
    const char *label = NULL;
    const bool more = reader->next(cx, reader, row, &label);
    if (!more) {
        if (reader->done == 0) {
            dadl_fail(cx, "%s: has no samples; give it at least one row", reader->head.path);
        }
        if (reader->labels && reader->done != reader->label_count) {
            dadl_miscounted(cx, reader, dadl_format(cx, "%zu", reader->done));
        }
        return false;
    }
    if (row) {
        check_values(cx, reader, row);
    } else {
        push_size(cx, rows->ends, rows->entries->size / sizeof(entry));
    }
    if (reader->labels) {
        if (reader->done == reader->label_count) {
            dadl_miscounted(cx, reader, dadl_format(cx, "more than %zu", reader->done));
        }
        check_row_name(cx, reader);
        label = reader->labels[reader->done];
    }
    if (label) {
        push_label(cx, reader, label);
    }
    for (size_t k = 0; reader->asides && k < DADL_ROW_KEPT + reader->head.kept_names.count; k++) {
        if (reader->asides[k] && k < DADL_ROW_KEPT && dadl_side_at(&reader->options, k).numeric) {
            *(double *)dadl_extend(cx, rows->asides[k], sizeof(double)) = reader->numbers[k];
        } else if (reader->asides[k]) {
            push_place(cx, rows, rows->asides[DADL_MIN(k, DADL_ROW_KEPT)], reader->asides[k]);
        }
    }
    if (reader->line) {
        push_size(cx, rows->lines, reader->line);
    }
    reader->done++;
    rows->count++;
    return true;
}

/* Up to `most` rows, in a matrix that is made first. */
static gsl_matrix *read_rows(dadl_context *cx, dadl_reader *reader, size_t most)
{
    gsl_matrix *x = dadl_zeros(cx, most, reader->width);
    size_t rows = 0;
    while (rows < most && read_row(cx, reader, dadl_row(x, rows))) {
        rows++;
    }
    x->size1 = rows;
    return x;
}

/* All the rows of a file that does not say how many it has. */
static gsl_matrix *read_to_end(dadl_context *cx, dadl_reader *reader)
{
    dadl_buffer *values = dadl_buffer_new(cx);
    const size_t bytes = reader->width * sizeof(double);
    while (read_row(cx, reader, memset(dadl_extend(cx, values, bytes), 0, bytes))) {
        dadl_require_size(cx, reader->head.path, reader->done, reader->width);
    }
    return dadl_matrix_of(cx, reader->done, reader->width, (void *)values->bytes);
}

static int by_column(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    return (a->column > b->column) - (a->column < b->column);
}

static dadl_sparse *read_compressed(dadl_context *cx, dadl_reader *reader, size_t most)
{
    const gathering *rows = reader->gathered;
    while (rows->count < most && read_row(cx, reader, NULL)) {
        dadl_require_size(cx, reader->head.path, rows->count, 1);
    }
    entry *entries = (void *)rows->entries->bytes;
    const size_t *ends = (void *)rows->ends->bytes;
    dadl_sparse *a =
        dadl_sparse_new(cx, rows->count, reader->width, rows->entries->size / sizeof(entry));
    for (size_t i = 0; i < a->rows; i++) {
        a->starts[i + 1] = ends[i];
        if (ends[i] > a->starts[i]) {
            qsort(entries + a->starts[i], ends[i] - a->starts[i], sizeof(entry), by_column);
        }
        for (size_t k = a->starts[i]; k < ends[i]; k++) {
            a->indices[k] = (uint32_t)entries[k].column;
            a->values[k] = entries[k].value;
        }
    }
    dadl_buffer_clear(rows->entries);
    return a;
}

/* Makes a text column of each that has a text cell; its numbers become texts too. */
static void find_levels(dadl_context *cx, dadl_table *table, const gathering *rows)
{
    const gsl_matrix *x = table->x;
    bool *textual = DADL_NEW(cx, bool, x->size2);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            textual[j] |= is_text(DADL_AT(x, i, j));
        }
    }
    const char **cells = DADL_NEW(cx, const char *, x->size1);
    for (size_t j = 0; j < x->size2; j++) {
        for (size_t i = 0; textual[j] && i < x->size1; i++) {
            char number[DADL_NUMBER_SIZE];
            if (!isnan(DADL_AT(x, i, j))) {
                DADL_AT(x, i, j) = push_cell(cx, rows, dadl_number_label(DADL_AT(x, i, j), number));
            }
        }
        for (size_t i = 0; textual[j] && i < x->size1; i++) {
            const cell c = {DADL_AT(x, i, j)};
            cells[i] = is_text(c.value) ? rows->texts->bytes + (c.bits & ~TEXT_TAG) : NULL;
        }
        if (textual[j]) {
            dadl_set_texts(cx, table, j, cells);
        }
    }
}

/* A list's texts, once no more are added.  NULL if it is empty. */
static const char **take_texts(dadl_context *cx, const gathering *rows, dadl_buffer *list)
{
    const size_t count = list->size / sizeof(size_t);
    const char **texts = count ? DADL_NEW(cx, const char *, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        texts[i] = rows->texts->bytes + ((const size_t *)(void *)list->bytes)[i];
    }
    dadl_buffer_clear(list);
    return texts;
}

static void finish(dadl_context *cx, const gathering *rows, dadl_table *table)
{
    if (rows->textual) {
        find_levels(cx, table, rows);
    }
    table->labels = take_texts(cx, rows, rows->labels);
    table->ids = take_texts(cx, rows, rows->asides[DADL_ROW_NAME]);
    table->kept = take_texts(cx, rows, rows->asides[DADL_ROW_KEPT]);
#define TAKE(option, list, type)                                                                   \
    table->list = _Generic((type){0}, double                                                       \
                           : (void *)rows->asides[DADL_ROW_##option]->bytes, default               \
                           : take_texts(cx, rows, rows->asides[DADL_ROW_##option]));
    DADL_SIDE_COLUMNS(TAKE)
    table->lines = (void *)rows->lines->bytes;
}

bool dadl_read_block(dadl_context *cx, dadl_reader *reader, size_t most, dadl_table *block)
{
    reader->gathered = start_gathering(cx);
    *block = reader->head;
    if (reader->options.compressed) {
        block->compressed = read_compressed(cx, reader, most);
    } else {
        block->x = read_rows(cx, reader, DADL_MIN(most, MOST_BLOCK_VALUES / reader->width));
    }
    finish(cx, reader->gathered, block);
    return reader->gathered->count > 0;
}

/* Copies of what describes a table's columns, for when the reader's scope has ended. */
typedef struct {
    dadl_bundle *lists;
    dadl_buffer *positions, *categorical;
} shelter;

static dadl_texts shelter_texts(dadl_context *cx, dadl_bundle *lists, const char *name,
                                dadl_texts list)
{
    dadl_put_texts(cx, lists, name, list.texts, list.count);
    return (dadl_texts){list.count ? dadl_find(lists, name)->texts : NULL, list.count};
}

static void *shelter_bytes(dadl_context *cx, dadl_buffer *buffer, const void *bytes, size_t size)
{
    return bytes ? memcpy(dadl_extend(cx, buffer, size), bytes, size) : NULL;
}

static dadl_table sheltered(dadl_context *cx, const shelter *s, dadl_table head, size_t width)
{
    const dadl_texts columns = {head.columns, head.columns ? width : 0};
    head.columns = (const char **)shelter_texts(cx, s->lists, "columns", columns).texts;
    head.path = *shelter_texts(cx, s->lists, "path", (dadl_texts){&head.path, 1}).texts;
    head.kept_names = shelter_texts(cx, s->lists, "kept", head.kept_names);
    head.unmatched = shelter_texts(cx, s->lists, "unmatched", head.unmatched);
    const dadl_texts missing = {&head.missing, head.missing != NULL};
    head.missing = head.missing ? *shelter_texts(cx, s->lists, "missing", missing).texts : NULL;
    head.positions = shelter_bytes(cx, s->positions, head.positions, width * sizeof(size_t));
    head.categorical = shelter_bytes(cx, s->categorical, head.categorical, width * sizeof(bool));
    return head;
}

dadl_table dadl_read_table(dadl_context *cx, const char *path, const dadl_read_options *options)
{
    gathering *rows = start_gathering(cx);
    const shelter s = {dadl_bundle_new(cx), dadl_buffer_new(cx), dadl_buffer_new(cx)};
    const dadl_mark mark = dadl_enter(cx);
    dadl_reader *reader = dadl_open_table(cx, path, options);
    reader->gathered = rows;
    dadl_table table = sheltered(cx, &s, reader->head, reader->width);
    if (reader->options.compressed) {
        table.compressed = dadl_keep(cx, mark, read_compressed(cx, reader, SIZE_MAX));
    } else {
        dadl_require_size(cx, table.path, reader->rows, reader->width);
        /* Asking for one row too many makes the format check that the file ends where it should. */
        table.x = dadl_keep(cx, mark,
                            reader->rows ? read_rows(cx, reader, reader->rows + 1)
                                         : read_to_end(cx, reader));
    }
    finish(cx, rows, &table);
    return table;
}
