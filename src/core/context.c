#include "core/context.h"

#include "core/message.h"
#include "core/progress.h"
#include "core/threads.h"

#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ALIGNMENT = 64, STAGE_SIZE = 96 };

/* Seconds between unprompted calls of a watcher: too short for a person to notice after Ctrl-C,
 * and long enough that a watcher written in Python costs nothing. */
static const double WATCH_INTERVAL = 0.05;

typedef struct block {
    struct block *older;
    dadl_mark serial;
    void (*release)(void *); /* NULL for plain memory */
    void *payload;
} block;

/* Other threads read only the first three fields. */
typedef struct {
    dadl_watcher *watcher;
    pthread_t thread;
    atomic_bool cancelled;
    void *argument;
    double due;
    char stage[STAGE_SIZE];
    size_t done, total;
    size_t parts_done, parts; /* of the step in hand */
} watch;

struct dadl_context {
    block *newest;
    dadl_mark next_serial;
    jmp_buf *landing;
    locale_t c_locale;
    watch *watch; /* its own, or that of the context that it works under */
    watch own_watch;
    dadl_log *log;
    dadl_failure kind;
    char message[DADL_MESSAGE_SIZE];
};

dadl_context *dadl_context_new(void)
{
    dadl_context *cx = calloc(1, sizeof *cx);
    if (cx) {
        cx->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
        cx->watch = &cx->own_watch;
    }
    return cx;
}

dadl_context *dadl_context_under(dadl_context *cx)
{
    dadl_context *under = dadl_context_new();
    if (under) {
        under->watch = cx->watch;
    }
    return under;
}

void dadl_context_free(dadl_context *cx)
{
    if (cx) {
        dadl_leave(cx, 0);
        freelocale(cx->c_locale);
        free(cx);
    }
}

/* Apart from dadl_try(), so that no local variable lives across setjmp(). */
static bool attempt(dadl_context *cx, void (*body)(dadl_context *, void *), void *argument)
{
    if (setjmp(*cx->landing) != 0) {
        return false;
    }
    body(cx, argument);
    return true;
}

bool dadl_try(dadl_context *cx, void (*body)(dadl_context *, void *), void *argument)
{
    dadl_borrow_blas();
    jmp_buf landing;
    jmp_buf *outer = cx->landing;
    dadl_log *log = cx->log;
    const dadl_mark mark = dadl_enter(cx);
    locale_t callers = uselocale(cx->c_locale);
    cx->landing = &landing;
    const bool done = attempt(cx, body, argument);
    cx->landing = outer;
    if (!done) {
        cx->log = log;
        dadl_leave(cx, mark);
    }
    uselocale(callers);
    dadl_return_blas();
    if (!done && outer && cx->kind == DADL_FAILURE_CANCELLED) {
        longjmp(*outer, 1);
    }
    return done;
}

const char *dadl_failure_text(const dadl_context *cx)
{
    return cx->message;
}

dadl_log *dadl_listen(dadl_context *cx, dadl_log *log)
{
    dadl_log *before = cx->log;
    cx->log = log;
    return before;
}

dadl_failure dadl_failure_kind(const dadl_context *cx)
{
    return cx->kind;
}

static _Noreturn void unwind(dadl_context *cx, dadl_failure kind, const char *message)
{
    cx->kind = kind;
    snprintf(cx->message, sizeof cx->message, "%s", message);
    longjmp(*cx->landing, 1);
}

void dadl_fail(dadl_context *cx, const char *format, ...)
{
    char message[DADL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const bool quotes = cx->kind == DADL_FAILURE_MEMORY && strstr(message, cx->message);
    unwind(cx, quotes ? cx->kind : DADL_FAILURE_PLAIN, message);
}

void dadl_fail_as(dadl_context *cx, dadl_failure kind, const char *format, ...)
{
    char message[DADL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    unwind(cx, kind, message);
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

void dadl_watch(dadl_context *cx, dadl_watcher *watcher, void *argument)
{
    cx->own_watch =
        (watch){watcher, pthread_self(), false, argument, now() + WATCH_INTERVAL, "working"};
    cx->watch = &cx->own_watch;
}

static bool watches_here(const watch *w)
{
    return w->watcher && !w->cancelled && pthread_equal(w->thread, pthread_self());
}

static void tell(watch *w)
{
    const size_t parts = DADL_MAX(w->parts, 1);
    w->cancelled =
        !w->watcher(w->stage, w->done * parts + w->parts_done, w->total * parts, w->argument);
    w->due = now() + WATCH_INTERVAL;
}

bool dadl_cancelled(dadl_context *cx)
{
    watch *w = cx->watch;
    if (watches_here(w) && now() >= w->due) {
        tell(w);
    }
    return w->cancelled;
}

static void stop_if_cancelled(dadl_context *cx)
{
    if (dadl_cancelled(cx)) {
        unwind(cx, DADL_FAILURE_CANCELLED, "cancelled");
    }
}

void dadl_advance(dadl_context *cx, const char *stage, size_t done, size_t total)
{
    watch *w = cx->watch;
    if (watches_here(w)) {
        snprintf(w->stage, sizeof w->stage, "%s", stage);
        w->done = done;
        w->total = total;
        w->parts_done = w->parts = 0;
        tell(w);
    }
    stop_if_cancelled(cx);
}

void dadl_advance_within(dadl_context *cx, size_t done, size_t total)
{
    watch *w = cx->watch;
    if (watches_here(w) && w->done < w->total && done * w->parts >= w->parts_done * total) {
        w->parts_done = done;
        w->parts = total;
    }
    stop_if_cancelled(cx);
}

static void push(dadl_context *cx, block *b, void (*release)(void *), void *payload)
{
    *b = (block){cx->newest, cx->next_serial++, release, payload};
    cx->newest = b;
}

void *dadl_alloc(dadl_context *cx, size_t count, size_t size)
{
    stop_if_cancelled(cx);
    size_t bytes = 0;
    const bool absurd = __builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4;
    block *b = absurd ? NULL : calloc(1, sizeof(block) + ALIGNMENT + bytes);
    if (!b) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY,
                     "out of memory: %.3g GB more was needed; use fewer rows or columns",
                     (double)count * (double)size / 1e9);
    }
    char *start = (char *)(b + 1);
    push(cx, b, NULL, start + (ALIGNMENT - (uintptr_t)start % ALIGNMENT));
    return b->payload;
}

void dadl_defer(dadl_context *cx, void (*release)(void *), void *resource)
{
    block *b = malloc(sizeof *b);
    if (!b) {
        release(resource);
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory");
    }
    push(cx, b, release, resource);
}

dadl_mark dadl_enter(const dadl_context *cx)
{
    return cx->next_serial;
}

void *dadl_keep(dadl_context *cx, dadl_mark mark, void *allocation)
{
    block **link = &cx->newest;
    while (*link && (*link)->serial >= mark) {
        block *b = *link;
        if (allocation && b->payload == allocation) {
            link = &b->older;
            continue;
        }
        *link = b->older;
        if (b->release) {
            b->release(b->payload);
        }
        free(b);
    }
    return allocation;
}

void dadl_leave(dadl_context *cx, dadl_mark mark)
{
    dadl_keep(cx, mark, NULL);
}
