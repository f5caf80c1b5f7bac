#include "methods/registry.h"

#include "core/text.h"

#define METHOD(file) extern const dadl_method dadl_method_##file;
#include "methods/registry.def"
#undef METHOD

static const dadl_method *const methods[] = {
#define METHOD(file) &dadl_method_##file,
#include "methods/registry.def"
#undef METHOD
};

const dadl_method *dadl_method_at(size_t index)
{
    return index < DADL_COUNT(methods) ? methods[index] : NULL;
}

const dadl_method *dadl_method_named(dadl_context *cx, const char *name)
{
    const char *names[DADL_COUNT(methods)];
    for (size_t i = 0; i < DADL_COUNT(methods); i++) {
        names[i] = methods[i]->name;
    }
    return methods[dadl_lookup(cx, "method", name, names, DADL_COUNT(methods))];
}
