/* Users' texts and counts, as they appear in messages. */
#ifndef DADL_CORE_WORDING_H
#define DADL_CORE_WORDING_H

#include "core/context.h"

/* Whether a byte of UTF-8 is the first of its character. */
bool dadl_starts_character(char byte);

/* Writes the first byte of a text, and returns 1.  If the text starts with a character that
 * controls a terminal or the direction of writing, writes that as \xNN or \uNNNN, and returns its
 * length.  `size` is above 0. */
enum { DADL_ESCAPE_SIZE = sizeof "\\u202e" };
size_t dadl_escape(const char *text, size_t size, char out[DADL_ESCAPE_SIZE]);

/* A user's text on one line, with control characters spelt out, and cut short if very long. */
const char *dadl_shown(dadl_context *cx, const char *text);

/* "1 row", "2 rows", "3 classes". */
const char *dadl_counted(dadl_context *cx, size_t count, const char *noun);

/* "'a', 'b', 'c' and 20 more". */
const char *dadl_listed(dadl_context *cx, const char *const *texts, size_t count);

#endif
