/* The first source's colour pictures, side by side.
 *
 *   pixels      x, y, red, green and blue (0 to 255) of each pixel
 *   pictures    how many there are
 *   brightness  their mean value, from 0 to 1 */
#include "lab/trial.h"

#include <math.h>

void dadl_probe_pictures(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                         dadl_bundle *result)
{
    (void)model;
    const gsl_matrix *x = trial->problem.domains[0].x;
    if (x->size2 != 3 * trial->width * trial->height) {
        dadl_fail(cx, "the probe 'pictures' needs a folder of images with colour = true");
    }
    const size_t across = trial->width * x->size1;
    gsl_matrix *pixels = dadl_zeros(cx, across * trial->height, 5);
    double sum = 0;
    for (size_t p = 0; p < pixels->size1; p++) {
        const size_t left = p % across;
        const size_t top = p / across;
        const double *rgb =
            &DADL_AT(x, left / trial->width, 3 * (top * trial->width + left % trial->width));
        DADL_AT(pixels, p, 0) = (double)left;
        DADL_AT(pixels, p, 1) = (double)top;
        for (size_t c = 0; c < 3; c++) {
            DADL_AT(pixels, p, 2 + c) = round(255 * rgb[c]);
            sum += rgb[c];
        }
    }
    dadl_put(cx, result, "pixels", pixels);
    dadl_put_number(cx, result, "pictures", (double)x->size1);
    dadl_put_number(cx, result, "brightness", sum / (double)(x->size1 * x->size2));
}
