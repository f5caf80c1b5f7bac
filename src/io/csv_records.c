/* The records of a CSV file, through libcsv, with the separator found from the first of them. */
#include "core/limits.h"
#include "core/text.h"
#include "io/csv.h"
#include "io/records.h"

#include <csv.h>
#include <string.h>

/* What is looked at for the separator is held in memory, so blank lines count too. */
enum { CELL_BLOCK = 1 << 16, MOST_HELD_LINES = 1 << 16 };

/* In order of preference: a file of semicolons may be full of decimal commas. */
static const char SEPARATORS[] = "\t;,| ";

typedef struct {
    dadl_context *cx;
    dadl_stream *stream;
    const dadl_dialect *dialect;
    struct csv_parser csv;
    dadl_buffer *texts, *cells;
    size_t count, filled, first_line, empties;
    bool complete;
} parser;

typedef enum { RECORD, END, BAD_QUOTE } outcome;

static void on_cell(void *bytes, size_t size, void *argument)
{
    parser *p = argument;
    if (size == 0 && csv_get_delim(&p->csv) == ' ') {
        return;
    }
    char *text = (char *)dadl_trim(bytes, &size);
    text[size] = '\0';
    dadl_push_text(p->cx, p->texts, text + (*text == '\'' && dadl_is_formula(text)));
    p->count++;
    p->filled += size > 0;
}

static void on_record(int ending, void *argument)
{
    (void)ending;
    parser *p = argument;
    p->complete = p->filled > 0 || p->count == 1; /* "" alone is how one empty cell is written */
    if (!p->complete) {
        p->empties += p->count > 1;
        p->count = p->texts->size = p->first_line = 0;
    }
}

static void free_parser(void *argument)
{
    csv_free(&((parser *)argument)->csv);
}

static parser *new_parser(dadl_context *cx, dadl_stream *stream, const dadl_dialect *dialect,
                          char separator)
{
    parser *p = DADL_NEW(cx, parser, 1);
    *p = (parser){cx, stream, dialect, .texts = dadl_buffer_new(cx), .cells = dadl_buffer_new(cx)};
    csv_init(&p->csv, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    dadl_defer(cx, free_parser, p);
    csv_set_delim(&p->csv, (unsigned char)separator);
    csv_set_blk_size(&p->csv, CELL_BLOCK);
    dadl_rewind(cx, stream);
    return p;
}

/* libcsv is fed a line at a time, so that it ends at most one record and we know the line. */
static outcome parse(parser *p)
{
    p->count = p->filled = p->empties = p->texts->size = p->first_line = 0;
    p->complete = false;
    for (size_t total = 0; !p->complete;) {
        if (p->stream->holding && p->stream->line > MOST_HELD_LINES) {
            return END;
        }
        size_t size = 0;
        const char *line = dadl_next_line(p->cx, p->stream, &size);
        if (!line) {
            const bool closed = csv_fini(&p->csv, on_cell, on_record, p) == 0;
            return !closed ? BAD_QUOTE : p->complete ? RECORD : END;
        }
        if (p->first_line == 0 && dadl_is_skipped(p->dialect, p->stream->line)) {
            continue;
        }
        size_t filled = size;
        dadl_trim(line, &filled);
        if (p->first_line == 0 && filled == 0) {
            p->empties += csv_get_delim(&p->csv) == '\t' && memchr(line, '\t', size);
            continue;
        }
        total = p->first_line ? total + size : size;
        p->first_line = p->first_line ? p->first_line : p->stream->line;
        if (total > DADL_MAX_LINE_BYTES ||
            csv_parse(&p->csv, line, size, on_cell, on_record, p) != size) {
            return BAD_QUOTE;
        }
    }
    return RECORD;
}

static bool wants_more(const dadl_stream *stream, size_t count)
{
    return count < DADL_SAMPLE_RECORDS &&
           (count < DADL_LEAST_SAMPLE || stream->at < DADL_SAMPLE_BYTES);
}

/* The separator that gives the most records of the sample one width above 1. */
static char find_separator(dadl_context *cx, dadl_stream *stream, const dadl_dialect *dialect)
{
    char best = ',';
    size_t most = 0;
    const char *all =
        dadl_format(cx, "%.1s%s", (const char[]){dialect->usual_delimiter, 0}, SEPARATORS);
    for (const char *separator = all; *separator; separator++) {
        if (!separator[1] && (most > 0 || dialect->one_column)) {
            break;
        }
        const dadl_mark mark = dadl_enter(cx);
        parser *p = new_parser(cx, stream, dialect, *separator);
        size_t widths[DADL_SAMPLE_RECORDS];
        size_t count = 0;
        while (wants_more(stream, count) && parse(p) == RECORD) {
            widths[count++] = p->count;
        }
        size_t votes = 0;
        if (dadl_commonest(widths, count, &votes) > 1 && votes > most) {
            most = votes;
            best = *separator;
        }
        dadl_leave(cx, mark);
    }
    return best;
}

static bool next_record(dadl_context *cx, void *state, dadl_cell_row *record)
{
    parser *p = state;
    p->cx = cx;
    const outcome result = parse(p);
    if (result == BAD_QUOTE) {
        dadl_fail(cx,
                  "%s: line %zu: a quotation mark is out of place or never closed; put quotes "
                  "around the whole cell, and double those inside it",
                  p->stream->path, p->first_line);
    }
    *record = (dadl_cell_row){dadl_point_at(cx, p->cells, p->texts->bytes, p->count), p->count,
                              p->first_line, p->empties};
    return result == RECORD;
}

/* Whether all words after the first are index:value, and there is one. */
static bool is_svmlight(char *line)
{
    size_t pairs = 0;
    char *rest = NULL;
    if (strchr(line, ',') || !strtok_r(line, " \t\r\n", &rest)) {
        return false;
    }
    for (const char *word; (word = strtok_r(NULL, " \t\r\n", &rest)) && *word != '#'; pairs++) {
        const size_t index = strncmp(word, "qid", 3) == 0 ? 3 : strspn(word, "0123456789");
        double value = 0;
        if (index == 0 || word[index] != ':' || !dadl_parse_number(word + index + 1, &value)) {
            return false;
        }
    }
    return pairs > 0;
}

/* Other text formats go by the same extensions, and would be misread as cells. */
static void refuse_other_formats(dadl_context *cx, dadl_stream *stream)
{
    const dadl_mark mark = dadl_enter(cx);
    const char *format = NULL;
    size_t size = 0;
    for (const char *line; !format && stream->line < DADL_SAMPLE_RECORDS &&
                           (line = dadl_next_line(cx, stream, &size));) {
        char *text = dadl_format(cx, "%.*s", (int)size, line);
        text += strspn(text, " \t\r\n");
        if (strncasecmp(text, "%%MatrixMarket", strlen("%%MatrixMarket")) == 0) {
            format = "mtx";
        } else if (strncasecmp(text, "@relation", strlen("@relation")) == 0) {
            format = "arff";
        } else if (*text && !strchr("#%", *text) && text[strcspn(text, " \t,;|")]) {
            format = is_svmlight(text) ? "svmlight" : NULL;
            break;
        }
    }
    if (format) {
        dadl_fail(cx,
                  "%s: line %zu looks like %s, not like a table of cells; add " DADL_OPTION_AS(
                      "format", "%s"),
                  stream->path, stream->line, format, format);
    }
    dadl_leave(cx, mark);
}

dadl_records *dadl_csv_records(dadl_context *cx, const char *path, const dadl_dialect *dialect)
{
    dadl_stream *stream = dadl_stream_open(cx, path, dialect->encoding);
    char separator = dialect->delimiter;
    if (!separator) {
        stream->holding = true;
        if (!dialect->one_column) {
            refuse_other_formats(cx, stream);
        }
        separator = find_separator(cx, stream, dialect);
        stream->holding = false;
    }
    dadl_records *records = dadl_records_of(cx, stream->path, dialect, next_record,
                                            new_parser(cx, stream, dialect, separator));
    records->notation.wary = separator == ';';
    if (separator == ',' && records->usual_decimal == ',') {
        records->usual_decimal = 0; /* this file has other habits than training's */
    }
    return records;
}
