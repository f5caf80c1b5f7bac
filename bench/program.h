/* What the benchmark programs share: clocks, and a main function. */
#ifndef DADL_BENCH_PROGRAM_H
#define DADL_BENCH_PROGRAM_H

#include "cli/process.h"
#include "core/context.h"
#include "core/message.h"

#include <omp.h>
#include <stdio.h>
#include <time.h>

/* Seconds.  Processor time is that of all threads. */
typedef struct {
    double cpu, wall;
} timing;

static inline timing now(void)
{
    return (timing){(double)clock() / CLOCKS_PER_SEC, omp_get_wtime()};
}

static inline timing since(timing start)
{
    const timing end = now();
    return (timing){end.cpu - start.cpu, end.wall - start.wall};
}

/* Calls body with the arguments after the program's name; returns the exit status. */
static inline int run_program(void (*body)(dadl_context *, void *), char **arguments)
{
    dadl_tune_process();
    dadl_context *cx = dadl_context_new();
    const bool done = cx && dadl_try(cx, body, arguments + 1);
    if (!done) {
        fprintf(stderr, "%s: %s\n", arguments[0],
                cx ? dadl_spell(dadl_failure_text(cx), (char[DADL_MESSAGE_SIZE]){0})
                   : "out of memory");
    }
    dadl_context_free(cx);
    return !done;
}

#endif
