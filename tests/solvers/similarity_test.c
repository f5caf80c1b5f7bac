/* The similarity rho of IDL's equation (4), and what its Theorem 1 should have said. */
#include "solvers/similarity.h"
#include "support/support.h"

#include <math.h>

static double rho2(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    return pow(dadl_rho(dadl_similarity_with(cx, dadl_similarity_to(cx, b), a)), 2);
}

CASE(similarity, the_sum_the_trace_and_the_running_form_agree)
{
    for (size_t targets = 3; targets <= 30; targets += 27) { /* a wide target, and a tall one */
        const gsl_matrix *s = dadl_gaussian(cx, rng, 300, 7);
        const gsl_matrix *t = dadl_gaussian(cx, rng, targets, 7);
        const double pairs = 300 * (double)targets;
        dadl_similarity running = dadl_similarity_to(cx, t);
        double sum = 0;
        for (size_t i = 0; i < s->size1; i++) {
            running = dadl_similarity_with(cx, running, dadl_rows(cx, s, i, 1));
            for (size_t j = 0; j < targets; j++) {
                sum += pow(dadl_dot(dadl_row(s, i), dadl_row(t, j), 7), 2);
            }
        }
        const double trace = dadl_trace(dadl_mul(cx, dadl_mul_nt(cx, s, t), dadl_mul_nt(cx, t, s)));
        cr_assert_float_eq(rho2(cx, s, t), sum / pairs, 1e-11);
        cr_assert_float_eq(rho2(cx, s, t), trace / pairs, 1e-11);
        cr_assert_float_eq(dadl_rho(running), sqrt(sum / pairs), 1e-11);
    }
}

CASE(similarity, of_no_rows_is_zero)
{
    cr_assert_eq(rho2(cx, dadl_zeros(cx, 0, 2), MATRIX(1, 2, 1, 1)), 0);
    cr_assert_eq(rho2(cx, MATRIX(1, 2, 1, 1), dadl_zeros(cx, 0, 2)), 0);
}

// [idl-counterexample]
CASE(similarity, theorem_1_as_printed_is_false)
{
    const gsl_matrix *source = MATRIX(1, 3, 1, 0, 0);
    const gsl_matrix *supportive = MATRIX(3, 3, 1, 0, 0, 1, 0, 0, 0, 1, 0);
    const gsl_matrix *rest = MATRIX(1, 3, 0, 0.6, 0.8);
    const gsl_matrix *target = dadl_stack(cx, supportive, rest);

    /* The premise holds: the supportive rows are nearer to the rest than the source is. */
    cr_assert_float_eq(rho2(cx, supportive, rest), 0.12, 1e-12);
    cr_assert_float_eq(rho2(cx, source, rest), 0, 1e-12);

    /* Yet adding them lowers the similarity. */
    cr_assert_float_eq(rho2(cx, source, target), 0.5, 1e-12);
    cr_assert_float_eq(rho2(cx, dadl_stack(cx, source, supportive), target), 0.46, 1e-12);
}
// [/idl-counterexample]

static gsl_matrix *few_unit_rows(dadl_context *cx, gsl_rng *rng)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, 1 + gsl_rng_uniform_int(rng, 6), 3);
    dadl_unit_rows(x);
    return x;
}

/* rho rises exactly when rho(F, T) > rho(S, T); the paper's premise is enough if also
 * rho(F, F) >= rho(S, F). */
CASE(similarity, the_corrected_theorem_holds)
{
    size_t falls = 0;
    size_t sufficient = 0;
    for (int trial = 0; trial < 2000; trial++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *s = few_unit_rows(cx, rng);
        const gsl_matrix *f = few_unit_rows(cx, rng);
        const gsl_matrix *n = few_unit_rows(cx, rng);
        const gsl_matrix *t = dadl_stack(cx, f, n);
        const bool rises = rho2(cx, dadl_stack(cx, s, f), t) > rho2(cx, s, t);
        cr_assert_eq(rises, rho2(cx, f, t) > rho2(cx, s, t));
        if (rho2(cx, f, n) > rho2(cx, s, n) && rho2(cx, f, f) >= rho2(cx, s, f)) {
            cr_assert(rises);
            sufficient++;
        }
        falls += !rises;
        dadl_leave(cx, mark);
    }
    cr_assert(falls > 100 && sufficient > 100, "%zu and %zu cases", falls, sufficient);
}
