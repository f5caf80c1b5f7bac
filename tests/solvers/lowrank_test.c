#include "core/linalg.h"
#include "solvers/lowrank.h"
#include "support/support.h"

#include <math.h>

enum { EACH = 60, WIDTH = 6 };
static const size_t first[] = {0, EACH, 2 * (size_t)EACH};
static const double strengths[WIDTH] = {3, 2, 0.1, 0.1, 0.1, 0};

/* Unit rows in a plane that is tilted away from the target's two strong axes. */
static gsl_matrix *tilted_rows(dadl_context *cx, gsl_rng *rng, double tilt)
{
    gsl_matrix *plane = dadl_rows(cx, dadl_identity(cx, WIDTH), 0, 2);
    dadl_add(cx, plane, tilt, dadl_gaussian(cx, rng, 2, WIDTH));
    gsl_matrix *rows = dadl_mul(cx, dadl_gaussian(cx, rng, EACH, 2), plane);
    dadl_unit_rows(rows);
    return rows;
}

CASE(lowrank, turns_tilted_sources_back_and_meets_the_constraints)
{
    const gsl_matrix *rows = dadl_stack(cx, tilted_rows(cx, rng, 0.2), tilted_rows(cx, rng, 0.2));
    const dadl_lowrank_problem p = {rows, first, 2, strengths, 1, 1, 0.1, 200};
    const dadl_lowrank_solution s = dadl_lowrank(cx, &p);
    cr_assert_lt(s.rounds, p.rounds);
    gsl_matrix *rebuilt = dadl_copy(cx, s.codes);
    dadl_scale_columns(rebuilt, strengths);
    dadl_add(cx, rebuilt, 1, s.errors);
    for (size_t i = 0; i < 2; i++) {
        const gsl_matrix *w = dadl_rows(cx, s.turns, i * WIDTH, WIDTH);
        ASSERT_CLOSE(dadl_gram(cx, w), dadl_identity(cx, WIDTH), 1e-12);
        ASSERT_CLOSE(dadl_mul(cx, dadl_rows(cx, rows, first[i], EACH), w),
                     dadl_rows(cx, rebuilt, first[i], EACH), 1e-6);
        cr_assert_eq(dadl_svd(cx, dadl_rows(cx, s.codes, first[i], EACH)).rank, 2);
    }
    const double before = dadl_norm2(dadl_columns(cx, rows, 2, WIDTH - 2));
    cr_assert_lt(dadl_norm2(dadl_columns(cx, s.turned, 2, WIDTH - 2)), 1e-3 * before);
}

CASE(lowrank, only_planted_outliers_get_errors)
{
    gsl_matrix *rows = tilted_rows(cx, rng, 0);
    dadl_assign(cx, dadl_rows(cx, rows, 0, 2), dadl_rows(cx, dadl_identity(cx, WIDTH), 3, 2));
    const dadl_lowrank_problem p = {rows, first, 1, strengths, 1, 1, 1, 200};
    const gsl_matrix *errors = dadl_lowrank(cx, &p).errors;
    ASSERT_CLOSE(dadl_rows(cx, errors, 0, 2), dadl_rows(cx, rows, 0, 2), 0.01);
    cr_assert_lt(dadl_norm2(dadl_rows(cx, errors, 2, EACH - 2)), 1e-8);
}
