/* How a target differs from its sources.  The sources count as one, and those with other features
 * than the target's are left out. */
#ifndef DADL_DIAGNOSE_SHIFT_H
#define DADL_DIAGNOSE_SHIFT_H

#include "core/random.h"
#include "data/problem.h"
#include "eval/stats.h"

typedef struct {
    const char *kind; /* "none", "mix", "features" or "both"; "unlike" columns; or "unknown" */

    /* How often a random forest tells a row's domain, out of bag, from as many rows of each: 0.5 is
     * chance.  This is the classifier two-sample test (Lopez-Paz and Oquab, ICLR 2017).  For the
     * residual the sources' rows are drawn in the target's class mix, so that what is left is a
     * shift of the features.  NAN if there are too few rows. */
    dadl_interval separability, residual;
    const double *source_shares;
} dadl_shift;

/* `shares` are the target's, as estimated. */
dadl_shift dadl_shift_of(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                         const double *shares);

typedef struct {
    size_t column;
    double distance; /* Kolmogorov and Smirnov's: 0 for like columns, 1 if they do not overlap */
    double source_mean, target_mean, source_sd, target_sd;
} dadl_move;

/* The columns that moved beyond chance, at 5 % for all columns together; furthest first.   */
dadl_move *dadl_moved_columns(dadl_context *cx, dadl_rowset sources, dadl_rowset targets,
                              size_t *count);

/* The rows of both, source first, on their two principal axes.  `raw` columns are first
 * brought to one scale. */
gsl_matrix *dadl_flat_map(dadl_context *cx, const gsl_matrix *source, const gsl_matrix *target,
                          bool raw);

#endif
