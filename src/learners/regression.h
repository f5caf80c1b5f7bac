/* Linear and kernel ridge regression that keep no rows, for labels or for numbers. */
#ifndef DADL_LEARNERS_REGRESSION_H
#define DADL_LEARNERS_REGRESSION_H

#include "core/random.h"
#include "features/map.h"
#include "solvers/ridge.h"

/* x -> (u, 1) linear' + kernel(u), where u is x itself or, given a pole, x on the sphere. */
typedef struct {
    double pole;
    const gsl_matrix *linear; /* outputs x (columns of u + 1), or NULL */
    dadl_map kernel;          /* it may have no axes */
} dadl_regression;

gsl_matrix *dadl_regression_at(dadl_context *cx, const dadl_regression *f, const gsl_matrix *x);
void dadl_archive_regression(const dadl_archive *a, dadl_regression *f);

/* Rows with one more feature, the pole, at unit length.  An outlier cannot leave the sphere, and
 * the pole keeps a row's length from being lost. */
gsl_matrix *dadl_on_sphere(dadl_context *cx, const gsl_matrix *x, double pole);

/* An RBF kernel on the sphere, with at most `most` landmarks.  Each is the mean of `least` or more
 * standardised rows.  There are none if there are too few rows. */
dadl_map dadl_find_landmarks(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, size_t most,
                             size_t least);

/* A regression on some standardised rows, factored for any responses.  solvers/ridge.h gives its
 * fits to those rows. */
typedef struct {
    dadl_ridge ridge;
    dadl_regression form;   /* of the results, without their coefficients */
    double slope, constant; /* the factor of the linear features, and the one for the intercept */
} dadl_design;

/* Linear, and with a kernel.  `weights` may be NULL. */
dadl_design dadl_linear_design(dadl_context *cx, const gsl_matrix *x, const double *weights,
                               double penalty);
dadl_design dadl_kernel_design(dadl_context *cx, const gsl_matrix *x, const double *weights,
                               const dadl_map *landmarks, double penalty);

/* At the penalty that suits Y, with a free intercept; linear if `landmarks` is NULL. */
dadl_design dadl_tuned_design(dadl_context *cx, const gsl_matrix *x, const double *weights,
                              const dadl_map *landmarks, const gsl_matrix *y);

/* The fit to Y; and the function with these coefficients of the design's features, a row for each
 * output, which it takes over. */
dadl_regression dadl_regress(dadl_context *cx, const dadl_design *design, const gsl_matrix *y);
dadl_regression dadl_regression_of(dadl_context *cx, const dadl_design *design, gsl_matrix *w);

#endif
