/* The threads are plain ones that end with their scope.  OpenMP's would wait in a pool, which a
 * forked child believes in and waits for without end; so OpenMP gives only their number and places.
 */
#include "core/parallel.h"

#include "core/progress.h"
#include "core/threads.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

/* How long the calling thread waits for the others before it looks to its watcher. */
enum { PATIENCE_NS = 50000000, SECOND_NS = 1000000000 };

/* Seconds for which a thread stays awake while it waits.  Waking it takes a tenth of this. */
static const double ALERT = 5e-4;

typedef struct {
    dadl_context *cx;
    size_t total, grain;
    dadl_range_body *body;
    void *argument;
    pthread_mutex_t lock; /* over all that follows */
    size_t next;          /* the range to start next */
    size_t end;           /* the earliest range that failed, or else their number */
    dadl_failure kind;
    char message[DADL_MESSAGE_SIZE];
} loop;

typedef struct {
    const loop *loop;
    size_t first;
} range;

/* Each post of `go` asks a helper to work on the loop, or to end if there is none. */
typedef struct {
    loop *loop;
    sem_t go, done;
    size_t count;
    pthread_t helpers[];
} team;

static _Thread_local bool in_team;
static _Thread_local team *standing;

static void run_range(dadl_context *cx, void *argument)
{
    const range *r = argument;
    const loop *l = r->loop;
    if (dadl_cancelled(cx)) {
        dadl_fail_as(cx, DADL_FAILURE_CANCELLED, "cancelled");
    }
    l->body(cx, r->first, DADL_MIN(l->grain, l->total - r->first), l->argument);
}

/* Ranges start in order, so all before a failed one have started, and none after it need to. */
static void take_ranges(loop *l)
{
    pthread_mutex_lock(&l->lock);
    while (l->next < l->end) {
        const size_t i = l->next++;
        pthread_mutex_unlock(&l->lock);
        dadl_context *own = dadl_context_under(l->cx);
        if (!own || !dadl_try(own, run_range, &(range){l, i * l->grain})) {
            pthread_mutex_lock(&l->lock);
            if (i < l->end) {
                l->end = i;
                l->kind = own ? dadl_failure_kind(own) : DADL_FAILURE_MEMORY;
                snprintf(l->message, sizeof l->message, "%s",
                         own ? dadl_failure_text(own) : "out of memory");
            }
            pthread_mutex_unlock(&l->lock);
        }
        dadl_context_free(own);
        pthread_mutex_lock(&l->lock);
    }
    pthread_mutex_unlock(&l->lock);
}

/* Under OMP_PROC_BIND the first thread is bound to one place, which new threads would inherit. */
static void use_all_places(void)
{
    cpu_set_t all;
    CPU_ZERO(&all);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE];
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE) {
            return;
        }
        omp_get_place_proc_ids(place, ids);
        for (int k = 0; k < count; k++) {
            CPU_SET((size_t)ids[k], &all);
        }
    }
    if (CPU_COUNT(&all) > 0) {
        pthread_setaffinity_np(pthread_self(), sizeof all, &all);
    }
}

static bool comes_soon(sem_t *post)
{
    const double until = omp_get_wtime() + ALERT;
    while (sem_trywait(post) != 0) {
        if (omp_get_wtime() > until) {
            return false;
        }
        sched_yield();
    }
    return true;
}

static void *help(void *argument)
{
    team *t = argument;
    in_team = true;
    use_all_places();
    for (;;) {
        for (bool asked = comes_soon(&t->go); !asked;) {
            asked = sem_wait(&t->go) == 0;
        }
        if (!t->loop) {
            return NULL;
        }
        take_ranges(t->loop);
        sem_post(&t->done);
    }
}

static void dismiss(void *argument)
{
    team *t = argument;
    t->loop = NULL;
    for (size_t k = 0; k < t->count; k++) {
        sem_post(&t->go);
    }
    for (size_t k = 0; k < t->count; k++) {
        pthread_join(t->helpers[k], NULL);
    }
    sem_destroy(&t->go);
    sem_destroy(&t->done);
    standing = NULL;
}

/* As many helpers as the system grants.  They leave signals to the host's threads. */
void dadl_keep_threads(dadl_context *cx, size_t most)
{
    const size_t threads = DADL_MIN(dadl_threads(), most);
    if (in_team || standing || threads < 2) {
        return;
    }
    team *t = dadl_alloc(cx, 1, sizeof(team) + threads * sizeof(pthread_t));
    sem_init(&t->go, 0, 0);
    sem_init(&t->done, 0, 0);
    dadl_defer(cx, dismiss, t);
    standing = t;
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &callers);
    while (t->count + 1 < threads && pthread_create(&t->helpers[t->count], NULL, help, t) == 0) {
        t->count++;
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

static void await(dadl_context *cx, team *t)
{
    for (bool done = comes_soon(&t->done); !done;) {
        dadl_cancelled(cx);
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + PATIENCE_NS) / SECOND_NS;
        until.tv_nsec = (until.tv_nsec + PATIENCE_NS) % SECOND_NS;
        done = sem_timedwait(&t->done, &until) == 0;
    }
}

static void share_out(loop *l, team *t)
{
    const size_t asked = DADL_MIN(t->count, l->end - 1);
    t->loop = l;
    for (size_t k = 0; k < asked; k++) {
        sem_post(&t->go);
    }
    in_team = true;
    take_ranges(l);
    for (size_t k = 0; k < asked; k++) {
        await(l->cx, t);
    }
    in_team = false;
}

void dadl_parallel(dadl_context *cx, size_t total, size_t grain, dadl_range_body *body,
                   void *argument)
{
    const size_t ranges = (total + grain - 1) / grain;
    loop l = {cx, total, grain, body, argument, PTHREAD_MUTEX_INITIALIZER, .end = ranges};
    const dadl_mark mark = dadl_enter(cx);
    dadl_keep_threads(cx, ranges);
    if (standing && !in_team && ranges > 1) {
        share_out(&l, standing);
    } else {
        take_ranges(&l);
    }
    dadl_leave(cx, mark);
    if (dadl_cancelled(cx)) {
        dadl_fail_as(cx, DADL_FAILURE_CANCELLED, "cancelled");
    }
    if (l.end < ranges) {
        dadl_fail_as(cx, l.kind, "%s", l.message);
    }
}
