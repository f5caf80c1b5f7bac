#include "adapt/alignment.h"
#include "adapt/pair.h"
#include "core/labels.h"

static dadl_moments moments_of(dadl_context *cx, dadl_domain source)
{
    const gsl_matrix *scaler = dadl_own_scaler(cx, source.x);
    source.x = dadl_scaled(cx, scaler, source.x);
    return dadl_class_moments(cx, scaler, &source, 2);
}

CASE(alignment, a_planted_shift_is_recovered_under_the_true_priors)
{
    const dadl_moments source = moments_of(cx, pair(cx, rng, 2000, 2000, 4));
    const gsl_matrix *before = pair(cx, rng, 3200, 800, 4).x;
    gsl_matrix *moved = dadl_copy(cx, before);
    dadl_scale(moved, 2);
    gsl_matrix_add_constant(moved, 7);
    const gsl_matrix *wanted = dadl_scaled(cx, source.scaler, before);
    const gsl_matrix *right = dadl_aligned_scaler(cx, &source, MATRIX(1, 2, 0.8, 0.2), moved);
    const gsl_matrix *wrong = dadl_aligned_scaler(cx, &source, MATRIX(1, 2, 0.5, 0.5), moved);
    cr_assert_lt(dadl_norm2(dadl_difference(cx, dadl_scaled(cx, right, moved), wanted)) / 4000,
                 0.02);
    cr_assert_gt(dadl_norm2(dadl_difference(cx, dadl_scaled(cx, wrong, moved), wanted)) / 4000,
                 0.2);
}

CASE(alignment, chance_a_constant_column_and_a_few_rows_are_left_alone)
{
    const dadl_domain rows = pair(cx, rng, 50, 50, 4);
    const dadl_moments source = moments_of(cx, rows);
    const gsl_matrix *even = MATRIX(1, 2, 1, 1);
    gsl_matrix *target = dadl_copy(cx, rows.x);
    gsl_matrix_add_constant(target, 0.05);
    ASSERT_CLOSE(dadl_aligned_scaler(cx, &source, even, target), source.scaler, 0);
    gsl_matrix_set_all(dadl_columns(cx, target, 3, 1), 9);
    const gsl_matrix *aligned = dadl_aligned_scaler(cx, &source, even, target);
    cr_assert_eq(DADL_AT(aligned, 1, 3), DADL_AT(source.scaler, 1, 3));
    cr_assert_float_eq(DADL_AT(aligned, 0, 3), 9, 0.2);
    ASSERT_CLOSE(dadl_aligned_scaler(cx, &source, even, dadl_rows(cx, target, 0, 4)), source.scaler,
                 0);
}

CASE(alignment, pooling_removes_the_sites_and_keeps_their_classes_apart)
{
    dadl_domain domains[] = {pair(cx, rng, 1800, 200, 4), pair(cx, rng, 200, 1800, 4),
                             pair(cx, rng, 0, 0, 4)};
    gsl_matrix *moved = dadl_copy(cx, domains[1].x);
    gsl_matrix_add_constant(dadl_columns(cx, moved, 1, 1), 1);
    domains[1].x = moved;
    const gsl_matrix *scalers[3] = {0};
    const dadl_domain pool = dadl_pool_aligned(cx, &(dadl_problem){domains, 2, 2}, scalers);
    const gsl_matrix *means[2];
    for (size_t s = 0; s < 2; s++) {
        const gsl_matrix *z = dadl_rows(cx, pool.x, 2000 * s, 2000);
        ASSERT_CLOSE(z, dadl_scaled(cx, scalers[s], domains[s].x), 0);
        means[s] = dadl_class_means(cx, z, domains[s].y, 2);
    }
    cr_assert_gt(DADL_AT(means[1], 1, 0) - DADL_AT(means[0], 0, 0), 1.4);
    const gsl_matrix *gap =
        dadl_difference(cx, dadl_mean_row(cx, dadl_rows(cx, pool.x, 2000, 2000)),
                        dadl_mean_row(cx, dadl_rows(cx, pool.x, 0, 2000)));
    cr_assert_lt(gap->data[1], 0.3);
}
