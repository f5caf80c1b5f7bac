#include "model/settings.h"

#include "core/text.h"
#include "features/preprocess.h"
#include "model/method.h"

#include <math.h>
#include <string.h>

static const dadl_parameter common[] = {
    {"preprocess", DADL_STEPS, "auto", 0, 0, NULL, "steps applied in order"},
    {"scaling", DADL_CHOICE, "auto", 0, 0, "shared|per-domain",
     "whether those steps learn once, from the training rows, or within each domain"},
    {"histograms", DADL_FLAG, "auto", 0, 0, NULL,
     "whether rows are counts whose total does not matter; auto: tested on a source's labels"},
    {"wild", DADL_CHOICE, "drop", 0, 0, "drop|keep",
     "what to do with a row far beyond all others, such as one that holds -9999"},
};

const dadl_parameter *dadl_parameter_at(const dadl_method *method, size_t index)
{
    size_t own = 0;
    while (method->parameters && method->parameters[own].name) {
        own++;
    }
    if (index < own) {
        return &method->parameters[index];
    }
    return index - own < DADL_COUNT(common) ? &common[index - own] : NULL;
}

size_t dadl_parameter_count(const dadl_method *method)
{
    size_t count = 0;
    while (dadl_parameter_at(method, count)) {
        count++;
    }
    return count;
}

/* The count of the parameters if there is none of that name. */
static size_t position(const dadl_method *method, const char *name)
{
    size_t i = 0;
    for (const dadl_parameter *p;
         (p = dadl_parameter_at(method, i)) && strcmp(p->name, name) != 0;) {
        i++;
    }
    return i;
}

bool dadl_has_parameter(const dadl_method *method, const char *name)
{
    return dadl_parameter_at(method, position(method, name));
}

const char *dadl_parameter_meaning(dadl_context *cx, const dadl_method *method,
                                   const dadl_parameter *p)
{
    const char *rule = NULL;
    if (strcmp(p->name, "preprocess") == 0) {
        rule = strcmp(method->preprocess_histograms, method->preprocess_others) == 0
                   ? method->preprocess_others
                   : dadl_format(cx, "%s for histograms, else %s", method->preprocess_histograms,
                                 method->preprocess_others);
    } else if (strcmp(p->name, "scaling") == 0) {
        rule =
            dadl_prefers_shared_scaling(method) ? "shared, unless preprocess is set" : "per-domain";
    }
    return rule ? dadl_format(cx, "%s; auto: %s", p->meaning, rule) : p->meaning;
}

/* Its position.  Fails with a suggestion. */
static size_t find(dadl_context *cx, const dadl_method *method, const char *name)
{
    if (dadl_has_parameter(method, name)) {
        return position(method, name);
    }
    const size_t count = dadl_parameter_count(method);
    const char **names = DADL_NEW(cx, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = dadl_parameter_at(method, i)->name;
    }
    return dadl_lookup(cx, dadl_format(cx, "%s parameter", method->name), name, names, count);
}

static bool is_auto(const char *value)
{
    return strcmp(value, "auto") == 0;
}

const char *dadl_parameter_range(dadl_context *cx, const dadl_parameter *parameter)
{
    const char *range = "true or false";
    if (parameter->type == DADL_INTEGER) {
        range =
            dadl_format(cx, "a whole number from %.0f to %.0f", parameter->least, parameter->most);
    } else if (parameter->type == DADL_REAL) {
        range = dadl_format(cx, "a number from %g to %g", parameter->least, parameter->most);
    } else if (parameter->type == DADL_CHOICE) {
        size_t count = 0;
        const char **choices = dadl_split(cx, parameter->choices, '|', &count);
        range = dadl_format(cx, "one of %s", dadl_join(cx, choices, count));
    } else if (parameter->type == DADL_STEPS) {
        range = "a comma-separated list of sum, unit, sqrt, center, zscore, spread, none";
    }
    return is_auto(parameter->preset) ? dadl_format(cx, "%s, or auto", range) : range;
}

static bool allowed(dadl_context *cx, const dadl_parameter *parameter, const char *value)
{
    if (is_auto(value)) {
        return is_auto(parameter->preset);
    }
    if (parameter->type == DADL_FLAG) {
        return strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
    }
    if (parameter->type == DADL_CHOICE) {
        size_t count = 0;
        const char **choices = dadl_split(cx, parameter->choices, '|', &count);
        dadl_lookup(cx, parameter->name, value, choices, count);
        return true;
    }
    if (parameter->type == DADL_STEPS) {
        dadl_preprocess_learns(cx, value);
        return true;
    }
    double number = 0;
    return dadl_parse_number(value, &number) && number >= parameter->least &&
           number <= parameter->most && (parameter->type == DADL_REAL || number == floor(number));
}

void dadl_set(dadl_context *cx, dadl_model *model, const char *name, const char *value)
{
    const size_t at = find(cx, model->method, name);
    const dadl_parameter *parameter = dadl_parameter_at(model->method, at);
    if (!allowed(cx, parameter, value)) {
        dadl_fail(cx, "%s parameter '%s' is '%.80s', but must be %s", model->method->name, name,
                  value, dadl_parameter_range(cx, parameter));
    }
    const size_t size = strlen(value) + 1;
    model->settings[at] = memcpy(dadl_bundle_alloc(cx, model->memory, size, 1), value, size);
}

const char *dadl_setting(dadl_context *cx, const dadl_model *model, const char *name)
{
    return model->settings[find(cx, model->method, name)];
}

bool dadl_is(dadl_context *cx, const dadl_model *model, const char *name, const char *value)
{
    return strcmp(dadl_setting(cx, model, name), value) == 0;
}

bool dadl_flag(dadl_context *cx, const dadl_model *model, const char *name)
{
    return dadl_is(cx, model, name, "true");
}

double dadl_real(dadl_context *cx, const dadl_model *model, const char *name)
{
    double value = 0;
    if (!dadl_parse_number(dadl_setting(cx, model, name), &value)) {
        dadl_fail(cx, "the model's parameter '%s' is not a number; fit it again", name);
    }
    return value;
}

size_t dadl_integer(dadl_context *cx, const dadl_model *model, const char *name)
{
    return (size_t)dadl_real(cx, model, name);
}

const char *dadl_decide(dadl_context *cx, dadl_model *model, const char *name, const char *derived)
{
    if (dadl_is(cx, model, name, "auto")) {
        dadl_set(cx, model, name, derived);
    }
    return dadl_setting(cx, model, name);
}

double dadl_decide_real(dadl_context *cx, dadl_model *model, const char *name, double derived)
{
    const dadl_parameter *parameter =
        dadl_parameter_at(model->method, find(cx, model->method, name));
    const double in_range = fmin(fmax(derived, parameter->least), parameter->most);
    dadl_decide(cx, model, name, dadl_format(cx, "%.9g", in_range));
    return dadl_real(cx, model, name);
}

size_t dadl_decide_integer(dadl_context *cx, dadl_model *model, const char *name, size_t derived)
{
    return (size_t)dadl_decide_real(cx, model, name, (double)derived);
}
