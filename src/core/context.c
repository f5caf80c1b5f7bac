#include "core/context.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

/* OpenBLAS's own header cannot be included beside GSL's. */
void openblas_set_num_threads(int threads);
int openblas_get_num_threads(void);

typedef struct block {
    struct block *older;
    dadl_mark serial;
    void (*release)(void *); /* NULL for plain memory */
    void *payload;
} block;

struct dadl_context {
    block *newest;
    dadl_mark next_serial;
    jmp_buf *landing;
    locale_t c_locale;
    char message[DADL_MESSAGE_SIZE];
};

dadl_context *dadl_context_new(void)
{
    dadl_context *cx = calloc(1, sizeof *cx);
    if (cx) {
        cx->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    }
    return cx;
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
    if (openblas_get_num_threads() != 1) {
        openblas_set_num_threads(1); /* threaded BLAS would make sums depend on the core count */
    }
    jmp_buf landing;
    jmp_buf *outer = cx->landing;
    const dadl_mark mark = dadl_enter(cx);
    locale_t callers = uselocale(cx->c_locale);
    cx->landing = &landing;
    const bool done = attempt(cx, body, argument);
    cx->landing = outer;
    if (!done) {
        dadl_leave(cx, mark);
    }
    uselocale(callers);
    return done;
}

const char *dadl_message(const dadl_context *cx)
{
    return cx->message;
}

void dadl_fail(dadl_context *cx, const char *format, ...)
{
    char message[DADL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(cx->message, message, sizeof message);
    longjmp(*cx->landing, 1);
}

static void push(dadl_context *cx, block *b, void (*release)(void *), void *payload)
{
    *b = (block){cx->newest, cx->next_serial++, release, payload};
    cx->newest = b;
}

void *dadl_alloc(dadl_context *cx, size_t count, size_t size)
{
    size_t bytes = 0;
    const bool absurd = __builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4;
    block *b = absurd ? NULL : calloc(1, sizeof(block) + ALIGNMENT + bytes);
    if (!b) {
        dadl_fail(cx, "out of memory: %.3g GB more was needed; use fewer rows or columns",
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
        dadl_fail(cx, "out of memory");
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
