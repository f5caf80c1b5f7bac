#include "learners/regression.h"
#include "support/support.h"

#include <math.h>

CASE(regression, the_stored_function_gives_the_fit_for_tall_and_wide_rows)
{
    for (size_t width = 5; width <= 105; width += 100) {
        const gsl_matrix *x = dadl_gaussian(cx, rng, 60, width);
        const gsl_matrix *y = dadl_gaussian(cx, rng, 60, 2);
        const dadl_map landmarks = dadl_find_landmarks(cx, rng, x, 300, 5);
        cr_assert(landmarks.anchors->size1 >= 6 && landmarks.anchors->size1 <= 12);
        const dadl_design designs[] = {dadl_tuned_design(cx, x, NULL, NULL, y),
                                       dadl_kernel_design(cx, x, NULL, &landmarks, 0.1)};
        for (size_t k = 0; k < 2; k++) {
            const dadl_regression f = dadl_regress(cx, &designs[k], y);
            ASSERT_CLOSE(dadl_regression_at(cx, &f, x), dadl_ridge_fitted(cx, &designs[k].ridge, y),
                         1e-8);
        }
    }
}

CASE(regression, recovers_a_plane_and_a_curve)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, 400, 2);
    gsl_matrix *y = dadl_zeros(cx, 400, 2);
    for (size_t i = 0; i < 400; i++) {
        DADL_AT(y, i, 0) = 3 + 2 * DADL_AT(x, i, 0) - DADL_AT(x, i, 1);
        DADL_AT(y, i, 1) = cos(DADL_AT(x, i, 0));
    }
    const gsl_matrix *plane = dadl_columns(cx, y, 0, 1);
    const dadl_design linear = dadl_tuned_design(cx, x, NULL, NULL, plane);
    ASSERT_CLOSE(dadl_regress(cx, &linear, plane).linear, MATRIX(1, 3, 2, -1, 3), 1e-3);
    const gsl_matrix *curve = dadl_columns(cx, y, 1, 1);
    const dadl_map landmarks = dadl_find_landmarks(cx, rng, x, 300, 5);
    dadl_design kernel = dadl_kernel_design(cx, x, NULL, &landmarks, 0.01);
    const gsl_matrix *errors =
        dadl_difference(cx, dadl_ridge_left_out(cx, &kernel.ridge, curve), curve);
    cr_assert_lt(dadl_norm2(errors), 0.1 * dadl_norm2(dadl_centred(cx, curve)));
}

CASE(regression, a_centred_wide_row_that_is_left_out_is_not_given_away)
{
    const gsl_matrix *x = dadl_centred(cx, dadl_gaussian(cx, rng, 20, 300));
    const gsl_matrix *y = dadl_centred(cx, dadl_gaussian(cx, rng, 20, 1));
    dadl_design design = dadl_linear_design(cx, x, NULL, 1e-3);
    const gsl_matrix *misses = dadl_difference(cx, dadl_ridge_left_out(cx, &design.ridge, y), y);
    cr_assert_gt(dadl_norm2(misses), 0.8 * dadl_norm2(y));
}
