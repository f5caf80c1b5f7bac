/* Texts for messages and settings. */
#ifndef DADL_CORE_TEXT_H
#define DADL_CORE_TEXT_H

#include "core/context.h"

/* printf into memory that the context owns. */
char *dadl_format(dadl_context *cx, const char *format, ...) DADL_PRINTF(2, 3);

/* The pieces of `text` between separators, without surrounding spaces; at least one. */
const char **dadl_split(dadl_context *cx, const char *text, char separator, size_t *count);

/* "a, b, c". */
const char *dadl_join(dadl_context *cx, const char *const *names, size_t count);

/* True if all of `text` is one finite number. */
bool dadl_parse_number(const char *text, double *value);

/* The end of a message about an unknown name: "did you mean 'atoms'? (known: ...)". */
const char *dadl_suggest(dadl_context *cx, const char *name, const char *const *known,
                         size_t count);

/* The position of `name` in `known`.  Fails with "unknown <what> '<name>'" and a suggestion. */
size_t dadl_lookup(dadl_context *cx, const char *what, const char *name, const char *const *known,
                   size_t count);

#endif
