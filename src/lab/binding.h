/* The Lua module `core`.  Each of its functions runs under dadl_try() in a context of its own, and
 * a dadl_fail() becomes a Lua error. */
#ifndef DADL_LAB_BINDING_H
#define DADL_LAB_BINDING_H

#include "data/table.h"
#include "lab/lab.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct {
    const char *name;
    int (*call)(dadl_context *cx, lua_State *lua); /* returns how many results it pushed */
} dadl_binding;

/* Each list ends with {0}. */
extern const dadl_binding dadl_data_bindings[], dadl_table_bindings[], dadl_split_bindings[],
    dadl_system_bindings[], dadl_statistics_bindings[], dadl_runner_bindings[],
    dadl_cache_bindings[];

/* Adds the functions to the table on top of the stack. */
void dadl_bind(lua_State *lua, const dadl_binding *bindings);

/* A matrix for Lua is a copy that its collector owns. */
gsl_matrix *dadl_push_matrix(lua_State *lua, const gsl_matrix *from);
gsl_matrix *dadl_to_matrix(lua_State *lua, int index);

void dadl_push_texts(lua_State *lua, const char *const *texts, size_t count);
void dadl_push_numbers(lua_State *lua, const double *numbers, size_t count);
void dadl_push_indices(lua_State *lua, const size_t *indices, size_t count, size_t add);

/* The list at `index` as an array. */
double *dadl_to_numbers(dadl_context *cx, lua_State *lua, int index, size_t *count);
size_t *dadl_to_indices(dadl_context *cx, lua_State *lua, int index, size_t subtract,
                        size_t *count);

/* Likewise; each text lives as long as the list. */
const char **dadl_to_texts(dadl_context *cx, lua_State *lua, int index, size_t *count);

/* The `kinds` of read_tables() at `index`, as a table without cells. */
dadl_table *dadl_to_kinds(dadl_context *cx, lua_State *lua, int index, size_t width);

/* Fields of the table at `index`: NULL or 0 if absent.  A text lives as long as the table. */
const char *dadl_text_field(lua_State *lua, int index, const char *name);
double dadl_number_field(lua_State *lua, int index, const char *name);

/* The progress callback is kept in the state's extra space. */
static inline dadl_progress **dadl_progress_of(lua_State *lua)
{
    return lua_getextraspace(lua);
}

#endif
