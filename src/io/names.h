/* Matching the names of columns, in time that grows little faster than their number. */
#ifndef DADL_IO_NAMES_H
#define DADL_IO_NAMES_H

#include "core/context.h"

#include <stdint.h>

#define DADL_NOWHERE SIZE_MAX

/* For each wanted name, its position among `names`, or DADL_NOWHERE.  Case is ignored unless it
 * tells two names apart.  No position is given twice; of equal names, the first is. */
size_t *dadl_match_names(dadl_context *cx, const char *const *wanted, size_t wanted_count,
                         const char *const *names, size_t count);

/* For each name, whether another is spelt the same. */
bool *dadl_repeated_names(dadl_context *cx, const char *const *names, size_t count);

#endif
