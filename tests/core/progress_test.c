/* Watching, cancelling and the kinds of failure. */
#include "core/parallel.h"
#include "core/progress.h"
#include "core/threads.h"
#include "support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    size_t patience; /* the call that cancels */
    size_t calls, done, total;
    pthread_t thread;
    bool strayed, went_on;
    atomic_size_t started;
} witness;

static bool note(const char *stage, size_t done, size_t total, void *argument)
{
    witness *w = argument;
    w->strayed |= !pthread_equal(w->thread, pthread_self());
    if (strcmp(stage, "counting") == 0) {
        w->done = done;
        w->total = total;
    }
    return ++w->calls != w->patience;
}

/* How a body ends in a watched context: -1 for success, or else the kind of failure. */
static int outcome(void (*body)(dadl_context *, void *), witness *w)
{
    dadl_context *cx = dadl_context_new();
    w->thread = pthread_self();
    dadl_watch(cx, note, w);
    const int kind = dadl_try(cx, body, w) ? -1 : (int)dadl_failure_kind(cx);
    dadl_context_free(cx);
    return kind;
}

static void count_to_five(dadl_context *cx, __attribute__((unused)) void *argument)
{
    for (size_t i = 1; i <= 5; i++) {
        dadl_advance(cx, "counting", i, 5);
    }
}

static void swallow_failure(dadl_context *cx, void *argument)
{
    dadl_try(cx, count_to_five, NULL);
    ((witness *)argument)->went_on = true;
}

Test(progress, a_watcher_hears_each_step)
{
    witness w = {0};
    cr_assert_eq(outcome(count_to_five, &w), -1);
    cr_assert(w.calls >= 5 && w.done == 5 && w.total == 5);
}

Test(progress, cancelling_passes_through_an_inner_try)
{
    witness w = {.patience = 2};
    cr_assert_eq(outcome(swallow_failure, &w), DADL_FAILURE_CANCELLED);
    cr_assert(w.calls == 2 && !w.went_on);
}

static void allocate_for_ever(dadl_context *cx, __attribute__((unused)) size_t first,
                              __attribute__((unused)) size_t count, void *argument)
{
    ((witness *)argument)->started++;
    for (const dadl_mark mark = dadl_enter(cx);; dadl_leave(cx, mark)) {
        dadl_alloc(cx, 1, 1);
    }
}

static void endless_ranges(dadl_context *cx, void *argument)
{
    dadl_set_threads(3);
    dadl_parallel(cx, 100, 1, allocate_for_ever, argument);
}

Test(progress, silent_work_on_all_threads_is_cancelled_from_the_watchers, .timeout = 60)
{
    witness w = {.patience = 2};
    cr_assert_eq(outcome(endless_ranges, &w), DADL_FAILURE_CANCELLED);
    cr_assert(!w.strayed && w.started <= 3);
}

static void ask_too_much(dadl_context *cx, __attribute__((unused)) size_t first,
                         __attribute__((unused)) size_t count,
                         __attribute__((unused)) void *argument)
{
    dadl_alloc(cx, SIZE_MAX / 2, 1);
}

static void greedy_ranges(dadl_context *cx, void *argument)
{
    dadl_parallel(cx, 4, 1, ask_too_much, argument);
}

static void quote_failure(dadl_context *cx, void *argument)
{
    dadl_try(cx, greedy_ranges, argument);
    dadl_fail(cx, "a.csv: %s", dadl_failure_text(cx));
}

static void fail_anew(dadl_context *cx, void *argument)
{
    dadl_try(cx, greedy_ranges, argument);
    dadl_fail(cx, "a.csv: is empty");
}

Test(progress, lack_of_memory_is_told_from_other_failures)
{
    cr_assert_eq(outcome(quote_failure, &(witness){0}), DADL_FAILURE_MEMORY);
    cr_assert_eq(outcome(fail_anew, &(witness){0}), DADL_FAILURE_PLAIN);
}

static void linger_in_a_step(dadl_context *cx, __attribute__((unused)) void *argument)
{
    dadl_advance(cx, "counting", 2, 5);
    dadl_advance_within(cx, 3, 10);
    nanosleep(&(struct timespec){.tv_nsec = 80000000}, NULL);
    dadl_cancelled(cx);
}

Test(progress, the_parts_of_a_long_step_move_the_count)
{
    witness w = {0};
    cr_assert_eq(outcome(linger_in_a_step, &w), -1);
    cr_assert(w.done == 23 && w.total == 50);
}
