/* Tables that lab.mk generates at build time. */
#ifndef DADL_LAB_GENERATED_H
#define DADL_LAB_GENERATED_H

#include "lab/trial.h"

/* The modules in lua/.  The last has no name. */
typedef struct {
    const char *name;
    const unsigned char *source; /* ends in a zero byte */
} dadl_lua_module;
extern const dadl_lua_module dadl_lua_modules[];

/* A digest of all the object code that each method, each probe and the trial itself links to.
 * Comments and debugging information do not count.  The last has no digest. */
typedef struct {
    const char *digest;
    const dadl_method *method;
    const char *probe_name;
    dadl_probe *probe;
} dadl_code;
extern const dadl_code dadl_codes[];
extern const char dadl_trial_digest[];

#endif
