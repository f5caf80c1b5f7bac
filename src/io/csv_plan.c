#include "io/csv_plan.h"

#include "core/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";

/* Loosely: this only tells rows of data from rows of names. */
static bool looks_numeric(const char *cell)
{
    char *end = NULL;
    strtod(cell, &end);
    return *cell && (!*end || (end > cell && !end[strspn(end, "0123456789,.eE+-")]));
}

static bool is_count(const char *text)
{
    return *text && !text[strspn(text, DIGITS)];
}

size_t dadl_named_column(const char *const *names, size_t count, const char *name)
{
    size_t found = DADL_NOWHERE;
    for (size_t j = count; names && j-- > 0;) {
        const bool exact = found != DADL_NOWHERE && strcmp(names[found], name) == 0;
        found = !exact && strcasecmp(names[j], name) == 0 ? j : found;
    }
    return found;
}

/* By name, or else by number from 1. */
static size_t column_of(const dadl_csv_plan *plan, const char *name)
{
    const size_t named = dadl_named_column(plan->names, plan->count, name);
    const size_t number = is_count(name) ? strtoul(name, NULL, 10) : 0;
    return named == DADL_NOWHERE && number >= 1 && number <= plan->count ? number - 1 : named;
}

/* Whether a record holds a name that the options give. */
static bool names_a_column(dadl_context *cx, const dadl_read_options *options, const dadl_record *r)
{
    size_t count = 0;
    const char **names = dadl_split(cx, options->ignore ? options->ignore : "", ',', &count);
    for (size_t i = 0; i <= count; i++) {
        const char *name = i < count ? names[i] : options->label ? options->label : "label";
        if (*name && !is_count(name) &&
            dadl_named_column(r->cells, r->count, name) != DADL_NOWHERE) {
            return true;
        }
    }
    const dadl_layout *like = options->like;
    if (!like || !like->columns) {
        return false;
    }
    const size_t *at = dadl_match_names(cx, like->columns, like->width, r->cells, r->count);
    size_t found = 0;
    while (found < like->width && at[found] != DADL_NOWHERE) {
        found++;
    }
    return found == like->width;
}

/* How many cells from `first` on are 0, 1, 2, ..., which is how pandas names unnamed columns. */
static size_t counting_run(const dadl_record *r, size_t first)
{
    size_t j = first;
    while (j < r->count && is_count(r->cells[j]) && strtoul(r->cells[j], NULL, 10) == j - first) {
        j++;
    }
    return j - first;
}

typedef struct {
    size_t filled, numeric;
} census;

static census count_cells(const dadl_record *r)
{
    census c = {0};
    for (size_t j = 0; j < r->count; j++) {
        c.filled += *r->cells[j] != '\0';
        c.numeric += looks_numeric(r->cells[j]);
    }
    return c;
}

static bool is_header(dadl_context *cx, const dadl_reader *reader, const dadl_record *r)
{
    const bool indexed = r->count > 1 && !*r->cells[0] && counting_run(r, 1) == r->count - 1;
    return indexed || count_cells(r).numeric == 0 || names_a_column(cx, &reader->options, r);
}

/* A title, a note or a comment: it starts with text, and does not fill the table's width. */
static bool is_title(const dadl_record *r, size_t width)
{
    const census c = count_cells(r);
    return *r->cells[0] && !looks_numeric(r->cells[0]) &&
           (r->count != width || (c.filled <= 2 && 2 * c.filled < width + (c.filled == 1)));
}

/* Sets how many records precede the data, and the names if the last of those is a header. */
static void find_header(dadl_context *cx, const dadl_reader *reader, const dadl_records *records,
                        dadl_csv_plan *plan)
{
    const dadl_record *sample = records->sample;
    size_t first = 0;
    while (first + 1 < records->sampled && is_title(&sample[first], records->width) &&
           !names_a_column(cx, &reader->options, &sample[first])) {
        first++;
    }
    if (!is_header(cx, reader, &sample[first])) {
        /* With no header after them, only lone cells and comments are surely not the header. */
        const size_t titles = first;
        first = 0;
        while (first < titles &&
               (count_cells(&sample[first]).filled == 1 || *sample[first].cells[0] == '#')) {
            first++;
        }
    }
    const dadl_record *top = &sample[first];
    plan->count = top->count;
    plan->skipped = first;
    if (is_header(cx, reader, top)) {
        plan->skipped++;
        plan->names = top->cells;
        plan->names[0] += strncmp(plan->names[0], "# ", 2) == 0 ? 2 : 0; /* as NumPy writes it */
    } else if (counting_run(top, 0) >= 4 && count_cells(top).numeric == counting_run(top, 0) &&
               !reader->options.like) {
        dadl_fail(cx,
                  "%s: line %zu counts 0, 1, 2, ... and could be a header or a sample; start "
                  "the file with a header of names such as f0, f1, f2",
                  records->path, top->line);
    }
}

static const char *sample_cell(const dadl_records *records, size_t i, size_t j)
{
    return j < records->sample[i].count ? records->sample[i].cells[j] : "";
}

static void drop_empty_end(const dadl_records *records, dadl_csv_plan *plan)
{
    for (; plan->count > 0 && plan->count - 1 != plan->label; plan->count--) {
        for (size_t i = plan->skipped - (plan->names != NULL); i < records->sampled; i++) {
            if (*sample_cell(records, i, plan->count - 1)) {
                return;
            }
        }
    }
}

static void find_label(dadl_context *cx, const dadl_reader *reader, dadl_csv_plan *plan)
{
    const dadl_read_options *options = &reader->options;
    plan->label = column_of(plan, options->label ? options->label : "label");
    if (plan->label == DADL_NOWHERE && options->label && !options->label_optional) {
        dadl_fail(cx, "%s: has no label column '%.80s'; %s", reader->head.path, options->label,
                  plan->names ? dadl_suggest(cx, options->label, plan->names, plan->count)
                              : dadl_format(cx, "it has no header, so give a number from 1 to %zu",
                                            plan->count));
    }
    /* A number means nothing in a later file that has only the features. */
    if (options->like && options->label && is_count(options->label) &&
        plan->count == options->like->width) {
        plan->label = DADL_NOWHERE;
    }
}

/* Numbers that only tell rows apart would be learnt from, if they were taken as a feature. */
static bool holds_ids(const dadl_records *records, const dadl_csv_plan *plan, size_t j)
{
    if (fnmatch("@(?(*[_. ])id|index|idx|row|sample|no?(.)|[#])", plan->names[j],
                FNM_EXTMATCH | FNM_CASEFOLD) != 0) {
        return false;
    }
    for (size_t i = plan->skipped; i < records->sampled; i++) {
        if (!is_count(sample_cell(records, i, j))) {
            return false;
        }
        for (size_t k = plan->skipped; k < i; k++) {
            if (strcmp(sample_cell(records, i, j), sample_cell(records, k, j)) == 0) {
                return false;
            }
        }
    }
    return records->sampled > plan->skipped + 1;
}

/* Every column that has no other use. */
static void take_the_rest(dadl_context *cx, dadl_reader *reader, const dadl_records *records,
                          dadl_csv_plan *plan, const bool *used)
{
    plan->features = DADL_NEW(cx, size_t, plan->count);
    plan->blanks = DADL_NEW(cx, size_t, plan->count);
    for (size_t j = 0; j < plan->count; j++) {
        const char *name = plan->names ? plan->names[j] : NULL;
        const bool index = name && ((j == 0 && !*name) || strncmp(name, "Unnamed: 0", 10) == 0);
        if (used[j] || index) {
            continue;
        }
        if (name && !*name) {
            plan->blanks[plan->blank_count++] = j;
        } else if (name && holds_ids(records, plan, j)) {
            dadl_fail(cx,
                      "%s: column '%.80s' seems to number the rows; leave it out with "
                      "--ignore '%.80s', or rename it if it is a feature",
                      records->path, name, name);
        } else {
            plan->features[reader->width++] = j;
        }
    }
}

static void take_by_name(dadl_context *cx, dadl_reader *reader, dadl_csv_plan *plan)
{
    const dadl_layout *like = reader->options.like;
    plan->features = dadl_match_names(cx, like->columns, like->width, plan->names, plan->count);
    reader->width = like->width;
    for (size_t k = 0; k < like->width; k++) {
        if (plan->features[k] == DADL_NOWHERE) {
            dadl_fail(cx,
                      "%s: has no column '%.80s', which was a feature in training; add it, or "
                      "correct the header",
                      reader->head.path, like->columns[k]);
        }
    }
}

static void name_features(dadl_context *cx, dadl_reader *reader, const dadl_csv_plan *plan)
{
    const bool *repeated = dadl_repeated_names(cx, plan->names, plan->count);
    reader->head.columns = DADL_NEW(cx, const char *, reader->width);
    for (size_t k = 0; k <= reader->width; k++) {
        const size_t j = k < reader->width ? plan->features[k] : plan->label;
        const bool second_label = k < reader->width && plan->label != DADL_NOWHERE &&
                                  !reader->options.label && !strcasecmp(plan->names[j], "label");
        if (j != DADL_NOWHERE && (repeated[j] || second_label)) {
            dadl_fail(cx, "%s: more than one column is named '%.80s'; give each its own name",
                      reader->head.path, plan->names[j]);
        }
        if (k < reader->width) {
            reader->head.columns[k] = plan->names[j];
        }
    }
}

dadl_csv_plan dadl_plan_csv(dadl_context *cx, dadl_reader *reader, const dadl_records *records)
{
    const dadl_read_options *options = &reader->options;
    dadl_csv_plan plan = {0};
    find_header(cx, reader, records, &plan);
    find_label(cx, reader, &plan);
    bool *used = DADL_NEW(cx, bool, plan.count);
    size_t count = 0;
    const char **ignored = options->ignore ? dadl_split(cx, options->ignore, ',', &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t j = *ignored[i] ? column_of(&plan, ignored[i]) : DADL_NOWHERE;
        if (j != DADL_NOWHERE) {
            used[j] = true;
            plan.label = j == plan.label ? DADL_NOWHERE : plan.label;
            dadl_note_ignored(reader, i);
        }
    }
    if (plan.label != DADL_NOWHERE) {
        used[plan.label] = true;
    }
    drop_empty_end(records, &plan);
    if (plan.names && options->like && options->like->columns) {
        take_by_name(cx, reader, &plan);
    } else {
        take_the_rest(cx, reader, records, &plan, used);
    }
    if (plan.names) {
        name_features(cx, reader, &plan);
    }
    return plan;
}
