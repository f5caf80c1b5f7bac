/* A method's parameters.  Their table alone drives checking, `--set`, help and the reference. */
#ifndef DADL_MODEL_SETTINGS_H
#define DADL_MODEL_SETTINGS_H

#include "core/context.h"

typedef struct dadl_model dadl_model;
typedef struct dadl_method dadl_method;

typedef enum { DADL_INTEGER, DADL_REAL, DADL_CHOICE, DADL_FLAG, DADL_STEPS } dadl_parameter_type;

typedef struct {
    const char *name;
    dadl_parameter_type type;
    const char *preset;  /* the default, as text; "auto" if it comes from the data */
    double least, most;  /* of a number, inclusive */
    const char *choices; /* of a choice: "linear|rbf" */
    const char *meaning; /* one line; gives the rule if the default is "auto" */
} dadl_parameter;

/* A method's own parameters and then those that all have; NULL past the end. */
const dadl_parameter *dadl_parameter_at(const dadl_method *method, size_t index);
size_t dadl_parameter_count(const dadl_method *method);
bool dadl_has_parameter(const dadl_method *method, const char *name);

/* Its `meaning`, and for a parameter that all methods have, what "auto" means for this one. */
const char *dadl_parameter_meaning(dadl_context *cx, const dadl_method *method,
                                   const dadl_parameter *parameter);

/* The values allowed, in words: "a whole number from 1 to 100, or auto". */
const char *dadl_parameter_range(dadl_context *cx, const dadl_parameter *parameter);

/* Checks and sets one value.  A flag is "true" or "false". */
void dadl_set(dadl_context *cx, dadl_model *model, const char *name, const char *value);

/* The value in force.  A parameter whose default is "auto" must have been decided first. */
const char *dadl_setting(dadl_context *cx, const dadl_model *model, const char *name);
double dadl_real(dadl_context *cx, const dadl_model *model, const char *name);
size_t dadl_integer(dadl_context *cx, const dadl_model *model, const char *name);
bool dadl_flag(dadl_context *cx, const dadl_model *model, const char *name);
bool dadl_is(dadl_context *cx, const dadl_model *model, const char *name, const char *value);

/* For `fit`: if the parameter is "auto", sets it to the value derived from the data, brought
 * into range, so that the model shows what was used.  Returns the value in force. */
double dadl_decide_real(dadl_context *cx, dadl_model *model, const char *name, double derived);
size_t dadl_decide_integer(dadl_context *cx, dadl_model *model, const char *name, size_t derived);
const char *dadl_decide(dadl_context *cx, dadl_model *model, const char *name, const char *derived);

#endif
