#include "core/linalg.h"
#include "solvers/ridge.h"
#include "support/support.h"

enum { ROWS = 12 };

/* W' by the normal equations. */
static gsl_matrix *solved(dadl_context *cx, const gsl_matrix *f, const double *weights,
                          const gsl_matrix *y)
{
    gsl_matrix *weighted = dadl_copy(cx, f);
    dadl_scale_rows(weighted, weights);
    gsl_matrix *system = dadl_mul_tn(cx, weighted, f);
    dadl_add_diagonal(system, 0.7);
    return dadl_transpose(cx, dadl_solve(cx, system, dadl_mul_tn(cx, weighted, y)));
}

CASE(ridge, every_form_solves_the_normal_equations_and_leaving_out_equals_refitting)
{
    for (size_t width = 5; width <= 20; width += 15) {
        const gsl_matrix *f = dadl_gaussian(cx, rng, ROWS, width);
        const gsl_matrix *y = dadl_gaussian(cx, rng, ROWS, 3);
        double weights[ROWS] = {1, 2, 0.5, 0, 3, 1, 1, 0.1, 1, 4, 1, 1};
        dadl_ridge forms[] = {dadl_ridge_on_features(cx, f, weights, 0.7),
                              dadl_ridge_on_kernel(cx, dadl_gram(cx, f), weights, 0.7)};
        const gsl_matrix *w = solved(cx, f, weights, y);
        ASSERT_CLOSE(dadl_ridge_coefficients(cx, &forms[0], y), w, 1e-8);
        ASSERT_CLOSE(dadl_mul(cx, dadl_ridge_coefficients(cx, &forms[1], y), f), w, 1e-8);
        for (size_t k = 0; k < 2; k++) {
            ASSERT_CLOSE(dadl_ridge_fitted(cx, &forms[k], y), dadl_mul_nt(cx, f, w), 1e-7);
            const gsl_matrix *left_out = dadl_ridge_left_out(cx, &forms[k], y);
            for (size_t i = 0; i < ROWS; i++) {
                const double weight = weights[i];
                weights[i] = 0;
                ASSERT_CLOSE(dadl_rows(cx, left_out, i, 1),
                             dadl_mul_nt(cx, dadl_rows(cx, f, i, 1), solved(cx, f, weights, y)),
                             1e-7);
                weights[i] = weight;
            }
        }
    }
}

CASE(ridge, the_best_penalty_follows_the_noise)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, 60, 20);
    cr_assert_lt(dadl_best_penalty(cx, x, NULL, dadl_columns(cx, x, 0, 2)), 0.01);
    cr_assert_gt(dadl_best_penalty(cx, x, NULL, dadl_gaussian(cx, rng, 60, 2)), 50);
    const gsl_matrix *wide = dadl_gaussian(cx, rng, 30, 200);
    cr_assert_gt(dadl_best_penalty(cx, wide, NULL, dadl_gaussian(cx, rng, 30, 20)), 500);
}
