#include "data/quantiles.h"
#include "support/support.h"

#include <math.h>

CASE(quantiles, the_distance_of_a_shifted_normal_is_nearly_that_of_theory)
{
    const dadl_quantiles q = dadl_quantiles_of(cx, dadl_gaussian(cx, rng, 4000, 2));
    gsl_matrix *x = dadl_gaussian(cx, rng, 4000, 2);
    dadl_add_row(cx, x, 1, MATRIX(1, 2, 0, 1));
    const double *distances = dadl_quantile_distances(cx, &q, x);
    cr_assert_lt(distances[0], 0.04);
    cr_assert_float_eq(distances[1], erf(0.5 / sqrt(2)), 0.04);
}

CASE(quantiles, a_column_of_one_value_shows_a_move_either_way_and_no_other)
{
    gsl_matrix *x = dadl_zeros(cx, 20, 3);
    gsl_matrix_set_all(x, 0.1);
    const dadl_quantiles q = dadl_quantiles_of(cx, x);
    const double *distances = dadl_quantile_distances(cx, &q, MATRIX(1, 3, 0, 0.1, 0.2));
    ASSERT_CLOSE(dadl_matrix_of(cx, 1, 3, distances), MATRIX(1, 3, 1, 0, 1), 1e-12);
}

CASE(quantiles, each_edge_is_the_mean_of_five_values_of_its_own)
{
    for (size_t rows = 5; rows < 60; rows++) {
        gsl_matrix *x = dadl_zeros(cx, rows, 1);
        for (size_t i = 0; i < rows; i++) {
            x->data[i] = (double)(i * i);
        }
        const gsl_matrix *edges = dadl_quantiles_of(cx, x).edges;
        double before = -5;
        for (size_t k = 0; k < edges->size1; k++) { /* five squares about i^2 average i^2 + 2 */
            const double middle = sqrt(edges->data[k] - 2);
            cr_assert(fabs(middle - round(middle)) < 1e-9 && middle >= before + 5 - 1e-9);
            before = middle;
        }
    }
}
