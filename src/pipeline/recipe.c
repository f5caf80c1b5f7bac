/* From options to a method with its settings. */
#include "core/text.h"
#include "methods/registry.h"
#include "pipeline/options.h"

#include <math.h>
#include <string.h>

const char *dadl_split_setting(dadl_context *cx, const char *setting, const char **value)
{
    const char *equals = strchr(setting, '=');
    if (!equals) {
        dadl_fail(cx, "the setting '%.80s' has no value; write KEY=VALUE", setting);
    }
    *value = equals + 1;
    return dadl_format(cx, "%.*s", (int)(equals - setting), setting);
}

static uint64_t parse_seed(dadl_context *cx, const char *text)
{
    double seed = 1;
    if (text &&
        (!dadl_parse_number(text, &seed) || seed != floor(seed) || seed < 0 || seed > UINT32_MAX)) {
        dadl_fail(cx, DADL_OPTION("seed") " is '%.80s', but must be a whole number from 0 to %u",
                  text, UINT32_MAX);
    }
    return (uint64_t)seed;
}

/* Steps of preprocessing are separated by commas themselves. */
static dadl_axis parse_axis(dadl_context *cx, const dadl_model *model, const char *text)
{
    const char *values = NULL;
    dadl_axis axis = {.name = dadl_split_setting(cx, text, &values)};
    axis.values = dadl_split(cx, values, strcmp(axis.name, "preprocess") ? ',' : ':', &axis.count);
    dadl_model *scratch = dadl_model_like(cx, model);
    for (size_t v = 0; v < axis.count; v++) {
        dadl_set(cx, scratch, axis.name, axis.values[v]);
    }
    return axis;
}

dadl_recipe dadl_recipe_of(dadl_context *cx, const dadl_options *options)
{
    const dadl_texts fixed = dadl_lines_of(cx, options->set);
    const dadl_texts tried = dadl_lines_of(cx, options->search);
    const char *method = options->method ? options->method : DADL_DEFAULT_METHOD;
    dadl_model *model = dadl_model_new(cx, dadl_method_for(cx, options->response != NULL, method));
    dadl_axis *axes = DADL_NEW(cx, dadl_axis, tried.count);
    const char **keys = DADL_NEW(cx, const char *, fixed.count + tried.count);
    for (size_t i = 0; i < fixed.count + tried.count; i++) {
        if (i < fixed.count) {
            const char *value = NULL;
            keys[i] = dadl_split_setting(cx, fixed.texts[i], &value);
            dadl_set(cx, model, keys[i], value);
        } else {
            axes[i - fixed.count] = parse_axis(cx, model, tried.texts[i - fixed.count]);
            keys[i] = axes[i - fixed.count].name;
        }
        for (size_t k = 0; k < i; k++) {
            if (strcmp(keys[k], keys[i]) == 0) {
                dadl_fail(cx,
                          "the parameter '%s' is given twice; to try several values, "
                          "write " DADL_OPTION_AS("search", "%s=A,B"),
                          keys[i], keys[i]);
            }
        }
    }
    return (dadl_recipe){model,
                         axes,
                         tried.count,
                         parse_seed(cx, options->seed),
                         true,
                         true,
                         dadl_scorer_named(cx, options->scorer)};
}
