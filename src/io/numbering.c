#include "io/numbering.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const dadl_table *source;
    const dadl_header *header;
    size_t lacked; /* the number of the source's label column if this file lacks it, or else 0 */
} numbering;

static bool is_class_of(const dadl_table *source, const char *cell)
{
    char number[DADL_NUMBER_SIZE];
    const char *label = dadl_plain_label(cell, number);
    for (size_t i = 0; *label && source->labels && i < dadl_table_rows(source); i++) {
        if (strcmp(source->labels[i], label) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a file is the source less its column `label`.  One column fewer could also mean unlike
 * features, but such a target needs labels, so the sign is that most cells there are no classes. */
static bool lacks_label(dadl_context *cx, const dadl_reader *reader, const dadl_records *records,
                        const dadl_header *header, size_t label)
{
    const dadl_table *source = reader->options.beside;
    if (header->count + 1 != source->file_width || label == 0 || label > header->count) {
        return false;
    }
    if (header->names && dadl_named_column(source->columns, dadl_table_width(source),
                                           header->names[label - 1]) != DADL_NOWHERE) {
        return true;
    }
    const dadl_texts marks = dadl_list_of(cx, reader->options.unlabelled);
    size_t classes = 0;
    size_t others = 0;
    const char *other = NULL;
    bool varied = false; /* if not, they are a mark of unlabelled rows */
    for (size_t i = header->data; i < records->sampled; i++) {
        const char *cell = dadl_sample_cell(records, i, label - 1);
        if (is_class_of(source, cell)) {
            classes++;
        } else if (*cell && dadl_named_column(marks.texts, marks.count, cell) == DADL_NOWHERE) {
            others++;
            varied = varied || (other && strcmp(other, cell) != 0);
            other = cell;
        }
    }
    return varied && others > classes;
}

static const char *own_number(dadl_context *cx, const numbering *n, const char *column)
{
    const dadl_header *header = n->header;
    if (!dadl_is_count(column) ||
        dadl_named_column(header->names, header->count, column) != DADL_NOWHERE) {
        return column;
    }
    const dadl_table *source = n->source;
    const size_t k = dadl_find_column(NULL, source->positions, dadl_table_width(source), column);
    const size_t j = k != DADL_NOWHERE && source->columns
                         ? dadl_named_column(header->names, header->count, source->columns[k])
                         : DADL_NOWHERE;
    if (j != DADL_NOWHERE) {
        return dadl_format(cx, "%zu", j + 1);
    }
    const size_t number = strtoul(column, NULL, 10);
    return n->lacked && number > n->lacked ? dadl_format(cx, "%zu", number - 1) : column;
}

/* A list of columns; or with `marks`, of entries VALUE and COLUMN=VALUE. */
static const char *own_list(dadl_context *cx, const numbering *n, const char *option, bool marks)
{
    const dadl_texts list = dadl_list_of(cx, option);
    const char *own = NULL;
    for (size_t k = 0; k < list.count; k++) {
        const char *entry = list.texts[k];
        const char *end = marks ? strrchr(entry, '=') : entry + strlen(entry);
        if (end) {
            const char *column = dadl_format(cx, "%.*s", (int)(end - entry), entry);
            entry = dadl_format(cx, "%s%s", own_number(cx, n, column), end);
        }
        own = own ? dadl_format(cx, "%s,%s", own, entry) : entry;
    }
    return own;
}

void dadl_follow_source(dadl_context *cx, dadl_reader *reader, const dadl_records *records,
                        const dadl_header *header)
{
    dadl_read_options *options = &reader->options;
    numbering n = {options->beside, header};
    if (!n.source || !n.source->positions) {
        return;
    }
    if (options->label && options->label_optional && !options->label_file &&
        dadl_is_count(options->label)) {
        const size_t label = strtoul(options->label, NULL, 10);
        n.lacked = lacks_label(cx, reader, records, header, label) ? label : 0;
    }
    options->ignore = own_list(cx, &n, options->ignore, false);
    options->group = own_list(cx, &n, options->group, false);
    options->weight = own_list(cx, &n, options->weight, false);
    options->categorical = own_list(cx, &n, options->categorical, false);
    reader->head.missing = options->missing = own_list(cx, &n, options->missing, true);
    if (n.lacked) {
        options->label = NULL;
        /* A later file's width shows whether it has labels only if it has no other columns. */
        if (header->count != dadl_table_width(n.source)) {
            reader->head.label = NULL;
        }
        dadl_note(cx, "no-labels", reader->head.path,
                  "is one column short of %s, so it was taken to lack the labels", n.source->path);
    }
}
