#include "core/labels.h"
#include "learners/mapped.h"
#include "support/support.h"

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_end_with_learner(model, dadl_fit_learner(cx, model, rng, dadl_pool_all(cx, problem)));
}

static const dadl_parameter parameters[] = {DADL_CLASSIFIER_PARAMETER("svm"), {0}};
static const dadl_method plain = {.name = "plain",
                                  .parameters = parameters,
                                  .preprocess_histograms = "none",
                                  .preprocess_others = "none",
                                  .fit = fit,
                                  DADL_LEARNER_METHOD};

CASE(learner, every_classifier_follows_the_rows_that_have_weight)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    shape.shift = 0;
    const toy t = make_toy(cx, rng, shape);
    dadl_domain *source = (dadl_domain *)t.problem.domains;
    const size_t n = source->x->size1;
    size_t *y = DADL_NEW(cx, size_t, 3 * n);
    double *weights = DADL_NEW(cx, double, 3 * n);
    for (size_t i = 0; i < 3 * n; i++) { /* two wrong copies of each row, and then the right one */
        y[i] = (source->y[i % n] + (i < 2 * n)) % 3;
        weights[i] = i < 2 * n ? 0 : 3;
    }
    source->x = dadl_stack(cx, source->x, dadl_stack(cx, source->x, source->x));
    source->y = y;
    const char *names[] = {"ridge", "logistic", "svm", "nearest", "forest"};
    for (size_t k = 0; k < 2 * DADL_COUNT(names); k++) {
        source->weights = k % 2 ? weights : NULL;
        dadl_model *model = dadl_model_new(cx, &plain);
        dadl_set(cx, model, "classifier", names[k / 2]);
        dadl_train(cx, model, &t.problem, 1);
        const double right = accuracy(cx, model, &t);
        cr_expect(k % 2 ? right > 0.9 : right < 0.75, "%s: %g", names[k / 2], right);
    }
}

CASE(learner, a_weight_of_two_is_a_repeated_row)
{
    const toy t = make_toy(cx, rng, easy_shape());
    dadl_domain *source = (dadl_domain *)t.problem.domains;
    const dadl_domain once = *source;
    const size_t n = once.x->size1;
    size_t *rows = DADL_NEW(cx, size_t, n + 5);
    double *weights = DADL_NEW(cx, double, n);
    for (size_t i = 0; i < n + 5; i++) {
        rows[i] = i % n;
        weights[i % n] += 1;
    }
    /* Rows of unit length, so that the kernel's unit is the same both ways. */
    const char *cases[][2] = {{"pooled", "kernel=linear preprocess=unit"},
                              {"logistic", "preprocess=unit"}};
    for (size_t k = 0; k < DADL_COUNT(cases); k++) {
        *source = dadl_pick_labelled(cx, &once, rows, n + 5);
        const dadl_model *repeated = trained(cx, cases[k][0], cases[k][1], &t.problem);
        *source = (dadl_domain){once.x, once.y, once.unlabelled, weights};
        const dadl_model *weighted = trained(cx, cases[k][0], cases[k][1], &t.problem);
        ASSERT_CLOSE(dadl_score(cx, repeated, t.test), dadl_score(cx, weighted, t.test), 1e-8);
    }
}

CASE(learner, resampling_repeats_rows_as_whole_weights_say)
{
    const size_t *rows = dadl_resample(cx, rng, (double[]){0, 3, 0, 1, 1}, 5);
    ASSERT_CLOSE(dadl_labels_to_matrix(cx, rows, 5), MATRIX(1, 5, 1, 1, 1, 3, 4), 0);
}
