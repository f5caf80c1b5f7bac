/* Stages 1 and 4 of Bridge: the coordinates in which a domain's experts see rows.
 *
 * A frame is two rows, offsets and factors, and takes x to (x - offset) factor. */
#ifndef DADL_METHODS_BRIDGE_FRAME_H
#define DADL_METHODS_BRIDGE_FRAME_H

#include "data/problem.h"

/* The frame that standardises these rows, by the step `spread` of features/preprocess.h. */
gsl_matrix *dadl_own_frame(dadl_context *cx, const gsl_matrix *x);

/* A copy of x in a frame. */
gsl_matrix *dadl_in_frame(dadl_context *cx, const gsl_matrix *frame, const gsl_matrix *x);

/* Rows with a constant feature, at unit length.  An outlier cannot leave the sphere, and the
 * constant keeps its length from being lost. */
gsl_matrix *dadl_on_sphere(dadl_context *cx, const gsl_matrix *z);

/* The frame in which target rows have the mean and spread that the source has in its own `frame`
 * once its classes are reweighted to `shares`.  `source` is in that frame already.  A difference
 * that sampling explains is left alone, and so is the scale of a column that is constant. */
gsl_matrix *dadl_aligned_frame(dadl_context *cx, const gsl_matrix *frame, const dadl_domain *source,
                               const gsl_matrix *shares, const gsl_matrix *target);

#endif
