/* Scopes, failure and threads. */
#include "core/parallel.h"
#include "core/threads.h"
#include "support/support.h"

#include <omp.h>
#include <stdint.h>

static void count_release(void *counter)
{
    ++*(int *)counter;
}

static void take_then_fail(dadl_context *cx, void *counter)
{
    dadl_zeros(cx, 10, 10);
    dadl_defer(cx, count_release, counter);
    dadl_fail(cx, "inner %d", 7);
}

CASE(context, failure_releases_what_the_call_took_and_no_more)
{
    int earlier = 0;
    int inside = 0;
    const dadl_mark mark = dadl_enter(cx);
    dadl_defer(cx, count_release, &earlier);
    cr_assert(!dadl_try(cx, take_then_fail, &inside));
    cr_assert_str_eq(dadl_failure_text(cx), "inner 7");
    cr_assert(earlier == 0 && inside == 1);
    dadl_leave(cx, mark);
    cr_assert(earlier == 1 && inside == 1);
}

REFUSAL(context, a_message_can_wrap_the_last_one, "outer: inner 7")
{
    int released = 0;
    dadl_try(cx, take_then_fail, &released);
    dadl_fail(cx, "outer: %s", dadl_failure_text(cx));
}

CASE(context, keep_spares_one_allocation)
{
    int released = 0;
    const dadl_mark mark = dadl_enter(cx);
    dadl_defer(cx, count_release, &released);
    gsl_matrix *kept = dadl_identity(cx, 2);
    dadl_defer(cx, count_release, &released);
    cr_assert_eq(dadl_keep(cx, mark, kept), kept);
    cr_assert_eq(released, 2);
    ASSERT_CLOSE(kept, MATRIX(2, 2, 1, 0, 0, 1), 0);
}

CASE(context, memory_is_aligned_and_zero)
{
    for (size_t size = 1; size < 100; size += 7) {
        const char *bytes = DADL_NEW(cx, char, size);
        cr_assert((uintptr_t)bytes % 64 == 0 && bytes[0] == 0 && bytes[size - 1] == 0);
    }
}

REFUSAL(context, a_size_that_overflows, "out of memory")
{
    dadl_alloc(cx, SIZE_MAX / 2 + 2, 2);
}

static void note_range(__attribute__((unused)) dadl_context *cx, size_t first, size_t count,
                       void *notes)
{
    for (size_t i = first; i < first + count; i++) {
        ((size_t *)notes)[i] += first + 1;
    }
}

CASE(parallel, covers_each_item_once_in_fixed_ranges)
{
    for (int threads = 1; threads <= 3; threads++) {
        size_t notes[24] = {0};
        omp_set_num_threads(threads);
        dadl_parallel(cx, 0, 5, note_range, notes);
        dadl_parallel(cx, 23, 5, note_range, notes);
        for (size_t i = 0; i < 24; i++) {
            cr_assert_eq(notes[i], i < 23 ? i / 5 * 5 + 1 : 0);
        }
    }
}

static void fail_from_ten(dadl_context *cx, size_t first, size_t count,
                          __attribute__((unused)) void *argument)
{
    dadl_zeros(cx, count, count);
    if (first >= 10) {
        dadl_fail(cx, "range %zu.", first);
    }
}

REFUSAL(parallel, raises_the_earliest_failure, "range 10.")
{
    omp_set_num_threads(3);
    dadl_parallel(cx, 200, 5, fail_from_ten, NULL);
}

static void count_items(__attribute__((unused)) dadl_context *cx, size_t first, size_t count,
                        void *counts)
{
    for (size_t i = first; i < first + count; i++) {
        ((size_t *)counts)[i]++;
    }
}

static void failing_loop(dadl_context *cx, void *argument)
{
    dadl_parallel(cx, 200, 5, fail_from_ten, argument);
}

CASE(parallel, kept_threads_serve_many_loops_and_outlive_a_failure)
{
    dadl_set_threads(3);
    const dadl_mark mark = dadl_enter(cx);
    dadl_keep_threads(cx, 8);
    for (size_t round = 0; round < 200; round++) {
        size_t counts[23] = {0};
        dadl_parallel(cx, round % 24, 5, count_items, counts);
        for (size_t i = 0; i < DADL_COUNT(counts); i++) {
            cr_assert_eq(counts[i], i < round % 24);
        }
        cr_assert(!dadl_try(cx, failing_loop, NULL));
    }
    dadl_leave(cx, mark);
}
