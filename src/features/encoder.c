/* Applying the encoder. */
#include "features/encoder.h"

#include "core/limits.h"
#include "core/text.h"
#include "data/columns.h"
#include "data/names.h"
#include "features/encoder_column.h"
#include "features/encoder_entries.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of the columns with new values, and of the sentinels, this many get a notice. */
enum { MOST_NAMED = 8 };

/* The table with the layout's columns. */
static dadl_table arranged(dadl_context *cx, const dadl_table *table, const dadl_layout *layout)
{
    const size_t width = dadl_table_width(table);
    if (table->columns && layout->columns && width > 0) {
        const dadl_column_match match =
            dadl_find_features(cx, table->path, layout, (dadl_texts){table->columns, width});
        return dadl_with_columns(cx, table, (dadl_texts){layout->columns, layout->width}, &match);
    }
    if (layout->resampled) {
        dadl_fail(cx,
                  "%s: does not name its wavelengths, which differed between the domains in "
                  "training; give it a header",
                  table->path);
    }
    if (width != layout->width) {
        dadl_fail(
            cx,
            "%s: has %zu features where %zu are expected; give the same features as in training",
            table->path, width, layout->width);
    }
    return *table;
}

static bool is_all_numeric(const dadl_recipe *recipe)
{
    return recipe->values.count == 0 && recipe->fills->size2 == recipe->kinds->size2;
}

/* What a pass over the cells came upon. */
typedef struct {
    bool gaps;
    bool *novel; /* for each column */
    double sentinels[MOST_NAMED];
    size_t sentinel_count;
} findings;

static inline bool is_sentinel(const dadl_recipe *recipe, size_t j, double value, findings *seen)
{
    if (!recipe->limits || !dadl_is_sentinel(recipe->limits->data + j * DADL_LIMITS, value)) {
        return false;
    }
    size_t k = 0;
    while (k < seen->sentinel_count && seen->sentinels[k] != value) {
        k++;
    }
    if (k == seen->sentinel_count && k < MOST_NAMED) {
        seen->sentinels[seen->sentinel_count++] = value;
    }
    return true;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The position of a cell among a column's categories, or their number.  A number that is none of
 * them as it is spelt, such as 2.50, may be one by its value. */
static size_t place_among(dadl_texts values, const dadl_table *table, size_t j, double cell)
{
    char number[DADL_NUMBER_SIZE];
    const char *text = dadl_category_of(table, j, cell, number);
    const char *const *found =
        bsearch(&text, values.texts, values.count, sizeof(char *), compare_texts);
    if (!found && dadl_parse_number(text, &cell) && !strpbrk(text, "xX")) {
        text = dadl_number_label(cell, number);
        found = bsearch(&text, values.texts, values.count, sizeof(char *), compare_texts);
    }
    return found ? (size_t)(found - values.texts) : values.count;
}

/* The same for each text of a column, which may also be one of them in another case. */
static size_t *places_among(dadl_context *cx, dadl_texts values, const dadl_table *table, size_t j)
{
    const dadl_texts levels = table->levels[j];
    const char **all = DADL_NEW(cx, const char *, values.count + levels.count);
    memcpy(all, values.texts, values.count * sizeof *all);
    memcpy(all + values.count, levels.texts, levels.count * sizeof *all);
    const size_t *first = NULL;
    size_t *places = DADL_NEW(cx, size_t, levels.count);
    for (size_t k = 0; k < levels.count; k++) {
        places[k] = place_among(values, table, j, (double)k);
        if (places[k] == values.count) {
            first = first ? first : dadl_first_spellings(cx, all, values.count + levels.count);
            places[k] = DADL_MIN(first[values.count + k], values.count);
        }
    }
    return places;
}

/* Writes the indicators of column j.  A new value has none. */
static void indicate(dadl_context *cx, const dadl_table *table, size_t j, dadl_texts values,
                     const double *fills, gsl_matrix *x, findings *seen)
{
    const size_t levels = table->levels ? table->levels[j].count : 0;
    const size_t *places = levels ? places_among(cx, values, table, j) : NULL;
    for (size_t i = 0; i < x->size1; i++) {
        const double cell = DADL_AT(table->x, i, j);
        if (isnan(cell)) {
            memcpy(dadl_row(x, i), fills, values.count * sizeof(double));
            seen->gaps = true;
            continue;
        }
        const size_t k = levels ? places[(size_t)cell] : place_among(values, table, j, cell);
        if (k < values.count) {
            DADL_AT(x, i, k) = 1;
        }
        seen->novel[j] |= k == values.count;
    }
}

static void copy_numbers(dadl_context *cx, const dadl_table *table, size_t j,
                         const dadl_recipe *recipe, double fill, gsl_matrix *x, findings *seen)
{
    const double *numbers = dadl_numbers_of(
        cx, table, j,
        "the column held numbers in training, so correct it, or make it a gap with " DADL_OPTION(
            "missing"));
    for (size_t i = 0; i < x->size1; i++) {
        if (isinf(numbers[i])) {
            dadl_fail(cx, "%s is infinite; correct it, or make it NaN",
                      dadl_cell_place(cx, table, i, j));
        }
        DADL_AT(x, i, 0) =
            isnan(numbers[i]) || is_sentinel(recipe, j, numbers[i], seen) ? fill : numbers[i];
        seen->gaps |= isnan(numbers[i]) != 0;
    }
}

static gsl_matrix *features_of(dadl_context *cx, const dadl_table *table, const dadl_recipe *recipe,
                               findings *seen)
{
    const size_t rows = table->x->size1;
    const size_t width = recipe->fills->size2;
    if (rows * width * sizeof(double) > DADL_MAX_DATA_BYTES) {
        dadl_fail(cx,
                  "%s: its categories make %zu features, and %zu rows of those are past the limit "
                  "of %zu GiB; leave out columns with many values",
                  table->path, width, rows, DADL_MAX_DATA_BYTES >> 30U);
    }
    gsl_matrix *x = dadl_zeros(cx, rows, width);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t j = 0, feature = 0, value = 0; j < table->x->size2; j++, dadl_leave(cx, mark)) {
        const double kind = recipe->kinds->data[j];
        const double *fills = recipe->fills->data + feature;
        if (kind == DADL_NUMERIC) {
            copy_numbers(cx, table, j, recipe, *fills, dadl_columns(cx, x, feature++, 1), seen);
        } else if (kind > 0) {
            const dadl_texts values = {recipe->values.texts + value, (size_t)kind};
            indicate(cx, table, j, values, fills, dadl_columns(cx, x, feature, values.count), seen);
            feature += values.count;
            value += values.count;
        }
    }
    return x;
}

/* "age", "sex=male", or where the columns have no names, "column 3=male". */
static const char **feature_names(dadl_context *cx, const dadl_layout *layout,
                                  const dadl_recipe *recipe)
{
    const char **names = DADL_NEW(cx, const char *, recipe->fills->size2);
    for (size_t j = 0, feature = 0, value = 0; j < layout->width; j++) {
        const double kind = recipe->kinds->data[j];
        const char *name =
            layout->columns
                ? layout->columns[j]
                : dadl_format(cx, "column %zu", (layout->positions ? layout->positions[j] : j) + 1);
        if (kind == DADL_NUMERIC) {
            names[feature++] = name;
        }
        for (size_t k = 0; (double)k < kind; k++) {
            names[feature++] = dadl_format(cx, "%s=%s", name, recipe->values.texts[value++]);
        }
    }
    return names;
}

static const char *copied(dadl_context *cx, const char *text)
{
    return text ? dadl_format(cx, "%s", text) : NULL;
}

dadl_layout dadl_encoder_layout(dadl_context *cx, const dadl_encoder *encoder, size_t domain)
{
    const dadl_recipe *recipe = &encoder->recipes[domain];
    dadl_layout layout = recipe->layout;
    if (layout.columns) {
        dadl_bundle *copy = dadl_bundle_new(cx);
        dadl_put_texts(cx, copy, "columns", layout.columns, layout.width);
        layout.columns = dadl_find(copy, "columns")->texts;
    }
    if (layout.positions) {
        layout.positions = memcpy(DADL_NEW(cx, size_t, layout.width), layout.positions,
                                  layout.width * sizeof(size_t));
    }
    layout.missing = copied(cx, layout.missing);
    layout.label = copied(cx, layout.label);
    layout.fills_gaps = recipe->kinds != NULL;
    if (recipe->kinds) {
        bool *unused = DADL_NEW(cx, bool, layout.width);
        bool *categorical = DADL_NEW(cx, bool, layout.width);
        for (size_t j = 0; j < layout.width; j++) {
            unused[j] = recipe->kinds->data[j] == DADL_LEFT_OUT;
            categorical[j] = recipe->kinds->data[j] > 0;
        }
        layout.unused = unused;
        layout.categorical = categorical;
    }
    return layout;
}

size_t dadl_features_of_column(const dadl_encoder *encoder, size_t domain, size_t column)
{
    const gsl_matrix *kinds = encoder->recipes[domain].kinds;
    const double kind = kinds ? kinds->data[column] : DADL_NUMERIC;
    return kind > 0 ? (size_t)kind : kind == DADL_NUMERIC;
}

const char *const *dadl_feature_names(dadl_context *cx, const dadl_encoder *encoder, size_t domain)
{
    const dadl_recipe *recipe = &encoder->recipes[domain];
    return recipe->kinds && !is_all_numeric(recipe) ? feature_names(cx, &recipe->layout, recipe)
                                                    : recipe->layout.columns;
}

bool dadl_has_categories(const dadl_encoder *encoder)
{
    size_t d = 0;
    while (d < encoder->count && encoder->recipes[d].values.count == 0) {
        d++;
    }
    return d < encoder->count;
}

/* Whether a dense table of numbers needs no change. */
static bool is_clean(const dadl_table *table, const dadl_recipe *recipe, findings *seen)
{
    for (size_t i = 0; i < table->x->size1; i++) {
        const double *row = dadl_row(table->x, i);
        for (size_t j = 0; j < table->x->size2; j++) {
            if (!isfinite(row[j]) || is_sentinel(recipe, j, row[j], seen)) {
                return false;
            }
        }
    }
    return !table->levels;
}

/* For rows that are sparse, or were in training, where a gap is the usual value: zero. */
static dadl_table without_sentinels(dadl_context *cx, dadl_table table, const dadl_recipe *recipe,
                                    findings *seen)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_sparse *a = table.x ? dadl_sparse_of(cx, table.x) : table.compressed;
    dadl_sparse *clean = NULL;
    for (size_t k = 0; k < a->starts[a->rows]; k++) {
        const size_t j = recipe->kinds ? a->indices[k] : 0;
        if (is_sentinel(recipe, j, a->values[k], seen)) {
            clean = clean ? clean : dadl_sparse_rows(cx, a, 0, a->rows);
            clean->values[k] = recipe->kinds ? recipe->fills->data[j] : 0;
        }
    }
    if (!clean) {
        dadl_leave(cx, mark);
    } else if (table.x) {
        table.x = dadl_dense_rows(cx, clean, 0, a->rows);
    } else {
        table.compressed = clean;
    }
    return table;
}

static void tell(dadl_context *cx, const dadl_table *raw, const findings *seen)
{
    if (seen->gaps) {
        dadl_warn(cx, "gaps", raw->path, "gaps were filled with values from training");
    }
    for (size_t k = 0; k < seen->sentinel_count; k++) {
        dadl_warn(cx, "sentinels", raw->path,
                  "%.10g was taken for a gap where it lies far beyond a column's other values; if "
                  "it is real, fit with " DADL_OPTION_AS("set", "wild=keep"),
                  seen->sentinels[k]);
    }
    for (size_t j = 0, named = 0; j < dadl_table_width(raw) && named < MOST_NAMED; j++) {
        if (seen->novel[j]) {
            named++;
            dadl_warn(cx, "new-values", raw->path,
                      "%s has values that were rare or absent in training, which count as none of "
                      "its categories",
                      dadl_column_name(cx, raw, j));
        }
    }
}

dadl_table dadl_encode(dadl_context *cx, const dadl_encoder *encoder, size_t domain,
                       const dadl_table *table)
{
    const dadl_layout layout = dadl_encoder_layout(cx, encoder, domain);
    const dadl_recipe *recipe = &encoder->recipes[domain];
    const dadl_table raw = arranged(cx, table, &layout);
    dadl_table encoded = raw;
    findings seen = {.novel = DADL_NEW(cx, bool, layout.width)};
    if (!recipe->kinds || (!raw.x && is_all_numeric(recipe))) {
        dadl_require_numbers(cx, &raw);
        encoded = recipe->limits ? without_sentinels(cx, raw, recipe, &seen) : raw;
    } else if (!is_all_numeric(recipe) || !is_clean(&raw, recipe, &seen)) {
        encoded = dadl_dense_table(cx, &raw);
        encoded.x = features_of(cx, &encoded, recipe, &seen);
        encoded.levels = NULL;
        encoded.categorical = NULL;
        if (!is_all_numeric(recipe)) {
            encoded.columns = feature_names(cx, &layout, recipe);
            encoded.positions = NULL;
        }
    }
    tell(cx, &raw, &seen);
    return encoded;
}
