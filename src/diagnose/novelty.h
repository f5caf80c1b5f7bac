/* How unlike every known class a target row is, for a model of any method. */
#ifndef DADL_DIAGNOSE_NOVELTY_H
#define DADL_DIAGNOSE_NOVELTY_H

#include "model/model.h"

/* A row above this is clearly further from the labelled rows than target rows usually are. */
#define DADL_NOVEL 0.5

/* Of bounded size, and holding only means of rows.  All is NULL if there were no rows to make it
 * from. */
typedef struct {
    const gsl_matrix *scale, *axes; /* into the space of the rest */
    const gsl_matrix *known, *reach;
    const gsl_matrix *crowd, *remoteness;
    double spacing, bar;
    size_t averaged; /* about so many rows stand behind each of `known` and `crowd` */
} dadl_novelty_summary;

dadl_novelty_summary dadl_fit_novelty(dadl_context *cx, const dadl_problem *problem, uint64_t seed);
void dadl_archive_novelty(const dadl_archive *a, dadl_novelty_summary *summary);

/* From 0 to 1 for each target row, as dadl_narrowed() gives it, whatever the other rows.  Fails
 * without the summary. */
double *dadl_novelty_of(dadl_context *cx, const dadl_novelty_summary *summary, const gsl_matrix *x);

#endif
