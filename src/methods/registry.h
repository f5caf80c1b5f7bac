/* The methods listed in registry.def and, for regression, in regressors.def. */
#ifndef DADL_METHODS_REGISTRY_H
#define DADL_METHODS_REGISTRY_H

#include "model/method.h"

/* NULL past the end. */
const dadl_method *dadl_method_among(bool regression, size_t index);

/* Fails on an unknown name, suggesting the nearest. */
const dadl_method *dadl_method_for(dadl_context *cx, bool regression, const char *name);

/* The same two for classifiers. */
static inline const dadl_method *dadl_method_at(size_t index)
{
    return dadl_method_among(false, index);
}

static inline const dadl_method *dadl_method_named(dadl_context *cx, const char *name)
{
    return dadl_method_for(cx, false, name);
}

#endif
