/* Progress, cancelling, and the kinds of failure that a caller can tell apart. */
#ifndef DADL_CORE_PROGRESS_H
#define DADL_CORE_PROGRESS_H

#include "core/context.h"

/* Returns true to go on and false to cancel.  A total of 0 means that it is not known. */
typedef bool dadl_watcher(const char *stage, size_t done, size_t total, void *argument);

/* Gives a context a watcher, or none for NULL.  The watcher is called only on this thread: at each
 * dadl_advance() made on it and, with the last news again (at first "working", 0, 0), about twenty
 * times a second while the work allocates or waits for its threads.  So all work can be cancelled,
 * whether or not it reports.  Cancelling passes through every inner dadl_try(), stops the ranges
 * of dadl_parallel(), and fails the outermost dadl_try() as DADL_FAILURE_CANCELLED.  It holds
 * until the next dadl_watch(). */
void dadl_watch(dadl_context *cx, dadl_watcher *watcher, void *argument);

/* Reports that `done` of a stage's `total` steps are over.  Fails if the work is cancelled. */
void dadl_advance(dadl_context *cx, const char *stage, size_t done, size_t total);

/* The same for the parts of the step last reported, when one step can be long.  The count never
 * goes back. */
void dadl_advance_within(dadl_context *cx, size_t done, size_t total);

/* Whether the work is cancelled; asks the watcher if it is time to. */
bool dadl_cancelled(dadl_context *cx);

/* A new context, for any thread, that shares the watcher of `cx` and must not outlive it.  NULL
 * when memory is short. */
dadl_context *dadl_context_under(dadl_context *cx);

typedef enum { DADL_FAILURE_PLAIN, DADL_FAILURE_MEMORY, DADL_FAILURE_CANCELLED } dadl_failure;

/* The kind of the last failure.  dadl_fail() makes a plain one, unless its message quotes that of
 * a lack of memory. */
dadl_failure dadl_failure_kind(const dadl_context *cx);
_Noreturn void dadl_fail_as(dadl_context *cx, dadl_failure kind, const char *format, ...)
    DADL_PRINTF(3, 4);

#endif
