/* Matching the names of columns, in time that grows little faster than their number. */
#ifndef DADL_DATA_NAMES_H
#define DADL_DATA_NAMES_H

#include "core/context.h"

#include <stdint.h>

#define DADL_NOWHERE SIZE_MAX

/* A text in lower case, with composed accents and ordinary widths, which is the same however it was
 * typed. */
const char *dadl_folded(dadl_context *cx, const char *text);

/* For each of some texts, the position of the first that is the same when folded.  If that would
 * make them all one, as with AA, Aa and aa, their case is their meaning, and only equal ones join.
 */
size_t *dadl_first_spellings(dadl_context *cx, const char *const *texts, size_t count);

/* For each wanted name, its position among `names`, or DADL_NOWHERE.  Case, accents' encoding and
 * the spelling of a number, are ignored unless they tell two names apart.  No position is given
 * twice; of equal names, the first is. */
size_t *dadl_match_names(dadl_context *cx, const char *const *wanted, size_t wanted_count,
                         const char *const *names, size_t count);

/* For each name, whether another is spelt the same. */
bool *dadl_repeated_names(dadl_context *cx, const char *const *names, size_t count);

/* The column with this name, in any case, or DADL_NOWHERE.  `names` may be NULL. */
size_t dadl_named_column(const char *const *names, size_t count, const char *name);

/* A column as a user gives it: by name, or else by its place in the file, from 1.  `positions` are
 * the columns' places, from 0; NULL if they are 0, 1, 2, ... */
size_t dadl_find_column(const char *const *names, const size_t *positions, size_t count,
                        const char *name);

/* Whether a text is digits alone. */
bool dadl_is_count(const char *text);

#endif
