#include "core/random.h"
#include "support/support.h"

#include <math.h>

CASE(matrix, products_agree_on_views)
{
    ASSERT_CLOSE(dadl_mul(cx, MATRIX(1, 2, 1, 2), MATRIX(2, 2, 3, 4, 5, 6)), MATRIX(1, 2, 13, 16),
                 0);
    const gsl_matrix *a = dadl_columns(cx, dadl_gaussian(cx, rng, 19, 9), 2, 5);
    const gsl_matrix *b = dadl_columns(cx, dadl_gaussian(cx, rng, 19, 8), 1, 5);
    ASSERT_CLOSE(dadl_mul_nt(cx, a, b), dadl_mul(cx, a, dadl_transpose(cx, b)), 1e-13);
    ASSERT_CLOSE(dadl_mul_tn(cx, a, b), dadl_mul(cx, dadl_transpose(cx, a), b), 1e-13);
    ASSERT_CLOSE(dadl_gram(cx, a), dadl_mul_nt(cx, a, a), 1e-13);
    ASSERT_CLOSE(dadl_scatter(cx, a), dadl_mul_tn(cx, a, a), 1e-13);
    cr_assert_float_eq(dadl_inner(cx, a, b), dadl_trace(dadl_mul_tn(cx, a, b)), 1e-12);
}

CASE(matrix, may_be_empty)
{
    const gsl_matrix *none = dadl_zeros(cx, 0, 3);
    ASSERT_CLOSE(dadl_scatter(cx, none), dadl_zeros(cx, 3, 3), 0);
    ASSERT_CLOSE(dadl_mul(cx, dadl_zeros(cx, 2, 0), none), dadl_zeros(cx, 2, 3), 0);
    ASSERT_CLOSE(dadl_mean_row(cx, none), dadl_zeros(cx, 1, 3), 0);
    ASSERT_CLOSE(dadl_stack(cx, none, dadl_identity(cx, 3)), dadl_identity(cx, 3), 0);
}

CASE(matrix, arranging)
{
    const gsl_matrix *a = MATRIX(2, 2, 1, 2, 3, 4);
    ASSERT_CLOSE(dadl_stack(cx, a, MATRIX(1, 2, 5, 6)), MATRIX(3, 2, 1, 2, 3, 4, 5, 6), 0);
    ASSERT_CLOSE(dadl_beside(cx, a, MATRIX(2, 1, 5, 6)), MATRIX(2, 3, 1, 2, 5, 3, 4, 6), 0);
    ASSERT_CLOSE(dadl_pick_rows(cx, a, (const size_t[]){1, 1}, 2), MATRIX(2, 2, 3, 4, 3, 4), 0);
}

CASE(matrix, arithmetic_in_place)
{
    gsl_matrix *a = MATRIX(2, 2, 1, 2, 3, 4);
    ASSERT_CLOSE(dadl_centred(cx, a), MATRIX(2, 2, -1, -1, 1, 1), 0);
    dadl_scale_rows(a, (const double[]){0, 2});
    dadl_scale_columns(a, (const double[]){1, -1});
    dadl_unit_rows(a);
    ASSERT_CLOSE(a, MATRIX(2, 2, 0, 0, 0.6, -0.8), 1e-15);
    DADL_AT(a, 1, 1) = NAN;
    cr_assert(!dadl_is_finite(a));
}

CASE(matrix, distances)
{
    const gsl_matrix *a = MATRIX(2, 2, 0, 0, 3, 4);
    ASSERT_CLOSE(dadl_distances2(cx, a, a), MATRIX(2, 2, 0, 25, 25, 0), 0);
    ASSERT_CLOSE(dadl_distances2(cx, a, MATRIX(1, 2, 3, 0)), MATRIX(2, 1, 9, 16), 0);
}

REFUSAL(matrix, shapes_must_fit, "3 x 3 where 2 x 3 is needed")
{
    dadl_mul(cx, dadl_identity(cx, 2), dadl_identity(cx, 3));
}

REFUSAL(matrix, a_view_stays_inside, "a matrix that has 2")
{
    dadl_rows(cx, dadl_identity(cx, 2), 1, 2);
}

CASE(random, a_seed_fixes_the_draws)
{
    const gsl_matrix *first = dadl_gaussian(cx, dadl_rng(cx, 5), 100, 100);
    ASSERT_CLOSE(dadl_gaussian(cx, dadl_rng(cx, 5), 100, 100), first, 0);
    cr_assert_gt(gap(dadl_gaussian(cx, dadl_rng(cx, 6), 100, 100), first), 1);
    cr_assert_float_eq(dadl_norm2(first) / 1e4, 1, 0.05);
}

CASE(random, permutations_and_samples_are_uniform)
{
    const gsl_matrix *rows = dadl_identity(cx, 4);
    gsl_matrix *placed = dadl_zeros(cx, 4, 4);
    gsl_matrix *drawn = dadl_zeros(cx, 4, 4);
    for (int i = 0; i < 4000; i++) {
        dadl_add(cx, placed, 1e-3, dadl_pick_rows(cx, rows, dadl_permutation(cx, rng, 4), 4));
        dadl_add(cx, drawn, 0.5e-3, dadl_scatter(cx, dadl_sample_rows(cx, rng, rows, 2)));
    }
    gsl_matrix_add_constant(placed, -1);
    ASSERT_CLOSE(placed, dadl_zeros(cx, 4, 4), 0.1);
    ASSERT_CLOSE(drawn, rows, 0.1);
    ASSERT_CLOSE(dadl_sample_rows(cx, rng, rows, 9), rows, 0);
}
