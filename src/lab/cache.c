#include "lab/cache.h"

#include "core/text.h"
#include "io/file.h"
#include "lab/binding.h"

#include <string.h>
#include <xxhash.h>

static const char *sealed(dadl_context *cx, const char *path, const char *source)
{
    const char *name = basename(path);
    const XXH64_hash_t sum = XXH64(source, strlen(source), XXH64(name, strlen(name), 0));
    return dadl_format(cx, "-- %016llx\n%s", (unsigned long long)sum, source);
}

void dadl_store_trial(dadl_context *cx, const char *path, const char *source)
{
    const char *entry = sealed(cx, path, source);
    dadl_write_file(cx, path, entry, strlen(entry));
}

typedef struct {
    const char *path, *source;
} lookup;

static void look_up(dadl_context *cx, void *argument)
{
    lookup *l = argument;
    size_t size = 0;
    const char *entry = dadl_read_file(cx, l->path, &size);
    const char *end = strchr(entry, '\n');
    l->source = end && strcmp(entry, sealed(cx, l->path, end + 1)) == 0 ? end + 1 : NULL;
}

/* recall(path) -> the entry's source; nil if it is absent or damaged */
static int recall(dadl_context *cx, lua_State *lua)
{
    lookup l = {luaL_checkstring(lua, 1), NULL};
    dadl_try(cx, look_up, &l);
    lua_pushstring(lua, l.source);
    return 1;
}

/* store(path, source) */
static int store(dadl_context *cx, lua_State *lua)
{
    dadl_store_trial(cx, luaL_checkstring(lua, 1), luaL_checkstring(lua, 2));
    return 0;
}

const dadl_binding dadl_cache_bindings[] = {{"recall", recall}, {"store", store}, {0}};
