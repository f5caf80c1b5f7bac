/* JSON, through jansson.  Each function takes over the values that it is given.
 *
 *     dadl_print_json(cx, DADL_JSON({"accuracy", dadl_json_number(0.9)}, {"late", json_false()}));
 */
#ifndef DADL_CLI_JSON_H
#define DADL_CLI_JSON_H

#include "core/context.h"

#include <jansson.h>

typedef struct {
    const char *key;
    json_t *value;
} dadl_json_member;

/* An object of members that end with {0}. */
json_t *dadl_json_object(const dadl_json_member *members);
#define DADL_JSON(...) dadl_json_object((const dadl_json_member[]){__VA_ARGS__, {0}})

/* A number that is not finite, and a NULL text or list, become null. */
json_t *dadl_json_number(double value);
json_t *dadl_json_count(size_t count);
json_t *dadl_json_text(const char *text);
json_t *dadl_json_texts(const char *const *texts, size_t count);
json_t *dadl_json_list(const char *const *texts); /* which end with NULL */

/* On standard output.  Fails if a text is not UTF-8, as a file's name may not be. */
void dadl_print_json(dadl_context *cx, json_t *value);

#endif
