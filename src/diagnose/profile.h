/* What a domain's rows are like, column by column, in a form from which no row can be read; and how
 * far other rows are from that.  All rows here are as dadl_narrowed() gives them. */
#ifndef DADL_DIAGNOSE_PROFILE_H
#define DADL_DIAGNOSE_PROFILE_H

#include "data/problem.h"
#include "data/quantiles.h"

/* All is NULL if there were too few rows. */
typedef struct {
    const gsl_matrix *scale; /* of dadl_column_scale() */
    const gsl_matrix *axes;  /* a few leading principal axes, or NULL */
    dadl_quantiles columns;  /* of the sketched columns, */
    dadl_quantiles joint;    /* and of a row's place on the axes and its distance from them */
} dadl_profile;

/* Of the sources that have the target's features; and of the target, or the sources if it has no
 * rows. */
dadl_profile dadl_profile_of_sources(dadl_context *cx, const dadl_problem *problem, uint64_t seed);
dadl_profile dadl_profile_of_target(dadl_context *cx, const dadl_problem *problem, uint64_t seed);

typedef struct {
    size_t count;            /* of the columns; 0 if the profile does not tell them apart */
    const double *distances; /* of each, from 0 to 1: see data/quantiles.h */
    double chance;           /* the distance that chance takes no column past, 99 times in 100 */
    double furthest;         /* the largest distance, of a column or along an axis */
    bool drifted;            /* whether the rows differ beyond chance */
} dadl_profile_gap;

/* Nothing is set if the profile is empty. */
dadl_profile_gap dadl_gap_from_profile(dadl_context *cx, const dadl_profile *profile,
                                       const gsl_matrix *x);

void dadl_archive_profile(const dadl_archive *a, dadl_profile *profile);

/* A random sample of the rows seen so far, for a file that is read in blocks.  It is never larger
 * than this, so a difference too slight to show in that many rows is not reported in a million. */
enum { DADL_DRIFT_ROWS = 256 };
typedef struct {
    size_t seen;
    gsl_matrix *rows;
} dadl_drift_sample;

dadl_drift_sample dadl_drift_sample_for(dadl_context *cx, const dadl_profile *profile);

/* Shows it more rows.  How they are cut into blocks changes nothing. */
void dadl_watch_drift(dadl_context *cx, dadl_drift_sample *sample, const gsl_matrix *x);
const gsl_matrix *dadl_sampled_rows(dadl_context *cx, const dadl_drift_sample *sample);

#endif
