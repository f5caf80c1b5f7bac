/* For Lua: reading, arranging and degrading matrices.  Rows count from 1 there. */
#include "core/text.h"
#include "features/picture.h"
#include "io/csv.h"
#include "io/image.h"
#include "io/mat.h"
#include "io/table.h"
#include "lab/binding.h"

#include <xxhash.h>

/* The file described at the top of the stack: an image if width > 0, else one feature vector. */
static const gsl_matrix *read_one(dadl_context *cx, lua_State *lua, size_t width, size_t height,
                                  size_t channels)
{
    const char *path = dadl_text_field(lua, -1, "path");
    if (width == 0) {
        const dadl_table table = dadl_read_table(cx, path, NULL);
        dadl_require_numbers(cx, &table);
        return table.x;
    }
    size_t count = 0;
    const bool cropped = lua_getfield(lua, -1, "box") == LUA_TTABLE;
    const double *box = cropped ? dadl_to_numbers(cx, lua, -1, &count) : NULL;
    lua_pop(lua, 1);
    return dadl_read_image(cx, path, box, width, height, channels);
}

/* read_rows({ {path =, box =}, ... }, width, height, channels) -> a matrix with a row a file */
static int read_rows(dadl_context *cx, lua_State *lua)
{
    const size_t count = lua_rawlen(lua, 1);
    gsl_matrix *x = NULL;
    for (size_t i = 0; i < count; i++) {
        dadl_mark mark = dadl_enter(cx);
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        const gsl_matrix *row =
            read_one(cx, lua, (size_t)lua_tointeger(lua, 2), (size_t)lua_tointeger(lua, 3),
                     (size_t)lua_tointeger(lua, 4));
        if (!x) {
            x = dadl_zeros(cx, count, row->size2);
            mark = dadl_enter(cx);
        }
        if (row->size1 != 1 || row->size2 != x->size2) {
            dadl_fail(cx,
                      "%s: holds %zu x %zu values, but each file of the folder must hold 1 x %zu",
                      dadl_text_field(lua, -1, "path"), row->size1, row->size2, x->size2);
        }
        dadl_assign(cx, dadl_rows(cx, x, i, 1), row);
        lua_pop(lua, 1);
        dadl_leave(cx, mark);
    }
    dadl_push_matrix(lua, x ? x : dadl_zeros(cx, 0, 0));
    return 1;
}

/* read_indices(path, field, trial) -> list */
static int read_indices(dadl_context *cx, lua_State *lua)
{
    size_t count = 0;
    const size_t *indices =
        dadl_read_indices(cx, luaL_checkstring(lua, 1), luaL_checkstring(lua, 2),
                          (size_t)luaL_checkinteger(lua, 3) - 1, &count);
    dadl_push_indices(lua, indices, count, 0);
    return 1;
}

/* read_records(path) -> a list of lists of cells, the header first */
static int read_records(dadl_context *cx, lua_State *lua)
{
    size_t rows = 0;
    size_t columns = 0;
    const char **cells = dadl_read_records(cx, luaL_checkstring(lua, 1), &rows, &columns);
    lua_newtable(lua);
    for (size_t i = 0; i < rows; i++) {
        dadl_push_texts(lua, cells + i * columns, columns);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* csv_cell(text) -> text */
static int csv_cell(dadl_context *cx, lua_State *lua)
{
    lua_pushstring(lua, dadl_csv_cell(cx, luaL_checkstring(lua, 1)));
    return 1;
}

/* matrix(values, columns) -> matrix */
static int matrix(dadl_context *cx, lua_State *lua)
{
    size_t count = 0;
    const double *values = dadl_to_numbers(cx, lua, 1, &count);
    const size_t columns = (size_t)luaL_checkinteger(lua, 2);
    dadl_push_matrix(lua, dadl_matrix_of(cx, count / columns, columns, values));
    return 1;
}

/* pick(matrix, rows) -> matrix */
static int pick(dadl_context *cx, lua_State *lua)
{
    size_t count = 0;
    const size_t *rows = dadl_to_indices(cx, lua, 2, 1, &count);
    dadl_push_matrix(lua, dadl_pick_rows(cx, dadl_to_matrix(lua, 1), rows, count));
    return 1;
}

/* stack(top, bottom) -> matrix */
static int stack(dadl_context *cx, lua_State *lua)
{
    const gsl_matrix *top = dadl_to_matrix(lua, 1);
    const gsl_matrix *bottom = dadl_to_matrix(lua, 2);
    if (top->size2 != bottom->size2) {
        dadl_fail(cx, "its pieces have %zu and %zu columns; they must have the same", top->size2,
                  bottom->size2);
    }
    dadl_push_matrix(lua, dadl_stack(cx, top, bottom));
    return 1;
}

/* describe(matrix) -> rows, columns, a digest of the values */
static int describe(dadl_context *cx, lua_State *lua)
{
    const gsl_matrix *x = dadl_to_matrix(lua, 1);
    const unsigned long long digest = XXH3_64bits(x->data, x->size1 * x->size2 * sizeof(double));
    lua_pushinteger(lua, (lua_Integer)x->size1);
    lua_pushinteger(lua, (lua_Integer)x->size2);
    lua_pushstring(lua, dadl_format(cx, "%016llx", digest));
    return 3;
}

/* row_digests(matrix) -> for each row, a digest of its values, and whether it has no gap */
static int row_digests(dadl_context *cx, lua_State *lua)
{
    const gsl_matrix *x = dadl_to_matrix(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    for (size_t i = 0; i < x->size1; i++) {
        lua_pushinteger(lua, (lua_Integer)XXH3_64bits(dadl_row(x, i), x->size2 * sizeof(double)));
        lua_rawseti(lua, -3, (lua_Integer)i + 1);
        lua_pushboolean(lua, dadl_is_finite(dadl_rows(cx, x, i, 1)));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 2;
}

/* transform(matrix, steps, width, seed) -> matrix, with the steps in the order written here */
static int transform(dadl_context *cx, lua_State *lua)
{
    const size_t width = (size_t)lua_tointeger(lua, 3);
    gsl_rng *rng = dadl_rng(cx, (uint64_t)lua_tointeger(lua, 4));
    gsl_matrix *x = dadl_push_matrix(lua, dadl_to_matrix(lua, 1));
    double amount = 0;
    if (dadl_number_field(lua, 2, "transpose") > 0) {
        dadl_transpose_pictures(cx, x, x->size2 / width);
    }
    if (dadl_number_field(lua, 2, "equalize") > 0) {
        dadl_equalize(cx, x);
    }
    if (dadl_number_field(lua, 2, "local") > 0) {
        dadl_normalise_locally(cx, x, width);
    }
    if ((amount = dadl_number_field(lua, 2, "turn")) > 0) {
        dadl_turn(cx, x, width, amount);
    }
    if ((amount = dadl_number_field(lua, 2, "shrink")) > 0) {
        dadl_shrink(cx, x, width, amount);
    }
    if ((amount = dadl_number_field(lua, 2, "blur")) > 0) {
        dadl_blur(cx, x, width, amount);
    }
    if ((amount = dadl_number_field(lua, 2, "motion")) > 0) {
        dadl_motion_blur(cx, x, width, amount);
    }
    if ((amount = dadl_number_field(lua, 2, "noise")) > 0) {
        dadl_add_noise(rng, x, amount);
    }
    if ((amount = dadl_number_field(lua, 2, "missing")) > 0) {
        dadl_drop_values(rng, x, amount);
    }
    if (dadl_number_field(lua, 2, "scramble") > 0) {
        dadl_scramble(cx, rng, x);
    }
    return 1;
}

const dadl_binding dadl_data_bindings[] = {
    {"read_rows", read_rows},
    {"read_indices", read_indices},
    {"read_records", read_records},
    {"csv_cell", csv_cell},
    {"matrix", matrix},
    {"pick", pick},
    {"stack", stack},
    {"describe", describe},
    {"row_digests", row_digests},
    {"transform", transform},
    {0},
};
