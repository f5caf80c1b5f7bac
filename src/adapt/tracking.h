/* Moving a tracker's atoms to a batch.  Rows are as Bridge's ensemble takes them. */
#ifndef DADL_ADAPT_TRACKING_H
#define DADL_ADAPT_TRACKING_H

#include "adapt/tracker.h"

/* Some rows under a snapshot. */
typedef struct {
    gsl_matrix *codes, *distances; /* rows x K; the distances are squared */
    double *likelihoods;           /* logarithms, but for a constant */
} dadl_coding;

/* `hints` are rows x C log-likelihood ratios from another learner. */
dadl_coding dadl_code_rows(dadl_context *cx, const dadl_tracker *t, const dadl_snapshot *s,
                           const gsl_matrix *x, const gsl_matrix *hints);

enum { DADL_TRACKING_STEPS = 10 };

typedef struct {
    const gsl_matrix *x; /* five rows or more */
    const size_t *y;     /* the classes of the first `labelled`; each must have an atom */
    size_t labelled;
    const gsl_matrix *hints;
    dadl_alignment alignment;
    double *objective; /* if not NULL, receives its value after each of the last steps */
} dadl_tracked_batch;

typedef struct {
    dadl_snapshot start, end; /* both have the footing of the snapshot that they came from */
    double stride;            /* from one to the other, in distances between classes */
} dadl_move;

dadl_move dadl_track(dadl_context *cx, const dadl_tracker *t, const dadl_tracked_batch *batch);

/* Brier's skill on labelled rows, once the fitted atoms have settled on them without the labels.
 * It is low where the classes overlap, since the atoms then slide off them. */
double dadl_settled_skill(dadl_context *cx, const dadl_tracker *t, const dadl_domain *domain);

#endif
