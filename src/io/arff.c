/* Weka's ARFF, as records whose first holds the attributes' names:
 *
 *     @relation flowers
 *     @attribute 'petal length' numeric
 *     @attribute class {a, b}
 *     @data
 *     1.4, a
 *     {0 4.7, 1 b}        % sparse: what is left out is 0, or a list's first value
 *
 * Of an attribute's type only a list of values counts.  Files in use leave types out or misspell
 * them, and the cells show whether they are numbers. */
#include "data/names.h"
#include "io/format.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n";
static const char ENDS[] = " \t\r\n,%}"; /* of a value: to Weka, commas and blanks are alike */

typedef struct {
    dadl_stream *stream;
    dadl_buffer *line, *texts, *cells, *given;
    const char *rest; /* of the line */
    const char **names, **defaults;
    size_t count; /* of attributes */
    bool started, sparse;
} arff;

static _Noreturn void bad_line(dadl_context *cx, const arff *file, const char *problem)
{
    dadl_fail(cx, "%s: line %zu: %s", file->stream->path, file->stream->line, problem);
}

/* The next character that is no blank; zero at the end of the line or at a comment. */
static char peek(arff *file)
{
    file->rest += strspn(file->rest, BLANKS);
    return (char)(*file->rest == '%' ? '\0' : *file->rest);
}

static bool accept(arff *file, char c)
{
    const bool found = peek(file) == c;
    file->rest += found;
    return found;
}

static bool accept_keyword(arff *file, const char *word)
{
    const bool found = strncasecmp(file->rest, word, strlen(word)) == 0;
    file->rest += found ? strlen(word) : 0;
    return found;
}

static bool next_line(dadl_context *cx, arff *file)
{
    while ((file->rest = dadl_next_text(cx, file->stream, file->line))) {
        if (peek(file)) {
            return true;
        }
    }
    return false;
}

static void push_quoted(dadl_context *cx, arff *file, dadl_buffer *texts)
{
    const char quote = *file->rest++;
    for (; *file->rest != quote; file->rest++) {
        const bool escaped = *file->rest == '\\';
        file->rest += escaped;
        if (!*file->rest) {
            bad_line(cx, file, "a quotation mark is never closed; close it on the same line");
        }
        const bool blank = escaped && strchr("tnr", *file->rest);
        *(char *)dadl_extend(cx, texts, 1) = (char)(blank ? ' ' : *file->rest);
    }
    file->rest++;
    dadl_push_text(cx, texts, "");
}

/* Adds the next value, which unless quoted goes up to one of `ends`.  "?" becomes "". */
static void push_value(dadl_context *cx, arff *file, dadl_buffer *texts, const char *ends)
{
    if (peek(file) == '\'' || peek(file) == '"') {
        push_quoted(cx, file, texts);
        return;
    }
    const char *text = file->rest;
    size_t size = strcspn(text, ends);
    file->rest += size;
    text = dadl_trim(text, &size);
    size = size == 1 && *text == '?' ? 0 : size;
    memcpy(dadl_extend(cx, texts, size), text, size);
    dadl_push_text(cx, texts, "");
}

/* Returns whether each attribute has a list of values. */
static const bool *read_attributes(dadl_context *cx, arff *file)
{
    dadl_buffer *names = dadl_buffer_new(cx);
    dadl_buffer *defaults = dadl_buffer_new(cx);
    dadl_buffer *nominal = dadl_buffer_new(cx);
    bool data = false;
    while (!data && next_line(cx, file)) {
        if (accept_keyword(file, "@attribute")) {
            dadl_require_size(cx, file->stream->path, 1, ++file->count);
            push_value(cx, file, names, " \t\r\n{");
            const bool listed = accept(file, '{');
            *(bool *)dadl_extend(cx, nominal, sizeof(bool)) = listed;
            if (listed) {
                push_value(cx, file, defaults, ENDS);
            } else if (accept_keyword(file, "relational")) {
                bad_line(cx, file,
                         "relational attributes are not read; save one row for each sample");
            } else {
                dadl_push_text(cx, defaults, accept_keyword(file, "string") ? "" : "0");
            }
        } else if (*file->rest != '@' && file->count == 0) {
            bad_line(cx, file,
                     "is not ARFF, which starts with @relation and @attribute lines; give the real "
                     "format with " DADL_OPTION("format"));
        }
        data = accept_keyword(file, "@data");
    }
    if (!data || file->count == 0) {
        dadl_fail(cx,
                  "%s: has no %s line, which ARFF needs; add it, or give the real format "
                  "with " DADL_OPTION("format"),
                  file->stream->path, data ? "@attribute" : "@data");
    }
    file->names = dadl_texts_of(cx, names, file->count);
    file->defaults = dadl_texts_of(cx, defaults, file->count);
    return (const bool *)nominal->bytes;
}

static size_t push_cells(dadl_context *cx, arff *file, const char *ends)
{
    size_t count = file->texts->size = 0;
    for (bool more = true; more && peek(file) != '{' && *file->rest != '}'; count++) {
        push_value(cx, file, file->texts, ends);
        more = accept(file, ',') || (peek(file) && ends == ENDS);
    }
    return count;
}

/* Careless files leave out the quotes around a value with a blank, which the count then shows. */
static void read_dense(dadl_context *cx, arff *file, dadl_cell_row *record)
{
    const char *start = file->rest;
    record->count = push_cells(cx, file, ENDS);
    if (record->count > file->count) {
        file->rest = start;
        record->count = push_cells(cx, file, ",%");
    }
    record->cells = dadl_point_at(cx, file->cells, file->texts->bytes, record->count);
}

static void read_sparse(dadl_context *cx, arff *file, dadl_cell_row *record)
{
    file->given->size = file->cells->size = 0;
    file->sparse = true;
    while (!accept(file, '}')) {
        char *end = NULL;
        const size_t index = strtoul(file->rest, &end, 10);
        if (end == file->rest || index >= file->count) {
            bad_line(cx, file,
                     "a sparse row must be {index value, ...}, with the attributes' indices from "
                     "0; correct it");
        }
        file->rest = end;
        *(size_t *)dadl_extend(cx, file->given, sizeof index) = index;
        accept(file, ',');
        push_value(cx, file, file->texts, ENDS);
        accept(file, ',');
    }
    record->count = file->count;
    record->cells = dadl_extend(cx, file->cells, file->count * sizeof(char *));
    memcpy(record->cells, file->defaults, file->count * sizeof(char *));
    const size_t *indices = (const void *)file->given->bytes;
    const char *text = file->texts->bytes;
    for (size_t k = 0; k < file->given->size / sizeof(size_t); k++, text += strlen(text) + 1) {
        if (record->cells[indices[k]] != file->defaults[indices[k]]) {
            bad_line(cx, file, "an index is given twice; keep one");
        }
        record->cells[indices[k]] = text;
    }
}

static bool next_record(dadl_context *cx, void *state, dadl_cell_row *record)
{
    arff *file = state;
    if (!file->started) {
        *record = (dadl_cell_row){file->names, file->count, file->stream->line};
        return file->started = true;
    }
    if (!next_line(cx, file)) {
        return false;
    }
    *record = (dadl_cell_row){.line = file->stream->line};
    file->texts->size = 0;
    (accept(file, '{') ? read_sparse : read_dense)(cx, file, record);
    accept(file, ',');
    if (peek(file)) {
        bad_line(cx, file,
                 peek(file) == '{'
                     ? "weights of rows are not read; remove them"
                     : "there is text after a quoted value or a sparse row; remove it");
    }
    return true;
}

/* A few bytes a row can stand for a vast table, which is then refused before it is begun. */
static size_t count_rows(dadl_context *cx, const char *path, const char *encoding)
{
    const dadl_mark mark = dadl_enter(cx);
    arff again = {dadl_stream_open(cx, path, encoding), dadl_buffer_new(cx)};
    size_t rows = 0;
    for (bool data = false; next_line(cx, &again); data = data || accept_keyword(&again, "@data")) {
        rows += data;
    }
    dadl_leave(cx, mark);
    return rows;
}

dadl_records *dadl_arff_records(dadl_context *cx, const char *path, const dadl_dialect *dialect)
{
    arff *file = DADL_NEW(cx, arff, 1);
    *file = (arff){dadl_stream_open(cx, path, dialect->encoding), dadl_buffer_new(cx),
                   dadl_buffer_new(cx), dadl_buffer_new(cx), dadl_buffer_new(cx)};
    const bool *nominal = read_attributes(cx, file);
    dadl_records *records =
        dadl_records_of(cx, file->stream->path, &(dadl_dialect){.decimal = '.'}, next_record, file);
    records->nominal = nominal;
    if (file->sparse && file->stream->most_bytes != SIZE_MAX && strcmp(path, "-") != 0) {
        records->rows = count_rows(cx, path, dialect->encoding);
    }
    return records;
}
