/* A classifier's options, and the way to fit that they spell out. */
#ifndef DADL_API_OPTIONS_H
#define DADL_API_OPTIONS_H

#include "api/call.h"
#include "eval/search.h"

#define DADL_DEFAULT_METHOD "bridge"

/* A method's DADL_TRAIT_ flags. */
unsigned dadl_traits_of(const dadl_method *method);

/* An option's value; NULL if it is not set. */
const char *dadl_chosen(const dadl_classifier *classifier, const char *name);

/* The KEY and the VALUE of "KEY=VALUE". */
const char *dadl_split_setting(dadl_context *cx, const char *setting, const char **value);

/* An untrained model of a method (NULL for the default), with settings like "atoms=4". */
dadl_model *dadl_configure(dadl_context *cx, const char *method, const char *const *settings,
                           size_t count);

typedef struct {
    dadl_model *model; /* untrained */
    const dadl_axis *axes;
    size_t axis_count;
    uint64_t seed;
} dadl_recipe;

dadl_recipe dadl_recipe_of(dadl_context *cx, const dadl_classifier *classifier);

/* The option "shares": the classes that it names and their shares, which sum to 1.  There are none
 * for the words "source" and "even". */
typedef struct {
    const char **classes;
    double *shares;
    size_t count;
} dadl_stated_shares;

dadl_stated_shares dadl_parse_shares(dadl_context *cx, const char *text);

#endif
