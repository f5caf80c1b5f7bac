/* The controls: kernel ridge regression in its dual, primal and landmark forms. */
#include "core/labels.h"
#include "core/linalg.h"
#include "model/kernel_map.h"
#include "support/support.h"

static gsl_matrix *scores(dadl_context *cx, const char *method, const char *settings, const toy *t)
{
    return dadl_score(cx, trained(cx, method, settings, &t->problem), t->test);
}

/* k(test, x) (K + 0.1 mean(diag K) I)^-1 Y. */
static gsl_matrix *textbook(dadl_context *cx, dadl_kernel kernel, dadl_domain d, const toy *t)
{
    gsl_matrix *k = dadl_kernel_matrix(cx, kernel, d.x, d.x);
    dadl_add_diagonal(k, 0.1 * dadl_trace(k) / (double)k->size1);
    return dadl_mul(cx, dadl_kernel_matrix(cx, kernel, t->test, d.x),
                    dadl_solve(cx, k, dadl_one_hot(cx, d.y, k->size1, t->problem.classes)));
}

CASE(ridge, each_control_is_the_textbook_formula_on_its_own_rows)
{
    toy_shape shape = easy_shape();
    shape.width = 40; /* more than the target's labelled rows, fewer than the source's */
    shape.histograms = true;
    const toy t = make_toy(cx, rng, shape);
    const char *controls[] = {"source-only", "target-only", "pooled"};
    const dadl_domain rows[] = {t.problem.domains[0], t.problem.domains[1],
                                dadl_pool_all(cx, &t.problem)};
    for (size_t i = 0; i < DADL_COUNT(controls); i++) {
        ASSERT_CLOSE(scores(cx, controls[i], "kernel=linear preprocess=none", &t),
                     textbook(cx, (dadl_kernel){DADL_KERNEL_LINEAR, 1}, rows[i], &t), 1e-9);
        ASSERT_CLOSE(scores(cx, controls[i], "preprocess=none", &t),
                     textbook(cx, (dadl_kernel){DADL_KERNEL_INTERSECTION, 1}, rows[i], &t), 1e-9);
    }
}

CASE(ridge, landmarks_lose_nothing_when_they_span_the_rows)
{
    toy_shape shape = easy_shape();
    shape.noise = 0; /* three distinct rows, which 31 landmarks of 45 cannot miss */
    const toy t = make_toy(cx, rng, shape);
    ASSERT_CLOSE(scores(cx, "source-only", "landmarks=31", &t), scores(cx, "source-only", "", &t),
                 1e-7);
}

CASE(ridge, centred_histograms_get_a_kernel_that_takes_them)
{
    toy_shape shape = easy_shape();
    shape.width = 40;
    shape.histograms = true;
    const toy t = make_toy(cx, rng, shape);
    cr_expect(dadl_is(cx, trained(cx, "pooled", "", &t.problem), "kernel", "intersection"));
    cr_expect(dadl_is(cx, trained(cx, "pooled", "preprocess=zscore", &t.problem), "kernel", "rbf"));
}

static toy many_rows(dadl_context *cx, gsl_rng *rng)
{
    toy_shape shape = easy_shape();
    shape.width = 4;
    shape.shift = 0;
    shape.source_rows = 17000;
    return make_toy(cx, rng, shape);
}

CASE(ridge, fifty_thousand_rows_need_no_square_matrix)
{
    const toy t = many_rows(cx, rng);
    cr_expect(accuracy(cx, trained(cx, "pooled", "kernel=linear", &t.problem), &t) > 0.9);
    cr_expect(accuracy(cx, trained(cx, "pooled", "landmarks=20", &t.problem), &t) > 0.9);
}

REFUSAL(ridge, too_many_landmarks_are_refused_with_the_remedy, "fewer landmarks")
{
    const toy t = many_rows(cx, rng);
    trained(cx, "pooled", "landmarks=100000", &t.problem);
}

CASE(ridge, an_unseen_class_is_never_predicted)
{
    toy t = make_toy(cx, rng, easy_shape());
    t.problem.classes = 4;
    cr_expect_eq(DADL_AT(scores(cx, "target-only", "", &t), 0, 3), DADL_IMPOSSIBLE);
}
