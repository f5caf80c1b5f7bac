#include "io/grid.h"

#include "core/limits.h"
#include "core/text.h"
#include "io/header.h"

#include <stdlib.h>
#include <string.h>

/* Fewer numbers that count upward may well be a feature's values. */
enum { LEAST_COUNTED = 5 };

typedef struct {
    uint32_t column : 31, stored : 1;
    uint32_t text; /* where it starts */
} grid_cell;

typedef struct {
    size_t line;
    size_t next, end; /* its cells that have yet to be given */
} grid_row;

/* The merged cell that last covered a column. */
typedef struct {
    grid_cell cell;
    size_t bottom;
} cover;

struct dadl_grid {
    const char *path;
    dadl_buffer *texts, *index, *cells, *rows, *merges, *record;
    size_t first, width; /* the columns that hold something are from `first` up to `width` */
    size_t bytes;        /* of text, counting every use of one */
    size_t done, merged; /* rows or columns given, and merges begun */
    cover *covers;
    const dadl_dialect *dialect;
};

dadl_grid *dadl_grid_new(dadl_context *cx, const char *path)
{
    dadl_grid *grid = DADL_NEW(cx, dadl_grid, 1);
    *grid = (dadl_grid){path,
                        dadl_buffer_new(cx),
                        dadl_buffer_new(cx),
                        dadl_buffer_new(cx),
                        dadl_buffer_new(cx),
                        dadl_buffer_new(cx),
                        dadl_buffer_new(cx),
                        SIZE_MAX};
    dadl_push_text(cx, grid->texts, ""); /* so that a zeroed cell is empty */
    return grid;
}

void dadl_grid_clear(dadl_grid *grid)
{
    grid->cells->size = grid->rows->size = grid->merges->size = grid->width = 0;
    grid->first = SIZE_MAX;
}

static size_t height(const dadl_grid *grid)
{
    return grid->rows->size / sizeof(grid_row);
}

static grid_row *row_at(const dadl_grid *grid, size_t i)
{
    return (grid_row *)(void *)grid->rows->bytes + i;
}

static grid_cell *cell_at(const dadl_grid *grid, size_t k)
{
    return (grid_cell *)(void *)grid->cells->bytes + k;
}

static void count_bytes(dadl_context *cx, dadl_grid *grid, const char *text)
{
    if ((grid->bytes += strlen(text) + 1) > DADL_MAX_KERNEL_BYTES) {
        dadl_fail(cx,
                  "%s: holds more than the limit of %zu GiB of text; save it as CSV with one "
                  "sample a row",
                  grid->path, DADL_MAX_KERNEL_BYTES >> 30U);
    }
}

void dadl_grid_put(dadl_context *cx, dadl_grid *grid, size_t row, size_t column, const char *text,
                   bool stored)
{
    if (!*text) {
        return;
    }
    const size_t count = grid->cells->size / sizeof(grid_cell);
    if (count == 0 || row_at(grid, height(grid) - 1)->line < row) {
        *(grid_row *)dadl_extend(cx, grid->rows, sizeof(grid_row)) = (grid_row){row, count};
    } else if (row < row_at(grid, height(grid) - 1)->line ||
               column <= cell_at(grid, count - 1)->column) {
        dadl_fail(cx, "%s: its cells are out of order at row %zu; save it again", grid->path, row);
    }
    count_bytes(cx, grid, text);
    *(grid_cell *)dadl_extend(cx, grid->cells, sizeof(grid_cell)) =
        (grid_cell){(uint32_t)column & INT32_MAX, stored,
                    (uint32_t)dadl_intern(cx, grid->texts, grid->index, text)};
    row_at(grid, height(grid) - 1)->end = count + 1;
    grid->first = DADL_MIN(grid->first, column);
    grid->width = DADL_MAX(grid->width, column + 1);
}

void dadl_grid_merge(dadl_context *cx, dadl_grid *grid, dadl_range range)
{
    *(dadl_range *)dadl_extend(cx, grid->merges, sizeof range) = range;
}

size_t dadl_grid_width(const dadl_grid *grid)
{
    return grid->width ? grid->width - grid->first : 0;
}

/* A row's cell in column j.  Each is asked for once, in order. */
static grid_cell take_cell(const dadl_grid *grid, grid_row *row, size_t j)
{
    const bool there = row->next < row->end && cell_at(grid, row->next)->column == j;
    return there ? *cell_at(grid, row->next++) : (grid_cell){0};
}

static void start_record(dadl_context *cx, const dadl_grid *grid, dadl_cell_row *record,
                         size_t count)
{
    grid->record->size = 0;
    const char **cells = dadl_extend(cx, grid->record, count * (sizeof(char *) + sizeof(bool)));
    *record = (dadl_cell_row){cells, count, .stored = (bool *)(cells + count)};
}

static void set_cell(const dadl_grid *grid, dadl_cell_row *record, size_t j, grid_cell cell)
{
    record->cells[j] = grid->texts->bytes + cell.text;
    record->stored[j] = cell.stored;
}

static int by_corner(const void *left, const void *right)
{
    const dadl_range *a = left;
    const dadl_range *b = right;
    return a->top != b->top ? (a->top > b->top) - (a->top < b->top)
                            : (a->left > b->left) - (a->left < b->left);
}

/* If a merged cell starts here, covers its columns.  A text that is alone in its row is a title or
 * a note, and stays in its first column. */
static void begin_merge(dadl_grid *grid, size_t line, size_t j, grid_cell cell, bool alone)
{
    const dadl_range *merges = (const void *)grid->merges->bytes;
    const dadl_range here = {line, j};
    for (; grid->merged < grid->merges->size / sizeof here &&
           by_corner(&merges[grid->merged], &here) <= 0;
         grid->merged++) {
        const dadl_range *m = &merges[grid->merged];
        const size_t right = alone ? j : DADL_MIN(m->right, grid->width - 1);
        for (size_t k = j; by_corner(m, &here) == 0 && k <= right; k++) {
            grid->covers[k] = (cover){cell, m->bottom};
        }
    }
}

static void take_row(dadl_context *cx, dadl_grid *grid, grid_row *row, dadl_cell_row *record)
{
    const bool alone = row->end - row->next == 1;
    start_record(cx, grid, record, dadl_grid_width(grid));
    for (size_t j = grid->first; j < grid->width; j++) {
        grid_cell cell = take_cell(grid, row, j);
        if (cell.text) {
            begin_merge(grid, row->line, j, cell, alone && !cell.stored);
        } else if (grid->covers[j].bottom >= row->line) {
            cell = grid->covers[j].cell;
            count_bytes(cx, grid, grid->texts->bytes + cell.text);
        }
        set_cell(grid, record, j - grid->first, cell);
    }
    record->line = row->line;
}

static bool next_row(dadl_context *cx, void *state, dadl_cell_row *record)
{
    dadl_grid *grid = state;
    for (size_t empties = 0; grid->done < height(grid);) {
        grid_row *row = row_at(grid, grid->done);
        for (size_t line = grid->done++ ? row[-1].line + 1 : row->line; line < row->line; line++) {
            empties += !dadl_is_skipped(grid->dialect, line);
        }
        take_row(cx, grid, row, record);
        if (!dadl_is_skipped(grid->dialect, row->line)) {
            record->empties = empties;
            return true;
        }
    }
    return false;
}

dadl_records *dadl_grid_records(dadl_context *cx, dadl_grid *grid, const dadl_dialect *dialect)
{
    dadl_require_size(cx, grid->path, height(grid), dadl_grid_width(grid));
    grid->dialect = dialect;
    grid->covers = DADL_NEW(cx, cover, grid->width);
    if (grid->merges->size) {
        qsort(grid->merges->bytes, grid->merges->size / sizeof(dadl_range), sizeof(dadl_range),
              by_corner);
    }
    return dadl_records_of(cx, grid->path, dialect, next_row, grid);
}

static bool next_column(dadl_context *cx, void *state, dadl_cell_row *record)
{
    dadl_grid *grid = state;
    start_record(cx, grid, record, height(grid));
    for (; grid->done < grid->width; record->empties++) {
        bool filled = false;
        for (size_t i = 0; i < record->count; i++) {
            set_cell(grid, record, i, take_cell(grid, row_at(grid, i), grid->done));
            filled = filled || *record->cells[i];
        }
        record->line = ++grid->done;
        if (filled) {
            return true;
        }
    }
    return false;
}

/* Whether the cells after the first name samples: each is another word, or they count upward. */
static bool names_samples(dadl_context *cx, const dadl_cell_row *top)
{
    const bool *repeated = dadl_repeated_names(cx, top->cells, top->count);
    double last = 0;
    for (size_t j = 1; j < top->count; j++) {
        double value = 0;
        const bool number = dadl_typed_number(top->cells[j], 0, &value);
        if (repeated[j] ||
            (number && (top->count <= LEAST_COUNTED || (j > 1 && value != last + 1)))) {
            return false;
        }
        last = value;
    }
    return top->count > 2 && strcasecmp(top->cells[0], "label") != 0 &&
           !dadl_parse_number(top->cells[0], &last);
}

dadl_records *dadl_transposed(dadl_context *cx, dadl_records *records)
{
    while (records->width > 2 && records->done + 1 < records->sampled &&
           dadl_lone_word(&records->sample[records->done])) {
        records->done++; /* a title */
    }
    const dadl_cell_row *top = &records->sample[records->done];
    const bool is_short = dadl_is_short_header(records, records->done);
    /* The corner, such as "gene", is no name. */
    const bool corner =
        !is_short && (records->header ? records->header != DADL_NO_HEADER : names_samples(cx, top));
    const size_t width = top->count + is_short;
    dadl_grid *grid = dadl_grid_new(cx, records->path);
    dadl_cell_row record;
    for (size_t row = 1;
         dadl_next_record(cx, records, &record) && !dadl_ends_table(cx, records, &record, false);
         row++) {
        const size_t shift = row == 1 && is_short;
        dadl_require_cells(cx, records, &record, width - shift);
        for (size_t j = row == 1 && corner; j < width - shift; j++) {
            dadl_grid_put(cx, grid, row, j + shift, record.cells[j],
                          record.stored && record.stored[j]);
        }
    }
    dadl_records *columns =
        dadl_records_of(cx, records->path, &(dadl_dialect){0}, next_column, grid);
    columns->notation = records->notation;
    columns->usual_decimal = records->usual_decimal;
    return columns;
}
