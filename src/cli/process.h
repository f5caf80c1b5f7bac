/* Settings of the whole process, which a library may not make for its host. */
#ifndef DADL_CLI_PROCESS_H
#define DADL_CLI_PROCESS_H

#include <malloc.h>
#include <signal.h>

/* OpenBLAS's own.  Only its threaded builds have the last. */
enum { OPENBLAS_WITH_PTHREADS = 1 };
int openblas_get_parallel(void);
void openblas_set_num_threads(int threads);
int blas_thread_shutdown_(void) __attribute__((weak));

static inline void dadl_tune_process(void)
{
    /* We never use OpenBLAS's threads, which would spin for a tenth of a second each.  Its OpenMP
     * build has none of its own, and would pass the count on to ours. */
    if (openblas_get_parallel() == OPENBLAS_WITH_PTHREADS) {
        openblas_set_num_threads(1);
        if (blas_thread_shutdown_) {
            blas_thread_shutdown_();
        }
    }
    /* A write past the limit on a file's size then fails, with a message. */
    signal(SIGXFSZ, SIG_IGN);
    /* Freed matrices stay in the heap for the next iteration, which is spared the page faults. */
    mallopt(M_MMAP_THRESHOLD, 64 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

#endif
