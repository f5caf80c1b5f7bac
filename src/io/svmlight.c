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

/* From this width on, features are words or the like, and a later file is bound to have new ones.
 * Below it, a new index is more likely another numbering. */
enum { LEAST_VOCABULARY = 1000 };

static const char BLANKS[] = " \t\r\n";

typedef struct {
    dadl_stream *stream;
    dadl_buffer *line;
    char *rest;        /* of the line */
    size_t *last_line; /* on which each column was given */
    size_t blanks;     /* blank lines still to be given as samples */
    const char *label; /* of the line that waits behind them, or of the last one */
    bool waiting;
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

/* Moves to the next line with a word, and counts the blank ones.  Returns its label: "" if it
 * starts with a pair, NULL at the end. */
static const char *next_line(dadl_context *cx, svmlight *file)
{
    for (char *text; (text = dadl_next_text(cx, file->stream, file->line));) {
        file->blanks += !text[strspn(text, BLANKS)];
        text[strcspn(text, "#")] = '\0';
        file->rest = text + strspn(text, BLANKS);
        if (memchr(file->rest, ':', strcspn(file->rest, BLANKS))) {
            return "";
        }
        const char *label = next_word(file);
        if (label && strpbrk(label, ",;")) {
            dadl_fail(cx,
                      "%s: line %zu: '%.40s' is several values, not one label; keep only the "
                      "class before the pairs, or add " DADL_OPTION_AS(
                          "format", "csv") " if that is what the file is",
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

/* An unlabelled sample of zeros is written as a blank line, so blank lines are samples where they
 * stand beside an unlabelled one. */
static const char *next_sample(dadl_context *cx, svmlight *file)
{
    if (!file->waiting) {
        const bool after_unlabelled = file->label && !*file->label;
        file->label = next_line(cx, file);
        file->blanks = after_unlabelled || (file->label && !*file->label) ? file->blanks : 0;
    }
    file->waiting = file->blanks > 0;
    file->blanks -= file->waiting;
    return file->waiting ? "" : file->label;
}

static bool next_pair(dadl_context *cx, svmlight *file, size_t *index, double *value)
{
    const char *word = file->waiting ? NULL : next_word(file);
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
        if (index >= base + reader->width && reader->width >= LEAST_VOCABULARY &&
            reader->options.like && reader->options.like->sparse) {
            dadl_warn(cx, "new-indices", reader->head.path,
                      "indices past the largest in training were dropped");
            continue;
        }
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
        dadl_put_value(cx, reader, row, index - base, value);
    }
    return *label != NULL;
}

static void survey(dadl_context *cx, dadl_reader *reader, svmlight *file)
{
    size_t largest = 0;
    file->stream->holding = file->stream->most_bytes == SIZE_MAX; /* a pipe */
    while (next_sample(cx, file)) {
        size_t index = 0;
        double value = 0;
        while (next_pair(cx, file, &index, &value)) {
            largest = DADL_MAX(largest, index);
            reader->head.zero_based |= index == 0;
        }
        reader->width = largest + reader->head.zero_based;
        dadl_require_size(cx, reader->head.path, ++reader->rows, 1);
    }
    dadl_rewind(cx, file->stream);
}

void dadl_open_svmlight(dadl_context *cx, dadl_reader *reader)
{
    if (reader->options.transpose) {
        dadl_fail(cx, "%s: a line of svmlight is a sample; leave out " DADL_OPTION("transpose"),
                  reader->head.path);
    }
    svmlight *file = DADL_NEW(cx, svmlight, 1);
    file->stream = dadl_stream_open(cx, reader->path, reader->options.encoding);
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
    reader->head.sparse = reader->by_entries = true;
    reader->state = file;
    reader->next = next_row;
}
