/* For Lua: random numbers, scores and tests. */
#include "core/random.h"
#include "eval/metrics.h"
#include "eval/stats.h"
#include "lab/binding.h"

#include <gsl/gsl_cdf.h>

static gsl_rng *seeded(dadl_context *cx, lua_State *lua)
{
    return dadl_rng(cx, (uint64_t)luaL_checkinteger(lua, 2));
}

/* permutation(count, seed) -> 1 .. count in random order */
static int permutation(dadl_context *cx, lua_State *lua)
{
    const size_t count = (size_t)luaL_checkinteger(lua, 1);
    dadl_push_indices(lua, dadl_permutation(cx, seeded(cx, lua), count), count, 1);
    return 1;
}

/* gaussian(count, seed) -> list */
static int gaussian(dadl_context *cx, lua_State *lua)
{
    const size_t count = (size_t)luaL_checkinteger(lua, 1);
    dadl_push_numbers(lua, dadl_gaussian(cx, seeded(cx, lua), 1, count)->data, count);
    return 1;
}

/* paired_interval(differences, test_to_train) -> mean, low, high, p */
static int paired_interval(dadl_context *cx, lua_State *lua)
{
    size_t count = 0;
    const double *differences = dadl_to_numbers(cx, lua, 1, &count);
    const dadl_interval found = dadl_paired_interval(differences, count, luaL_checknumber(lua, 2));
    lua_pushnumber(lua, found.mean);
    lua_pushnumber(lua, found.low);
    lua_pushnumber(lua, found.high);
    lua_pushnumber(lua, found.p);
    return 4;
}

/* wilcoxon(differences) -> p */
static int wilcoxon(dadl_context *cx, lua_State *lua)
{
    size_t count = 0;
    const double *differences = dadl_to_numbers(cx, lua, 1, &count);
    lua_pushnumber(lua, dadl_wilcoxon(cx, differences, count));
    return 1;
}

/* holm(p values) -> corrected p values */
static int holm(dadl_context *cx, lua_State *lua)
{
    size_t count = 0;
    double *p = dadl_to_numbers(cx, lua, 1, &count);
    dadl_holm(cx, p, count);
    dadl_push_numbers(lua, p, count);
    return 1;
}

/* chi_square_tail(statistic, degrees of freedom) -> p */
static int chi_square_tail(dadl_context *cx, lua_State *lua)
{
    (void)cx;
    lua_pushnumber(lua, gsl_cdf_chisq_Q(luaL_checknumber(lua, 1), luaL_checknumber(lua, 2)));
    return 1;
}

/* score(truth, predicted, classes, confidences or nil) -> the metrics by name, in percent.  With
 * one class, the first two are values, and the metrics are in their units. */
static int score(dadl_context *cx, lua_State *lua)
{
    dadl_outcomes o = {.classes = (size_t)luaL_checkinteger(lua, 3)};
    if (dadl_is_regression(o.classes)) {
        o.values = dadl_to_numbers(cx, lua, 1, &o.rows);
        o.estimates = dadl_to_numbers(cx, lua, 2, &o.rows);
    } else {
        o.truth = dadl_to_indices(cx, lua, 1, 1, &o.rows);
        o.predicted = dadl_to_indices(cx, lua, 2, 1, &o.rows);
    }
    o.confidences = lua_isnil(lua, 4) ? NULL : dadl_to_numbers(cx, lua, 4, &o.rows);
    const double *found = dadl_measure(cx, &o, NULL);
    lua_newtable(lua);
    for (dadl_metric m = 0; m < DADL_METRICS; m++) {
        if (dadl_can_measure(&o, m)) {
            lua_pushnumber(lua, (o.values ? 1 : 100) * found[m]);
            lua_setfield(lua, -2, dadl_metrics[m].name);
        }
    }
    return 1;
}

const dadl_binding dadl_statistics_bindings[] = {
    {"permutation", permutation},
    {"gaussian", gaussian},
    {"paired_interval", paired_interval},
    {"wilcoxon", wilcoxon},
    {"holm", holm},
    {"chi_square_tail", chi_square_tail},
    {"score", score},
    {0},
};
