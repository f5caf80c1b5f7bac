/* Calibration transfer: a target's rows as the source would have measured them, each column from
 * its neighbours within a reach r:
 *
 *     y_j = offset_j + sum over |k| <= r of  b_jk x_(j + k)
 *
 * A transfer is a matrix with a row for each column j, which holds offset_j and then b_j. */
#ifndef DADL_FEATURES_TRANSFER_H
#define DADL_FEATURES_TRANSFER_H

#include "data/problem.h"

/* The first of column j's neighbours, and their number, which is less at either end. */
typedef struct {
    size_t first, count;
} dadl_window;

dadl_window dadl_window_at(size_t j, size_t reach, size_t width);

/* Sets column j of a transfer to these coefficients, one for each column of its window, and to the
 * offset that takes the standards' mean in the target to that in the source. */
void dadl_set_transfer(gsl_matrix *transfer, size_t j, const double *coefficients,
                       dadl_standards standards);

/* The transfer that changes a row least, but for what the standards show.  Leaves a note. */
gsl_matrix *dadl_fit_transfer(dadl_context *cx, dadl_standards standards);

gsl_matrix *dadl_transferred(dadl_context *cx, const gsl_matrix *transfer, const gsl_matrix *x);

#endif
