/* For Lua: the methods, and running trials in parallel.  Jobs are copied out of Lua first, because
 * worker threads may not touch it. */
#include "core/message.h"
#include "core/parallel.h"
#include "lab/bind_split.h"
#include "lab/cache.h"
#include "lab/generated.h"
#include "methods/registry.h"
#include "model/model.h"

#include <string.h>

const char *openblas_get_config(void);

typedef struct {
    dadl_model *settings; /* NULL for a probe alone */
    dadl_probe *probe;
    const dadl_split_rows *split;
    const dadl_axis *axes;
    const char *const *words;
    size_t axis_count, word_count;
    bool calibrate;
    const char *path, *scorer, *follow;
    char error[DADL_MESSAGE_SIZE];
} job;

typedef struct {
    job *jobs;
    size_t count, done;
    dadl_progress *progress;
} batch;

/* A model with the method and settings of the table on top of the stack. */
static dadl_model *to_model(dadl_context *cx, lua_State *lua)
{
    dadl_model *model =
        dadl_model_new(cx, dadl_method_for(cx, dadl_number_field(lua, -1, "regression") > 0,
                                           dadl_text_field(lua, -1, "name")));
    lua_getfield(lua, -1, "settings");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        dadl_set(cx, model, lua_tostring(lua, -2), lua_tostring(lua, -1));
    }
    lua_pop(lua, 1);
    return model;
}

/* check_method({name =, regression =, settings =}) -> all its settings, the digest of its code */
static int check_method(dadl_context *cx, lua_State *lua)
{
    lua_pushvalue(lua, 1);
    const dadl_model *model = to_model(cx, lua);
    lua_newtable(lua);
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(model->method, i)); i++) {
        lua_pushstring(lua, dadl_setting(cx, model, p->name));
        lua_setfield(lua, -2, p->name);
    }
    const dadl_code *code = dadl_codes;
    while (code->method != model->method) {
        code++;
    }
    lua_pushstring(lua, code->digest);
    return 2;
}

/* codes() -> the digest of the trial's own code, OpenBLAS's description, each probe's digest */
static int codes(dadl_context *cx, lua_State *lua)
{
    (void)cx;
    lua_pushstring(lua, dadl_trial_digest);
    lua_pushstring(lua, openblas_get_config());
    lua_newtable(lua);
    for (const dadl_code *code = dadl_codes; code->digest; code++) {
        if (code->probe) {
            lua_pushstring(lua, code->digest);
            lua_setfield(lua, -2, code->probe_name);
        }
    }
    return 3;
}

/* From the list on top of the stack: { {name =, value, value, ...}, ... }. */
static void to_axes(dadl_context *cx, lua_State *lua, job *j)
{
    j->axis_count = lua_rawlen(lua, -1);
    dadl_axis *axes = DADL_NEW(cx, dadl_axis, j->axis_count);
    for (size_t a = 0; a < j->axis_count; a++) {
        lua_rawgeti(lua, -1, (lua_Integer)a + 1);
        size_t count = 0;
        const char **values = dadl_to_texts(cx, lua, -1, &count);
        axes[a] = (dadl_axis){dadl_text_field(lua, -1, "name"), values, count};
        lua_pop(lua, 1);
    }
    j->axes = axes;
}

/* From the table on top of the stack: {path =, probe =, words =, calibrate =, split =, method =
 * {name =, settings =, search =, scorer =}}. */
static void to_job(dadl_context *cx, lua_State *lua, int memo, job *j)
{
    j->path = dadl_text_field(lua, -1, "path");
    j->calibrate = dadl_number_field(lua, -1, "calibrate") > 0;
    const char *probe = dadl_text_field(lua, -1, "probe");
    for (const dadl_code *code = dadl_codes; probe && code->digest; code++) {
        if (code->probe && strcmp(code->probe_name, probe) == 0) {
            j->probe = code->probe;
        }
    }
    if (lua_getfield(lua, -1, "words") == LUA_TTABLE) {
        j->words = dadl_to_texts(cx, lua, -1, &j->word_count);
    }
    lua_pop(lua, 1);
    lua_getfield(lua, -1, "split");
    j->split = dadl_to_split(cx, lua, memo);
    lua_getfield(lua, -2, "method");
    if (dadl_text_field(lua, -1, "name")) {
        j->settings = to_model(cx, lua);
        j->scorer = dadl_text_field(lua, -1, "scorer");
        j->follow = dadl_text_field(lua, -1, "follow");
        lua_getfield(lua, -1, "search");
        to_axes(cx, lua, j);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}

static void run_job(dadl_context *cx, void *argument)
{
    const job *j = argument;
    dadl_trial trial = dadl_gather_trial(cx, j->split);
    trial.axes = j->axes;
    trial.axis_count = j->axis_count;
    trial.scorer = j->scorer;
    trial.words = j->words;
    trial.word_count = j->word_count;
    trial.calibrate = j->calibrate;
    trial.follow = j->follow;
    const char *result = dadl_run_trial(cx, j->settings, j->probe, &trial);
    dadl_store_trial(cx, j->path, result);
}

static void work(dadl_context *cx, size_t index, size_t one, void *argument)
{
    batch *b = argument;
    job *j = &b->jobs[index];
    if (!dadl_try(cx, run_job, j)) {
        snprintf(j->error, sizeof j->error, "%s",
                 dadl_spell(dadl_failure_text(cx), (char[DADL_MESSAGE_SIZE]){0}));
    }
#pragma omp critical(dadl_progress)
    {
        b->done += one;
        b->progress(b->done, b->count);
    }
}

/* run(jobs) -> for each job, "" once its result is in the file at its path, or else the error */
static int run(dadl_context *cx, lua_State *lua)
{
    const size_t count = lua_rawlen(lua, 1);
    batch b = {DADL_NEW(cx, job, count), count, 0, *dadl_progress_of(lua)};
    lua_newtable(lua);
    const int memo = lua_gettop(lua);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        to_job(cx, lua, memo, &b.jobs[i]);
        lua_pop(lua, 1);
    }
    b.progress(0, count);
    dadl_parallel(cx, count, 1, work, &b);
    const char **errors = DADL_NEW(cx, const char *, count);
    for (size_t i = 0; i < count; i++) {
        errors[i] = b.jobs[i].error;
    }
    dadl_push_texts(lua, errors, count);
    return 1;
}

const dadl_binding dadl_runner_bindings[] = {
    {"check_method", check_method}, {"codes", codes}, {"run", run}, {0}};
