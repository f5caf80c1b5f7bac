/* svmlight (libsvm) text: a line is "label index:value index:value ... # comment".
 *
 * The file states neither its width nor whether indices start at 0.  Both come from the layout it
 * is read like; unless that was svmlight too, a first pass finds the largest index and looks for
 * index 0. */
#include "core/limits.h"
#include "core/text.h"
#include "io/format.h"

#include <stdlib.h>
#include <string.h>

static const char BLANKS[] = " \t\r\n";

typedef struct {
    dadl_stream *stream;
    dadl_buffer *line;
    char *rest;        /* of the line */
    size_t *last_line; /* on which each column was given */
    char number[DADL_NUMBER_SIZE];
} svmlight;

static char *next_word(svmlight *file)
{
    char *word = file->rest + strspn(file->rest, BLANKS);
    char *end = word + strcspn(word, BLANKS);
    file->rest = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

/* Moves to the next sample and returns its label: "" if it starts with a pair, NULL at the end. */
static const char *next_sample(dadl_context *cx, svmlight *file)
{
    size_t size = 0;
    for (const char *line; (line = dadl_next_line(cx, file->stream, &size));) {
        file->line->size = 0;
        char *text = memcpy(dadl_extend(cx, file->line, size + 1), line, size);
        text[size] = '\0';
        text[strcspn(text, "#")] = '\0';
        file->rest = text + strspn(text, BLANKS);
        if (memchr(file->rest, ':', strcspn(file->rest, BLANKS))) {
            return "";
        }
        const char *label = next_word(file);
        if (label && strchr(label, ',')) {
            dadl_fail(cx,
                      "%s: line %zu: '%.40s' is not one label; give each sample one class, "
                      "or name the file .csv if that is what it is",
                      file->stream->path, file->stream->line, label);
        }
        double value = 0;
        if (label) {
            const bool plus = *label == '+' && dadl_parse_number(label, &value);
            return dadl_plain_label(label + plus, file->number);
        }
    }
    return NULL;
}

static bool next_pair(dadl_context *cx, svmlight *file, size_t *index, double *value)
{
    const char *word = next_word(file);
    if (word && strncmp(word, "qid:", 4) == 0) {
        word = next_word(file);
    }
    if (!word) {
        return false;
    }
    const size_t digits = strspn(word, "0123456789");
    if (digits == 0 || word[digits] != ':' || !dadl_parse_number(word + digits + 1, value)) {
        dadl_fail(cx, "%s: line %zu: '%.40s' is not index:value with a finite value; correct it",
                  file->stream->path, file->stream->line, word);
    }
    *index = strtoul(word, NULL, 10);
    if (*index > DADL_MAX_COLUMNS) {
        dadl_fail(cx,
                  "%s: line %zu: the index in '%.40s' is past the limit of %zu columns; "
                  "select or hash the features",
                  file->stream->path, file->stream->line, word, DADL_MAX_COLUMNS);
    }
    return true;
}

static bool next_row(dadl_context *cx, dadl_reader *reader, double *row, const char **label)
{
    svmlight *file = reader->state;
    *label = next_sample(cx, file);
    const size_t base = !reader->head.zero_based;
    size_t index = 0;
    double value = 0;
    while (*label && next_pair(cx, file, &index, &value)) {
        const size_t line = file->stream->line;
        if (index < base || index - base >= reader->width) {
            dadl_fail(cx,
                      "%s: line %zu: index %zu is outside %zu to %zu, the indices seen in "
                      "training; number the features the same way, and drop new ones",
                      reader->head.path, line, index, base, reader->width - 1 + base);
        }
        if (file->last_line[index - base] == line) {
            dadl_fail(cx, "%s: line %zu: index %zu is given twice; keep one", reader->head.path,
                      line, index);
        }
        file->last_line[index - base] = line;
        row[index - base] = value;
    }
    return *label != NULL;
}

static void survey(dadl_context *cx, dadl_reader *reader, svmlight *file)
{
    size_t largest = 0;
    while (next_sample(cx, file)) {
        size_t index = 0;
        double value = 0;
        while (next_pair(cx, file, &index, &value)) {
            largest = DADL_MAX(largest, index);
            reader->head.zero_based |= index == 0;
        }
        reader->width = largest + reader->head.zero_based;
        dadl_require_size(cx, reader->head.path, ++reader->rows, reader->width);
    }
    dadl_rewind(cx, file->stream);
}

void dadl_require_index_base(dadl_context *cx, const dadl_table *table, size_t seen, size_t width)
{
    if (!table->zero_based && seen < width) {
        dadl_fail(
            cx,
            "%s: nothing shows whether its indices start at 0 or 1, and the other data has %zu "
            "columns; add the pair 0:0 to a line if they start at 0, or %zu:0 if at 1",
            table->path, width, width);
    }
}

void dadl_open_svmlight(dadl_context *cx, dadl_reader *reader)
{
    svmlight *file = DADL_NEW(cx, svmlight, 1);
    file->stream = dadl_stream_open(cx, reader->head.path);
    file->line = dadl_buffer_new(cx);
    const dadl_layout *like = reader->options.like;
    if (like && like->sparse) {
        reader->head.zero_based = like->zero_based;
    } else {
        survey(cx, reader, file);
        dadl_require_index_base(cx, &reader->head, reader->width, like ? like->width : 0);
    }
    reader->width = like ? like->width : reader->width;
    file->last_line = DADL_NEW(cx, size_t, reader->width);
    reader->head.sparse = true;
    reader->state = file;
    reader->next = next_row;
}
