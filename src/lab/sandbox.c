/* Evaluates a spec in a Lua state of its own, which has no way to reach files or commands and is
 * bounded in time and memory, and copies the plain data that it returns.
 *
 * The functions left out of the string and table libraries are those that can loop for long inside
 * C, where the clock is not checked.  Without pcall, a spec cannot catch its own time-out. */
#include "core/text.h"
#include "lab/binding.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SECONDS = 2, MEGABYTES = 64, DEEPEST = 16, MOST_VALUES = 200000, CLOCK_INTERVAL = 100 };

static const char prelude[] =
    "local path, beside, configs, vars = ...\n"
    "local function only(from, ...)\n"
    "  local kept = {}\n"
    "  for _, name in ipairs {...} do kept[name] = from[name] end\n"
    "  return kept\n"
    "end\n"
    "local env = only(_G, 'assert', 'error', 'ipairs', 'math', 'pairs', 'select', 'tonumber',\n"
    "  'tostring', 'type')\n"
    "math.random, math.randomseed = nil, nil\n"
    "env.string = only(string, 'format', 'lower', 'sub', 'upper')\n"
    "env.table = only(table, 'concat', 'insert', 'unpack')\n"
    "env.vars = vars\n"
    "local loaded, files, match = {}, {}, string.match\n"
    "getmetatable('').__index = env.string\n"
    "local function run(file)\n"
    "  local chunk, problem = loadfile(file, 't', env)\n"
    "  if not chunk then error(problem, 0) end\n"
    "  files[#files + 1] = file\n"
    "  return (chunk())\n"
    "end\n"
    "function env.require(name)\n"
    "  if not match(name, '^[%w_-]+$') then error('require takes a plain name', 2) end\n"
    "  local near = beside .. '/' .. name .. '.lua'\n"
    "  local _, problem = loadfile(near, 't')\n"
    "  local absent = problem and match(problem, '^cannot open')\n"
    "  if loaded[name] == nil then\n"
    "    loaded[name] = run((absent or near == path) and configs .. '/' .. name .. '.lua' or "
    "near)\n"
    "  end\n"
    "  return loaded[name]\n"
    "end\n"
    "return run(path), files\n";

typedef struct {
    size_t bytes;
    clock_t deadline;
    size_t values;
    const char *path;
    lua_State *host;
} budget;

static void *allocate(void *argument, void *old, size_t old_size, size_t size)
{
    budget *b = argument;
    const size_t total = b->bytes - (old ? old_size : 0) + size;
    if (size == 0) {
        free(old);
        b->bytes = total;
        return NULL;
    }
    void *fresh = total > (size_t)MEGABYTES << 20U ? NULL : realloc(old, size);
    b->bytes = fresh ? total : b->bytes;
    return fresh;
}

static void check_clock(lua_State *box, lua_Debug *where)
{
    void *b = NULL;
    lua_getallocf(box, &b);
    if (clock() > ((budget *)b)->deadline) {
        lua_getinfo(box, "Sl", where);
        lua_pushfstring(box, "%s:%d: stopped after %d s; look for a loop that never ends",
                        where->short_src, where->currentline, SECONDS);
        lua_error(box);
    }
}

/* Runs inside the box, protected.  The host's stack holds evaluate()'s arguments. */
static int run_prelude(lua_State *box)
{
    lua_State *host = lua_touserdata(box, 1);
    luaL_requiref(box, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(box, LUA_MATHLIBNAME, luaopen_math, 1);
    luaL_requiref(box, LUA_STRLIBNAME, luaopen_string, 1);
    luaL_requiref(box, LUA_TABLIBNAME, luaopen_table, 1);
    if (luaL_loadbufferx(box, prelude, strlen(prelude), "=sandbox", "t") != LUA_OK) {
        return lua_error(box);
    }
    for (int i = 1; i <= 3; i++) {
        lua_pushstring(box, lua_tostring(host, i));
    }
    lua_newtable(box);
    for (lua_pushnil(host); lua_next(host, 4); lua_pop(host, 1)) {
        lua_pushstring(box, lua_tostring(host, -1));
        lua_setfield(box, -2, lua_tostring(host, -2));
    }
    lua_call(box, 4, 2);
    return 2;
}

/* Pushes onto the host a copy of the box's value at `index`. */
static void copy(dadl_context *cx, budget *b, lua_State *box, int index, int depth)
{
    lua_State *host = b->host;
    index = lua_absindex(box, index);
    b->values += 1 + (lua_type(box, index) == LUA_TSTRING ? lua_rawlen(box, index) / 64 : 0);
    if (depth > DEEPEST || b->values > MOST_VALUES || !lua_checkstack(box, 3) ||
        !lua_checkstack(host, 4)) {
        dadl_fail(cx, "%s: its table is too large or too deep, or contains itself", b->path);
    }
    if (lua_isinteger(box, index)) {
        lua_pushinteger(host, lua_tointeger(box, index));
    } else if (lua_type(box, index) == LUA_TNUMBER) {
        lua_pushnumber(host, lua_tonumber(box, index));
    } else if (lua_isstring(box, index)) {
        lua_pushstring(host, lua_tostring(box, index));
    } else if (lua_isboolean(box, index)) {
        lua_pushboolean(host, lua_toboolean(box, index));
    } else if (lua_istable(box, index)) {
        lua_newtable(host);
        for (lua_pushnil(box); lua_next(box, index); lua_pop(box, 1)) {
            copy(cx, b, box, -2, depth + 1);
            copy(cx, b, box, -1, depth + 1);
            lua_rawset(host, -3);
        }
    } else {
        dadl_fail(cx, "%s: its table holds a %s, but may hold only numbers, texts and tables",
                  b->path, luaL_typename(box, index));
    }
}

static void close_box(void *box)
{
    lua_close(box);
}

/* evaluate(path, its folder, the configs folder, vars) -> its table, the files that were read */
static int evaluate(dadl_context *cx, lua_State *lua)
{
    budget *b = DADL_NEW(cx, budget, 1);
    *b = (budget){0, clock() + SECONDS * CLOCKS_PER_SEC, 0, luaL_checkstring(lua, 1), lua};
    lua_State *box = lua_newstate(allocate, b);
    if (!box) {
        dadl_fail(cx, "out of memory");
    }
    dadl_defer(cx, close_box, box);
    lua_sethook(box, check_clock, LUA_MASKCOUNT, CLOCK_INTERVAL);
    lua_pushcfunction(box, run_prelude);
    lua_pushlightuserdata(box, lua);
    const int status = lua_pcall(box, 1, 2, 0);
    if (status == LUA_ERRMEM) {
        dadl_fail(cx, "%s: stopped at %d MB of memory; look for a table or text that keeps growing",
                  b->path, MEGABYTES);
    }
    if (status != LUA_OK) {
        const char *message = lua_type(box, -1) == LUA_TSTRING ? lua_tostring(box, -1) : "failed";
        const bool placed = strstr(message, b->path);
        dadl_fail(cx, "%s%s", placed ? "" : dadl_format(cx, "%s: ", b->path), message);
    }
    if (!lua_istable(box, -2)) {
        dadl_fail(cx, "%s: returns no table; end it with `return { ... }`", b->path);
    }
    copy(cx, b, box, -2, 0);
    copy(cx, b, box, -1, 0);
    return 2;
}

const dadl_binding dadl_sandbox_bindings[] = {{"evaluate", evaluate}, {0}};
