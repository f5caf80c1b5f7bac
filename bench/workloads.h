/* The problems that bench/scaling.c times.  All but `fashion` are generated, from fixed seeds. */
#ifndef DADL_BENCH_WORKLOADS_H
#define DADL_BENCH_WORKLOADS_H

#include "data/problem.h"

/* One source and one target.  The target's unlabelled rows are the test rows. */
typedef struct {
    dadl_domain domains[2];
    size_t classes;

    const size_t *truth;
    const char *shape; /* in words */
    dadl_domain later; /* more test rows, which no fit sees; `x` may be NULL */
} workload;

/* `size` is the number of source rows or, for `crowd`, of target rows. */
workload make_workload(dadl_context *cx, const char *name, size_t size);

#endif
