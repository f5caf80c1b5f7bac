#include "core/labels.h"
#include "eval/folds.h"
#include "eval/search.h"
#include "learners/mapped.h"
#include "model/calibration.h"
#include "support/support.h"

#include <math.h>
#include <omp.h>

/* Nearest neighbour on the first `features` columns; it fails when asked for 13. */
static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{

    if (dadl_integer(cx, model, "features") == 13) {
        dadl_fail(cx, "thirteen is unlucky");
    }
    const dadl_domain all = dadl_pool_all(cx, problem);
    const gsl_matrix *x = dadl_columns(cx, all.x, 0, dadl_integer(cx, model, "features"));
    dadl_end_with_learner(model, dadl_fit_learner(cx, model, rng, (dadl_domain){x, all.y}));
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    return dadl_mapped_score(cx, model, domain,
                             dadl_columns(cx, x, 0, dadl_integer(cx, model, "features")));
}

static const dadl_method blinkered = {
    .name = "blinkered",
    .parameters = (const dadl_parameter[]){{"features", DADL_INTEGER, "1", 1, 13, NULL, ""},
                                           {"idle", DADL_INTEGER, "0", 0, 9, NULL, ""},
                                           {0}},
    .preprocess_histograms = "none",
    .preprocess_others = "none",
    .fit = fit,
    .score = score,
    .state_size = sizeof(dadl_mapped),
    .archive = dadl_mapped_archive,
};

static toy noisy_toy(dadl_context *cx, gsl_rng *rng, size_t target_labels)
{
    toy_shape shape = easy_shape();
    shape.sources = 2;
    shape.noise = 0.8;
    shape.target_labels = target_labels;
    return make_toy(cx, rng, shape);
}

static const char *scored(dadl_context *cx, const toy *t, const char *const *features, size_t count,
                          dadl_scorer scorer)
{
    const dadl_axis axes[] = {{"features", features, count},
                              {"idle", (const char *[]){"7", "3"}, 2}};
    dadl_model *model = dadl_model_new(cx, &blinkered);
    const dadl_log *log = listening(cx);
    dadl_search(cx, model, &t->problem, axes, 2, (dadl_criterion){0}, scorer, 1);
    cr_expect(dadl_is(cx, model, "features", "12") && dadl_is(cx, model, "idle", "7"));
    return log->messages[0]->text;
}

static const char *searched(dadl_context *cx, const toy *t, const char *const *features,
                            size_t count)
{
    return scored(cx, t, features, count, DADL_BY_LABELS);
}

CASE(search, cross_validation_finds_the_best_point_and_passes_over_failures)
{
    const toy t = noisy_toy(cx, rng, 8);
    const char *note = searched(cx, &t, (const char *[]){"1", "13", "12"}, 3);
    cr_expect(strstr(note, "features=12 idle=7 of 6 candidates (2 failed) by 5-fold "
                           "cross-validation on 24 labelled target rows"),
              "%s", note);
}

CASE(search, sources_or_reverse_validation_stand_in_when_labels_are_too_few)
{
    for (size_t labels = 0; labels <= 1; labels++) {
        const toy t = noisy_toy(cx, rng, labels);
        cr_expect(strstr(searched(cx, &t, (const char *[]){"1", "12"}, 2),
                         labels ? "reverse validation" : "each of 2 sources"));
    }
}

CASE(search, scorers_choose_without_target_labels)
{
    const toy t = noisy_toy(cx, rng, 0);
    const char *const features[] = {"1", "13", "12", "12"};
    cr_expect(strstr(scored(cx, &t, features, 3, DADL_BY_REVERSE), "reverse validation"));
    cr_expect(strstr(scored(cx, &t, features, 3, DADL_BY_WEIGHTS), "(2 failed) by importance"));
    cr_expect(strstr(scored(cx, &t, features, 4, DADL_BY_AGREEMENT), "by agreement"));
}

CASE(scorers, weights_favour_the_source_rows_that_are_like_the_target)
{
    const toy t = noisy_toy(cx, rng, 0);
    dadl_problem narrow = t.problem;
    dadl_own_domains(cx, &narrow)[2].unlabelled = dadl_class_rows(cx, t.test, t.truth, 1);
    const dadl_unlabelled_plan plan = dadl_plan_unlabelled(cx, &narrow, 1);
    const gsl_matrix *shares =
        dadl_class_weights(cx, plan.held.y, plan.weights, plan.held.x->size1, 3);
    cr_expect_float_eq(dadl_sum(shares), 1, 1e-12);
    cr_expect_gt(shares->data[1], 0.7);
}

CASE(scorers, agreement_is_the_mean_over_the_other_lists)
{
    const size_t *const answers[] = {(size_t[]){0, 1}, NULL, (size_t[]){0, 1}, (size_t[]){0, 0}};
    ASSERT_CLOSE(dadl_matrix_of(cx, 1, 4, dadl_agreements(cx, answers, 4, 2, 2)),
                 MATRIX(1, 4, 0.75, 0, 0.75, 0.5), 0);
}

/* A row then has the others of its class as equal neighbours, and no more. */
CASE(scorers, density_of_sure_answers_is_the_log_of_a_class_size)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_unlabelled_plan plan = dadl_plan_unlabelled(cx, &t.problem, 1);
    dadl_model *model =
        dadl_trained_like(cx, trained(cx, "logistic", "", &plan.rest), &plan.rest, 1);
    dadl_calibrate(cx, model, &plan.rest, 1);
    cr_expect_float_eq(dadl_neighbourhood_density(cx, &plan, model),
                       log((double)plan.target.dense->size1 / 3 - 1), 0.05);
}

CASE(search, thread_count_changes_nothing)
{
    const toy t = noisy_toy(cx, rng, 4);
    omp_set_num_threads(1);
    const char *one = searched(cx, &t, (const char *[]){"1", "12"}, 2);
    omp_set_num_threads(3);
    cr_expect_str_eq(searched(cx, &t, (const char *[]){"1", "12"}, 2), one);
}

REFUSAL(search, gives_the_reason_when_every_point_fails, "thirteen is unlucky")
{
    const toy t = noisy_toy(cx, rng, 4);
    searched(cx, &t, (const char *[]){"13"}, 1);
}

REFUSAL(search, checks_values_first, "from 1 to 13")
{
    const toy t = noisy_toy(cx, rng, 4);
    searched(cx, &t, (const char *[]){"12", "14"}, 2);
}

/* Nearest neighbour would get every row right if it had been shown that row's label. */
CASE(validate, held_out_labels_do_not_reach_the_method)
{
    for (size_t labels = 0; labels <= 40; labels += 40) {
        toy_shape shape = easy_shape();
        shape.noise = 1000;
        shape.source_rows = 40;
        shape.target_labels = labels;
        const toy t = make_toy(cx, rng, shape);
        const dadl_folds cv =
            (labels ? dadl_plan_folds : dadl_plan_reverse)(cx, &t.problem, (dadl_criterion){0}, 1);
        dadl_candidate candidate = {dadl_model_new(cx, &blinkered)};
        dadl_run_folds(cx, &cv, cv.folds, &candidate);
        size_t right = 0;
        for (size_t i = 0; i < cv.rows; i++) {
            right += candidate.answers[i] == cv.y[i];
        }
        cr_expect(cv.rows == 120);
        cr_expect(right < 60, "%zu of 120 rows of noise were right", right);
    }
}

REFUSAL(validate, needs_rows_to_hold_out, "too few rows")
{
    toy_shape shape = easy_shape();
    shape.source_rows = shape.target_labels = 1;
    const toy t = make_toy(cx, rng, shape);
    dadl_plan_reverse(cx, &t.problem, (dadl_criterion){0}, 1);
}
