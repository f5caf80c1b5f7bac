#include "api/frame.h"

#include "core/limits.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Columns that were added together.  They are put side by side when the frame is used. */
struct dadl_piece {
    dadl_table table;
    size_t end; /* the frame's width with this piece */
    const dadl_piece *earlier;
};

/* The arguments of whichever function was called. */
typedef struct {
    dadl_frame *frame;
    const char *const *names;
    size_t columns;
    const double *values;
    const char *const *texts;
    const size_t *starts, *indices;
    bool categorical, lent;
    const char ***list; /* of the frame, to be set to the texts */
} addition;

void dadl_work_on_frame(dadl_frame *frame, void (*body)(dadl_context *, void *), void *argument)
{
    if (frame && !frame->failed) {
        frame->failed = !dadl_try(frame->cx, body, argument);
    }
}

void dadl_require_frame(dadl_context *cx, const dadl_frame *frame)
{
    if (!frame) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "a frame is NULL, as it is when memory is short");
    }
    if (frame->failed) {
        dadl_fail_as(cx, dadl_failure_kind(frame->cx), "%s", dadl_failure_text(frame->cx));
    }
}

static void require_size(dadl_context *cx, const char *name, size_t rows, size_t columns)
{
    if (rows < 1 || rows > DADL_MAX_ROWS || columns < 1 || columns > DADL_MAX_COLUMNS) {
        dadl_fail(cx, "%s has %zu rows of %zu columns; give 1 to %zu rows of 1 to %zu", name, rows,
                  columns, DADL_MAX_ROWS, DADL_MAX_COLUMNS);
    }
}

static void name_frame(dadl_context *cx, void *argument)
{
    dadl_frame *frame = argument;
    dadl_require_argument(cx, frame->name, "the frame's name");
    frame->name = dadl_format(cx, "%s", frame->name);
}

dadl_frame *dadl_frame_new(const char *name, size_t rows)
{
    dadl_frame *frame = calloc(1, sizeof *frame);
    dadl_context *cx = frame ? dadl_context_new() : NULL;
    if (!cx) {
        free(frame);
        return NULL;
    }
    *frame = (dadl_frame){.cx = cx, .name = name, .rows = rows};
    dadl_work_on_frame(frame, name_frame, frame);
    return frame;
}

void dadl_frame_free(dadl_frame *frame)
{
    if (frame) {
        dadl_log_clear(&frame->told);
        dadl_context_free(frame->cx);
        free(frame);
    }
}

/* In one allocation, with "" for NULL. */
static const char **copy_texts(dadl_context *cx, const char *const *texts, size_t count)
{
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += 1 + (texts[i] ? strlen(texts[i]) : 0);
    }
    const char **copies = DADL_NEW(cx, const char *, count);
    char *end = DADL_NEW(cx, char, bytes);
    for (size_t i = 0; i < count; i++) {
        copies[i] = end;
        end = stpcpy(end, texts[i] ? texts[i] : "") + 1;
    }
    return copies;
}

static void require_in_memory(dadl_context *cx, const dadl_frame *frame)
{
    if (frame->read) {
        dadl_fail(cx, "%s: is a file, to which nothing can be added", frame->name);
    }
    if (frame->rows < 1 || frame->rows > DADL_MAX_ROWS) {
        dadl_fail(cx, "%s has %zu rows; give 1 to %zu", frame->name, frame->rows, DADL_MAX_ROWS);
    }
}

/* A new last piece, which has no cells yet. */
static dadl_table *append(dadl_context *cx, const addition *a)
{
    dadl_frame *frame = a->frame;
    const dadl_piece *last = frame->last;
    require_in_memory(cx, frame);
    require_size(cx, frame->name, frame->rows, a->columns);
    const size_t end = a->columns + (last ? last->end : 0);
    require_size(cx, frame->name, frame->rows, end);
    if (last && (a->starts || last->table.compressed)) {
        dadl_fail(cx, "%s: sparse columns must be a frame's only ones", frame->name);
    }
    if (last && !last->table.columns != !a->names) {
        dadl_fail(cx, "%s: only some columns have names; name all or none", frame->name);
    }
    dadl_piece *piece = DADL_NEW(cx, dadl_piece, 1);
    *piece = (dadl_piece){{.path = frame->name}, end, last};
    piece->table.columns = a->names ? copy_texts(cx, a->names, a->columns) : NULL;
    frame->last = piece;
    return &piece->table;
}

static gsl_matrix *view_of(dadl_context *cx, size_t rows, size_t columns, const double *values)
{
    gsl_matrix *x = DADL_NEW(cx, gsl_matrix, 1);
    *x = (gsl_matrix){rows, columns, columns, (double *)values, NULL, 0};
    return x;
}

static void add_numbers(dadl_context *cx, void *argument)
{
    const addition *a = argument;
    dadl_table *table = append(cx, a);
    dadl_require_argument(cx, a->values, "values");
    table->x = (a->lent ? view_of : dadl_matrix_of)(cx, a->frame->rows, a->columns, a->values);
    for (size_t k = 0; k < a->frame->rows * a->columns; k++) {
        if (isinf(a->values[k])) {
            dadl_fail(cx, "%s: row %zu, column %zu is infinite; write NaN for a gap", table->path,
                      k / a->columns + 1, a->frame->last->end - a->columns + k % a->columns + 1);
        }
    }
}

void dadl_frame_add_numbers(dadl_frame *frame, const char *const *names, size_t columns,
                            const double *values)
{
    dadl_work_on_frame(frame, add_numbers, &(addition){frame, names, columns, .values = values});
}

void dadl_frame_lend_numbers(dadl_frame *frame, const char *const *names, size_t columns,
                             const double *values)
{
    dadl_work_on_frame(frame, add_numbers,
                       &(addition){frame, names, columns, .values = values, .lent = true});
}

static void add_texts(dadl_context *cx, void *argument)
{
    const addition *a = argument;
    dadl_table *table = append(cx, a);
    dadl_require_argument(cx, a->texts, "cells");
    table->x = dadl_zeros(cx, a->frame->rows, 1);
    dadl_set_texts(cx, table, 0, a->texts);
    table->categorical = DADL_NEW(cx, bool, 1);
    *table->categorical = a->categorical;
}

void dadl_frame_add_texts(dadl_frame *frame, const char *name, const char *const *cells,
                          int categorical)
{
    dadl_work_on_frame(
        frame, add_texts,
        &(addition){frame, name ? &name : NULL, 1, .texts = cells, .categorical = categorical});
}

static void add_sparse(dadl_context *cx, void *argument)
{
    const addition *a = argument;
    const size_t rows = a->frame->rows;
    dadl_require_argument(cx, a->starts, "starts");
    dadl_table *table = append(cx, a);
    for (size_t i = 0; i < rows; i++) {
        if (a->starts[0] != 0 || a->starts[i] > a->starts[i + 1]) {
            dadl_fail(cx, "%s: the starts of its rows must rise from 0", table->path);
        }
    }
    if (a->starts[rows] && (!a->indices || !a->values)) {
        dadl_fail(cx, "%s: the indices or the values are NULL", table->path);
    }
    dadl_sparse *x = table->compressed = dadl_sparse_new(cx, rows, a->columns, a->starts[rows]);
    memcpy(x->starts, a->starts, (rows + 1) * sizeof *x->starts);
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = x->starts[i]; k < x->starts[i + 1]; k++) {
            const size_t j = a->indices[k];
            if (j >= a->columns || (k > x->starts[i] && j <= a->indices[k - 1])) {
                dadl_fail(cx, "%s: the indices of row %zu must rise, and stay below %zu",
                          table->path, i + 1, a->columns);
            }
            if (!isfinite(a->values[k])) {
                dadl_fail(cx,
                          "%s: row %zu, column %zu is NaN or infinite; sparse rows have no gaps",
                          table->path, i + 1, j + 1);
            }
            x->indices[k] = (uint32_t)j;
            x->values[k] = a->values[k];
        }
    }
}

void dadl_frame_add_sparse(dadl_frame *frame, const char *const *names, size_t columns,
                           const size_t *starts, const size_t *indices, const double *values)
{
    dadl_work_on_frame(
        frame, add_sparse,
        &(addition){frame, names, columns, values, .starts = starts, .indices = indices});
}

static void set_list(dadl_context *cx, void *argument)
{
    const addition *a = argument;
    require_in_memory(cx, a->frame);
    *a->list = a->texts ? copy_texts(cx, a->texts, a->frame->rows) : NULL;
}

void dadl_frame_set_labels(dadl_frame *frame, const char *const *labels)
{
    dadl_work_on_frame(frame, set_list,
                       &(addition){frame, .texts = labels, .list = frame ? &frame->labels : NULL});
}

void dadl_frame_set_domains(dadl_frame *frame, const char *const *domains)
{
    dadl_work_on_frame(
        frame, set_list,
        &(addition){frame, .texts = domains, .list = frame ? &frame->domains : NULL});
}

void dadl_frame_set_groups(dadl_frame *frame, const char *const *groups)
{
    dadl_work_on_frame(frame, set_list,
                       &(addition){frame, .texts = groups, .list = frame ? &frame->groups : NULL});
}

void dadl_frame_set_pairs(dadl_frame *frame, const char *const *pairs)
{
    dadl_work_on_frame(frame, set_list,
                       &(addition){frame, .texts = pairs, .list = frame ? &frame->pairs : NULL});
}

static void set_weights(dadl_context *cx, void *argument)
{
    const addition *a = argument;
    dadl_frame *frame = a->frame;
    require_in_memory(cx, frame);
    for (size_t i = 0; a->values && i < frame->rows; i++) {
        if (!isfinite(a->values[i]) || a->values[i] < 0) {
            dadl_fail(cx, "%s: the weight of row %zu is %g; give a finite number, 0 or more",
                      frame->name, i + 1, a->values[i]);
        }
    }
    frame->weights = a->values ? dadl_matrix_of(cx, 1, frame->rows, a->values)->data : NULL;
}

void dadl_frame_set_weights(dadl_frame *frame, const double *weights)
{
    dadl_work_on_frame(frame, set_weights, &(addition){frame, .values = weights});
}

static void set_responses(dadl_context *cx, void *argument)
{
    const addition *a = argument;
    dadl_frame *frame = a->frame;
    require_in_memory(cx, frame);
    for (size_t i = 0; a->values && i < frame->rows; i++) {
        if (isinf(a->values[i])) {
            dadl_fail(cx, "%s: the response of row %zu is infinite; correct it, or make it NaN",
                      frame->name, i + 1);
        }
    }
    frame->responses = a->values ? dadl_matrix_of(cx, 1, frame->rows, a->values)->data : NULL;
}

void dadl_frame_set_responses(dadl_frame *frame, const double *responses)
{
    dadl_work_on_frame(frame, set_responses, &(addition){frame, .values = responses});
}

size_t dadl_frame_rows(const dadl_frame *frame)
{
    return frame && !frame->failed ? frame->rows : 0;
}

const char *dadl_frame_label(const dadl_frame *frame, size_t row)
{
    return row < dadl_frame_rows(frame) && frame->labels ? frame->labels[row] : "";
}

const char *dadl_frame_kept(const dadl_frame *frame, size_t row, size_t column)
{
    const size_t width = row < dadl_frame_rows(frame) ? frame->block.kept_names.count : 0;
    return column < width ? frame->block.kept[row * width + column] : NULL;
}

const char *dadl_frame_kept_name(const dadl_frame *frame, size_t column)
{
    const size_t width = dadl_frame_rows(frame) ? frame->block.kept_names.count : 0;
    return column < width ? frame->block.kept_names.texts[column] : NULL;
}

bool dadl_holds_rows(dadl_context *cx, const dadl_frame *frame)
{
    dadl_require_frame(cx, frame);
    if (frame->read && !frame->reader) {
        dadl_fail(cx, "%s: holds no rows yet; call dadl_read_rows() first", frame->name);
    }
    return frame->rows > 0;
}

static dadl_table side_by_side(dadl_context *cx, const dadl_frame *frame)
{
    const size_t width = frame->last->end;
    dadl_table all = {.x = dadl_zeros(cx, frame->rows, width),
                      .columns = frame->last->table.columns ? DADL_NEW(cx, const char *, width) : 0,
                      .path = frame->name,
                      .levels = DADL_NEW(cx, dadl_texts, width),
                      .categorical = DADL_NEW(cx, bool, width)};
    for (const dadl_piece *p = frame->last; p; p = p->earlier) {
        const dadl_table *part = &p->table;
        const size_t first = p->end - part->x->size2;
        dadl_assign(cx, dadl_columns(cx, all.x, first, part->x->size2), part->x);
        for (size_t j = 0; all.columns && j < part->x->size2; j++) {
            all.columns[first + j] = part->columns[j];
        }
        all.levels[first] = part->levels ? *part->levels : (dadl_texts){0};
        all.categorical[first] = part->categorical && *part->categorical;
    }
    return all;
}

dadl_table dadl_table_of_frame(dadl_context *cx, const dadl_options *options,
                               const dadl_frame *frame, dadl_purpose purpose)
{
    dadl_require_frame(cx, frame);
    if (frame->read && !frame->reader) {
        return frame->read(cx, options, frame, purpose);
    }
    if (frame->read && frame->rows == 0) {
        dadl_fail(cx, "%s: has been read to its end; open it again", frame->name);
    }
    if (frame->read) {
        return frame->block;
    }
    require_size(cx, frame->name, frame->rows, frame->last ? frame->last->end : 0);
    dadl_table table = frame->last->earlier ? side_by_side(cx, frame) : frame->last->table;
    table.labels = frame->labels;
    table.domains = frame->domains;
    table.groups = frame->groups;
    table.pairs = frame->pairs;
    table.weights = frame->weights;
    table.values =
        (purpose.model ? &purpose.model->reading : options)->response ? frame->responses : NULL;
    return dadl_read_in_memory(cx, options, &table, purpose);
}

gsl_matrix *dadl_view_data(dadl_context *cx, const dadl_data *data, const char *name)
{
    dadl_require_argument(cx, data, name);
    require_size(cx, name, data->rows, data->columns);
    dadl_require_argument(cx, data->values, dadl_format(cx, "%s.values", name));
    for (size_t i = 0; i < data->rows * data->columns; i++) {
        if (!isfinite(data->values[i])) {
            dadl_fail(cx, "%s.values[%zu] is not a finite number; fill it in or drop its row", name,
                      i);
        }
    }
    return view_of(cx, data->rows, data->columns, data->values);
}

static void release(void *frame)
{
    dadl_frame_free(frame);
}

dadl_frame *dadl_frame_of_data(dadl_context *cx, const dadl_data *data, const char *name)
{
    dadl_view_data(cx, data, name);
    dadl_frame *frame = dadl_frame_new(name, data->rows);
    dadl_defer(cx, release, frame);
    dadl_frame_lend_numbers(frame, NULL, data->columns, data->values);
    dadl_frame_set_labels(frame, data->labels);
    return frame;
}
