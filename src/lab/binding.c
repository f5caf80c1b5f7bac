#include "lab/binding.h"
#include "core/message.h"

#include <string.h>

typedef struct {
    dadl_context *cx;
    const dadl_binding *binding;
    lua_State *lua;
    int results;
} call;

static int free_call(lua_State *lua)
{
    call *c = lua_touserdata(lua, 1);
    dadl_context_free(c->cx);
    c->cx = NULL;
    return 0;
}

static void enter(dadl_context *cx, void *argument)
{
    call *c = argument;
    c->results = c->binding->call(cx, c->lua);
}

/* The context hangs on a userdata, so that it is freed even if a Lua error jumps past us. */
static int dispatch(lua_State *lua)
{
    enum { MOST_ARGUMENTS = 6 };
    lua_settop(lua, MOST_ARGUMENTS);
    call *c = lua_newuserdatauv(lua, sizeof *c, 0);
    *c = (call){dadl_context_new(), lua_touserdata(lua, lua_upvalueindex(1)), lua, 0};
    luaL_setmetatable(lua, "call");
    const bool done = c->cx && dadl_try(c->cx, enter, c);
    if (!done) {
        lua_pushstring(lua, c->cx
                                ? dadl_spell(dadl_failure_text(c->cx), (char[DADL_MESSAGE_SIZE]){0})
                                : "out of memory");
    }
    dadl_context_free(c->cx);
    c->cx = NULL;
    return done ? c->results : lua_error(lua);
}

void dadl_bind(lua_State *lua, const dadl_binding *bindings)
{
    luaL_newmetatable(lua, "matrix");
    luaL_newmetatable(lua, "call");
    lua_pushcfunction(lua, free_call);
    lua_setfield(lua, -2, "__gc");
    lua_pop(lua, 2);
    for (const dadl_binding *b = bindings; b->name; b++) {
        lua_pushlightuserdata(lua, (void *)b);
        lua_pushcclosure(lua, dispatch, 1);
        lua_setfield(lua, -2, b->name);
    }
}

gsl_matrix *dadl_push_matrix(lua_State *lua, const gsl_matrix *from)
{
    const size_t row_bytes = from->size2 * sizeof(double);
    gsl_matrix *m = lua_newuserdatauv(lua, sizeof *m + from->size1 * row_bytes, 0);
    *m = (gsl_matrix){from->size1, from->size2, from->size2, (double *)(m + 1), NULL, 0};
    for (size_t i = 0; i < m->size1; i++) {
        memcpy(dadl_row(m, i), dadl_row(from, i), row_bytes);
    }
    luaL_setmetatable(lua, "matrix");
    return m;
}

gsl_matrix *dadl_to_matrix(lua_State *lua, int index)
{
    return luaL_checkudata(lua, index, "matrix");
}

void dadl_push_texts(lua_State *lua, const char *const *texts, size_t count)
{
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(lua, texts[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void dadl_push_numbers(lua_State *lua, const double *numbers, size_t count)
{
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void dadl_push_indices(lua_State *lua, const size_t *indices, size_t count, size_t add)
{
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(lua, (lua_Integer)indices[i] + (lua_Integer)add);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

double *dadl_to_numbers(dadl_context *cx, lua_State *lua, int index, size_t *count)
{
    luaL_checktype(lua, index, LUA_TTABLE);
    *count = lua_rawlen(lua, index);
    double *numbers = DADL_NEW(cx, double, *count);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        numbers[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    return numbers;
}

size_t *dadl_to_indices(dadl_context *cx, lua_State *lua, int index, size_t subtract, size_t *count)
{
    const dadl_mark mark = dadl_enter(cx);
    const double *numbers = dadl_to_numbers(cx, lua, index, count);
    size_t *indices = DADL_NEW(cx, size_t, *count);
    for (size_t i = 0; i < *count; i++) {
        indices[i] = (size_t)numbers[i] - subtract;
    }
    return dadl_keep(cx, mark, indices);
}

const char **dadl_to_texts(dadl_context *cx, lua_State *lua, int index, size_t *count)
{
    *count = lua_rawlen(lua, index);
    const char **texts = DADL_NEW(cx, const char *, *count);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(lua, index, (lua_Integer)i + 1);
        texts[i] = luaL_checkstring(lua, -1);
        lua_pop(lua, 1);
    }
    return texts;
}

const char *dadl_text_field(lua_State *lua, int index, const char *name)
{
    const char *text = lua_getfield(lua, index, name) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    lua_pop(lua, 1);
    return text;
}

double dadl_number_field(lua_State *lua, int index, const char *name)
{
    lua_getfield(lua, index, name);
    const double number = lua_isboolean(lua, -1) ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}
