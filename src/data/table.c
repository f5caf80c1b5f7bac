#include "data/table.h"

#include "core/limits.h"
#include "core/text.h"
#include "core/wording.h"
#include "data/typed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

size_t dadl_table_rows(const dadl_table *table)
{
    return table->x ? table->x->size1 : table->compressed->rows;
}

size_t dadl_table_width(const dadl_table *table)
{
    return table->x ? table->x->size2 : table->compressed->columns;
}

dadl_layout dadl_layout_of(const dadl_table *table)
{
    return (dadl_layout){.width = dadl_table_width(table),
                         .columns = table->columns,
                         .sparse = table->sparse,
                         .zero_based = table->zero_based,
                         .positions = table->positions,
                         .file_width = table->file_width,
                         .missing = table->missing,
                         .label = table->label,
                         .resampled = table->resampled};
}

void dadl_require_size(dadl_context *cx, const char *path, size_t rows, size_t columns)
{
    if (columns > DADL_MAX_COLUMNS) {
        dadl_fail(cx, "%s: has %zu columns, and the limit is %zu; select or hash the features",
                  path, columns, DADL_MAX_COLUMNS);
    }
    if (rows > DADL_MAX_ROWS) {
        dadl_fail(cx, "%s: has at least %zu rows, and the limit is %zu; use a sample of them", path,
                  rows, DADL_MAX_ROWS);
    }
    const size_t bytes = rows * columns * sizeof(double);
    if (bytes > DADL_MAX_DATA_BYTES) {
        dadl_fail(cx,
                  "%s: %zu rows of %zu columns need %.1f GiB, and the limit is %zu GiB; use fewer "
                  "rows or columns",
                  path, rows, columns, ldexp((double)bytes, -30), DADL_MAX_DATA_BYTES >> 30U);
    }
}

/* Copies of texts, in one allocation. */
static const char **copy_texts(dadl_context *cx, const char *const *texts, size_t count)
{
    size_t bytes = count * sizeof(char *);
    for (size_t k = 0; k < count; k++) {
        bytes += strlen(texts[k]) + 1;
    }
    const char **copies = dadl_alloc(cx, bytes, 1);
    char *next = (char *)(copies + count);
    for (size_t k = 0; k < count; k++) {
        copies[k] = next;
        next = stpcpy(next, texts[k]) + 1;
    }
    return copies;
}

/* The distinct cells in order of appearance.  Writes each cell's position among them, or NaN for a
 * gap, to every `stride`th entry of `codes`. */
static dadl_texts distinct(dadl_context *cx, const char *const *cells, size_t count, double *codes,
                           size_t stride)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t room = 2 * count + 1;
    uint32_t *slots = DADL_NEW(cx, uint32_t, room); /* a position plus 1, by open addressing */
    const char **levels = DADL_NEW(cx, const char *, count);
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!cells[i] || !*cells[i] || dadl_is_error_cell(cells[i])) {
            codes[i * stride] = NAN;
            continue;
        }
        size_t at = XXH3_64bits(cells[i], strlen(cells[i])) % room;
        while (slots[at] && strcmp(levels[slots[at] - 1], cells[i]) != 0) {
            at = (at + 1) % room;
        }
        if (!slots[at]) {
            levels[found++] = cells[i];
            slots[at] = found;
        }
        codes[i * stride] = slots[at] - 1;
    }
    return (dadl_texts){dadl_keep(cx, mark, copy_texts(cx, levels, found)), found};
}

void dadl_set_texts(dadl_context *cx, dadl_table *table, size_t j, const char *const *cells)
{
    gsl_matrix *x = table->x;
    if (!table->levels) {
        table->levels = DADL_NEW(cx, dadl_texts, x->size2);
    }
    table->levels[j] = distinct(cx, cells, x->size1, x->data + j, x->tda);
}

/* Some items of a list that may be NULL. */
static void *pick(dadl_context *cx, const void *list, size_t size, const size_t *at, size_t count)
{
    char *picked = list ? dadl_alloc(cx, count, size) : NULL;
    for (size_t k = 0; list && k < count; k++) {
        memcpy(picked + k * size, (const char *)list + at[k] * size, size);
    }
    return picked;
}

dadl_table dadl_table_pick_rows(dadl_context *cx, const dadl_table *table, const size_t *rows,
                                size_t count)
{
    dadl_table part = *table;
    if (table->x) {
        part.x = dadl_pick_rows(cx, table->x, rows, count);
    } else {
        part.compressed = dadl_sparse_pick_rows(cx, table->compressed, rows, count);
    }
    part.labels = pick(cx, table->labels, sizeof(char *), rows, count);
    part.values = pick(cx, table->values, sizeof(double), rows, count);
    part.ids = pick(cx, table->ids, sizeof(char *), rows, count);
#define PICK(option, list, type) part.list = pick(cx, table->list, sizeof(type), rows, count);
    DADL_SIDE_COLUMNS(PICK)
    part.kept = pick(cx, table->kept, table->kept_names.count * sizeof(char *), rows, count);
    part.lines = pick(cx, table->lines, sizeof(size_t), rows, count);
    return part;
}

dadl_table dadl_table_pick_columns(dadl_context *cx, const dadl_table *table, const size_t *columns,
                                   size_t count)
{
    dadl_table part = dadl_dense_table(cx, table);
    const gsl_matrix *whole = part.x;
    part.x = dadl_zeros(cx, whole->size1, count);
    for (size_t i = 0; i < whole->size1; i++) {
        for (size_t k = 0; k < count; k++) {
            DADL_AT(part.x, i, k) = DADL_AT(whole, i, columns[k]);
        }
    }
    part.columns = pick(cx, table->columns, sizeof(char *), columns, count);
    part.levels = pick(cx, table->levels, sizeof(dadl_texts), columns, count);
    part.categorical = pick(cx, table->categorical, sizeof(bool), columns, count);
    part.positions = pick(cx, table->positions, sizeof(size_t), columns, count);
    return part;
}

dadl_table dadl_dense_table(dadl_context *cx, const dadl_table *table)
{
    dadl_table dense = *table;
    const dadl_sparse *a = table->compressed;
    if (!table->x) {
        dadl_require_size(cx, table->path, a->rows, a->columns);
        dense.x = dadl_dense_rows(cx, a, 0, a->rows);
        dense.compressed = NULL;
    }
    return dense;
}

/* The most values of a domain column.  More are a measurement or an identifier, named by mistake.
 */
enum { MOST_DOMAINS = 1000 };

dadl_table *dadl_split_table(dadl_context *cx, const dadl_table *table, const char *to,
                             size_t *count)
{
    if (!table->domains) {
        dadl_fail(cx, "%s: has no domain column; name one with " DADL_OPTION("domain"),
                  table->path);
    }
    const size_t rows = dadl_table_rows(table);
    double *codes = DADL_NEW(cx, double, rows);
    const dadl_texts values = distinct(cx, table->domains, rows, codes, 1);
    if (values.count < 2 || values.count > MOST_DOMAINS) {
        dadl_fail(cx,
                  "%s: the domain column has %zu distinct value%s, and needs from 2 to %d; name "
                  "another with " DADL_OPTION("domain"),
                  table->path, values.count, values.count == 1 ? "" : "s", MOST_DOMAINS);
    }
    char number[DADL_NUMBER_SIZE];
    to = dadl_plain_label(to, number);
    size_t target = 0;
    while (target < values.count && strcmp(values.texts[target], to) != 0) {
        target++;
    }
    if (target == values.count) {
        dadl_fail(cx, "%s: no row has the domain '%.80s'; %s", table->path, to,
                  dadl_suggest(cx, to, values.texts, values.count));
    }
    dadl_table *parts = DADL_NEW(cx, dadl_table, values.count);
    size_t *members = DADL_NEW(cx, size_t, rows);
    size_t homeless = rows;
    for (size_t d = 0; d < values.count; d++) {
        const size_t value = d + 1 == values.count ? target : d + (d >= target);
        size_t size = 0;
        for (size_t i = 0; i < rows; i++) {
            members[size] = i;
            size += codes[i] == (double)value;
        }
        parts[d] = dadl_table_pick_rows(cx, table, members, size);
        parts[d].path = dadl_format(cx, "%s (%.80s)", table->path, values.texts[value]);
        homeless -= size;
    }
    if (homeless) {
        dadl_note(cx, "no-domain", table->path, "left out %s without a domain",
                  dadl_counted(cx, homeless, "row"));
    }
    *count = values.count;
    return parts;
}

const char *dadl_column_name(dadl_context *cx, const dadl_table *table, size_t j)
{
    return table->columns
               ? dadl_format(cx, "'%.80s'", table->columns[j])
               : dadl_format(cx, "column %zu", (table->positions ? table->positions[j] : j) + 1);
}

const char *dadl_cell_place(dadl_context *cx, const dadl_table *table, size_t i, size_t j)
{
    const size_t row = table->lines ? table->lines[i] : i + 1;
    const size_t column = (table->positions ? table->positions[j] : j) + 1;
    const char *name = table->columns ? dadl_format(cx, " (%.80s)", table->columns[j]) : "";
    if (table->transposed) {
        return dadl_format(cx, "%s: column %zu, row %zu%s", table->path, row, column, name);
    }
    return dadl_format(cx, "%s: %s %zu, column %zu%s", table->path, table->lines ? "line" : "row",
                       row, column, name);
}

void dadl_require_numbers(dadl_context *cx, const dadl_table *table)
{
    for (size_t i = 0; table->x && i < table->x->size1; i++) {
        const double *row = dadl_row(table->x, i);
        for (size_t j = 0; j < table->x->size2; j++) {
            if (!isfinite(row[j])) {
                dadl_fail(cx, "%s is a missing or infinite value; fill it in, or drop the row",
                          dadl_cell_place(cx, table, i, j));
            }
            if (!table->levels || !table->levels[j].count) {
                continue;
            }
            /* Text among numbers is the likelier fault, so that is the cell to name. */
            const char *const *levels = table->levels[j].texts;
            size_t at = i;
            for (size_t k = table->x->size1; k-- > i;) {
                const double code = DADL_AT(table->x, k, j);
                double value = 0;
                at = isnan(code) || dadl_parse_number(levels[(size_t)code], &value) ? at : k;
            }
            dadl_fail(cx, "%s: '%.40s' is not a number; correct it, or leave the column out",
                      dadl_cell_place(cx, table, at, j), levels[(size_t)DADL_AT(table->x, at, j)]);
        }
    }
}

void dadl_add_text(dadl_context *cx, dadl_texts *list, const char *text)
{
    const char **texts = DADL_NEW(cx, const char *, list->count + 1);
    for (size_t k = 0; k < list->count; k++) {
        texts[k] = list->texts[k];
    }
    texts[list->count++] = text;
    list->texts = texts;
}

const char *dadl_number_label(double value, char text[DADL_NUMBER_SIZE])
{
    if (isnan(value)) {
        return "";
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, DADL_NUMBER_SIZE, "%.*g", digits, value + 0.0); /* no "-0" */
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    return text;
}

const char *dadl_plain_label(const char *label, char text[DADL_NUMBER_SIZE])
{
    double value = 0;
    const bool whole = strchr(label, '.') && label[strlen(label) - 1] != '.' &&
                       dadl_parse_number(label, &value) && value == floor(value) &&
                       fabs(value) < 1e15;
    return whole ? dadl_number_label(value, text) : label;
}
