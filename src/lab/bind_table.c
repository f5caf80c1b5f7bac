/* For Lua: tables from files.  Their cells stay raw there, with NaN for a gap and a code for a
 * text, and the `kinds` of the columns say how to read them: {columns = their names, levels = {[j]
 * = texts}, categorical = {[j] = true}}.  Each trial encodes its own rows. */
#include "core/text.h"
#include "io/table.h"
#include "lab/binding.h"
#include "lab/counts.h"

#include <string.h>

static dadl_table read_request(dadl_context *cx, lua_State *lua)
{
    const dadl_read_options options = {
        .format = dadl_text_field(lua, -1, "format"),
        .features = dadl_text_field(lua, -1, "features"),
        .label = dadl_text_field(lua, -1, "label"),
        .label_file = dadl_text_field(lua, -1, "label_file"),
        .unlabelled = dadl_text_field(lua, -1, "unlabelled"),
        .missing = dadl_text_field(lua, -1, "missing"),
        .ignore = dadl_text_field(lua, -1, "ignore"),
        .categorical = dadl_text_field(lua, -1, "categorical"),
        .keep = dadl_text_field(lua, -1, "keep"),
        .domain = dadl_text_field(lua, -1, "domain"),
        .transpose = dadl_number_field(lua, -1, "transpose") > 0,
        .numeric_label = dadl_number_field(lua, -1, "numeric") > 0,
    };
    return dadl_read_table(cx, dadl_text_field(lua, -1, "file"), &options);
}

static bool has_texts(const dadl_table *table, size_t j)
{
    return table->levels && table->levels[j].count > 0;
}

static bool is_plain(const dadl_table *table)
{
    for (size_t j = 0; j < table->x->size2; j++) {
        if (has_texts(table, j) || (table->categorical && table->categorical[j])) {
            return false;
        }
    }
    return dadl_is_finite(table->x);
}

/* Sets a field of the table on top of the stack, if there are any texts. */
static void set_texts(lua_State *lua, const char *name, const char *const *texts, size_t count)
{
    if (texts) {
        dadl_push_texts(lua, texts, count);
        lua_setfield(lua, -2, name);
    }
}

static void push_kinds(lua_State *lua, const dadl_table *table)
{
    lua_newtable(lua);
    set_texts(lua, "columns", table->columns, table->x->size2);
    lua_newtable(lua);
    lua_newtable(lua);
    for (size_t j = 0; j < table->x->size2; j++) {
        if (has_texts(table, j)) {
            dadl_push_texts(lua, table->levels[j].texts, table->levels[j].count);
            lua_rawseti(lua, -3, (lua_Integer)j + 1);
        }
        if (table->categorical && table->categorical[j]) {
            lua_pushboolean(lua, true);
            lua_rawseti(lua, -2, (lua_Integer)j + 1);
        }
    }
    lua_setfield(lua, -3, "categorical");
    lua_setfield(lua, -2, "levels");
}

dadl_table *dadl_to_kinds(dadl_context *cx, lua_State *lua, int index, size_t width)
{
    index = lua_absindex(lua, index);
    dadl_table *kinds = DADL_NEW(cx, dadl_table, 1);
    kinds->levels = DADL_NEW(cx, dadl_texts, width);
    kinds->categorical = DADL_NEW(cx, bool, width);
    size_t count = 0;
    if (lua_getfield(lua, index, "columns") == LUA_TTABLE) {
        kinds->columns = dadl_to_texts(cx, lua, -1, &count);
    }
    lua_getfield(lua, index, "levels");
    lua_getfield(lua, index, "categorical");
    for (size_t j = 0; j < width; j++) {
        if (lua_rawgeti(lua, -2, (lua_Integer)j + 1) == LUA_TTABLE) {
            kinds->levels[j].texts = dadl_to_texts(cx, lua, -1, &kinds->levels[j].count);
        }
        kinds->categorical[j] = lua_rawgeti(lua, -2, (lua_Integer)j + 1) != LUA_TNIL;
        lua_pop(lua, 2);
    }
    lua_pop(lua, 3);
    return kinds;
}

static void push_table(lua_State *lua, const dadl_table *table, bool typed, dadl_texts notices)
{
    const size_t rows = table->x->size1;
    lua_newtable(lua);
    dadl_push_matrix(lua, table->x);
    lua_setfield(lua, -2, "x");
    set_texts(lua, "labels", table->labels, rows);
    set_texts(lua, "domains", table->domains, rows);
    set_texts(lua, "kept", table->kept, rows * table->kept_names.count);
    set_texts(lua, "notices", notices.texts, notices.count);
    if (typed) {
        push_kinds(lua, table);
        lua_setfield(lua, -2, "kinds");
    }
}

static dadl_texts said_of(dadl_context *cx, const dadl_log *log, const char *path)
{
    dadl_texts said = {0};
    for (size_t k = 0; k < log->count; k++) {
        const dadl_message *m = log->messages[k];
        if (strcmp(m->place, path) == 0) {
            const char *text = dadl_spell(m->text, (char[DADL_MESSAGE_SIZE]){0});
            dadl_add_text(cx, &said, dadl_format(cx, "%s: %s", path, text));
        }
    }
    return said;
}

/* read_tables({ {file =, counts_per =, most_variable =, and dadl_read_options}, ... })
 *   -> { {x =, labels =, domains =, kept =, notices =, kinds =}, ... }
 * Their columns are made to agree.  All have `kinds` if any has a gap or a category. */
static int read_tables(dadl_context *cx, lua_State *lua)
{
    const size_t count = lua_rawlen(lua, 1);
    dadl_table *tables = DADL_NEW(cx, dadl_table, count);
    double *totals = DADL_NEW(cx, double, count);
    double wanted = 0;
    dadl_log *log = dadl_log_new(cx);
    dadl_log *before = dadl_listen(cx, log);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        tables[i] = read_request(cx, lua);
        totals[i] = dadl_number_field(lua, -1, "counts_per");
        const double own = dadl_number_field(lua, -1, "most_variable");
        if (i > 0 && own != wanted) {
            dadl_fail(cx,
                      "`most_variable` chooses columns for all domains; put it beside `domains`");
        }
        wanted = own;
        lua_pop(lua, 1);
    }
    dadl_reconcile(cx, tables, count);
    bool typed = false;
    for (size_t i = 0; i < count; i++) {
        typed = typed || !is_plain(&tables[i]);
        if (totals[i] > 0) {
            dadl_log_counts(cx, &tables[i], totals[i]);
        }
    }
    if (wanted > 0) {
        dadl_keep_most_variable(cx, tables, count, (size_t)wanted);
    }
    dadl_listen(cx, before);
    lua_newtable(lua);
    for (size_t i = 0; i < count; i++) {
        push_table(lua, &tables[i], typed, said_of(cx, log, tables[i].path));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

const dadl_binding dadl_table_bindings[] = {{"read_tables", read_tables}, {0}};
