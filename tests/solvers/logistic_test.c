#include "core/labels.h"
#include "solvers/logistic.h"
#include "support/support.h"

#include <math.h>

static const dadl_logistic_options exact = {.tolerance = 1e-9, .iterations = 2000};

static dadl_domain overlapping(dadl_context *cx, gsl_rng *rng, size_t classes)
{
    toy_shape shape = easy_shape();
    shape.classes = classes;
    shape.noise = 3;
    return make_toy(cx, rng, shape).problem.domains[0];
}

/* X'V(Y - P) = penalty W, and V(Y - P) sums to zero over the rows. */
static void expect_stationary(dadl_context *cx, dadl_domain d, const gsl_matrix *w, double penalty)
{
    gsl_matrix *p = dadl_logits(cx, w, d.x);
    dadl_softmax(p, 1);
    gsl_matrix *residual = dadl_difference(cx, dadl_one_hot(cx, d.y, p->size1, p->size2), p);
    if (d.weights) {
        dadl_scale_rows(residual, d.weights);
    }
    gsl_matrix *pull = dadl_mul_tn(cx, d.x, residual);
    dadl_scale(pull, 1 / penalty);
    ASSERT_CLOSE(pull, dadl_rows(cx, w, 0, d.x->size2), 1e-3);
    ASSERT_CLOSE(dadl_mean_row(cx, residual), dadl_zeros(cx, 1, p->size2), 1e-6);
}

CASE(logistic, is_stationary_for_weighted_rows_in_unlike_units)
{
    dadl_domain d = overlapping(cx, rng, 4);
    double *weights = DADL_NEW(cx, double, d.x->size1);
    for (size_t i = 0; i < d.x->size1; i++) {
        weights[i] = 2 * gsl_rng_uniform(rng);
        DADL_AT(d.x, i, 0) = 30 * DADL_AT(d.x, i, 0) + 100;
    }
    d.weights = weights;
    dadl_logistic_options options = exact;
    options.cost = 0.5;
    expect_stationary(cx, d, dadl_logistic(cx, d.x, d.y, weights, 4, options), 2);
}

CASE(logistic, two_classes_have_the_penalty_of_one_vector)
{
    const dadl_domain d = overlapping(cx, rng, 2);
    expect_stationary(cx, d, dadl_logistic(cx, d.x, d.y, NULL, 2, exact), 2);
}

CASE(logistic, a_class_without_rows_changes_nothing)
{
    const dadl_domain d = overlapping(cx, rng, 3);
    const gsl_matrix *w = dadl_logistic(cx, d.x, d.y, NULL, 4, exact);
    ASSERT_CLOSE(dadl_columns(cx, w, 0, 3), dadl_logistic(cx, d.x, d.y, NULL, 3, exact), 1e-5);
    cr_expect_eq(DADL_AT(dadl_logits(cx, w, d.x), 0, 3), DADL_IMPOSSIBLE);
}

CASE(logistic, a_start_at_the_answer_stays_there)
{
    const dadl_domain d = overlapping(cx, rng, 3);
    const gsl_matrix *w = dadl_logistic(cx, d.x, d.y, NULL, 3, exact);
    const dadl_logistic_options again = {.iterations = 1, .start = w};
    ASSERT_CLOSE(dadl_logistic(cx, d.x, d.y, NULL, 3, again), w, 1e-12);
}

CASE(logistic, sparse_rows_give_what_dense_ones_give)
{
    const dadl_domain d = overlapping(cx, rng, 3);
    for (size_t k = 0; k < d.x->size1 * d.x->size2; k++) {
        d.x->data[k] *= k % d.x->size2 != 2 && gsl_rng_uniform(rng) < 0.4;
    }
    const dadl_sparse *x = dadl_sparse_of(cx, d.x);
    const gsl_matrix *w = dadl_sparse_logistic(cx, x, d.y, NULL, 3, exact);
    ASSERT_CLOSE(w, dadl_logistic(cx, d.x, d.y, NULL, 3, exact), 1e-5);
    ASSERT_CLOSE(dadl_sparse_logits(cx, w, x), dadl_logits(cx, w, d.x), 1e-12);
}

/* Without the steep directions, so few steps do not reach the minimum. */
CASE(logistic, columns_that_move_together_take_few_steps)
{
    enum { ROWS = 400, WIDTH = 100, CLASSES = 10 };
    gsl_matrix *x = dadl_gaussian(cx, rng, ROWS, WIDTH);
    dadl_gemm(cx, "NN", 10, dadl_gaussian(cx, rng, ROWS, 5), dadl_gaussian(cx, rng, 5, WIDTH), 1,
              x);
    size_t *y = DADL_NEW(cx, size_t, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        y[i] = i % CLASSES;
        DADL_AT(x, i, y[i]) += 1;
    }
    dadl_scale(x, 0.2);
    const dadl_logistic_options few = {.tolerance = 1e-9, .iterations = 350};
    expect_stationary(cx, (dadl_domain){x, y}, dadl_logistic(cx, x, y, NULL, CLASSES, few), 1);
}
