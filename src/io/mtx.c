/* Matrix Market (Boisvert, Pozo and Remington 1996):
 *
 *     %%MatrixMarket matrix coordinate real general
 *     % comments
 *     ROWS COLUMNS ENTRIES
 *     ROW COLUMN VALUE      from 1, in any order; an entry given twice is the sum
 *
 * A `pattern` has no values, an `array` has only values, column by column, and a symmetric matrix
 * has only its lower triangle. */
#include "core/text.h"
#include "data/typed.h"
#include "io/format.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 6 };

typedef struct {
    uint32_t row, column;
    double value;
} entry;

typedef struct {
    dadl_stream *stream;
    dadl_buffer *line, *entries;
    const char *words[MOST_WORDS];
    bool array, pattern, transpose, gaps;
    int mirror; /* the factor of an entry's mirror image: 0, 1 or -1 */
    size_t rows, columns, promised;
    size_t done; /* entries given */
} mtx;

/* Splits the next line that has words, and returns their number; 0 at the end. */
static size_t next_words(dadl_context *cx, mtx *file)
{
    size_t count = 0;
    for (char *text; count == 0 && (text = dadl_next_text(cx, file->stream, file->line));) {
        if (*text == '%' && file->stream->line > 1) {
            continue;
        }
        while (count < MOST_WORDS && (file->words[count] = strtok_r(text, " \t\r\n", &text))) {
            count++;
        }
    }
    return count;
}

static _Noreturn void bad_line(dadl_context *cx, const mtx *file, const char *expected)
{
    dadl_fail(cx, "%s: line %zu is not %s; correct it, or save the file again", file->stream->path,
              file->stream->line, expected);
}

static bool word_is(const mtx *file, size_t k, const char *word)
{
    return strcasecmp(file->words[k], word) == 0;
}

/* SIZE_MAX unless the word is a whole number. */
static size_t count_at(const mtx *file, size_t k)
{
    return dadl_is_count(file->words[k]) ? strtoul(file->words[k], NULL, 10) : SIZE_MAX;
}

static void read_banner(dadl_context *cx, mtx *file)
{
    if (next_words(cx, file) != 5 || !word_is(file, 0, "%%MatrixMarket") ||
        !word_is(file, 1, "matrix")) {
        dadl_fail(cx,
                  "%s: does not start with '%%%%MatrixMarket matrix'; give its real format "
                  "with " DADL_OPTION("format"),
                  file->stream->path);
    }
    file->array = word_is(file, 2, "array");
    file->pattern = word_is(file, 3, "pattern");
    file->mirror = word_is(file, 4, "symmetric") - word_is(file, 4, "skew-symmetric");
    if ((file->array ? file->pattern : !word_is(file, 2, "coordinate")) ||
        word_is(file, 3, "complex") || (!file->mirror && !word_is(file, 4, "general"))) {
        bad_line(cx, file, "the banner of a real matrix");
    }
    if (next_words(cx, file) != (file->array ? 2 : 3)) {
        bad_line(cx, file, "the matrix's size");
    }
    file->rows = count_at(file, 0);
    file->columns = count_at(file, 1);
    file->promised = file->array ? 0 : count_at(file, 2);
    if (file->rows == SIZE_MAX || file->columns == SIZE_MAX || file->promised == SIZE_MAX ||
        (file->mirror && file->rows != file->columns)) {
        bad_line(cx, file, "the matrix's size");
    }
}

static void add_entry(dadl_context *cx, mtx *file, size_t i, size_t j, double value)
{
    if (value != 0) {
        *(entry *)dadl_extend(cx, file->entries, sizeof(entry)) = (entry){
            (uint32_t)(file->transpose ? j : i), (uint32_t)(file->transpose ? i : j), value};
    }
}

static bool parse_value(const char *word, double *value)
{
    *value = NAN;
    return dadl_means_missing(word) || dadl_parse_number(word, value);
}

static void read_entries(dadl_context *cx, mtx *file)
{
    const size_t words = file->array ? 1 : file->pattern ? 2 : 3;
    size_t i = file->mirror < 0;
    size_t j = 0;
    size_t read = 0;
    for (size_t count; (count = next_words(cx, file)); read++) {
        double value = 1;
        if (count != words || (!file->pattern && !parse_value(file->words[words - 1], &value))) {
            bad_line(cx, file, "an entry with a finite value or NaN");
        }
        file->gaps |= isnan(value) != 0;
        if (!file->array) {
            i = count_at(file, 0) - 1;
            j = count_at(file, 1) - 1;
        }
        if (i >= file->rows || j >= file->columns) {
            bad_line(cx, file,
                     dadl_format(cx, "within the %zu x %zu matrix, whose indices start at 1",
                                 file->rows, file->columns));
        }
        add_entry(cx, file, i, j, value);
        if (file->mirror && i != j) {
            /* NOLINTNEXTLINE(readability-suspicious-call-argument) */
            add_entry(cx, file, j, i, file->mirror * value);
        }
        if (file->array && ++i == file->rows) {
            j++;
            i = file->mirror ? j + (file->mirror < 0) : 0;
        }
    }
    if (file->array) {
        const size_t side = file->rows - (file->mirror < 0);
        file->promised = file->mirror ? side * (side + 1) / 2 : file->rows * file->columns;
    }
    if (read != file->promised) {
        dadl_fail(cx, "%s: has %zu entries where its header promises %zu; copy or save it again",
                  file->stream->path, read, file->promised);
    }
}

/* By value too, so that sums do not depend on how qsort() treats equals. */
static int in_reading_order(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->row != b->row || a->column != b->column) {
        return a->row < b->row || (a->row == b->row && a->column < b->column) ? -1 : 1;
    }
    return (a->value > b->value) - (a->value < b->value);
}

static bool next_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    (void)label;
    mtx *file = reader->state;
    const entry *entries = (const void *)file->entries->bytes;
    const size_t count = file->entries->size / sizeof(entry);
    while (file->done < count && entries[file->done].row == reader->done) {
        const entry first = entries[file->done];
        double sum = 0;
        for (; file->done < count && entries[file->done].row == first.row &&
               entries[file->done].column == first.column;
             file->done++) {
            sum += entries[file->done].value;
        }
        if (isinf(sum)) {
            dadl_fail(cx, "%s: the entries of sample %zu add up to infinity; correct them",
                      reader->head.path, reader->done + 1);
        }
        dadl_put_value(cx, reader, row, first.column, sum);
    }
    return reader->done < reader->rows;
}

void dadl_open_mtx(dadl_context *cx, dadl_reader *reader)
{
    const char *path = reader->head.path;
    if (reader->options.label && !reader->options.label_optional) {
        dadl_fail(
            cx, "%s: a matrix has no label column; give the labels with " DADL_OPTION("label-file"),
            path);
    }
    mtx *file = DADL_NEW(cx, mtx, 1);
    *file = (mtx){dadl_stream_open(cx, reader->path, reader->options.encoding), dadl_buffer_new(cx),
                  dadl_buffer_new(cx), .transpose = reader->options.transpose};
    read_banner(cx, file);
    reader->rows = file->transpose ? file->columns : file->rows;
    reader->width = file->transpose ? file->rows : file->columns;
    dadl_require_size(cx, path, reader->rows, 1);
    dadl_require_size(cx, path, 1, reader->width);
    read_entries(cx, file);
    if (file->entries->size) {
        qsort(file->entries->bytes, file->entries->size / sizeof(entry), sizeof(entry),
              in_reading_order);
    }
    reader->by_entries = !file->gaps; /* compressed rows have none */
    reader->state = file;
    reader->next = next_row;
}
