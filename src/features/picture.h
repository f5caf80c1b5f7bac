/* Rows as images (width x height pixels, row by row), and ways to spoil or normalise them.
 * Everything works in place.  Filters repeat the edge pixels. */
#ifndef DADL_FEATURES_PICTURE_H
#define DADL_FEATURES_PICTURE_H

#include "core/random.h"

/* Each row holds an image of `width` pixels across; afterwards it holds the transposed image. */
void dadl_transpose_pictures(dadl_context *cx, gsl_matrix *x, size_t width);

/* Averages down to 1 / factor of the resolution, and enlarges again. */
void dadl_shrink(dadl_context *cx, gsl_matrix *x, size_t width, double factor);
void dadl_blur(dadl_context *cx, gsl_matrix *x, size_t width, double sigma);
void dadl_motion_blur(dadl_context *cx, gsl_matrix *x, size_t width, double length);

/* Turns each about its centre, anticlockwise, by bilinear interpolation. */
void dadl_turn(dadl_context *cx, gsl_matrix *x, size_t width, double degrees);

/* Histogram equalisation: each value becomes its rank within its row, from 0 to 1. */
void dadl_equalize(dadl_context *cx, gsl_matrix *x);

/* For values from 0 to 1: logarithm, difference of Gaussians, then tanh at twice the mean
 * magnitude.  After Tan and Triggs, IEEE Transactions on Image Processing, 2010. */
void dadl_normalise_locally(dadl_context *cx, gsl_matrix *x, size_t width);

/* These suit any features.  The noise's deviation is `share` of the range of x, to which the
 * result is clipped.  Scrambling shuffles each column on its own. */
void dadl_add_noise(gsl_rng *rng, gsl_matrix *x, double share);
void dadl_drop_values(gsl_rng *rng, gsl_matrix *x, double share);
void dadl_scramble(dadl_context *cx, gsl_rng *rng, gsl_matrix *x);

#endif
