/* Memory and failure, handled once so that the numerical code reads like the mathematics.
 *
 * A context owns everything allocated through it, newest first.  dadl_fail() records a message
 * and returns to the nearest dadl_try(), which releases what the failed call had taken and
 * reports false.  So no function that takes a context returns NULL for failure, and none leaks.
 * A context belongs to one thread. */
#ifndef DADL_CORE_CONTEXT_H
#define DADL_CORE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>

#define DADL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define DADL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DADL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DADL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { DADL_MESSAGE_SIZE = 1024 };

typedef struct dadl_context dadl_context;
typedef size_t dadl_mark;

/* NULL when memory is short.  Freeing NULL is harmless. */
dadl_context *dadl_context_new(void);
void dadl_context_free(dadl_context *cx);

/* Runs body(cx, argument) in the C locale, with BLAS on one thread.  On failure, releases what
 * the body took and returns false; dadl_failure_text() then says why.  Calls may nest. */
bool dadl_try(dadl_context *cx, void (*body)(dadl_context *, void *), void *argument);
const char *dadl_failure_text(const dadl_context *cx);

/* Leaves the current dadl_try().  The arguments may include dadl_failure_text(cx). */
_Noreturn void dadl_fail(dadl_context *cx, const char *format, ...) DADL_PRINTF(2, 3);

/* count * size zeroed bytes, aligned to 64.  A count of zero is allowed. */
void *dadl_alloc(dadl_context *cx, size_t count, size_t size) __attribute__((returns_nonnull));
#define DADL_NEW(cx, type, count) ((type *)dadl_alloc(cx, count, sizeof(type)))

/* Calls release(resource) when the enclosing scope ends, by failure or not. */
void dadl_defer(dadl_context *cx, void (*release)(void *), void *resource);

/* Scopes for temporaries.  dadl_leave() releases everything taken since the mark.  dadl_keep()
 * spares and returns one allocation (an array, a text or a matrix, but not a view). */
dadl_mark dadl_enter(const dadl_context *cx);
void dadl_leave(dadl_context *cx, dadl_mark mark);
void *dadl_keep(dadl_context *cx, dadl_mark mark, void *allocation);

#endif
