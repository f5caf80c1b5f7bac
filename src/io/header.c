/* The header is the best of the rows above the data.  A column holds numbers if its cells mostly
 * do, and the data begin at the first row that agrees with the columns.  Above it, a row with a
 * name that the options or another file give beats one without, and then the row with the most
 * distinct cells wins: titles have few, and the names of groups repeat. */
#include "io/header.h"

#include "core/text.h"
#include "data/typed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Numbers in order, such as wavelengths, may be names from this many on.  Six random numbers are in
 * order once in 360 times. */
enum { LEAST_ORDERED_NAMES = 6 };

/* A row's merits as a header, above any count of cells: it has a known name; it has the table's
 * width. */
enum { KNOWN = 1 << 30, FITS = 1 << 29 };

typedef struct {
    const dadl_read_options *options;
    const dadl_records *records;
    bool *numeric; /* for each of the records' width */
    size_t usual;  /* the commonest number of filled cells */
} survey;

typedef struct {
    size_t filled, numbers, words;
    size_t misfits;   /* words in columns of numbers */
    size_t recurring; /* words that come again below, as categories do */
} census;

static bool is_number(const char *cell)
{
    double value = 0;
    return dadl_typed_number(cell, 0, &value);
}

static survey take_survey(dadl_context *cx, const dadl_read_options *options,
                          const dadl_records *records)
{
    survey s = {options, records, DADL_NEW(cx, bool, records->width)};
    size_t filled[DADL_SAMPLE_RECORDS] = {0};
    for (size_t j = 0; j < records->width; j++) {
        size_t numbers = 0;
        size_t words = 0; /* from the first number on */
        for (size_t i = 0; i < records->sampled; i++) {
            const char *cell = dadl_sample_cell(records, i, j);
            const bool number = is_number(cell);
            filled[i] += *cell != '\0';
            numbers += number;
            words += numbers > 0 && !number && dadl_is_word(cell);
        }
        s.numeric[j] = numbers > words;
    }
    s.usual = dadl_commonest(filled, records->sampled, &(size_t){0});
    return s;
}

static census count_cells(const survey *s, size_t at)
{
    const dadl_records *records = s->records;
    const dadl_cell_row *r = &records->sample[at];
    census c = {0};
    for (size_t j = 0; j < r->count; j++) {
        const bool number = is_number(r->cells[j]);
        c.filled += *r->cells[j] != '\0';
        c.numbers += number;
        if (!number && dadl_is_word(r->cells[j])) {
            size_t i = at + 1;
            while (i < records->sampled &&
                   strcmp(dadl_sample_cell(records, i, j), r->cells[j]) != 0) {
                i++;
            }
            c.words++;
            c.recurring += i < records->sampled;
            c.misfits += j < records->width && s->numeric[j];
        }
    }
    return c;
}

typedef struct {
    double least, greatest;
    bool ordered; /* they are enough, and strictly rise or fall */
} span;

static span span_of(const dadl_cell_row *r)
{
    span s = {INFINITY, -INFINITY};
    size_t count = 0;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t j = 0; j < r->count; j++) {
        double value = 0;
        if (dadl_typed_number(r->cells[j], 0, &value)) {
            rises += value > s.greatest;
            falls += value < s.least;
            s = (span){fmin(s.least, value), fmax(s.greatest, value)};
            count++;
        }
    }
    s.ordered = count >= LEAST_ORDERED_NAMES && DADL_MAX(rises, falls) == count;
    return s;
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

/* Whether a record has all the names that another file needs, or most if they are numbers. */
static bool has_names_of(dadl_context *cx, const dadl_cell_row *r, const dadl_layout *other)
{
    if (!other || !other->columns) {
        return false;
    }
    const size_t *at = dadl_match_names(cx, other->columns, other->width, r->cells, r->count);
    size_t found = 0;
    size_t lacked = 0;
    for (size_t k = 0; k < other->width; k++) {
        found += at[k] != DADL_NOWHERE;
        lacked += at[k] == DADL_NOWHERE && !(other->unused && other->unused[k]);
    }
    return lacked == 0 || (found > lacked && span_of(r).ordered);
}

static bool has_known_name(dadl_context *cx, const dadl_read_options *o, const dadl_cell_row *r)
{
    const char *lists[] = {o->label ? o->label : "label",
                           o->ignore,
                           o->categorical,
                           o->keep,
                           o->domain,
                           o->group,
                           o->pairs,
                           o->weight};
    for (size_t k = 0; k < DADL_COUNT(lists); k++) {
        const dadl_texts names = k ? dadl_list_of(cx, lists[k]) : (dadl_texts){lists, 1};
        for (size_t i = 0; i < names.count; i++) {
            if (!dadl_is_count(names.texts[i]) &&
                dadl_named_column(r->cells, r->count, names.texts[i]) != DADL_NOWHERE) {
                return true;
            }
        }
    }
    const dadl_layout source = o->beside ? dadl_layout_of(o->beside) : (dadl_layout){0};
    return has_names_of(cx, r, &source) || has_names_of(cx, r, o->like) ||
           (r->count > 1 && !*r->cells[0] && counting_run(r, 1) == r->count - 1);
}

/* Names such as "sample, 1100, 1102, ...": numbers in order, unlike the next rows. */
static bool names_by_numbers(const dadl_records *records, size_t at, census c)
{
    const span top = span_of(&records->sample[at]);
    if (!top.ordered || c.recurring > 0 || at + DADL_LEAST_SAMPLE > records->sampled) {
        return false;
    }
    for (size_t i = at + 1; i < at + DADL_LEAST_SAMPLE; i++) {
        const span next = span_of(&records->sample[i]);
        const bool apart = next.greatest < top.least || next.least > top.greatest;
        if (next.ordered || (!apart && c.filled == c.numbers)) {
            return false;
        }
    }
    return true;
}

bool dadl_is_short_header(const dadl_records *records, size_t at)
{
    const size_t width = records->sample[at].count + 1;
    bool reached = false; /* a row that only ends in a separator is no wider */
    for (size_t i = at + 1; i < records->sampled; i++) {
        const dadl_cell_row *r = &records->sample[i];
        if (r->count != width || !(dadl_is_count(*r->cells) || dadl_is_word(*r->cells))) {
            return false;
        }
        for (size_t k = at + 1; k < i; k++) {
            if (strcmp(*records->sample[k].cells, *r->cells) == 0) {
                return false;
            }
        }
        reached = reached || *r->cells[width - 1];
    }
    return reached;
}

/* The higher, the likelier a header. */
static size_t merit(dadl_context *cx, const dadl_cell_row *r, bool known, bool fits)
{
    const bool *repeated = dadl_repeated_names(cx, r->cells, r->count);
    size_t distinct = 0;
    for (size_t j = 0; j < r->count; j++) {
        distinct += !repeated[j] && *r->cells[j];
    }
    return (size_t)known * KNOWN + (size_t)fits * FITS + 2 * distinct + 1 + (**r->cells != '#');
}

/* The header's place in the sample, or DADL_NOWHERE.  `sure` is cleared if it could be a sample. */
static size_t best_row(dadl_context *cx, const survey *s, bool *sure)
{
    const dadl_records *records = s->records;
    const dadl_layout *like = s->options->like;
    const bool nameless = like && like->fills_gaps && !like->columns;
    size_t best = DADL_NOWHERE;
    size_t most = 0;
    bool in_data = false;
    for (size_t i = 0; i < records->sampled && !(in_data && most >= KNOWN); i++) {
        const dadl_cell_row *r = &records->sample[i];
        const census c = count_cells(s, i);
        if (in_data && c.misfits <= c.numbers) {
            continue; /* details of a run look like data, but no data are words over numbers */
        }
        const dadl_mark mark = dadl_enter(cx);
        const bool known = has_known_name(cx, s->options, r);
        const bool is_short = (known || r->count > 1) && dadl_is_short_header(records, i);
        const bool wide = 2 * (c.filled + (is_short || !**r->cells)) > s->usual;
        const bool plain = known || is_short || (c.misfits > 0 && c.numbers == 0);
        const bool likely = c.numbers
                                ? names_by_numbers(records, i, c)
                                : best == DADL_NOWHERE && !c.recurring && !nameless && c.words > 0;
        const bool candidate = wide && (in_data ? known : plain || likely);
        const size_t score =
            candidate ? merit(cx, r, known, is_short || r->count == records->width) : 0;
        if (score > most) {
            best = i;
            most = score;
            *sure = plain || i + 1 == records->sampled;
        }
        in_data |= wide && !candidate && c.numbers >= c.misfits && r->count >= records->width;
        dadl_leave(cx, mark);
    }
    return best;
}

/* With no header after them, only lone words and comments are surely no samples. */
static size_t count_titles(const survey *s)
{
    size_t i = 0;
    while (s->records->width > 1 && i + 1 < s->records->sampled &&
           dadl_is_word(*s->records->sample[i].cells) &&
           (count_cells(s, i).filled == 1 || **s->records->sample[i].cells == '#')) {
        i++;
    }
    return i;
}

/* Words over numbers, which neither come again nor are marks of gaps. */
static bool holds_units(dadl_context *cx, const survey *s, size_t at)
{
    const dadl_cell_row *r = &s->records->sample[at];
    const census c = count_cells(s, at);
    const char *lists[] = {s->options->missing,
                           s->options->like ? s->options->like->missing : NULL};
    for (size_t k = 0; k < DADL_COUNT(lists); k++) {
        const dadl_texts marks = dadl_list_of(cx, lists[k]);
        for (size_t m = 0; m < marks.count; m++) {
            const char *equals = strrchr(marks.texts[m], '=');
            if (dadl_named_column(r->cells, r->count, equals ? equals + 1 : marks.texts[m]) !=
                DADL_NOWHERE) {
                return false;
            }
        }
    }
    return c.numbers == 0 && c.recurring == 0 && c.misfits > 1;
}

static void note(dadl_context *cx, const dadl_records *records, size_t at, const char *what)
{
    dadl_note(cx, "header", records->path, "line %zu %s", records->sample[at].line, what);
}

static dadl_header without_names(dadl_context *cx, const survey *s, bool guessed)
{
    const dadl_records *records = s->records;
    const size_t first = count_titles(s);
    const dadl_cell_row *top = &records->sample[first];
    const size_t run = counting_run(top, 0);
    if (guessed && run >= 4 && run == count_cells(s, first).numbers && !s->options->like) {
        dadl_fail(cx,
                  "%s: line %zu counts 0, 1, 2, ... and could be a header or a sample; "
                  "say " DADL_OPTION_AS("header", "%zu") " or " DADL_OPTION_AS("header", "none"),
                  records->path, top->line, top->line);
    }
    return (dadl_header){first, first, NULL, top->count};
}

dadl_header dadl_find_header(dadl_context *cx, const dadl_read_options *options,
                             const dadl_records *records)
{
    const survey s = take_survey(cx, options, records);
    const size_t stated = records->nominal ? 1 : records->header;
    bool sure = true;
    const size_t at = stated == DADL_NO_HEADER ? DADL_NOWHERE
                      : stated                 ? 0
                                               : best_row(cx, &s, &sure);
    if (at == DADL_NOWHERE) {
        return without_names(cx, &s, !stated);
    }
    const dadl_cell_row *top = &records->sample[at];
    const bool is_short = !records->nominal && dadl_is_short_header(records, at);
    dadl_header header = {at, at + 1, DADL_NEW(cx, const char *, top->count + 1),
                          top->count + is_short};
    header.names[0] = "";
    for (size_t j = 0; j < top->count; j++) { /* NumPy writes "# " before the first */
        header.names[j + is_short] = dadl_format(
            cx, "%s", top->cells[j] + (!j && strncmp(*top->cells, "# ", 2) == 0 ? 2 : 0));
    }
    if (is_short && !options->transpose) {
        note(cx, records, at,
             "is one name short, so the first column was taken for the rows' names");
    } else if (!sure || at > 0) {
        note(cx, records, at,
             "was taken for the names of the columns; " DADL_OPTION("header") " overrules that");
    }
    while (!records->nominal && header.data < records->sampled &&
           holds_units(cx, &s, header.data)) {
        note(cx, records, header.data++,
             "has words where the rest have numbers, and was passed over as units");
    }
    return header;
}
