/* The one place where threads are made. */
#ifndef DADL_CORE_PARALLEL_H
#define DADL_CORE_PARALLEL_H

#include "core/context.h"

typedef void dadl_range_body(dadl_context *cx, size_t first, size_t count, void *argument);

/* Calls body on the consecutive ranges of `grain` items that cover 0 .. total - 1.  The ranges do
 * not depend on the thread count, so neither does the result.  Each call has a context of its
 * own, released on return: results go into memory that the caller provides.  Inside another
 * dadl_parallel() the calls run on one thread.  If some fail, the earliest failure is raised. */
void dadl_parallel(dadl_context *cx, size_t total, size_t grain, dadl_range_body *body,
                   void *argument);

/* Keeps up to `most` threads, the caller included, for all the loops until dadl_leave() ends the
 * present scope.  It pays where loops follow each other within a millisecond. */
void dadl_keep_threads(dadl_context *cx, size_t most);

#endif
