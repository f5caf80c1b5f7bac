/* Reading columns in memory as io/cells.c reads a file's: by the same options, and with the same
 * numbers and gaps among their texts.  A table that needs none of it is not copied. */
#include "api/frame.h"
#include "core/text.h"
#include "data/marks.h"
#include "data/names.h"
#include "data/typed.h"

#include <math.h>
#include <string.h>

typedef struct {
    dadl_table table;
    const dadl_table *given;   /* before any option declared a column categorical */
    const dadl_layout *known;  /* the columns of training, or of the first source; or NULL */
    const size_t *counterpart; /* each column's place among those, or DADL_NOWHERE */
    dadl_gap_marks marks;
    dadl_notation notation;
} reading;

/* The cells of column j as the names of groups. */
static const char **groups_in(dadl_context *cx, const dadl_table *table, size_t j)
{
    const dadl_table column = dadl_table_pick_columns(cx, table, &j, 1);
    const char **groups = DADL_NEW(cx, const char *, column.x->size1);
    for (size_t i = 0; i < column.x->size1; i++) {
        const double cell = DADL_AT(column.x, i, 0);
        groups[i] = column.levels && column.levels->count && !isnan(cell)
                        ? column.levels->texts[(size_t)cell]
                        : dadl_number_label(cell, DADL_NEW(cx, char, DADL_NUMBER_SIZE));
        groups[i] = dadl_means_missing(groups[i]) ? "" : groups[i];
    }
    return groups;
}

/* Takes the groups and the pairs, and returns how many columns the options leave for features, in
 * `places`. */
static size_t set_aside(dadl_context *cx, dadl_table *table, const dadl_options *options,
                        size_t *places)
{
    const size_t width = dadl_table_width(table);
    dadl_texts names = dadl_list_of(cx, options->ignore);
    const size_t ignored = names.count;
    if (options->group) {
        dadl_add_text(cx, &names, options->group);
    }
    if (options->pairs) {
        dadl_add_text(cx, &names, options->pairs);
    }
    bool *aside = DADL_NEW(cx, bool, width);
    for (size_t k = 0; k < names.count; k++) {
        const size_t j = dadl_find_column(table->columns, NULL, width, names.texts[k]);
        if (j == DADL_NOWHERE) {
            dadl_add_text(cx, &table->unmatched, names.texts[k]);
            continue;
        }
        aside[j] = true;
        if (k >= ignored) {
            *(k == ignored && options->group ? &table->groups : &table->pairs) =
                groups_in(cx, table, j);
        }
    }
    size_t count = 0;
    for (size_t j = 0; j < width; j++) {
        places[count] = j;
        count += !aside[j];
    }
    return count;
}

/* The columns that have no other use.  A later table's are found by their names or else, if it is
 * as wide as that of training, in the same places. */
static dadl_table features_of(dadl_context *cx, dadl_table table, const dadl_options *options,
                              const dadl_layout *like)
{
    const size_t width = dadl_table_width(&table);
    if (like && (width == like->width || (like->columns && table.columns))) {
        return table;
    }
    const size_t *places = NULL;
    size_t count = 0;
    if (like && like->positions && width == like->file_width) {
        places = like->positions;
        count = like->width;
    } else if (options->ignore || options->group || options->pairs) {
        size_t *rest = DADL_NEW(cx, size_t, width);
        count = set_aside(cx, &table, options, rest);
        places = count < width ? rest : NULL;
    }
    if (places && count == 0) {
        dadl_fail(cx, "%s: has no features; name fewer columns with " DADL_OPTION("ignore"),
                  table.path);
    }
    if (places) {
        table = dadl_table_pick_columns(cx, &table, places, count);
        table.positions = memcpy(DADL_NEW(cx, size_t, count), places, count * sizeof *places);
        table.file_width = width;
    }
    return table;
}

/* A text column's distinct values without the blanks around them, and "" for gaps.  In a column
 * that came as categories, as in one that ARFF declares, NA is a category. */
static const char **values_of(dadl_context *cx, const reading *r, size_t j)
{
    const dadl_texts levels = r->table.levels[j];
    const bool declared = r->given->categorical && r->given->categorical[j];
    const char **values = DADL_NEW(cx, const char *, levels.count);
    for (size_t k = 0; k < levels.count; k++) {
        size_t size = strlen(levels.texts[k]);
        const char *start = dadl_trim(levels.texts[k], &size);
        const char *text = start[size] ? dadl_format(cx, "%.*s", (int)size, start) : start;
        double value = 0;
        value = dadl_parse_number(text, &value) ? value : NAN;
        const bool gap =
            dadl_is_marked(r->marks, j, text, value) || (!declared && dadl_means_missing(text));
        values[k] = gap ? "" : text;
    }
    return values;
}

/* Whether a column holds categories, so that 250.10 is not 250.1. */
static bool is_verbatim(const reading *r, size_t j, const char *const *values)
{
    const size_t theirs = r->counterpart[j];
    if ((r->table.categorical && r->table.categorical[j]) ||
        (theirs != DADL_NOWHERE && r->known->categorical && r->known->categorical[theirs])) {
        return true;
    }
    size_t words = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < r->table.x->size1; i++) {
        const double code = DADL_AT(r->table.x, i, j);
        const char *text = isnan(code) ? "" : values[(size_t)code];
        if (*text && strcmp(text, ".") != 0) {
            *(dadl_is_word(text) ? &words : &numbers) += 1;
        }
    }
    return words >= DADL_MAX(numbers, 1);
}

/* Rewrites a text column.  It stays one only if some cell is no number. */
static void read_texts(dadl_context *cx, reading *r, size_t j, const char *const *values,
                       bool verbatim)
{
    gsl_matrix *x = r->table.x;
    const char **cells = DADL_NEW(cx, const char *, x->size1);
    dadl_column_notation notation = {0};
    bool words = false;
    for (size_t i = 0; i < x->size1; i++) {
        double *cell = &DADL_AT(x, i, j);
        const char *text = isnan(*cell) ? "" : values[(size_t)*cell];
        *cell = NAN;
        if (!*text || (!verbatim && strcmp(text, ".") == 0)) {
            continue;
        }
        const char *problem =
            verbatim ? NULL : dadl_read_typed(&r->notation, &notation, text, cell);
        if (problem) {
            dadl_fail(cx, "%s: '%.40s' %s", dadl_cell_place(cx, &r->table, i, j), text, problem);
        }
        cells[i] = isnan(*cell) ? text : NULL;
        words |= cells[i] != NULL;
        *cell = dadl_is_marked(r->marks, j, "", *cell) ? NAN : *cell;
    }
    r->table.levels[j] = (dadl_texts){0};
    for (size_t i = 0; words && i < x->size1; i++) {
        if (!isnan(DADL_AT(x, i, j))) {
            cells[i] = dadl_number_label(DADL_AT(x, i, j), DADL_NEW(cx, char, DADL_NUMBER_SIZE));
        }
    }
    if (words) {
        dadl_set_texts(cx, &r->table, j, cells);
    }
}

/* All columns show the decimal mark before any is read. */
static void read_cells(dadl_context *cx, reading *r, const char *usual_decimal)
{
    gsl_matrix *x = r->table.x;
    const char ***values = DADL_NEW(cx, const char **, x->size2);
    bool *verbatim = DADL_NEW(cx, bool, x->size2);
    for (size_t j = 0; r->table.levels && j < x->size2; j++) {
        if (r->table.levels[j].count) {
            values[j] = values_of(cx, r, j);
            verbatim[j] = is_verbatim(r, j, values[j]);
        }
        for (size_t k = 0; !verbatim[j] && k < r->table.levels[j].count; k++) {
            dadl_preview_typed(&r->notation, values[j][k]);
        }
    }
    if (!r->notation.decimal && usual_decimal) {
        r->notation.decimal = *usual_decimal;
    }
    for (size_t j = 0; j < x->size2; j++) {
        if (r->table.levels && values[j]) {
            read_texts(cx, r, j, values[j], verbatim[j]);
        }
        for (size_t i = 0; !values[j] && r->marks.count && i < x->size1; i++) {
            double *cell = &DADL_AT(x, i, j);
            *cell = dadl_is_marked(r->marks, j, "", *cell) ? NAN : *cell;
        }
    }
}

static const size_t *counterparts(dadl_context *cx, const dadl_table *table,
                                  const dadl_layout *known)
{
    const size_t width = dadl_table_width(table);
    if (known && known->columns && table->columns) {
        return dadl_match_names(cx, table->columns, width, known->columns, known->width);
    }
    size_t *places = DADL_NEW(cx, size_t, width);
    for (size_t j = 0; j < width; j++) {
        places[j] = known && known->width == width ? j : DADL_NOWHERE;
    }
    return places;
}

/* Adds the marks that a model remembers, whose columns may be elsewhere here. */
static void inherit_marks(dadl_context *cx, reading *r)
{
    dadl_gap_marks theirs = {0};
    dadl_add_marks(cx, &theirs, r->known, &(dadl_texts){0});
    dadl_gap_mark *marks = DADL_NEW(cx, dadl_gap_mark, r->marks.count + theirs.count);
    memcpy(marks, r->marks.marks, r->marks.count * sizeof *marks);
    r->marks.marks = marks;
    const size_t width = dadl_table_width(&r->table);
    for (size_t k = 0; k < theirs.count; k++) {
        dadl_gap_mark mark = theirs.marks[k];
        if (mark.feature != DADL_NOWHERE) {
            size_t j = 0;
            while (j < width && r->counterpart[j] != mark.feature) {
                j++;
            }
            mark.feature = j; /* of no cell, if the column is not here */
        }
        marks[r->marks.count++] = mark;
    }
}

/* Of the first source: its columns, and which of them hold categories. */
static const dadl_layout *layout_beside(dadl_context *cx, const dadl_table *first)
{
    dadl_layout *layout = DADL_NEW(cx, dadl_layout, 1);
    *layout = (dadl_layout){dadl_table_width(first), first->columns};
    bool *categorical = DADL_NEW(cx, bool, layout->width);
    for (size_t j = 0; j < layout->width; j++) {
        categorical[j] = (first->categorical && first->categorical[j]) ||
                         (first->levels && first->levels[j].count);
    }
    layout->categorical = categorical;
    return layout;
}

static const char **without_errors(dadl_context *cx, const char **labels, size_t rows)
{
    const char **kept = labels ? DADL_NEW(cx, const char *, rows) : NULL;
    for (size_t i = 0; kept && i < rows; i++) {
        kept[i] = dadl_is_error_cell(labels[i]) ? "" : labels[i];
    }
    return kept;
}

static void *copy_of(dadl_context *cx, const void *list, size_t count, size_t size)
{
    return list ? memcpy(dadl_alloc(cx, count, size), list, count * size) : NULL;
}

dadl_table dadl_read_in_memory(dadl_context *cx, const dadl_options *options,
                               const dadl_table *table, dadl_purpose purpose)
{
    dadl_layout like = {0};
    if (purpose.model) {
        like = dadl_encoder_layout(cx, purpose.model->encoder, purpose.domain);
    }
    const dadl_table given = features_of(cx, *table, options, purpose.model ? &like : NULL);
    const size_t width = dadl_table_width(&given);
    reading r = {given, &given};
    r.table.labels = without_errors(cx, given.labels, dadl_table_rows(&given));
    r.table.missing = options->missing;
    if (!given.levels && !options->missing && !options->categorical && !like.missing) {
        return r.table;
    }
    r.known = purpose.model ? &like : purpose.first ? layout_beside(cx, purpose.first) : NULL;
    r.counterpart = counterparts(cx, &given, r.known);
    const dadl_layout own = dadl_layout_of(&r.table);
    dadl_add_marks(cx, &r.marks, &own, &r.table.unmatched);
    if (like.missing) {
        inherit_marks(cx, &r);
    }
    r.table = dadl_dense_table(cx, &r.table);
    r.table.x = r.table.x == table->x ? dadl_copy(cx, table->x) : r.table.x;
    r.table.levels = copy_of(cx, given.levels, width, sizeof(dadl_texts));
    r.table.categorical = copy_of(cx, given.categorical, width, sizeof(bool));
    dadl_declare_categorical(cx, &r.table, width, options->categorical);
    if (options->decimal) {
        const char *const marks[] = {".", ","};
        r.notation.decimal = *marks[dadl_lookup(cx, "decimal mark", options->decimal, marks, 2)];
    }
    read_cells(cx, &r, purpose.model ? purpose.model->reading.decimal : NULL);
    return r.table;
}
