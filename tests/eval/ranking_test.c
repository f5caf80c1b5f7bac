#include "core/labels.h"
#include "core/progress.h"
#include "eval/evidence.h"
#include "eval/ranking.h"
#include "methods/registry.h"
#include "support/support.h"

#include <math.h>

/* A cv on labels alone: the first `ill` rows are of class 0, and the rest of class 1. */
static dadl_folds labels(dadl_context *cx, size_t rows, size_t ill)
{
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t i = ill; i < rows; i++) {
        y[i] = 1;
    }
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    domains[0] = domains[1] = (dadl_domain){dadl_zeros(cx, rows, 1), y, dadl_zeros(cx, 0, 1)};
    dadl_problem *problem = DADL_NEW(cx, dadl_problem, 1);
    *problem = (dadl_problem){domains, 1, 2};
    return dadl_plan_folds(cx, problem, (dadl_criterion){0}, 1);
}

/* An candidate that is right on each row with this chance. */
static dadl_candidate guesser(dadl_context *cx, gsl_rng *rng, const dadl_folds *cv,
                              const char *method, double skill)
{
    size_t *answers = DADL_NEW(cx, size_t, cv->rows);
    for (size_t i = 0; i < cv->rows; i++) {
        answers[i] = dadl_target(cv->problem)->y[i] ^ (gsl_rng_uniform(rng) >= skill);
    }
    return (dadl_candidate){dadl_model_new(cx, dadl_method_named(cx, method)), answers};
}

CASE(evidence, a_gain_has_a_width_even_without_disagreement)
{
    const dadl_interval none = dadl_gain_interval(0, 0, 30);
    cr_assert_eq(none.mean, 0);
    cr_assert_float_eq(none.high, 1.959964 * sqrt(2.0) / 32, 1e-6);
    cr_assert_float_eq(none.low, -none.high, 1e-12);
}

CASE(evidence, the_exact_interval_solves_the_binomial_tails)
{
    cr_assert_float_eq(dadl_exact_interval(1, 10).low, pow(0.025, 0.1), 1e-8);
    cr_assert_float_eq(dadl_exact_interval(0, 10).high, 1 - pow(0.025, 0.1), 1e-8);
    const double high = dadl_exact_interval(0.1, 10).high;
    cr_assert_float_eq(pow(1 - high, 10) + 10 * high * pow(1 - high, 9), 0.025, 1e-8);
}

CASE(evidence, gain_intervals_cover_the_truth)
{
    size_t covered = 0;
    for (size_t trial = 0; trial < 2000; trial++) {
        double counts[2] = {0, 0};
        for (size_t i = 0; i < 25; i++) {
            const double u = gsl_rng_uniform(rng);
            counts[u < 0.15] += u < 0.2;
        }
        const dadl_interval gain = dadl_gain_interval(counts[1], counts[0], 25);
        covered += gain.low <= 0.1 && 0.1 <= gain.high;
    }
    cr_assert_geq(covered, 1880);
}

CASE(evidence, one_challenger_gets_the_sign_test_and_its_copies_cost_nothing)
{
    const gsl_matrix *one = MATRIX(1, 7, 1, 1, 0, 1, 1, -1, 0);
    cr_assert_float_eq(*dadl_chances_of_leads(cx, rng, one), 6.0 / 32, 0.025);
    const gsl_matrix *copies = dadl_stack(cx, one, dadl_stack(cx, one, one));
    cr_assert_float_eq(dadl_chances_of_leads(cx, rng, copies)[2], 6.0 / 32, 0.025);
}

CASE(ranking, luck_seldom_unseats_the_default_and_is_taken_off_the_winner)
{
    enum { METHODS = 20, TRIALS = 60 };
    const dadl_folds cv = labels(cx, 30, 14);
    size_t left = 0;
    double top = 0;
    double expected = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        dadl_candidate candidates[METHODS];
        for (size_t m = 0; m < METHODS; m++) {
            candidates[m] = guesser(cx, rng, &cv, "coral", 0.7);
        }
        left += dadl_rank(cx, &cv, candidates, METHODS, candidates).recommended != candidates;
        const dadl_ranking open = dadl_rank(cx, &cv, candidates, METHODS, NULL);
        top += open.ranked->score.mean / TRIALS;
        expected += open.expected.mean / TRIALS;
    }
    cr_assert_leq((double)left / TRIALS, DADL_REAL_EVIDENCE + 0.08);
    cr_assert_gt(top, 0.83);
    cr_assert_lt(expected - 0.7, (top - 0.7) / 2);
}

CASE(ranking, a_clear_lead_unseats_it)
{
    const dadl_folds cv = labels(cx, 100, 45);
    const dadl_candidate candidates[] = {guesser(cx, rng, &cv, "bridge", 0.6),
                                         guesser(cx, rng, &cv, "logistic", 0.55),
                                         guesser(cx, rng, &cv, "coral", 0.95)};
    const dadl_ranking r = dadl_rank(cx, &cv, candidates, 3, candidates);
    cr_assert_eq(r.recommended, &candidates[2]);
    cr_assert_eq(r.control->candidate, &candidates[1]);
    cr_assert_lt(r.adapting_chance, 0.001);
}

CASE(ranking, one_answer_for_all_is_shown_but_never_recommended)
{
    const dadl_folds cv = labels(cx, 30, 28);
    dadl_candidate candidates[] = {guesser(cx, rng, &cv, "bridge", 0.4),
                                   guesser(cx, rng, &cv, "majority", 1)};
    candidates[1].answers = DADL_NEW(cx, size_t, 30);
    candidates[1].constant = true;
    for (size_t with_default = 0; with_default < 2; with_default++) {
        const dadl_ranking r = dadl_rank(cx, &cv, candidates, 2, with_default ? candidates : NULL);
        cr_assert_eq(r.ranked->candidate, &candidates[1]);
        cr_assert_float_eq(r.ranked->metrics[DADL_BALANCED_ACCURACY].mean, 0.5, 1e-12);
        cr_assert_float_eq(r.commonest_share, 28.0 / 30, 1e-12);
        cr_assert_eq(r.recommended, candidates);
    }
}

CASE(ranking, labels_picked_by_class_allow_for_an_uneven_target)
{
    const dadl_domain domains[] = {labels(cx, 100, 95).problem->domains[0],
                                   labels(cx, 20, 10).problem->domains[1]};
    const dadl_folds cv =
        dadl_plan_folds(cx, &(dadl_problem){domains, 1, 2}, (dadl_criterion){0}, 1);
    dadl_candidate common = guesser(cx, rng, &cv, "bridge", 1);
    common.answers = DADL_NEW(cx, size_t, 20);
    const dadl_interval found = dadl_rank(cx, &cv, &common, 1, &common).expected;
    cr_assert(found.mean == 0.5 && found.low < 0.3 && found.high > 0.95);
}

CASE(cv, the_plan_follows_how_the_labels_were_had)
{
    cr_assert_eq(labels(cx, 5, 2).folds, 0);
    cr_assert(labels(cx, 6, 3).by_class && labels(cx, 6, 3).folds == 3);
    cr_assert(!labels(cx, 20, 19).by_class && labels(cx, 20, 19).folds == 5);
    toy_shape shape = easy_shape();
    shape.classes = 8;
    shape.target_labels = 1;
    const toy t = make_toy(cx, rng, shape);
    cr_assert_eq(dadl_plan_folds(cx, &t.problem, (dadl_criterion){0}, 1).folds, 0);
}

CASE(cv, a_judged_row_keeps_its_label_from_the_fit)
{
    toy_shape shape = easy_shape();
    shape.noise = 100; /* so that only a leak could do better than chance */
    shape.target_labels = 30;
    const toy t = make_toy(cx, rng, shape);
    const dadl_folds cv = dadl_plan_folds(cx, &t.problem, (dadl_criterion){0}, 1);
    dadl_candidate candidates[] = {{dadl_model_new(cx, dadl_method_named(cx, "nn"))},
                                   {dadl_model_new(cx, dadl_method_named(cx, "majority"))}};
    dadl_cross_validate(cx, &cv, candidates, 2, INFINITY);
    cr_assert(!candidates[0].constant && candidates[1].constant);
    cr_assert_lt(dadl_rank(cx, &cv, candidates, 1, NULL).ranked->score.mean, 0.5);
}

static void fit_for_ever(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                         gsl_rng *rng)
{
    (void)model, (void)problem, (void)rng;
    for (const dadl_mark mark = dadl_enter(cx);; dadl_leave(cx, mark)) {
        dadl_alloc(cx, 1, 1);
    }
}

CASE(cv, a_fit_without_end_is_stopped_and_the_default_stands)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_folds cv = dadl_plan_folds(cx, &t.problem, (dadl_criterion){0}, 1);
    dadl_method endless = *dadl_method_named(cx, "nn");
    endless.fit = fit_for_ever;
    dadl_candidate candidates[] = {{dadl_model_new(cx, &endless)}, {dadl_model_new(cx, &endless)}};
    dadl_cross_validate(cx, &cv, candidates, 2, dadl_clock() + 0.1);
    cr_assert(candidates[0].late && candidates[1].late && !candidates[0].skipped);
    cr_assert_eq(dadl_rank(cx, &cv, candidates, 2, candidates).recommended, candidates);
}

static bool refuse_repeats(const char *stage, size_t done, size_t total, void *calls)
{
    (void)stage, (void)done, (void)total;
    return ++*(size_t *)calls < 2;
}

REFUSAL(cv, the_caller_can_cancel_within_a_fit, "cancelled")
{
    static size_t calls;
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_folds cv = dadl_plan_folds(cx, &t.problem, (dadl_criterion){0}, 1);
    dadl_method endless = *dadl_method_named(cx, "nn");
    endless.fit = fit_for_ever;
    dadl_watch(cx, refuse_repeats, &calls);
    dadl_cross_validate(cx, &cv, &(dadl_candidate){dadl_model_new(cx, &endless)}, 1, INFINITY);
}

/* It ranks a row by its class, blurred by this much noise, and always answers the first class. */
static dadl_candidate ranker(dadl_context *cx, gsl_rng *rng, const dadl_folds *cv,
                             const char *method, double noise)
{
    gsl_matrix *p = dadl_gaussian(cx, rng, cv->rows, 2);
    for (size_t i = 0; i < cv->rows; i++) {
        DADL_AT(p, i, cv->y[i]) += 1 / noise;
    }
    dadl_softmax(p, noise);
    return (dadl_candidate){dadl_model_new(cx, dadl_method_named(cx, method)),
                            DADL_NEW(cx, size_t, cv->rows), p, p};
}

CASE(ranking, goes_by_any_metric_in_its_own_direction_and_seldom_by_luck)
{
    dadl_folds cv = labels(cx, 100, 80);
    for (dadl_metric m = DADL_AUC; m <= DADL_BRIER; m += DADL_BRIER - DADL_AUC) {
        cv.criterion = (dadl_criterion){{true, 1}, m, 0.9};
        size_t left[2] = {0};
        for (size_t trial = 0; trial < 80; trial++) {
            const dadl_candidate two[] = {ranker(cx, rng, &cv, "bridge", 2),
                                          ranker(cx, rng, &cv, "coral", trial % 2 ? 0.4 : 2)};
            left[trial % 2] += dadl_rank(cx, &cv, two, 2, two).recommended != two;
        }
        cr_assert(left[0] <= 14 && left[1] == 40, "%zu, %zu", left[0], left[1]);
    }
}

CASE(cv, without_target_labels_each_source_is_left_out_and_keeps_its_labels_from_the_fit)
{
    for (size_t noisy = 0; noisy < 2; noisy++) {
        toy_shape shape = easy_shape();
        shape.sources = 3;
        shape.target_labels = 0;
        shape.noise = noisy ? 100 : shape.noise;
        const toy t = make_toy(cx, rng, shape);
        const dadl_folds cv = dadl_plan_folds(cx, &t.problem, (dadl_criterion){0}, 1);
        cr_assert(cv.scheme == DADL_SOURCE_FOLDS && cv.folds == 3);
        dadl_candidate nn = {dadl_model_new(cx, dadl_method_named(cx, "nn"))};
        dadl_cross_validate(cx, &cv, &nn, 1, INFINITY);
        const double right = dadl_rank(cx, &cv, &nn, 1, NULL).ranked->score.mean;
        cr_assert(noisy ? right < 0.5 : right > 0.9, "%g", right);
    }
}
