/* The preprocessing step `axes`: rows along the few principal axes that tell the classes apart. */
#ifndef DADL_MODEL_AXES_H
#define DADL_MODEL_AXES_H

#include "data/problem.h"

/* A map is a scaler's two rows, offsets and factors, and then an orthonormal row for each axis.
 * This finds one from all domains' rows. */
const gsl_matrix *dadl_fit_axes(dadl_context *cx, const dadl_problem *problem);

/* x along the axes; x itself if the map is NULL. */
gsl_matrix *dadl_along_axes(dadl_context *cx, const gsl_matrix *map, gsl_matrix *x);

/* Moves x along the axes until it has these coordinates. */
void dadl_place_on_axes(dadl_context *cx, const gsl_matrix *map, const gsl_matrix *coordinates,
                        gsl_matrix *x);

#endif
