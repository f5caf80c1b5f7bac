#include "io/header.h"

#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Numbers in order, such as wavelengths, are taken for names from this many on, if the rows below
 * are unlike them.  Six random numbers are in order once in 360 times. */
enum { LEAST_ORDERED_NAMES = 6 };

bool dadl_means_missing(const char *cell)
{
    static const char *const MARKS[] = {"NA",   "N/A", "n/a", "#N/A", "<NA>", "NULL",
                                        "null", "NaN", "nan", "NAN",  "-nan", "?"};
    for (size_t i = 0; i < DADL_COUNT(MARKS); i++) {
        if (strcmp(cell, MARKS[i]) == 0) {
            return true;
        }
    }
    return false;
}

const char *dadl_sample_cell(const dadl_records *records, size_t i, size_t j)
{
    return j < records->sample[i].count ? records->sample[i].cells[j] : "";
}

/* Loosely: this only tells rows of data from rows of names. */
static bool looks_numeric(const char *cell)
{
    char *end = NULL;
    strtod(cell, &end);
    return *cell && (!*end || (end > cell && !end[strspn(end, "0123456789,.eE+-")]));
}

static bool is_word(const char *cell)
{
    return *cell && !looks_numeric(cell) && !dadl_means_missing(cell);
}

static bool holds_name(const dadl_cell_row *r, const char *name)
{
    return name && !dadl_is_count(name) &&
           dadl_named_column(r->cells, r->count, name) != DADL_NOWHERE;
}

/* How many numbers a record has, if they strictly rise or fall; otherwise 0. */
static size_t ordered_numbers(const dadl_cell_row *r)
{
    size_t count = 0;
    size_t rises = 0;
    size_t falls = 0;
    double last = 0;
    for (size_t j = 0; j < r->count; j++) {
        double value = 0;
        if (dadl_parse_number(r->cells[j], &value)) {
            rises += count > 0 && value > last;
            falls += count > 0 && value < last;
            last = value;
            count++;
        }
    }
    return DADL_MAX(rises, falls) + 1 == count ? count : 0;
}

static bool holds_names_of(dadl_context *cx, const dadl_cell_row *r, const dadl_table *table)
{
    if (!table || !table->columns) {
        return false;
    }
    const size_t width = dadl_table_width(table);
    const size_t *at = dadl_match_names(cx, table->columns, width, r->cells, r->count);
    size_t k = 0;
    while (k < width && at[k] != DADL_NOWHERE) {
        k++;
    }
    return k == width;
}

/* Whether a record holds a name that the options give, or those of the source or of training. */
static bool names_a_column(dadl_context *cx, const dadl_read_options *options,
                           const dadl_cell_row *r)
{
    const char *lists[] = {options->ignore, options->categorical, options->keep};
    for (size_t k = 0; k < DADL_COUNT(lists); k++) {
        const dadl_texts names = dadl_list_of(cx, lists[k]);
        for (size_t i = 0; i < names.count; i++) {
            if (holds_name(r, names.texts[i])) {
                return true;
            }
        }
    }
    if (holds_name(r, options->label ? options->label : "label") ||
        holds_name(r, options->domain) || holds_names_of(cx, r, options->beside)) {
        return true;
    }
    const dadl_layout *like = options->like;
    if (!like || !like->columns) {
        return false;
    }
    const size_t *at = dadl_match_names(cx, like->columns, like->width, r->cells, r->count);
    size_t found = 0;
    size_t lacked = 0;
    for (size_t k = 0; k < like->width; k++) {
        found += at[k] != DADL_NOWHERE;
        lacked += at[k] == DADL_NOWHERE && !(like->unused && like->unused[k]);
    }
    return lacked == 0 || (found > lacked && ordered_numbers(r) >= LEAST_ORDERED_NAMES);
}

/* How many cells from `first` on are 0, 1, 2, ..., which is how pandas names unnamed columns. */
static size_t counting_run(const dadl_cell_row *r, size_t first)
{
    size_t j = first;
    while (j < r->count && dadl_is_count(r->cells[j]) &&
           strtoul(r->cells[j], NULL, 10) == j - first) {
        j++;
    }
    return j - first;
}

typedef struct {
    size_t filled, numeric;
} census;

static census count_cells(const dadl_cell_row *r)
{
    census c = {0};
    for (size_t j = 0; j < r->count; j++) {
        c.filled += *r->cells[j] != '\0';
        c.numeric += looks_numeric(r->cells[j]);
    }
    return c;
}

/* How the words of a record compare with the cells below them. */
typedef struct {
    size_t words;
    size_t over_numbers; /* most cells below are numbers */
    size_t recurring;    /* a cell below is the same */
} contrast;

static contrast contrast_below(const dadl_records *records, size_t at)
{
    const dadl_cell_row *r = &records->sample[at];
    contrast c = {0};
    for (size_t j = 0; j < r->count; j++) {
        if (!is_word(r->cells[j])) {
            continue;
        }
        size_t words = 0;
        size_t others = 0;
        bool recurs = false;
        for (size_t i = at + 1; i < records->sampled; i++) {
            const char *cell = dadl_sample_cell(records, i, j);
            words += is_word(cell);
            others += looks_numeric(cell);
            recurs = recurs || strcmp(cell, r->cells[j]) == 0;
        }
        c.words++;
        c.over_numbers += others > words;
        c.recurring += recurs;
    }
    return c;
}

/* Whether no number below a record lies between its least and its greatest. */
static bool stands_apart(const dadl_records *records, size_t at)
{
    double least = INFINITY;
    double greatest = -INFINITY;
    for (const dadl_cell_row *r = records->sample + at; r < records->sample + records->sampled;
         r++) {
        for (size_t j = 0; j < r->count; j++) {
            double value = 0;
            if (!dadl_parse_number(r->cells[j], &value)) {
                continue;
            }
            if (r == records->sample + at) {
                least = fmin(least, value);
                greatest = fmax(greatest, value);
            } else if (value >= least && value <= greatest) {
                return false;
            }
        }
    }
    return true;
}

/* Names such as "sample, 1100, 1102, ...": numbers in order, unlike the rows below. */
static bool names_by_numbers(const dadl_records *records, size_t at, contrast c)
{
    if (c.recurring > 0 || at + DADL_LEAST_SAMPLE > records->sampled ||
        ordered_numbers(&records->sample[at]) < LEAST_ORDERED_NAMES) {
        return false;
    }
    size_t ordered = 0;
    for (size_t i = at + 1; i < records->sampled; i++) {
        ordered += ordered_numbers(&records->sample[i]) >= LEAST_ORDERED_NAMES;
    }
    return 2 * ordered < records->sampled - at &&
           (stands_apart(records, at) || (c.words > 0 && ordered == 0));
}

typedef enum { DATA, HEADER, LIKELY_HEADER } verdict;

static verdict judge(dadl_context *cx, const dadl_read_options *options,
                     const dadl_records *records, size_t at)
{
    const dadl_cell_row *r = &records->sample[at];
    const bool indexed = r->count > 1 && !*r->cells[0] && counting_run(r, 1) == r->count - 1;
    if (indexed || names_a_column(cx, options, r)) {
        return HEADER;
    }
    const contrast c = contrast_below(records, at);
    if (count_cells(r).numeric > 0) {
        return names_by_numbers(records, at, c) ? LIKELY_HEADER : DATA;
    }
    if (c.over_numbers > 0) {
        return HEADER;
    }
    /* Words over words.  Categories recur, and a file like one without names has none either. */
    const dadl_layout *like = options->like;
    if (c.words == 0 || c.recurring > 0 || (like && like->fills_gaps && !like->columns)) {
        return DATA;
    }
    return at + 1 < records->sampled ? LIKELY_HEADER : HEADER;
}

bool dadl_is_short_header(const dadl_records *records, size_t at)
{
    const size_t width = records->sample[at].count + 1;
    bool reached = false; /* a row that only ends in a separator is no wider */
    for (size_t i = at + 1; i < records->sampled; i++) {
        const dadl_cell_row *r = &records->sample[i];
        const char *name = r->cells[0];
        double value = 0;
        if (r->count != width || !*name ||
            (!dadl_is_count(name) && dadl_parse_number(name, &value))) {
            return false;
        }
        for (size_t k = at + 1; k < i; k++) {
            if (strcmp(records->sample[k].cells[0], name) == 0) {
                return false;
            }
        }
        reached = reached || *r->cells[width - 1];
    }
    return reached;
}

/* A title, a note or a comment: it starts with text, and does not fill the table's width. */
static bool is_title(const dadl_cell_row *r, size_t width)
{
    const census c = count_cells(r);
    return *r->cells[0] && !looks_numeric(r->cells[0]) &&
           (r->count != width || (c.filled <= 2 && 2 * c.filled < width + (c.filled == 1)));
}

/* The first record that is no title. */
static size_t skip_titles(dadl_context *cx, const dadl_read_options *options,
                          const dadl_records *records)
{
    const dadl_cell_row *sample = records->sample;
    size_t first = 0;
    while (first + 1 < records->sampled && is_title(&sample[first], records->width) &&
           !names_a_column(cx, options, &sample[first])) {
        first++;
    }
    if (judge(cx, options, records, first) == HEADER) {
        return first;
    }
    const size_t titles = first;
    if (titles > 0 && sample[titles - 1].count > 1 && dadl_is_short_header(records, titles - 1)) {
        return titles - 1;
    }
    if (judge(cx, options, records, first) == LIKELY_HEADER) {
        return first;
    }
    /* With no header after them, only lone cells and comments are surely not the header. */
    first = 0;
    while (first < titles &&
           (count_cells(&sample[first]).filled == 1 || *sample[first].cells[0] == '#')) {
        first++;
    }
    return first;
}

/* C4.5 starts a comment with a bar, and may end a row with a full stop. */
static bool ends_in_stops(const dadl_records *records, size_t first)
{
    for (size_t i = first; i < records->sampled; i++) {
        const char *last = records->sample[i].cells[records->sample[i].count - 1];
        if (!*last || last[strlen(last) - 1] != '.') {
            return false;
        }
    }
    return first > 0 && *records->sample[0].cells[0] == '|';
}

static void note(dadl_context *cx, dadl_reader *reader, const dadl_cell_row *r, const char *what)
{
    dadl_note(cx, "header", reader->head.path, "line %zu %s", r->line, what);
}

dadl_header dadl_find_header(dadl_context *cx, dadl_reader *reader, const dadl_records *records)
{
    const dadl_read_options *options = &reader->options;
    const size_t first = records->headed ? 0 : skip_titles(cx, options, records);
    const dadl_cell_row *top = &records->sample[first];
    const bool is_short = !records->headed && dadl_is_short_header(records, first);
    const verdict kind = records->headed || is_short ? HEADER : judge(cx, options, records, first);
    dadl_header header = {first + (kind != DATA), NULL, top->count + is_short};
    if (kind != DATA) {
        header.names = DADL_NEW(cx, const char *, header.count);
        header.names[0] = "";
        memcpy(header.names + is_short, top->cells, top->count * sizeof(char *));
        header.names[0] += strncmp(header.names[0], "# ", 2) == 0 ? 2 : 0; /* as NumPy writes it */
    } else if (counting_run(top, 0) >= 4 && count_cells(top).numeric == counting_run(top, 0) &&
               !options->like) {
        dadl_fail(cx,
                  "%s: line %zu counts 0, 1, 2, ... and could be a header or a sample; start "
                  "the file with a header of names such as f0, f1, f2",
                  records->path, top->line);
    }
    header.stopped = kind == DATA && ends_in_stops(records, first);
    if (header.stopped) {
        note(cx, reader, top, "and the rest end in a full stop, which was dropped");
    } else if (is_short && !options->transpose) {
        note(cx, reader, top,
             "is one name short, so the first column was taken for the rows' names");
    } else if (kind == LIKELY_HEADER) {
        note(cx, reader, top, "was taken for the names of the columns");
    }
    return header;
}
