#include "io/records.h"

#include "core/limits.h"
#include "core/text.h"
#include "io/format.h"

#include <csv.h>
#include <string.h>

enum { SAMPLE_RECORDS = 64, SAMPLE_BYTES = 1 << 22, LEAST_SAMPLE = 4, CELL_BLOCK = 1 << 16 };

/* In order of preference: a file of semicolons may be full of decimal commas. */
static const char SEPARATORS[] = "\t;,| ";
static const char NO_BREAK_SPACE[] = "\xC2\xA0";

typedef struct dadl_csv_parser {
    dadl_context *cx;
    dadl_stream *stream;
    struct csv_parser csv;
    dadl_buffer *texts, *cells;
    size_t count, filled, first_line;
    bool complete;
} parser;

typedef enum { RECORD, END, BAD_QUOTE } outcome;

bool dadl_is_formula(const char *text)
{
    double value = 0;
    text += strspn(text, "'");
    return *text && strchr("=+-@", *text) && text[strspn(text, "=+-@")] != '\0' &&
           !dadl_parse_number(text, &value);
}

static size_t space_at(const char *text, size_t size, bool last)
{
    if (size >= 1 && strchr(" \t\r\n", text[last ? size - 1 : 0])) {
        return 1;
    }
    return size >= 2 && memcmp(text + (last ? size - 2 : 0), NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

static void on_cell(void *bytes, size_t size, void *argument)
{
    parser *p = argument;
    char *text = bytes;
    if (size == 0 && csv_get_delim(&p->csv) == ' ') {
        return;
    }
    for (size_t space; (space = space_at(text, size, false)); size -= space) {
        text += space;
    }
    for (size_t space; (space = space_at(text, size, true));) {
        size -= space;
    }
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
        p->count = p->texts->size = p->first_line = 0;
    }
}

static void free_parser(void *argument)
{
    csv_free(&((parser *)argument)->csv);
}

static parser *new_parser(dadl_context *cx, dadl_stream *stream, char separator)
{
    parser *p = DADL_NEW(cx, parser, 1);
    *p = (parser){cx, stream, .texts = dadl_buffer_new(cx), .cells = dadl_buffer_new(cx)};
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
    p->count = p->filled = p->texts->size = p->first_line = 0;
    p->complete = false;
    for (size_t total = 0; !p->complete;) {
        size_t size = 0;
        const char *line = dadl_next_line(p->cx, p->stream, &size);
        if (!line) {
            const bool closed = csv_fini(&p->csv, on_cell, on_record, p) == 0;
            return !closed ? BAD_QUOTE : p->complete ? RECORD : END;
        }
        size_t blank = 0;
        while (blank < size && space_at(line + blank, 1, false)) {
            blank++;
        }
        if (p->first_line == 0 && blank == size) {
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

/* The commonest of the widths (the largest of equals), and how many have it. */
static size_t commonest(const size_t *widths, size_t count, size_t *votes)
{
    size_t best = 0;
    *votes = 0;
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        for (size_t j = 0; j < count; j++) {
            same += widths[j] == widths[i];
        }
        if (same > *votes || (same == *votes && widths[i] > best)) {
            *votes = same;
            best = widths[i];
        }
    }
    return best;
}

static bool wants_more(const dadl_stream *stream, size_t count)
{
    return count < SAMPLE_RECORDS && (count < LEAST_SAMPLE || stream->at < SAMPLE_BYTES);
}

/* The separator that gives the most records of the sample one width above 1. */
static char find_separator(dadl_context *cx, dadl_stream *stream, bool spaces)
{
    char best = ',';
    size_t most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (*separator == ' ' && (most > 0 || !spaces)) {
            break;
        }
        const dadl_mark mark = dadl_enter(cx);
        parser *p = new_parser(cx, stream, *separator);
        size_t widths[SAMPLE_RECORDS];
        size_t count = 0;
        while (wants_more(stream, count) && parse(p) == RECORD) {
            widths[count++] = p->count;
        }
        size_t votes = 0;
        if (commonest(widths, count, &votes) > 1 && votes > most) {
            most = votes;
            best = *separator;
        }
        dadl_leave(cx, mark);
    }
    return best;
}

bool dadl_next_record(dadl_context *cx, const dadl_records *records, dadl_record *record)
{
    parser *p = records->parser;
    p->cx = cx;
    const outcome result = parse(p);
    if (result == BAD_QUOTE) {
        dadl_fail(cx,
                  "%s: line %zu: a quotation mark is out of place or never closed; put quotes "
                  "around the whole cell, and double those inside it",
                  records->path, p->first_line);
    }
    if (p->count > 2 * DADL_MAX_COLUMNS) {
        dadl_require_size(cx, records->path, 1, p->count);
    }
    p->cells->size = 0;
    *record = (dadl_record){dadl_extend(cx, p->cells, p->count * sizeof(char *)), p->count,
                            p->first_line};
    const char *next = p->texts->bytes;
    for (size_t j = 0; j < p->count; j++) {
        record->cells[j] = next;
        next += strlen(next) + 1;
    }
    return result == RECORD;
}

dadl_records dadl_records_open(dadl_context *cx, const char *path, bool spaces)
{
    dadl_stream *stream = dadl_stream_open(cx, path);
    stream->holding = true;
    const char separator = find_separator(cx, stream, spaces);
    dadl_record *sample = DADL_NEW(cx, dadl_record, SAMPLE_RECORDS);
    dadl_records records = {stream->path, sample, .parser = new_parser(cx, stream, separator)};
    size_t widths[SAMPLE_RECORDS];
    dadl_record record;
    while (wants_more(stream, records.sampled) && dadl_next_record(cx, &records, &record)) {
        record.cells = dadl_texts_of(cx, records.parser->texts, record.count);
        widths[records.sampled] = record.count;
        sample[records.sampled++] = record;
    }
    if (records.sampled == 0) {
        dadl_fail(cx, "%s: is empty; give it at least one row", path);
    }
    size_t votes = 0;
    records.width = commonest(widths, records.sampled, &votes);
    records.parser = new_parser(cx, stream, separator);
    stream->holding = false;
    return records;
}

void dadl_require_cells(dadl_context *cx, const dadl_records *records, const dadl_record *record,
                        size_t least, size_t most)
{
    size_t count = record->count;
    while (count > most && !*record->cells[count - 1]) {
        count--;
    }
    if (count < least || count > most) {
        dadl_fail(cx, "%s: line %zu has %zu cell%s where %zu are expected; %s", records->path,
                  record->line, count, count == 1 ? "" : "s", count < least ? least : most,
                  count < least ? "complete the row, or remove it if it is a note"
                                : "put quotes around any cell that holds the separator");
    }
}
