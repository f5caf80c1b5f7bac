/* Rows lifted to their kernel values against m anchors: the N x m matrix L.
 *
 * L is held only while it is small.  Otherwise each use computes it anew, a block of rows at a
 * time, so that memory does not grow with N and m need never shrink. */
#ifndef DADL_FEATURES_LIFT_H
#define DADL_FEATURES_LIFT_H

#include "features/kernel.h"

typedef struct {
    dadl_kernel kernel;
    const gsl_matrix *anchors; /* m x features; NULL for the linear kernel: a row is its own lift */
    const gsl_matrix *rows;    /* L, or NULL if it is not held */
    bool complete;             /* every row is an anchor, so L is the kernel matrix */
    double unit;               /* the mean of k(x, x), by which the kernel is divided */
    const gsl_matrix *x;       /* the rows before lifting, which the caller keeps */
    bool part_of_step; /* of a stage that the caller reports; else a pass is a stage of its own */
} dadl_lift;

/* Pass x itself as the anchors for the whole kernel matrix, which is always held. */
dadl_lift dadl_lift_onto(dadl_context *cx, dadl_kernel kernel, const gsl_matrix *anchors,
                         const gsl_matrix *x);

/* Consecutive rows of L. */
const gsl_matrix *dadl_lift_block(dadl_context *cx, const dadl_lift *lift, size_t first,
                                  size_t count);

/* L G, for G of shape m x n; and Y'L, for Y of shape N x n. */
gsl_matrix *dadl_lift_times(dadl_context *cx, const dadl_lift *lift, const gsl_matrix *g);
gsl_matrix *dadl_lift_correlate(dadl_context *cx, const dadl_lift *lift, const gsl_matrix *y);

/* All that least squares needs, from one pass.  V is the diagonal of the rows' weights and Y their
 * labels, one-hot.  `weights` may be NULL, and `y` too, for the scatter alone. */
typedef struct {
    gsl_matrix *scatter;    /* L'VL */
    gsl_matrix *class_sums; /* Y'VL */
} dadl_lift_sums;
dadl_lift_sums dadl_sum_lift(dadl_context *cx, const dadl_lift *lift, const size_t *y,
                             size_t classes, const double *weights);

/* classes x m: the mean of each class's rows of L; zero for a class with none. */
gsl_matrix *dadl_lift_class_means(dadl_context *cx, const dadl_lift *lift, const size_t *y,
                                  size_t classes);

#endif
