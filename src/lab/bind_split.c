#include "lab/bind_split.h"

#include "core/text.h"
#include "io/file.h"
#include "io/mat_plain.h"

/* Some rows of a domain, and their classes. */
typedef struct {
    const gsl_matrix *data;
    dadl_table *kinds; /* or NULL */
    size_t *rows, *labels, count;
    const double *values; /* in regression */
} selection;

struct dadl_split_rows {
    dadl_trial trial; /* with no rows yet */
    const selection **labelled, **unlabelled, *test, *source_test;
};

/* A field of the table on top of the stack. */
static const selection *to_selection(dadl_context *cx, lua_State *lua, const char *field, int memo)
{
    lua_getfield(lua, -1, field);
    const int own = lua_gettop(lua);
    const void *identity = lua_topointer(lua, own);
    lua_rawgetp(lua, memo, identity);
    selection *s = lua_touserdata(lua, -1);
    if (!s) {
        s = DADL_NEW(cx, selection, 1);
        lua_getfield(lua, own, "labels");
        s->labels = dadl_to_indices(cx, lua, -1, 1, &s->count);
        if (lua_getfield(lua, own, "values") == LUA_TTABLE) {
            s->values = dadl_to_numbers(cx, lua, -1, &s->count);
        }
        lua_getfield(lua, own, "rows");
        s->rows = dadl_to_indices(cx, lua, -1, 1, &s->count);
        lua_getfield(lua, own, "domain");
        lua_getfield(lua, -1, "x");
        s->data = dadl_to_matrix(lua, -1);
        if (lua_getfield(lua, -2, "kinds") == LUA_TTABLE) {
            s->kinds = dadl_to_kinds(cx, lua, -1, s->data->size2);
            s->kinds->path = dadl_text_field(lua, -3, "name");
        }
        lua_pushlightuserdata(lua, s);
        lua_rawsetp(lua, memo, identity);
    }
    lua_settop(lua, own - 1);
    return s;
}

const dadl_split_rows *dadl_to_split(dadl_context *cx, lua_State *lua, int memo)
{
    const size_t domains = lua_rawlen(lua, -1);
    dadl_split_rows *s = DADL_NEW(cx, dadl_split_rows, 1);
    s->trial.problem.sources = domains - 1;
    s->trial.problem.classes = (size_t)dadl_number_field(lua, -1, "classes");
    s->trial.width = (size_t)dadl_number_field(lua, -1, "width");
    s->trial.height = (size_t)dadl_number_field(lua, -1, "height");
    s->trial.spread = dadl_number_field(lua, -1, "spread");
    s->trial.seed = (uint64_t)dadl_number_field(lua, -1, "seed");
    if (lua_getfield(lua, -1, "shares") == LUA_TTABLE) {
        size_t count = 0;
        s->trial.problem.shares = dadl_to_numbers(cx, lua, -1, &count);
    }
    lua_pop(lua, 1);
    s->test = to_selection(cx, lua, "test", memo);
    s->source_test = to_selection(cx, lua, "source_test", memo);
    s->labelled = DADL_NEW(cx, const selection *, domains);
    s->unlabelled = DADL_NEW(cx, const selection *, domains);
    dadl_table *kinds = DADL_NEW(cx, dadl_table, domains);
    for (size_t d = 0; d < domains; d++) {
        lua_rawgeti(lua, -1, (lua_Integer)d + 1);
        s->labelled[d] = to_selection(cx, lua, "labelled", memo);
        s->unlabelled[d] = to_selection(cx, lua, "unlabelled", memo);
        kinds[d].path = "a domain";
        if (s->labelled[d]->kinds) {
            kinds[d] = *s->labelled[d]->kinds;
            s->trial.kinds = kinds;
        }
        lua_pop(lua, 1);
    }
    return s;
}

static dadl_domain gather(dadl_context *cx, const selection *s)
{
    return (dadl_domain){dadl_pick_rows(cx, s->data, s->rows, s->count), s->labels,
                         dadl_rows(cx, s->data, 0, 0), .values = s->values};
}

dadl_trial dadl_gather_trial(dadl_context *cx, const dadl_split_rows *split)
{
    dadl_trial trial = split->trial;
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, trial.problem.sources + 1);
    const size_t **truths = DADL_NEW(cx, const size_t *, trial.problem.sources + 1);
    trial.truths = truths;
    for (size_t d = 0; d <= trial.problem.sources; d++) {
        truths[d] = split->unlabelled[d]->labels;
        domains[d] = gather(cx, split->labelled[d]);
        domains[d].unlabelled = gather(cx, split->unlabelled[d]).x;
    }
    trial.problem.domains = domains;
    trial.unlabelled_truth = split->unlabelled[trial.problem.sources]->labels;
    trial.test = gather(cx, split->test);
    trial.source_test = gather(cx, split->source_test);
    return trial;
}

/* Puts X_<name>, and y_<name> as a column of classes from 1, or of values. */
static void put_labelled(dadl_context *cx, dadl_bundle *out, const char *name,
                         const dadl_domain *domain)
{
    gsl_matrix *y = dadl_zeros(cx, domain->x->size1, 1);
    for (size_t i = 0; i < y->size1; i++) {
        y->data[i] = domain->values ? domain->values[i] : (double)domain->y[i] + 1;
    }
    dadl_put(cx, out, dadl_format(cx, "X_%s", name), domain->x);
    dadl_put(cx, out, dadl_format(cx, "y_%s", name), y);
}

/* export(path, split, the numbers of its test rows): writes the rows as a method gets them.
 * Without those numbers, it leaves out the test labels too. */
static int export_split(dadl_context *cx, lua_State *lua)
{
    const char *path = luaL_checkstring(lua, 1);
    lua_newtable(lua);
    const int memo = lua_gettop(lua);
    lua_pushvalue(lua, 2);
    const dadl_trial raw = dadl_gather_trial(cx, dadl_to_split(cx, lua, memo));
    const dadl_trial trial = dadl_encode_trial(cx, &raw);
    dadl_bundle *out = dadl_bundle_new(cx);
    size_t count = 0;
    lua_getfield(lua, 2, "names");
    const char **classes = dadl_to_texts(cx, lua, -1, &count);
    dadl_put_texts(cx, out, "classes", classes, count);
    for (size_t d = 0; d <= trial.problem.sources; d++) {
        const char *name = d == trial.problem.sources ? "target"
                           : d == 0                   ? "source"
                                                      : dadl_format(cx, "source%zu", d + 1);
        put_labelled(cx, out, name, &trial.problem.domains[d]);
        dadl_put(cx, out, dadl_format(cx, "U_%s", name), trial.problem.domains[d].unlabelled);
    }
    if (lua_isnil(lua, 3)) {
        dadl_put(cx, out, "X_test", trial.test.x);
    } else {
        put_labelled(cx, out, "test", &trial.test);
        const double *numbers = dadl_to_numbers(cx, lua, 3, &count);
        dadl_put(cx, out, "row_test", dadl_matrix_of(cx, count, 1, numbers));
    }
    size_t size = 0;
    const char *bytes = dadl_mat_pack(cx, path, out, &size);
    dadl_write_file(cx, path, bytes, size);
    return 0;
}

const dadl_binding dadl_split_bindings[] = {{"export", export_split}, {0}};
