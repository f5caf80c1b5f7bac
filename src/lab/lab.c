#include "lab/lab.h"

#include "lab/binding.h"
#include "lab/generated.h"

#include <lualib.h>
#include <string.h>

typedef struct {
    const char *module;
    const dadl_argument *arguments;
    size_t count;
} request;

static void close_state(void *lua)
{
    lua_close(lua);
}

static int open_core(lua_State *lua)
{
    lua_newtable(lua);
    dadl_bind(lua, dadl_data_bindings);
    dadl_bind(lua, dadl_table_bindings);
    dadl_bind(lua, dadl_split_bindings);
    dadl_bind(lua, dadl_system_bindings);
    dadl_bind(lua, dadl_statistics_bindings);
    dadl_bind(lua, dadl_runner_bindings);
    dadl_bind(lua, dadl_cache_bindings);
    return 1;
}

static int serve(lua_State *lua)
{
    const request *r = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    luaL_requiref(lua, "core", open_core, 0);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const dadl_lua_module *m = dadl_lua_modules; m->name; m++) {
        const char *source = (const char *)m->source;
        if (luaL_loadbufferx(lua, source, strlen(source), m->name, "t") != LUA_OK) {
            return lua_error(lua);
        }
        lua_setfield(lua, -2, m->name);
    }
    lua_getglobal(lua, "require");
    lua_pushstring(lua, r->module);
    lua_call(lua, 1, 1);
    lua_newtable(lua);
    for (size_t i = 0; i < r->count; i++) {
        lua_pushstring(lua, r->arguments[i].value);
        lua_setfield(lua, -2, r->arguments[i].name);
    }
    lua_call(lua, 1, 3);
    return 3;
}

dadl_outcome dadl_lab(dadl_context *cx, const char *module, const dadl_argument *arguments,
                      size_t count, dadl_progress *progress)
{
    lua_State *lua = luaL_newstate();
    if (!lua) {
        dadl_fail(cx, "out of memory");
    }
    dadl_defer(cx, close_state, lua);
    *dadl_progress_of(lua) = progress;
    lua_pushcfunction(lua, serve);
    lua_pushlightuserdata(lua, &(request){module, arguments, count});
    if (lua_pcall(lua, 1, 3, 0) != LUA_OK) {
        dadl_fail(cx, "%s", lua_tostring(lua, -1));
    }
    return (dadl_outcome){lua_tostring(lua, -3), lua_tostring(lua, -2), lua_tostring(lua, -1)};
}
