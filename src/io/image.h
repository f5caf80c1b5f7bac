/* Pictures as samples: JPEG, PNG, BMP, PGM and the other formats of stb_image. */
#ifndef DADL_IO_IMAGE_H
#define DADL_IO_IMAGE_H

#include "core/matrix.h"

/* One row of width * height * channels values in 0 .. 1: pixels row by row, channels (1 or 3)
 * interleaved.  `box` is left, top, width, height in pixels, and is clamped to the picture; NULL
 * means all of it.  That part is resized with antialiasing. */
gsl_matrix *dadl_read_image(dadl_context *cx, const char *path, const double *box, size_t width,
                            size_t height, size_t channels);

#endif
