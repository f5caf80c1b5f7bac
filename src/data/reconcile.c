/* Making the tables of one problem agree on what each column means. */
#include "core/text.h"
#include "core/wording.h"
#include "data/columns.h"
#include "data/names.h"
#include "data/table.h"

#include <math.h>
#include <string.h>

static bool is_among(const char *name, dadl_texts list)
{
    for (size_t k = 0; k < list.count; k++) {
        if (strcmp(name, list.texts[k]) == 0) {
            return true;
        }
    }
    return false;
}

/* A column that an option names may be absent from some files, but not from all. */
static void check_unmatched(dadl_context *cx, const dadl_table *tables, size_t count)
{
    for (size_t k = 0; count > 0 && k < tables[0].unmatched.count; k++) {
        const char *name = tables[0].unmatched.texts[k];
        size_t t = 1;
        while (t < count && is_among(name, tables[t].unmatched)) {
            t++;
        }
        if (t == count) {
            dadl_fail(cx,
                      "%s: there is no column '%.80s' to ignore or to treat as an option says, "
                      "here or in the other files; check its spelling",
                      tables[0].path, name);
        }
    }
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

static void widen(dadl_context *cx, dadl_table *table, size_t shift, size_t width)
{
    if (!table->x) {
        const dadl_sparse *old = table->compressed;
        dadl_sparse *a = table->compressed = DADL_NEW(cx, dadl_sparse, 1);
        *a = *old;
        a->columns = width;
        a->indices = shift ? DADL_NEW(cx, uint32_t, a->starts[a->rows]) : a->indices;
        for (size_t k = 0; shift && k < a->starts[a->rows]; k++) {
            a->indices[k] = old->indices[k] + (uint32_t)shift;
        }
        return;
    }
    dadl_require_size(cx, table->path, table->x->size1, width);
    gsl_matrix *x = dadl_zeros(cx, table->x->size1, width);
    dadl_assign(cx, dadl_columns(cx, x, shift, table->x->size2), table->x);
    if (table->categorical) {
        bool *categorical = DADL_NEW(cx, bool, width);
        memcpy(categorical + shift, table->categorical, table->x->size2);
        table->categorical = categorical;
    }
    table->x = x;
}

static void widen_sparse(dadl_context *cx, dadl_table *tables, size_t count)
{
    bool zero_based = false;
    for (size_t t = 0; t < count; t++) {
        zero_based = zero_based || tables[t].zero_based;
    }
    size_t width = 0;
    size_t sparse_width = 0;
    for (const dadl_table *table = tables; table < tables + count; table++) {
        const size_t shift = table->sparse && zero_based && !table->zero_based;
        width = DADL_MAX(width, dadl_table_width(table) + shift);
        sparse_width = DADL_MAX(sparse_width, table->sparse ? dadl_table_width(table) : 0);
    }
    for (dadl_table *table = tables; table < tables + count; table++) {
        if (table->sparse && dadl_table_width(table) < width) {
            dadl_require_index_base(cx, table, zero_based ? width : sparse_width, width);
            widen(cx, table, zero_based && !table->zero_based, width);
            table->zero_based = zero_based;
        }
    }
}

/* The first row of a text file without a header, as names; NULL unless its cells all differ. */
static const char **first_row(dadl_context *cx, const dadl_table *table)
{
    if (table->columns || !table->lines || table->domains || table->x->size1 < 2 ||
        table->x->size2 < 2) {
        return NULL;
    }
    const size_t width = table->x->size2;
    const char **names = DADL_NEW(cx, const char *, width);
    char *numbers = dadl_alloc(cx, width, DADL_NUMBER_SIZE);
    for (size_t j = 0; j < width; j++) {
        const double value = DADL_AT(table->x, 0, j);
        if (isnan(value)) {
            return NULL;
        }
        names[j] = table->levels && table->levels[j].count
                       ? table->levels[j].texts[(size_t)value]
                       : dadl_number_label(value, numbers + j * DADL_NUMBER_SIZE);
    }
    return memchr(dadl_repeated_names(cx, names, width), true, width) ? NULL : names;
}

static bool is_in_order(const gsl_matrix *x, size_t i)
{
    const double *row = dadl_row(x, i);
    size_t j = 2;
    while (j < x->size2 && (row[j] > row[j - 1]) == (row[1] > row[0])) {
        j++;
    }
    return j == x->size2;
}

/* Whether `names`, the first row of `table`, are the names that `other` has or starts with. */
static bool is_header(dadl_context *cx, const dadl_table *table, const char **names,
                      const dadl_table *other)
{
    const char **theirs = other->columns ? other->columns : first_row(cx, other);
    if (!theirs) {
        return false;
    }
    const size_t width = table->x->size2;
    const size_t *at = dadl_match_names(cx, names, width, theirs, dadl_table_width(other));
    size_t shared = 0;
    for (size_t j = 0; j < width; j++) {
        shared += at[j] != DADL_NOWHERE;
    }
    const bool ordered = is_in_order(table->x, 0);
    if (other->columns) {
        return shared == width || (ordered && 2 * shared > width);
    }
    return shared == width && width > 3 && ordered && !is_in_order(table->x, 1);
}

/* Names such as wavelengths look like a sample, until another file shows what they are. */
static void find_numeric_headers(dadl_context *cx, dadl_table *tables, size_t count)
{
    for (dadl_table *table = tables; table < tables + count; table++) {
        const char **names = first_row(cx, table);
        const dadl_table *other = tables;
        while (names && other < tables + count &&
               (other == table || !is_header(cx, table, names, other))) {
            other++;
        }
        if (!names || other == tables + count) {
            continue;
        }
        dadl_note(cx, "header", table->path,
                  "line %zu was taken for the names of the columns, as in %s", table->lines[0],
                  other->path);
        size_t *rest = DADL_NEW(cx, size_t, table->x->size1);
        for (size_t i = 0; i < table->x->size1; i++) {
            rest[i] = i + 1;
        }
        *table = dadl_table_pick_rows(cx, table, rest, table->x->size1 - 1);
        table->columns = names;
    }
}

static dadl_texts names_of(const dadl_table *table)
{
    return (dadl_texts){table->columns, dadl_table_width(table)};
}

/* The name of a column of numbers that is not `taken`, or NULL. */
static const char *spare_numbers(const dadl_table *table, const bool *taken)
{
    for (size_t j = 0; j < dadl_table_width(table); j++) {
        size_t i = 0;
        while (!taken[j] && table->x && i < table->x->size1 && isnan(DADL_AT(table->x, i, j))) {
            i++;
        }
        if (!taken[j] && i < dadl_table_rows(table) && !(table->levels && table->levels[j].count)) {
            return table->columns[j];
        }
    }
    return NULL;
}

static bool *taken_by(dadl_context *cx, const dadl_table *table, const dadl_column_match *match,
                      size_t wanted)
{
    bool *taken = DADL_NEW(cx, bool, dadl_table_width(table));
    for (const dadl_blend *b = match->blends; b < match->blends + wanted; b++) {
        if (b->left != DADL_NOWHERE) {
            taken[b->left] = taken[b->right] = true;
        }
    }
    return taken;
}

/* With fewer shared columns than this, each one counts, and a name can be put right by hand. */
enum { MANY_COLUMNS = 30 };

/* Leaving out what another table lacks is right for a remark or a few genes.  It is wrong if both
 * have numbers that the other lacks, and those are one column under two names or most of the table.
 * A file with a row for each gene lists only those that were found, however few. */
static void require_likeness(dadl_context *cx, const dadl_table *first, const dadl_table *other,
                             const dadl_column_match *match)
{
    const size_t width = dadl_table_width(first);
    const bool most = 2 * match->found >= DADL_MIN(width, dadl_table_width(other));
    if (match->spectra && !most) {
        dadl_fail(
            cx,
            "%s: its wavelengths cover only %zu of the %zu columns of %s; give both in one unit. "
            "If the domains have unlike features, give them unlike names",
            other->path, match->found, width, first->path);
    }
    bool *found = DADL_NEW(cx, bool, width);
    for (size_t j = 0; j < width; j++) {
        found[j] = match->blends[j].left != DADL_NOWHERE;
    }
    const char *ours = spare_numbers(first, found);
    const char *theirs = spare_numbers(other, taken_by(cx, other, match, width));
    if (ours && theirs && !match->spectra && !first->transposed &&
        (!most || match->found < MANY_COLUMNS)) {
        dadl_fail(cx,
                  "%s: has no column '%.80s', which %s has, and has '%.80s' instead; correct the "
                  "name, or leave one out with " DADL_OPTION(
                      "ignore") ". "
                                "If the domains have unlike features, give them unlike names",
                  other->path, ours, first->path, theirs);
    }
}

static void note_spare(dadl_context *cx, const dadl_table *table, const dadl_column_match *match,
                       size_t wanted)
{
    const bool *taken = taken_by(cx, table, match, wanted);
    const char **names = DADL_NEW(cx, const char *, dadl_table_width(table));
    size_t count = 0;
    for (size_t j = 0; j < dadl_table_width(table); j++) {
        names[count] = table->columns[j];
        count += !taken[j];
    }
    if (count && !match->interpolated) {
        dadl_note(cx, "unshared-columns", table->path,
                  "left out %zu of its %zu columns, which another file lacks: %s", count,
                  dadl_table_width(table), dadl_listed(cx, names, count));
    }
}

/* Gives the first table, and each later one that shares a column with it, the columns that they all
 * have.  Marks them as `done`. */
static void agree(dadl_context *cx, dadl_table *tables, size_t count, bool *done)
{
    const dadl_texts names = names_of(tables);
    bool *like = DADL_NEW(cx, bool, count);
    bool *lacked = DADL_NEW(cx, bool, names.count);
    like[0] = true;
    const dadl_mark mark = dadl_enter(cx);
    for (size_t t = 1; t < count; t++, dadl_leave(cx, mark)) {
        if (done[t] || !tables[t].columns) {
            continue;
        }
        const dadl_column_match match = dadl_match_columns(cx, names, names_of(&tables[t]));
        /* Unlike spectra of one width would be taken by position. */
        like[t] = match.found || (match.spectra && dadl_table_width(&tables[t]) == names.count);
        if (like[t] && match.found < names.count) {
            require_likeness(cx, tables, &tables[t], &match);
            for (size_t j = 0; j < names.count; j++) {
                lacked[j] |= match.blends[j].left == DADL_NOWHERE;
            }
        }
    }
    const char **kept = DADL_NEW(cx, const char *, names.count);
    dadl_texts shared = {kept};
    for (size_t j = 0; j < names.count; j++) {
        kept[shared.count] = names.texts[j];
        shared.count += !lacked[j];
    }
    if (shared.count == 0) {
        dadl_fail(
            cx,
            "%s: none of its columns is in all the other files; give like columns the same names",
            tables->path);
    }
    for (size_t t = 0; t < count; t++) {
        if (like[t]) {
            const dadl_column_match match = dadl_match_columns(cx, shared, names_of(&tables[t]));
            note_spare(cx, &tables[t], &match, shared.count);
            tables[t] = dadl_with_columns(cx, &tables[t], shared, &match);
            done[t] = true;
        }
    }
}

void dadl_reconcile(dadl_context *cx, dadl_table *tables, size_t count)
{
    check_unmatched(cx, tables, count);
    widen_sparse(cx, tables, count);
    find_numeric_headers(cx, tables, count);
    bool *done = DADL_NEW(cx, bool, count);
    for (size_t t = 0; t < count; t++) {
        if (!done[t] && tables[t].columns) {
            agree(cx, tables + t, count - t, done + t);
        }
    }
}
