/* The methods and their parameters, from their descriptors. */
#include "api/call.h"
#include "methods/registry.h"
#include "pipeline/advice.h"

static const dadl_method_info *describe(dadl_context *cx, const dadl_method *m)
{
    const size_t count = dadl_parameter_count(m);
    const dadl_parameter_info **parameters = DADL_NEW(cx, const dadl_parameter_info *, count + 1);
    dadl_parameter_info *each = DADL_NEW(cx, dadl_parameter_info, count);
    for (size_t i = 0; i < count; i++) {
        const dadl_parameter *p = dadl_parameter_at(m, i);
        each[i] = (dadl_parameter_info){p->name, p->preset, dadl_parameter_range(cx, p),
                                        dadl_parameter_meaning(cx, m, p)};
        parameters[i] = &each[i];
    }
    dadl_method_info *info = DADL_NEW(cx, dadl_method_info, 1);
    *info = (dadl_method_info){m->name, m->summary, m->citation, dadl_traits_of(m), parameters};
    return info;
}

static void list_methods(dadl_context *cx, dadl_classifier *classifier, void *result)
{
    const bool regression = classifier->options.response != NULL;
    dadl_require_argument(cx, result, "methods");
    size_t count = 0;
    while (dadl_method_among(regression, count)) {
        count++;
    }
    const dadl_method_info **methods = DADL_NEW(cx, const dadl_method_info *, count + 1);
    for (size_t i = 0; i < count; i++) {
        methods[i] = describe(cx, dadl_method_among(regression, i));
    }
    *(const dadl_method_info *const **)result = methods;
}

dadl_status dadl_list_methods(dadl_classifier *classifier, const dadl_method_info *const **methods)
{
    return dadl_perform(classifier, list_methods, (void *)methods);
}
