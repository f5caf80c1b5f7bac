#include "core/linalg.h"
#include "solvers/grassmann.h"
#include "support/support.h"

#include <math.h>

static gsl_matrix *subspace(dadl_context *cx, gsl_rng *rng, size_t d, size_t width)
{
    return dadl_orthonormal_rows(cx, dadl_gaussian(cx, rng, d, width));
}

/* Two bases span the same subspace when their projectors agree. */
#define ASSERT_SAME_SPAN(a, b) ASSERT_CLOSE(dadl_scatter(cx, a), dadl_scatter(cx, b), 1e-7)

CASE(grassmann, finds_planted_angles_however_small)
{
    const gsl_matrix *from = MATRIX(2, 4, 1, 0, 0, 0, 0, 1, 0, 0);
    const gsl_matrix *to = MATRIX(2, 4, cos(1.2), 0, sin(1.2), 0, 0, cos(1e-9), 0, sin(1e-9));
    const dadl_geodesic path = dadl_geodesic_between(cx, from, to);
    cr_assert_float_eq(path.angles[0], 1e-9, 1e-15);
    cr_assert_float_eq(path.angles[1], 1.2, 1e-14);
}

/* Past half the width, two subspaces must intersect, and some angles are zero. */
CASE(grassmann, geodesic_joins_its_ends_at_constant_speed)
{
    for (size_t d = 1; d <= 7; d++) {
        const gsl_matrix *from = subspace(cx, rng, d, 7);
        const gsl_matrix *to = subspace(cx, rng, d, 7);
        const dadl_geodesic path = dadl_geodesic_between(cx, from, to);
        ASSERT_SAME_SPAN(dadl_geodesic_at(cx, &path, 0), from);
        ASSERT_SAME_SPAN(dadl_geodesic_at(cx, &path, 1), to);
        const gsl_matrix *between = dadl_geodesic_at(cx, &path, 0.3);
        ASSERT_CLOSE(dadl_gram(cx, between), dadl_identity(cx, d), 1e-12);
        const double *covered = dadl_geodesic_between(cx, from, between).angles;
        for (size_t i = 0; i < d; i++) {
            cr_assert_float_eq(covered[i], 0.3 * path.angles[i], 1e-9);
        }
    }
}

CASE(grassmann, flow_matches_simpsons_rule)
{
    const int intervals = 200;
    for (size_t d = 1; d <= 6; d++) {
        const dadl_geodesic path =
            dadl_geodesic_between(cx, subspace(cx, rng, d, 6), subspace(cx, rng, d, 6));
        gsl_matrix *integral = dadl_zeros(cx, 6, 6);
        for (int k = 0; k <= intervals; k++) {
            const double weight = k == 0 || k == intervals ? 1 : 2 + 2 * (k % 2);
            dadl_add(cx, integral, weight / (3 * intervals),
                     dadl_scatter(cx, dadl_geodesic_at(cx, &path, (double)k / intervals)));
        }
        ASSERT_CLOSE(dadl_scatter(cx, dadl_geodesic_flow(cx, &path)), integral, 1e-9);
    }
}

CASE(grassmann, exp_undoes_log)
{
    for (size_t d = 1; d <= 5; d++) {
        const gsl_matrix *base = subspace(cx, rng, d, 6);
        const gsl_matrix *to = subspace(cx, rng, d, 6);
        const gsl_matrix *tangent = dadl_grassmann_log(cx, base, to);
        ASSERT_CLOSE(dadl_mul_nt(cx, tangent, base), dadl_zeros(cx, d, d), 1e-12);
        ASSERT_SAME_SPAN(dadl_grassmann_exp(cx, base, tangent), to);
    }
}

CASE(grassmann, mean_of_two_is_the_midpoint_and_of_more_is_stationary)
{
    const gsl_matrix *bases[4];
    for (size_t i = 0; i < 4; i++) {
        bases[i] = subspace(cx, rng, 3, 9);
    }
    const dadl_geodesic path = dadl_geodesic_between(cx, bases[0], bases[1]);
    ASSERT_SAME_SPAN(dadl_karcher_mean(cx, bases, 2), dadl_geodesic_at(cx, &path, 0.5));
    const gsl_matrix *mean = dadl_karcher_mean(cx, bases, 4);
    gsl_matrix *pull = dadl_zeros(cx, 3, 9);
    for (size_t i = 0; i < 4; i++) {
        dadl_add(cx, pull, 1, dadl_grassmann_log(cx, mean, bases[i]));
    }
    cr_assert_lt(sqrt(dadl_norm2(pull)), 1e-7);
}

CASE(grassmann, disagreement_is_the_mean_sine)
{
    const gsl_matrix *x = MATRIX(1, 2, 1, 0);
    const gsl_matrix *tilted = MATRIX(1, 2, cos(M_PI / 6), sin(M_PI / 6));
    cr_assert_float_eq(dadl_disagreement(cx, x, x, x), 0, 1e-15);
    cr_assert_float_eq(dadl_disagreement(cx, MATRIX(1, 2, 0, 1), tilted, x), 0.75, 1e-15);
}

/* Variances 1 and 4 along lines 60 degrees apart: (pi / 3) (1/8 + 2 - 1). */
CASE(grassmann, rank_of_domain_matches_a_worked_value)
{
    const double root3 = sqrt(3);
    const dadl_geodesic path =
        dadl_geodesic_between(cx, MATRIX(1, 2, 1, 0), MATRIX(1, 2, 0.5, root3 / 2));
    const double rank = dadl_rank_of_domain(cx, &path, MATRIX(2, 2, 6, 0, 4, 0),
                                            MATRIX(2, 2, 1, root3, -1, -root3));
    cr_assert_float_eq(rank, M_PI / 3 * 1.125, 1e-14);
}
