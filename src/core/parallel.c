#include "core/parallel.h"

#include <omp.h>
#include <stdio.h>

typedef struct {
    dadl_range_body *body;
    size_t first, count;
    void *argument;
} range;

static void run_range(dadl_context *cx, void *argument)
{
    const range *r = argument;
    r->body(cx, r->first, r->count, r->argument);
}

void dadl_parallel(dadl_context *cx, size_t total, size_t grain, dadl_range_body *body,
                   void *argument)
{
    const size_t ranges = (total + grain - 1) / grain;
    size_t failed = ranges;
    char message[DADL_MESSAGE_SIZE] = "";

#pragma omp parallel for schedule(dynamic) if (ranges > 1 && !omp_in_parallel())
    for (size_t i = 0; i < ranges; i++) {
        range r = {body, i * grain, DADL_MIN(grain, total - i * grain), argument};
        dadl_context *own = dadl_context_new();
        if (!own || !dadl_try(own, run_range, &r)) {
#pragma omp critical(dadl_parallel_failure)
            if (i < failed) {
                failed = i;
                snprintf(message, sizeof message, "%s", own ? dadl_message(own) : "out of memory");
            }
        }
        dadl_context_free(own);
    }
    if (failed < ranges) {
        dadl_fail(cx, "%s", message);
    }
}
