#include "core/linalg.h"
#include "core/random.h"
#include "support/support.h"

#include <math.h>

static const size_t shapes[][2] = {{9, 5}, {5, 9}, {6, 6}};

static gsl_matrix *of_rank(dadl_context *cx, gsl_rng *rng, const size_t *shape, size_t rank)
{
    const gsl_matrix *left = dadl_gaussian(cx, rng, shape[0], rank);
    return dadl_mul(cx, left, dadl_gaussian(cx, rng, rank, shape[1]));
}

/* V A = diag(values) V B and V B V' = I, in falling order. */
static void assert_eigenpairs(dadl_context *cx, dadl_spectrum s, const gsl_matrix *a,
                              const gsl_matrix *b)
{
    gsl_matrix *vb = dadl_mul(cx, s.vectors, b);
    ASSERT_CLOSE(dadl_mul_nt(cx, vb, s.vectors), dadl_identity(cx, vb->size1), 1e-10);
    dadl_scale_rows(vb, s.values);
    ASSERT_CLOSE(dadl_mul(cx, s.vectors, a), vb, 1e-10);
    for (size_t i = 1; i < vb->size1; i++) {
        cr_assert_leq(s.values[i], s.values[i - 1]);
    }
}

CASE(linalg, a_few_eigenpairs_are_the_first_of_all)
{
    const gsl_matrix *a = dadl_scatter(cx, dadl_gaussian(cx, rng, 40, 30));
    const dadl_spectrum all = dadl_eigen(cx, a);
    assert_eigenpairs(cx, all, a, dadl_identity(cx, 30));
    ASSERT_CLOSE(dadl_eigen_top(cx, a, 4).vectors, dadl_rows(cx, all.vectors, 0, 4), 1e-10);
    cr_assert_eq(dadl_eigen_top(cx, a, 0).vectors->size1, 0);
}

CASE(linalg, repeated_eigenvalues)
{
    const gsl_matrix *identity = dadl_identity(cx, 30);
    const gsl_matrix *a = dadl_centred(cx, identity);
    assert_eigenpairs(cx, dadl_eigen_top(cx, a, 4), a, identity);
    cr_assert_eq(dadl_eigen_positive(cx, a, 30).vectors->size1, 29);
}

CASE(linalg, the_first_of_the_largest_entries_is_positive)
{
    const double h = sqrt(0.5);
    ASSERT_CLOSE(dadl_eigen(cx, MATRIX(2, 2, 2, -1, -1, 2)).vectors, MATRIX(2, 2, h, -h, h, h),
                 1e-14);
}

CASE(linalg, generalised_eigenpairs)
{
    const gsl_matrix *a = dadl_scatter(cx, dadl_gaussian(cx, rng, 5, 8));
    const gsl_matrix *b = dadl_scatter(cx, dadl_gaussian(cx, rng, 20, 8));
    assert_eigenpairs(cx, dadl_eigen_general(cx, a, b, 3), a, b);
}

CASE(linalg, svd_and_principal_directions_agree_and_find_the_rank)
{
    for (size_t i = 0; i < DADL_COUNT(shapes); i++) {
        const gsl_matrix *a = of_rank(cx, rng, shapes[i], 3);
        const dadl_singular s = dadl_svd(cx, a);
        cr_assert_eq(s.rank, 3);
        ASSERT_CLOSE(dadl_principal(cx, a, 5).vectors, dadl_rows(cx, s.right, 0, 3), 1e-10);
        ASSERT_CLOSE(dadl_gram(cx, s.left), dadl_identity(cx, s.left->size1), 1e-12);
        dadl_scale_rows(s.left, s.values);
        ASSERT_CLOSE(dadl_mul_tn(cx, s.left, s.right), a, 1e-12);
    }
}

CASE(linalg, pseudo_inverse_meets_the_penrose_conditions)
{
    for (size_t i = 0; i < DADL_COUNT(shapes); i++) {
        const gsl_matrix *a = of_rank(cx, rng, shapes[i], 3);
        const gsl_matrix *p = dadl_pseudo_inverse(cx, a);
        const gsl_matrix *ap = dadl_mul(cx, a, p);
        const gsl_matrix *pa = dadl_mul(cx, p, a);
        ASSERT_CLOSE(dadl_mul(cx, ap, a), a, 1e-10);
        ASSERT_CLOSE(dadl_mul(cx, pa, p), p, 1e-10);
        ASSERT_CLOSE(ap, dadl_transpose(cx, ap), 1e-10);
        ASSERT_CLOSE(pa, dadl_transpose(cx, pa), 1e-10);
    }
}

CASE(linalg, roots_and_orthonormal_factors)
{
    const gsl_matrix *a = dadl_gaussian(cx, rng, 4, 7);
    const gsl_matrix *root = dadl_power(cx, dadl_scatter(cx, a), 0.5);
    ASSERT_CLOSE(dadl_mul(cx, root, root), dadl_scatter(cx, a), 1e-11);
    ASSERT_CLOSE(dadl_polar(cx, a), dadl_mul(cx, dadl_power(cx, dadl_gram(cx, a), -0.5), a), 1e-11);
    ASSERT_CLOSE(dadl_orthonormal_rows(cx, MATRIX(2, 3, 3, 4, 0, 3, 4, -2)),
                 MATRIX(2, 3, 0.6, 0.8, 0, 0, 0, -1), 1e-14);
}

CASE(linalg, solves)
{
    const gsl_matrix *a = dadl_gaussian(cx, rng, 6, 6);
    const gsl_matrix *definite = dadl_scatter(cx, dadl_gaussian(cx, rng, 12, 6));
    const gsl_matrix *x = dadl_gaussian(cx, rng, 6, 2);
    ASSERT_CLOSE(dadl_solve(cx, a, dadl_mul(cx, a, x)), x, 1e-10);
    ASSERT_CLOSE(dadl_solve_definite(cx, definite, dadl_mul(cx, definite, x)), x, 1e-10);
}

CASE(linalg, empty_and_zero_matrices_have_rank_zero)
{
    for (size_t rows = 0; rows < 3; rows++) {
        const gsl_matrix *zero = dadl_zeros(cx, rows, 3);
        cr_assert_eq(dadl_principal(cx, zero, 2).vectors->size1, 0);
        cr_assert_eq(dadl_svd(cx, zero).rank, 0);
        ASSERT_CLOSE(dadl_pseudo_inverse(cx, zero), dadl_zeros(cx, 3, rows), 0);
    }
}

REFUSAL(linalg, a_singular_system, "regularise more")
{
    dadl_solve_definite(cx, MATRIX(2, 2, 1, 1, 1, 1), dadl_identity(cx, 2));
}

REFUSAL(linalg, a_matrix_that_is_not_finite, "out of scale")
{
    dadl_eigen(cx, MATRIX(2, 2, 1, INFINITY, INFINITY, 1));
}
