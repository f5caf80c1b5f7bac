/* Each stage of Bridge alone, against its definition. */
#include "core/labels.h"
#include "core/linalg.h"
#include "methods/bridge/frame.h"
#include "methods/bridge/mix.h"
#include "methods/bridge/rounds.h"
#include "methods/bridge/sources.h"
#include "methods/bridge/stages.h"
#include "methods/bridge/trust.h"
#include "support/support.h"

#include <math.h>

static const dadl_bridge_options OPTIONS = {.ridge = 0.1,
                                            .selectivity = 5,
                                            .evidence = 3,
                                            .caution = 20,
                                            .worth = 3,
                                            .unaligned = 0.2,
                                            .reliance = 10,
                                            .rounds = 6,
                                            .neighbours = 5,
                                            .balance = 1,
                                            .kernel = DADL_KERNEL_RBF,
                                            .landmarks = 2000,
                                            .learn_trust = true,
                                            .leave_out = true,
                                            .without = DADL_EXPERTS};

/* Two classes of unit noise, the second `apart` along the first axis. */
static dadl_domain pair(dadl_context *cx, gsl_rng *rng, size_t first, size_t second, double apart)
{
    gsl_matrix *x = dadl_gaussian(cx, rng, first + second, 6);
    size_t *y = DADL_NEW(cx, size_t, first + second);
    for (size_t i = first; i < first + second; i++) {
        y[i] = 1;
        DADL_AT(x, i, 0) += apart;
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, 6)};
}

static dadl_experts judged(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain)
{
    dadl_experts experts = dadl_fit_experts(cx, rng, domain, 2, &OPTIONS);
    dadl_judge_experts(cx, rng, &experts, domain, &OPTIONS);
    return experts;
}

CASE(bridge_frame, a_planted_shift_is_recovered_under_the_true_shares)
{
    dadl_domain source = pair(cx, rng, 2000, 2000, 4);
    const gsl_matrix *frame = dadl_own_frame(cx, source.x);
    source.x = dadl_in_frame(cx, frame, source.x);
    const gsl_matrix *before = pair(cx, rng, 3200, 800, 4).x;
    gsl_matrix *moved = dadl_copy(cx, before);
    dadl_scale(moved, 2);
    gsl_matrix_add_constant(moved, 7);
    const gsl_matrix *wanted = dadl_in_frame(cx, frame, before);
    const gsl_matrix *right = dadl_aligned_frame(cx, frame, &source, MATRIX(1, 2, 0.8, 0.2), moved);
    const gsl_matrix *wrong = dadl_aligned_frame(cx, frame, &source, MATRIX(1, 2, 0.5, 0.5), moved);
    cr_assert_lt(dadl_norm2(dadl_difference(cx, dadl_in_frame(cx, right, moved), wanted)) / 4000,
                 0.02);
    cr_assert_gt(dadl_norm2(dadl_difference(cx, dadl_in_frame(cx, wrong, moved), wanted)) / 4000,
                 0.2);
}

CASE(bridge_frame, a_difference_within_sampling_is_left_alone)
{
    dadl_domain source = pair(cx, rng, 50, 50, 4);
    gsl_matrix *target = dadl_copy(cx, source.x);
    gsl_matrix_add_constant(target, 0.05);
    const gsl_matrix *frame = dadl_own_frame(cx, source.x);
    source.x = dadl_in_frame(cx, frame, source.x);
    const gsl_matrix *aligned = dadl_aligned_frame(cx, frame, &source, MATRIX(1, 2, 1, 1), target);
    ASSERT_CLOSE(aligned, frame, 1e-12);
}

CASE(bridge_frame, a_constant_column_keeps_its_scale)
{
    dadl_domain source = pair(cx, rng, 50, 50, 4);
    const gsl_matrix *frame = dadl_own_frame(cx, source.x);
    source.x = dadl_in_frame(cx, frame, source.x);
    gsl_matrix *target = dadl_copy(cx, pair(cx, rng, 50, 50, 4).x);
    gsl_matrix_set_all(dadl_columns(cx, target, 3, 1), 9);
    const gsl_matrix *aligned = dadl_aligned_frame(cx, frame, &source, MATRIX(1, 2, 1, 1), target);
    cr_assert_eq(DADL_AT(aligned, 1, 3), DADL_AT(frame, 1, 3));
}

/* Ridge with an intercept, by its normal equations, at one row. */
static gsl_matrix *ridge_at(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *y,
                            double penalty, const gsl_matrix *row)
{
    const gsl_matrix *centred = dadl_centred(cx, x);
    gsl_matrix *system = dadl_scatter(cx, centred);
    dadl_add_diagonal(system, penalty);
    const gsl_matrix *w = dadl_solve(cx, system, dadl_mul_tn(cx, centred, y));
    gsl_matrix *fit = dadl_mul(cx, dadl_difference(cx, row, dadl_mean_row(cx, x)), w);
    dadl_add(cx, fit, 1, dadl_mean_row(cx, y));
    return fit;
}

CASE(bridge_experts, linear_fits_match_refits_for_tall_and_wide_rows)
{
    for (size_t width = 5; width <= 30; width += 25) {
        gsl_matrix *x = dadl_gaussian(cx, rng, 20, width);
        gsl_matrix_add_constant(x, 3);
        gsl_matrix *y = dadl_gaussian(cx, rng, 20, 2);
        dadl_add(cx, y, 2, dadl_columns(cx, x, 0, 2));
        y = dadl_centred(cx, y);
        const dadl_linear_fit fit = dadl_best_linear_ridge(cx, x, y);
        const gsl_matrix *row = dadl_rows(cx, x, 0, 1);
        ASSERT_CLOSE(dadl_linear_at(cx, fit.weights, row), ridge_at(cx, x, y, fit.penalty, row),
                     1e-6);
        ASSERT_CLOSE(
            dadl_rows(cx, fit.left_out, 0, 1),
            ridge_at(cx, dadl_rows(cx, x, 1, 19), dadl_rows(cx, y, 1, 19), fit.penalty, row), 1e-6);
    }
}

CASE(bridge_experts, the_penalty_follows_the_noise)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, 60, 20);
    const gsl_matrix *exact = dadl_centred(cx, dadl_columns(cx, x, 0, 2));
    const gsl_matrix *noise = dadl_centred(cx, dadl_gaussian(cx, rng, 60, 2));
    cr_assert_lt(dadl_best_linear_ridge(cx, x, exact).penalty, 0.01);
    cr_assert_gt(dadl_best_linear_ridge(cx, x, noise).penalty, 50);
}

CASE(bridge_experts, an_opinion_is_the_log_likelihood_ratio_whatever_the_shares)
{
    const dadl_domain source = pair(cx, rng, 800, 200, 1.5);
    const dadl_experts experts = judged(cx, rng, &source);
    gsl_matrix *x = dadl_zeros(cx, 2, 6);
    DADL_AT(x, 0, 0) = 0.75;
    DADL_AT(x, 1, 0) = 1.75;
    const gsl_matrix *f = dadl_expert_opinion(cx, &experts, DADL_LINEAR_EXPERT, x);
    cr_assert_float_eq(DADL_AT(f, 0, 1) - DADL_AT(f, 0, 0), 0, 0.25);
    cr_assert_float_eq(DADL_AT(f, 1, 1) - DADL_AT(f, 1, 0), 1.5, 0.35);
}

CASE(bridge_experts, skill_finds_the_experts_that_suit_the_data)
{
    dadl_domain rings = pair(cx, rng, 150, 150, 0);
    dadl_scale(dadl_rows(cx, rings.x, 0, 150), 0.25);
    const dadl_experts experts = judged(cx, rng, &rings);
    cr_assert_lt(experts.skills[DADL_LINEAR_EXPERT], 0.1);
    cr_assert_gt(experts.skills[DADL_KERNEL_EXPERT], 0.7);
    cr_assert_gt(experts.skills[DADL_FOREST_EXPERT], 0.7);
    const gsl_matrix *weights = dadl_prior_weights(cx, &experts, 0.5, &OPTIONS);
    cr_assert_lt(DADL_AT(weights, DADL_ALIGNED, DADL_LINEAR_EXPERT), 0.02);
    const double *mean = dadl_mean_row(cx, dadl_transpose(cx, weights))->data;
    cr_assert_float_eq(DADL_EXPERTS * mean[DADL_ALIGNED], 0.4, 1e-12);
    cr_assert_float_eq(DADL_EXPERTS * mean[DADL_AS_IT_IS], 0.1, 1e-12);
}

/* A few strong factors, like lighting, decide who is near whom; the class is faint beside them. */
CASE(bridge_experts, neighbours_that_ignore_the_class_have_little_skill)
{
    dadl_domain source = pair(cx, rng, 100, 100, 6);
    cr_assert_gt(judged(cx, rng, &source).neighbours_skill, 0.8);
    gsl_matrix *x = dadl_copy(cx, source.x);
    dadl_scale(dadl_columns(cx, x, 1, 5), 30);
    source.x = x;
    const dadl_experts experts = judged(cx, rng, &source);
    cr_assert_lt(dadl_standing(&experts, experts.neighbours_skill, 5), 0.1);
}

CASE(bridge_mix, a_change_of_shares_is_told_from_a_shift)
{
    const dadl_domain source = pair(cx, rng, 150, 150, 4);
    const dadl_experts experts = judged(cx, rng, &source);
    const gsl_matrix *none = dadl_zeros(cx, 1, 2);
    const dadl_mix changed =
        dadl_read_mix(cx, rng, &source, &experts, pair(cx, rng, 40, 160, 4).x, none, &OPTIONS);
    cr_assert_float_eq(changed.shares->data[1], 0.8, 0.06);
    cr_assert_lt(changed.kept, 0.01);

    gsl_matrix *moved = dadl_copy(cx, pair(cx, rng, 100, 100, 4).x);
    gsl_matrix_add_constant(moved, 1);
    const dadl_mix shifted = dadl_read_mix(cx, rng, &source, &experts, moved, none, &OPTIONS);
    cr_assert_float_eq(shifted.shares->data[1], 0.5, 0.05);
    cr_assert_gt(shifted.at_hand->data[1], shifted.shares->data[1] + 0.02);
    cr_assert_gt(shifted.distance, 5 * changed.distance);

    const dadl_mix told =
        dadl_read_mix(cx, rng, &source, &experts, moved, MATRIX(1, 2, 3, 60), &OPTIONS);
    cr_assert_gt(told.at_hand->data[1], shifted.at_hand->data[1] + 0.01);
}

CASE(bridge_mix, only_drawn_labels_count_toward_the_shares)
{
    cr_assert(dadl_are_even(MATRIX(1, 4, 3, 3, 3, 1)));
    cr_assert(dadl_are_even(MATRIX(1, 4, 10, 9, 0, 11)));
    cr_assert_not(dadl_are_even(MATRIX(1, 2, 15, 5)));
    cr_assert_not(dadl_are_even(MATRIX(1, 2, 20, 0)));
    const gsl_matrix *shares = MATRIX(1, 2, 0.9, 0.1);
    ASSERT_CLOSE(dadl_shares_given_labels(cx, shares, MATRIX(1, 2, 3, 3), DADL_LABELS_EVEN, 3),
                 shares, 1e-12);
    ASSERT_CLOSE(dadl_shares_given_labels(cx, shares, MATRIX(1, 2, 0, 14), DADL_LABELS_APART, 3),
                 shares, 1e-12);
    ASSERT_CLOSE(dadl_shares_given_labels(cx, shares, MATRIX(1, 2, 0, 14), DADL_LABELS_DRAWN, 3),
                 MATRIX(1, 2, 0.27, 0.73), 1e-12);
}

CASE(bridge_mix, drawn_rows_seldom_stand_apart)
{
    size_t alarms = 0;
    for (size_t k = 0; k < 500; k++) {
        alarms +=
            dadl_stand_apart(cx, dadl_gaussian(cx, rng, 20, 1), dadl_gaussian(cx, rng, 100, 1));
    }
    cr_assert_leq(alarms, 12);
    cr_assert(dadl_stand_apart(cx, pair(cx, rng, 20, 0, 6).x, pair(cx, rng, 50, 50, 6).x));
}

CASE(bridge_sources, those_short_of_a_class_join_the_largest_complete_one)
{
    const dadl_domain domains[] = {pair(cx, rng, 90, 0, 1),
                                   pair(cx, rng, 20, 20, 1),
                                   pair(cx, rng, 5, 5, 1),
                                   pair(cx, rng, 5, 1, 1),
                                   {dadl_zeros(cx, 2, 3), (size_t[]){0, 1}, dadl_zeros(cx, 0, 3)},
                                   pair(cx, rng, 1, 1, 1)};
    const dadl_problem problem = {domains, 5, 2};
    const size_t *leaders = dadl_source_leaders(cx, &problem);
    cr_assert_arr_eq(leaders, ((size_t[]){1, 1, 2, 1, 4}), 5 * sizeof(size_t));
    cr_assert_eq(dadl_led_by(cx, &problem, leaders, 1).x->size1, 136);
}

/* The weight that the target's own experts get, for a source whose classes are named `flipped`. */
static double own_weight(dadl_context *cx, gsl_rng *rng, bool flipped, double *trust)
{
    dadl_domain source = pair(cx, rng, 100, 100, 5);
    for (size_t i = 0; i < 200 && flipped; i++) {
        ((size_t *)source.y)[i] = 1 - source.y[i];
    }
    dadl_domain target = pair(cx, rng, 10, 10, 5);
    target.unlabelled = pair(cx, rng, 50, 50, 5).x;
    const gsl_matrix *same = MATRIX(2, 6, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1);
    dadl_panel panels[2] = {{true, {same, same}, judged(cx, rng, &source)},
                            {false, {dadl_own_frame(cx, target.unlabelled)}}};
    panels[0].weights = dadl_prior_weights(cx, &panels[0].experts, 1, &OPTIONS);
    dadl_bridge b = {1, panels, .shares = MATRIX(1, 2, 0.5, 0.5)};
    dadl_learn_trust(cx, rng, &b, &target, dadl_zeros(cx, 1, 2), &OPTIONS);
    const size_t *answers = dadl_best(cx, dadl_pooled_opinion(cx, &b, target.unlabelled));
    size_t right = 0;
    for (size_t i = 0; i < 100; i++) {
        right += answers[i] == (i >= 50);
    }
    cr_assert_gt(right, 90);
    *trust = sqrt(dadl_norm2(panels[0].weights));
    return sqrt(dadl_norm2(panels[1].weights));
}

CASE(bridge_trust, labels_overrule_a_wrong_source_and_leave_a_right_one)
{
    double trust = 0;
    cr_assert_lt(own_weight(cx, rng, false, &trust), 0.1);
    cr_assert_gt(trust, 0.4);
    cr_assert_gt(own_weight(cx, rng, true, &trust), 2);
    cr_assert_lt(trust, 0.1);
}

CASE(bridge_rounds, the_surest_of_each_class_become_supportive)
{
    const gsl_matrix *p = MATRIX(4, 2, 0.9, 0.1, 0.8, 0.2, 0.45, 0.55, 0.4, 0.6);
    ASSERT_CLOSE(dadl_supportive(cx, p, dadl_zeros(cx, 4, 2), 0.5),
                 MATRIX(4, 2, 1, 0, 0, 0, 0, 0, 0, 1), 0);
}

CASE(bridge_rounds, shares_are_not_imposed_beyond_the_expected_errors)
{
    const gsl_matrix *p = MATRIX(2, 2, 0.8, 0.2, 0.8, 0.2);
    cr_assert_float_eq(dadl_shares_credible(cx, p, MATRIX(1, 2, 0.8, 0.2)), 1, 1e-12);
    cr_assert_float_eq(dadl_shares_credible(cx, p, MATRIX(1, 2, 0.7, 0.3)), 0.75, 1e-12);
    cr_assert_eq(dadl_shares_credible(cx, p, MATRIX(1, 2, 0.5, 0.5)), 0);
}

/* The share of rows that are right after rounds from a noisy start that leans to one class. */
static double right_after(dadl_context *cx, double vote, double smoothing, double balance)
{
    gsl_rng *rng = dadl_rng(cx, 1);
    const dadl_domain target = pair(cx, rng, 150, 150, 6);
    gsl_matrix *start = dadl_gaussian(cx, rng, 300, 2);
    for (size_t i = 0; i < 300; i++) {
        DADL_AT(start, i, target.y[i]) += 1;
        DADL_AT(start, i, 0) += 0.7;
    }
    const gsl_matrix *x = dadl_on_sphere(cx, dadl_centred(cx, target.x));
    const dadl_regression regression = dadl_regression_on(cx, rng, x, &OPTIONS);
    const dadl_graph graph = dadl_neighbours_of(cx, rng, x, 2, 5);
    const dadl_rounds rounds = {start,
                                dadl_zeros(cx, 0, 2),
                                MATRIX(1, 2, 0.5, 0.5),
                                &regression,
                                &graph,
                                vote,
                                smoothing,
                                balance,
                                6,
                                true};
    const size_t *answers = dadl_best(cx, dadl_run_rounds(cx, &rounds, dadl_zeros(cx, 7, 300)));
    double right = 0;
    for (size_t i = 0; i < 300; i++) {
        right += (answers[i] == target.y[i]) / 300.0;
    }
    return right;
}

CASE(bridge_rounds, votes_neighbours_and_balance_each_mend_errors)
{
    const double alone = right_after(cx, 0, 0, 0);
    cr_assert_gt(right_after(cx, 0.5, 0, 0), alone + 0.02);
    cr_assert_gt(right_after(cx, 0, 0.5, 0), alone + 0.02);
    cr_assert_gt(right_after(cx, 0.5, 0.5, 0.9), right_after(cx, 0.5, 0.5, 0) + 0.02);
}

/* Rounds over 40 rows of noise, of which the first two are labelled, that do nothing yet. */
static dadl_rounds idle_rounds(dadl_context *cx, gsl_rng *rng)
{
    const gsl_matrix *x = dadl_on_sphere(cx, dadl_gaussian(cx, rng, 40, 6));
    dadl_regression *regression = DADL_NEW(cx, dadl_regression, 1);
    dadl_graph *graph = DADL_NEW(cx, dadl_graph, 1);
    *regression = dadl_regression_on(cx, rng, x, &OPTIONS);
    *graph = dadl_neighbours_of(cx, rng, x, 2, 5);
    return (dadl_rounds){dadl_gaussian(cx, rng, 40, 2),
                         dadl_identity(cx, 2),
                         MATRIX(1, 2, 0.5, 0.5),
                         regression,
                         graph,
                         .rounds = 2,
                         .leave_out = true};
}

CASE(bridge_rounds, a_row_has_no_vote_on_itself)
{
    dadl_rounds r = idle_rounds(cx, rng);
    r.vote = 1;
    const size_t *best = dadl_best(cx, dadl_rows(cx, r.start, 2, 38));
    gsl_matrix *t = dadl_stack(cx, r.labels, dadl_one_hot(cx, best, 38, 2));
    gsl_matrix_add_constant(t, -0.5);
    gsl_matrix *wanted = dadl_rows(
        cx, dadl_left_out_fit(cx, &r.regression->ridge, r.regression->leverages, t), 2, 38);
    const gsl_matrix *got = dadl_rows(cx, dadl_run_rounds(cx, &r, dadl_zeros(cx, 3, 38)), 2, 38);
    dadl_scale(wanted, sqrt(dadl_norm2(got) / dadl_norm2(wanted)));
    ASSERT_CLOSE(got, wanted, 1e-9);
}

CASE(bridge_rounds, labels_hold_and_sure_rows_are_not_balanced_away)
{
    dadl_rounds r = idle_rounds(cx, rng);
    gsl_matrix *start = dadl_copy(cx, r.start);
    dadl_add_row(cx, start, 1, MATRIX(1, 2, 6, 0));
    r.start = start;
    r.balance = 1;
    const size_t *answers = dadl_best(cx, dadl_run_rounds(cx, &r, dadl_zeros(cx, 3, 38)));
    for (size_t i = 0; i < 40; i++) {
        cr_assert_eq(answers[i], i == 1);
    }
}

static dadl_fitting fitted(dadl_context *cx, gsl_rng *rng, const dadl_domain *domains,
                           size_t sources, size_t classes)
{
    dadl_problem *problem = DADL_NEW(cx, dadl_problem, 1);
    *problem = (dadl_problem){domains, sources, classes};
    return dadl_fit_bridge(cx, rng, problem, &OPTIONS);
}

static dadl_domain unlabelled_pair(dadl_context *cx, gsl_rng *rng, double shift)
{
    gsl_matrix *x = dadl_copy(cx, pair(cx, rng, 100, 100, 4).x);
    gsl_matrix_add_constant(x, shift);
    return (dadl_domain){dadl_zeros(cx, 0, 6), NULL, x};
}

CASE(bridge_stages, in_doubt_rows_are_aligned_under_the_bolder_shares)
{
    const dadl_domain domains[] = {pair(cx, rng, 150, 150, 4), unlabelled_pair(cx, rng, 1)};
    const dadl_fitting f = fitted(cx, rng, domains, 1, 2);
    const gsl_matrix *const *frames = f.bridge.panels[0].frames;
    cr_assert_gt(gap(f.present, f.bridge.shares), 0.01);
    ASSERT_CLOSE(frames[DADL_ALIGNED],
                 dadl_aligned_frame(cx, frames[DADL_AS_IT_IS], f.sources, f.present, f.rows), 1e-9);
}

CASE(bridge_stages, without_labels_the_nearer_source_is_trusted)
{
    dadl_domain domains[] = {pair(cx, rng, 100, 100, 4), pair(cx, rng, 100, 100, 4),
                             unlabelled_pair(cx, rng, 0)};
    domains[0].x = unlabelled_pair(cx, rng, 2).unlabelled;
    cr_assert_gt(fitted(cx, rng, domains, 2, 2).trust[1], 0.9);
}

CASE(bridge_stages, even_labels_of_uneven_classes_leave_a_right_source_its_trust)
{
    dadl_domain domains[] = {pair(cx, rng, 570, 30, 1.5), pair(cx, rng, 150, 150, 1.5)};
    domains[1].unlabelled = pair(cx, rng, 570, 30, 1.5).x;
    const dadl_fitting f = fitted(cx, rng, domains, 1, 2);
    const gsl_matrix *mean =
        dadl_mean_row(cx, dadl_transpose(cx, dadl_mean_row(cx, f.bridge.panels[0].weights)));
    cr_assert_neq(f.gathering, DADL_LABELS_DRAWN);
    cr_assert_float_eq(DADL_VIEWS * DADL_EXPERTS * mean->data[0], 1, 0.4);
    cr_assert_lt(f.bridge.shares->data[1], 0.15);
}

CASE(bridge_stages, experts_of_a_few_labels_are_neither_biased_nor_condemned)
{
    enum { CLASSES = 10, LABELS = 30 };
    size_t *y = DADL_NEW(cx, size_t, LABELS);
    for (size_t i = 0; i < LABELS; i++) {
        y[i] = i % CLASSES;
    }
    const dadl_domain domains[] = {
        {dadl_gaussian(cx, rng, LABELS, 3), y, dadl_zeros(cx, 0, 3)},
        {dadl_gaussian(cx, rng, LABELS, 1000), y, dadl_gaussian(cx, rng, 300, 1000)}};
    const dadl_fitting f = fitted(cx, rng, domains, 1, CLASSES);
    const dadl_panel *own = &f.bridge.panels[1];
    cr_assert_gt(sqrt(dadl_norm2(own->weights)), 4);
    const gsl_matrix *z = dadl_in_frame(cx, own->frames[DADL_AS_IT_IS], domains[1].unlabelled);
    const gsl_matrix *scores = dadl_expert_scores(cx, &own->experts, DADL_FOREST_EXPERT, z);
    const gsl_matrix *opinion = dadl_opinion_of(cx, &f.bridge, 1, DADL_FOREST_EXPERT, z);
    cr_assert_lt(dadl_norm2(dadl_mean_row(cx, opinion)),
                 0.05 * dadl_norm2(dadl_mean_row(cx, scores)));
}
