#include "data/dataset.h"

#include "core/limits.h"
#include "core/text.h"
#include "core/wording.h"
#include "data/groups.h"
#include "data/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int label_order(const void *left, const void *right)
{
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    const int by_bytes = strcmp(a, b);
    if (by_bytes == 0) {
        return 0;
    }
    double x = 0;
    double y = 0;
    const bool a_is_number = dadl_parse_number(a, &x);
    if (a_is_number != dadl_parse_number(b, &y)) {
        return a_is_number ? -1 : 1;
    }
    return a_is_number && x != y ? (x > y) - (x < y) : by_bytes;
}

bool dadl_is_labelled(const dadl_table *table, size_t row)
{
    return table->values ? !isnan(table->values[row])
                         : table->labels && table->labels[row] && *table->labels[row];
}

double *dadl_values_of(dadl_context *cx, const dadl_table *table)
{
    double *values = DADL_NEW(cx, double, dadl_table_rows(table));
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        values[i] = table->values ? table->values[i] : NAN;
        if (!table->values && dadl_is_labelled(table, i) &&
            !dadl_parse_number(table->labels[i], &values[i])) {
            dadl_fail(cx,
                      "%s: %s %zu: the response '%.40s' is no number; correct it or, if it marks a "
                      "gap, say " DADL_OPTION_AS("unlabelled", "'%.40s'"),
                      table->path, table->lines ? "line" : "row",
                      table->lines ? table->lines[i] : i + 1, table->labels[i], table->labels[i]);
        }
    }
    return values;
}

/* Where the label is, or belongs. */
static size_t place_of(const dadl_vocabulary *vocabulary, const char *label)
{
    size_t low = 0;
    for (size_t high = vocabulary->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (label_order(&vocabulary->names[middle], &label) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t dadl_class_of(const dadl_vocabulary *vocabulary, const char *label)
{
    const size_t at = place_of(vocabulary, label);
    const bool found = at < vocabulary->count && strcmp(vocabulary->names[at], label) == 0;
    return found ? at : vocabulary->count;
}

dadl_vocabulary dadl_vocabulary_of(dadl_context *cx, const dadl_table *tables, size_t count)
{
    const char **names = DADL_NEW(cx, const char *, DADL_MAX_CLASSES);
    dadl_vocabulary vocabulary = {names, 0};
    for (const dadl_table *t = tables; t < tables + count; t++) {
        for (size_t i = 0; i < dadl_table_rows(t); i++) {
            if (!dadl_is_labelled(t, i) ||
                dadl_class_of(&vocabulary, t->labels[i]) < vocabulary.count) {
                continue;
            }
            if (vocabulary.count == DADL_MAX_CLASSES) {
                dadl_fail(cx,
                          "%s: has more than the limit of %zu classes; check that its labels are "
                          "classes, not ids, and name a measurement with " DADL_OPTION("response"),
                          t->path, DADL_MAX_CLASSES);
            }
            const size_t at = place_of(&vocabulary, t->labels[i]);
            memmove(names + at + 1, names + at, (vocabulary.count++ - at) * sizeof *names);
            names[at] = t->labels[i];
        }
    }
    return vocabulary;
}

/* A table's distinct labels in their order of appearance, as the one column of another. */
static dadl_table as_column(dadl_context *cx, const dadl_table *table)
{
    dadl_table column = {.x = dadl_zeros(cx, table->labels ? dadl_table_rows(table) : 0, 1)};
    dadl_set_texts(cx, &column, 0, table->labels);
    return column;
}

void dadl_respell_labels(dadl_context *cx, dadl_table *tables, size_t count, dadl_vocabulary known)
{
    dadl_table *own = DADL_NEW(cx, dadl_table, count);
    size_t total = known.count;
    for (size_t d = 0; d < count; d++) {
        own[d] = as_column(cx, &tables[d]);
        total += own[d].levels->count;
    }
    const char **names = DADL_NEW(cx, const char *, total);
    size_t *owner = DADL_NEW(cx, size_t, total); /* the table, from 1 */
    for (size_t d = 0, at = 0; d <= count; d++) {
        const dadl_texts some = d ? *own[d - 1].levels : (dadl_texts){known.names, known.count};
        for (size_t k = 0; k < some.count; k++) {
            owner[at] = d;
            names[at++] = some.texts[k];
        }
    }
    size_t *first = dadl_first_spellings(cx, names, total);
    for (size_t k = 0; k < total; k++) {
        const bool letter =
            !*names[k] || !names[k][1] || (!dadl_starts_character(names[k][1]) && !names[k][2]);
        if (first[k] != k && owner[first[k]] == owner[k] && letter) {
            return;
        }
    }
    for (size_t d = 0, at = known.count; d < count; at += own[d++].levels->count) {
        bool changed = false;
        for (size_t k = at; k < at + own[d].levels->count; k++) {
            if (strcmp(names[k], names[first[k]]) == 0 ||
                dadl_class_of(&known, names[k]) < known.count) {
                first[k] = k;
            } else {
                changed = true;
                dadl_note(
                    cx, "spelling", tables[d].path,
                    "the label '%.80s' was taken for '%.80s'; if they are two classes, rename one",
                    names[k], names[first[k]]);
            }
        }
        const char **labels =
            changed ? DADL_NEW(cx, const char *, own[d].x->size1) : tables[d].labels;
        for (size_t i = 0; changed && i < own[d].x->size1; i++) {
            labels[i] =
                isnan(own[d].x->data[i]) ? "" : names[first[at + (size_t)own[d].x->data[i]]];
        }
        tables[d].labels = labels;
    }
}

dadl_vocabulary dadl_own_vocabulary(dadl_context *cx, dadl_vocabulary vocabulary)
{
    const char **names = DADL_NEW(cx, const char *, vocabulary.count);
    for (size_t c = 0; c < vocabulary.count; c++) {
        names[c] = dadl_format(cx, "%s", vocabulary.names[c]);
    }
    return (dadl_vocabulary){names, vocabulary.count};
}

dadl_rowset dadl_table_rowset(dadl_context *cx, const dadl_table *table)
{
    return table->x ? dadl_dense_rowset(table->x) : dadl_sparse_rowset(cx, table->compressed);
}

/* Weights that are all 1 are none. */
static const double *telling(dadl_context *cx, const char *name, const double *weights,
                             size_t count)
{
    bool ones = true;
    bool zeros = count > 0;
    for (size_t i = 0; i < count; i++) {
        ones &= weights[i] == 1;
        zeros &= weights[i] == 0;
    }
    if (zeros) {
        dadl_fail(cx, "%s: the weight of every labelled row is zero; leave those rows out", name);
    }
    return ones ? NULL : weights;
}

/* The listed rows, which ascend, with no copy if they are consecutive. */
static dadl_rowset some_rows(dadl_context *cx, dadl_rowset x, const size_t *rows, size_t count)
{
    const bool consecutive = count == 0 || rows[count - 1] - rows[0] == count - 1;
    return consecutive ? dadl_rowset_block(cx, x, count ? rows[0] : 0, count)
                       : dadl_rowset_pick(cx, x, rows, count);
}

static dadl_domain domain_of(dadl_context *cx, const dadl_table *table, dadl_rowset x,
                             const size_t *groups, const dadl_vocabulary *vocabulary)
{
    const size_t rows = x.dense->size1;
    size_t *with = DADL_NEW(cx, size_t, rows);
    size_t *without = DADL_NEW(cx, size_t, rows);
    size_t labelled = 0;
    for (size_t i = 0; i < rows; i++) {
        *(dadl_is_labelled(table, i) ? &with[labelled++] : &without[i - labelled]) = i;
    }
    /* The lists of the labelled rows are picked as those of a domain without features. */
    const dadl_domain lists = {dadl_zeros(cx, rows, 0), .weights = table->weights,
                               .values = table->values, .groups = groups};
    dadl_domain domain = dadl_pick_labelled(cx, &lists, with, labelled);
    size_t *y = DADL_NEW(cx, size_t, labelled);
    for (size_t k = 0; !table->values && k < labelled; k++) {
        y[k] = dadl_class_of(vocabulary, table->labels[with[k]]);
    }
    const dadl_rowset known = some_rows(cx, x, with, labelled);
    domain.x = known.dense;
    domain.sparse_x = known.sparse;
    domain.y = y;
    domain.weights = domain.weights ? telling(cx, table->path, domain.weights, labelled) : NULL;
    dadl_set_unlabelled(&domain, some_rows(cx, x, without, rows - labelled));
    return domain;
}

dadl_domain dadl_domain_of(dadl_context *cx, const dadl_table *table,
                           const dadl_vocabulary *classes)
{
    return domain_of(cx, table, dadl_table_rowset(cx, table), NULL, classes);
}

/* The rows that name a sample. */
static dadl_table paired_rows(dadl_context *cx, const dadl_table *table)
{
    size_t *rows = DADL_NEW(cx, size_t, dadl_table_rows(table));
    size_t count = 0;
    for (size_t i = 0; table->pairs && i < dadl_table_rows(table); i++) {
        rows[count] = i;
        count += table->pairs[i] && *table->pairs[i];
    }
    const dadl_table picked = dadl_table_pick_rows(cx, table, rows, count);
    return dadl_dense_table(cx, &picked);
}

static dadl_standards standards_of(dadl_context *cx, const dadl_table *sources, size_t count,
                                   const dadl_table *target)
{
    const dadl_table own = paired_rows(cx, target);
    dadl_standards all = {dadl_rows(cx, own.x, 0, 0), dadl_rows(cx, own.x, 0, 0)};
    for (const dadl_table *s = sources; s < sources + count; s++) {
        const dadl_table other = paired_rows(cx, s);
        const size_t rows = other.x->size2 == own.x->size2 ? own.x->size1 : 0;
        size_t *there = dadl_match_names(cx, own.pairs, rows, other.pairs, other.x->size1);
        size_t *here = DADL_NEW(cx, size_t, rows);
        size_t found = 0;
        for (size_t i = 0; i < rows; i++) {
            here[found] = i;
            there[found] = there[i];
            found += there[i] != DADL_NOWHERE;
        }
        if (found > 0) {
            all.source = dadl_stack(cx, all.source, dadl_pick_rows(cx, other.x, there, found));
            all.target = dadl_stack(cx, all.target, dadl_pick_rows(cx, own.x, here, found));
        }
    }
    if (all.source->size1 == 0) {
        dadl_fail(
            cx,
            "%s: shares no sample with a source that has its features; give a sample the same "
            "value in both, in the column of " DADL_OPTION("pairs"),
            target->path);
    }
    return all;
}

/* NULL if no table has pairs, or if there is no target. */
static const dadl_standards *all_standards(dadl_context *cx, const dadl_table *tables,
                                           size_t sources, size_t count)
{
    bool any = false;
    for (size_t d = 0; d < count; d++) {
        any |= tables[d].pairs && dadl_table_rows(&tables[sources]) > 0;
    }
    dadl_standards *standards = any ? DADL_NEW(cx, dadl_standards, count - sources) : NULL;
    for (size_t d = sources; any && d < count; d++) {
        standards[d - sources] = standards_of(cx, tables, sources, &tables[d]);
    }
    return standards;
}

dadl_dataset dadl_dataset_of(dadl_context *cx, const dadl_table *tables, size_t sources,
                             size_t targets, dadl_vocabulary classes)
{
    const size_t count = sources + targets;
    bool compressed = false;
    bool alike = true;
    for (size_t d = 0; d < count; d++) {
        compressed |= tables[d].compressed != NULL;
        alike &= dadl_table_width(&tables[d]) == dadl_table_width(tables);
    }
    const size_t *groups = dadl_find_groups(cx, tables, count);
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, count);
    for (size_t d = 0; d < count; d++) {
        const dadl_rowset x =
            compressed && alike
                ? dadl_sparse_rowset(cx, dadl_as_sparse(cx, dadl_table_rowset(cx, &tables[d])))
                : dadl_dense_rowset(dadl_dense_table(cx, &tables[d]).x);
        domains[d] = domain_of(cx, &tables[d], x, groups, &classes);
        groups = groups ? groups + x.dense->size1 : NULL;
        if (d < sources && domains[d].x->size1 == 0) {
            dadl_fail(cx, "%s: has no labels, which a source needs", tables[d].path);
        }
    }
    if (classes.count < 2 && !tables->values) {
        dadl_fail(cx, "%s: has only one class, '%.80s'; give rows of at least two classes",
                  tables[0].path, classes.names[0]);
    }
    return (dadl_dataset){tables,
                          classes,
                          {domains, sources, classes.count, .more_targets = targets - 1,
                           .standards = all_standards(cx, tables, sources, count)}};
}

dadl_dataset dadl_dataset_for(dadl_context *cx, const dadl_dataset *all, size_t target)
{
    const size_t sources = all->problem.sources;
    dadl_table *tables = DADL_NEW(cx, dadl_table, sources + 1);
    memcpy(tables, all->tables, sources * sizeof *tables);
    tables[sources] = all->tables[sources + target];
    return (dadl_dataset){tables, all->classes, dadl_with_target(cx, &all->problem, target)};
}
