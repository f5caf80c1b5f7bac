#include "methods/registry.h"

#include "core/text.h"

#include <string.h>

#define METHOD(file) extern const dadl_method dadl_method_##file;
#define REGRESSOR(name) extern const dadl_method dadl_regressor_##name;
#include "methods/registry.def"
#include "methods/regressors.def"
#undef METHOD
#undef REGRESSOR

static const dadl_method *const classifiers[] = {
#define METHOD(file) &dadl_method_##file,
#include "methods/registry.def"
#undef METHOD
};

static const dadl_method *const regressors[] = {
#define REGRESSOR(name) &dadl_regressor_##name,
#include "methods/regressors.def"
#undef REGRESSOR
};

const dadl_method *dadl_method_among(bool regression, size_t index)
{
    const size_t count = regression ? DADL_COUNT(regressors) : DADL_COUNT(classifiers);
    return index < count ? (regression ? regressors : classifiers)[index] : NULL;
}

static const dadl_method *find(bool regression, const char *name)
{
    size_t i = 0;
    while (dadl_method_among(regression, i) &&
           strcmp(dadl_method_among(regression, i)->name, name) != 0) {
        i++;
    }
    return dadl_method_among(regression, i);
}

const dadl_method *dadl_method_for(dadl_context *cx, bool regression, const char *name)
{
    if (!regression && !find(false, name) && find(true, name)) {
        dadl_fail(cx, "%s predicts a number; name its column with " DADL_OPTION("response"), name);
    }
    const char *names[DADL_COUNT(classifiers) + DADL_COUNT(regressors)];
    size_t count = 0;
    for (; dadl_method_among(regression, count); count++) {
        names[count] = dadl_method_among(regression, count)->name;
    }
    return dadl_method_among(
        regression,
        dadl_lookup(cx, regression ? "method of regression" : "method", name, names, count));
}
