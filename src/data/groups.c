#include "data/groups.h"

#include "core/wording.h"
#include "data/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_PAIRS = 500,  /* of rows that are compared to see how easily two can be equal */
    LEAST_DISTINCT = 6 /* rows that can show it */
};

typedef struct {
    uint64_t key;
    size_t row;
    const double *values; /* of a dense row */
} keyed;

static int by_key(const void *left, const void *right)
{
    const keyed *a = left;
    const keyed *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->row > b->row) - (a->row < b->row);
}

/* Sets are trees, each with its first row for a root. */
static size_t root_of(size_t *parents, size_t row)
{
    while (parents[row] != row) {
        row = parents[row] = parents[parents[row]];
    }
    return row;
}

/* Joins sorted rows of equal key, and returns how many repeat one. */
static size_t join(const keyed *rows, size_t count, size_t *parents)
{
    size_t repeats = 0;
    for (size_t i = 1; i < count; i++) {
        if (rows[i].key == rows[i - 1].key) {
            const size_t a = root_of(parents, rows[i - 1].row);
            const size_t b = root_of(parents, rows[i].row);
            parents[DADL_MAX(a, b)] = DADL_MIN(a, b);
            repeats++;
        }
    }
    return repeats;
}

static keyed keyed_by_cells(const dadl_table *table, size_t i, size_t row)
{
    if (table->x) {
        const double *values = dadl_row(table->x, i);
        return (keyed){XXH3_64bits(values, table->x->size2 * sizeof *values), row, values};
    }
    const dadl_sparse *a = table->compressed;
    uint64_t key = 0;
    for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
        const double entry[] = {a->indices[k], a->values[k]};
        key = a->values[k] == 0 ? key : XXH3_64bits_withSeed(entry, sizeof entry, key);
    }
    return (keyed){key, row};
}

/* Returns whether row i has a text. */
static bool key_by_text(keyed *to, const char *const *texts, size_t i, size_t row)
{
    const char *text = texts && texts[i] ? texts[i] : "";
    *to = (keyed){*text ? XXH3_64bits(text, strlen(text)) : 0, row};
    return *text;
}

/* With a few columns of a few values, as in a short questionnaire, independent rows are often
 * equal, and later rows will be too.  Equal rows are copies only if chance would make no such pair.
 * That chance is taken as the product, over the columns, of how often unequal rows agree there. */
static bool could_coincide(dadl_context *cx, const keyed *rows, size_t count, size_t width)
{
    double *agree = DADL_NEW(cx, double, width);
    double distinct = 1;
    double pairs = 0;
    for (size_t i = 1; i < count; i++) {
        if (!rows[i].values || !rows[i - 1].values) {
            return false;
        }
        const bool differ = rows[i].key != rows[i - 1].key;
        distinct += differ;
        for (size_t j = 0; differ && pairs < MOST_PAIRS && j < width; j++) {
            agree[j] += rows[i].values[j] == rows[i - 1].values[j];
        }
        pairs += differ && pairs < MOST_PAIRS;
    }
    double expected = log(distinct * distinct / 2);
    for (size_t j = 0; j < width; j++) {
        expected += log((agree[j] + 1) / (pairs + 1));
    }
    return expected > 0 || distinct < LEAST_DISTINCT;
}

const size_t *dadl_find_groups(dadl_context *cx, const dadl_table *tables, size_t count)
{
    size_t total = 0;
    size_t width = SIZE_MAX;
    for (const dadl_table *t = tables; t < tables + count; t++) {
        total += dadl_table_rows(t);
        width = DADL_MIN(width, dadl_table_width(t));
    }
    const dadl_mark mark = dadl_enter(cx);
    size_t *parents = DADL_NEW(cx, size_t, total);
    keyed *by_name = DADL_NEW(cx, keyed, total);
    keyed *by_sample = DADL_NEW(cx, keyed, total);
    size_t paired = 0;
    keyed *by_cells = DADL_NEW(cx, keyed, total);
    size_t named = 0;
    size_t labelled = 0;
    size_t row = 0;
    for (const dadl_table *t = tables; t < tables + count; t++) {
        for (size_t i = 0; i < dadl_table_rows(t); i++, row++) {
            parents[row] = row;
            if (dadl_is_labelled(t, i)) {
                by_cells[labelled++] = keyed_by_cells(t, i, row);
                named += key_by_text(&by_name[named], t->groups, i, row);
                paired += key_by_text(&by_sample[paired], t->pairs, i, row);
            }
        }
    }
    qsort(by_name, named, sizeof(keyed), by_key);
    qsort(by_cells, labelled, sizeof(keyed), by_key);
    qsort(by_sample, paired, sizeof(keyed), by_key);
    const size_t twins = join(by_sample, paired, parents);
    const size_t fellows = join(by_name, named, parents);
    const size_t copies =
        could_coincide(cx, by_cells, labelled, width) ? 0 : join(by_cells, labelled, parents);
    if (named) {
        dadl_note(cx, "groups", NULL, "groups: %s in %s, which no fold splits",
                  dadl_counted(cx, named, "labelled row"),
                  dadl_counted(cx, named - fellows, "group"));
    }
    if (copies) {
        dadl_note(
            cx, "copies", NULL,
            "copies: %zu of the %zu labelled rows repeat another, and stay in one fold with it",
            copies, labelled);
    }
    for (row = 0; row < total; row++) {
        parents[row] = root_of(parents, row);
    }
    return dadl_keep(cx, mark, named || twins || copies ? parents : NULL);
}

static keyed *sorted_by_group(dadl_context *cx, const dadl_domain *domain)
{
    keyed *rows = DADL_NEW(cx, keyed, domain->x->size1);
    for (size_t i = 0; i < domain->x->size1; i++) {
        rows[i] = (keyed){domain->groups ? domain->groups[i] : i, i};
    }
    if (domain->groups) {
        qsort(rows, domain->x->size1, sizeof(keyed), by_key);
    }
    return rows;
}

dadl_grouping dadl_grouping_of(dadl_context *cx, const dadl_domain *domain)
{
    const keyed *rows = sorted_by_group(cx, domain);
    size_t *of = DADL_NEW(cx, size_t, domain->x->size1);
    size_t count = 0;
    for (size_t i = 0; i < domain->x->size1; i++) {
        count += i == 0 || rows[i].key != rows[i - 1].key;
        of[rows[i].row] = count - 1;
    }
    return (dadl_grouping){of, count};
}

size_t *dadl_groups_by_class(dadl_context *cx, const dadl_domain *domain, size_t classes)
{
    const keyed *rows = sorted_by_group(cx, domain);
    size_t *counts = DADL_NEW(cx, size_t, classes);
    uint64_t *last = DADL_NEW(cx, uint64_t, classes);
    for (const keyed *r = rows; r < rows + domain->x->size1; r++) {
        const size_t c = domain->y[r->row];
        counts[c] += counts[c] == 0 || last[c] != r->key;
        last[c] = r->key;
    }
    return counts;
}

static int by_key_alone(const void *left, const void *right)
{
    return by_key(&(keyed){((const keyed *)left)->key}, &(keyed){((const keyed *)right)->key});
}

void dadl_drop_groups(dadl_context *cx, dadl_domain *domains, size_t count, const dadl_domain *held)
{
    const keyed *gone = held->groups ? sorted_by_group(cx, held) : NULL;
    for (dadl_domain *d = domains; gone && d < domains + count; d++) {
        bool *flags = DADL_NEW(cx, bool, d->x->size1);
        size_t found = 0;
        for (size_t i = 0; d->groups && i < d->x->size1; i++) {
            flags[i] =
                bsearch(&(keyed){d->groups[i]}, gone, held->x->size1, sizeof(keyed), by_key_alone);
            found += flags[i];
        }
        if (found > 0 && found < d->x->size1) {
            *d = dadl_flagged(cx, d, flags, false);
        }
    }
}
