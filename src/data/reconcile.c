/* Making the tables of one problem agree on what each column means. */
#include "core/text.h"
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

/* The position in `b` of each column of `a`. */
static size_t *match(dadl_context *cx, const dadl_table *a, const dadl_table *b)
{
    return dadl_match_names(cx, a->columns, dadl_table_width(a), b->columns, dadl_table_width(b));
}

/* A table with a row for each feature, such as a gene, lists those that were found. */
static void cut_to_shared(dadl_context *cx, dadl_table *tables, size_t count)
{
    for (size_t t = 0; t < count; t++) {
        if (!tables[t].transposed || !tables[t].columns || tables[t].domains) {
            return;
        }
    }
    for (dadl_table *table = tables; table < tables + count; table++) {
        const size_t width = dadl_table_width(table);
        bool *lacked = DADL_NEW(cx, bool, width);
        for (size_t s = 0; s < count; s++) {
            const size_t *at = match(cx, table, &tables[s]);
            for (size_t j = 0; j < width; j++) {
                lacked[j] |= at[j] == DADL_NOWHERE;
            }
        }
        size_t *shared = DADL_NEW(cx, size_t, width);
        size_t found = 0;
        for (size_t j = 0; j < width; j++) {
            shared[found] = j;
            found += !lacked[j];
        }
        if (found > 0 && found < width) {
            *table = dadl_table_pick_columns(cx, table, shared, found);
            dadl_note(cx, "unshared-columns", table->path,
                      "left out %zu of its %zu features, which another file lacks", width - found,
                      width);
        }
    }
}

/* As match(), but NULL if they share no name, and a failure if they share only some. */
static const size_t *positions(dadl_context *cx, const dadl_table *a, const dadl_table *b)
{
    const size_t *at = match(cx, a, b);
    const char *missing = NULL;
    bool shared = false;
    for (size_t j = dadl_table_width(a); j-- > 0;) {
        missing = at[j] == DADL_NOWHERE ? a->columns[j] : missing;
        shared = shared || at[j] != DADL_NOWHERE;
    }
    if (shared && missing) {
        dadl_fail(cx,
                  "%s: has no column '%.80s', which %s has; add it or leave it out with --ignore. "
                  "If the domains have unlike features, give them unlike names",
                  b->path, missing, a->path);
    }
    return shared ? at : NULL;
}

static void reorder(dadl_context *cx, dadl_table *table, const size_t *at)
{
    const size_t width = dadl_table_width(table);
    size_t j = 0;
    while (j < width && at[j] == j) {
        j++;
    }
    if (j < width) {
        *table = dadl_table_pick_columns(cx, table, at, width);
    }
}

void dadl_reconcile(dadl_context *cx, dadl_table *tables, size_t count)
{
    check_unmatched(cx, tables, count);
    widen_sparse(cx, tables, count);
    find_numeric_headers(cx, tables, count);
    cut_to_shared(cx, tables, count);
    for (size_t t = 1; t < count; t++) {
        for (size_t s = 0; s < t && tables[t].columns; s++) {
            /* Each must have all the columns of the other. */
            if (tables[s].columns && positions(cx, &tables[t], &tables[s])) {
                reorder(cx, &tables[t], positions(cx, &tables[s], &tables[t]));
                tables[t].columns = tables[s].columns;
                break;
            }
        }
    }
}
