#include "adapt/pair.h"
#include "adapt/self_training.h"
#include "adapt/stacking.h"
#include "core/labels.h"

static const dadl_base_options OPTIONS = {2, 300, 5, 0.1, DADL_BASE_KINDS};

static const gsl_matrix *identity(dadl_context *cx)
{
    return MATRIX(2, 6, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1);
}

static double right(dadl_context *cx, const gsl_matrix *scores, const size_t *y)
{
    const size_t *answers = dadl_best(cx, scores);
    double share = 0;
    for (size_t i = 0; i < scores->size1; i++) {
        share += (answers[i] == y[i]) / (double)scores->size1;
    }
    return share;
}

CASE(stacking, an_output_is_the_log_likelihood_ratio_whatever_the_priors)
{
    const dadl_domain rows = pair(cx, rng, 800, 200, 1.5);
    const dadl_source_learners s =
        dadl_fit_source(cx, rng, &(dadl_ensemble){0}, identity(cx), &rows, &OPTIONS);
    const gsl_matrix *x = MATRIX(2, 6, 0.75, 0, 0, 0, 0, 0, 1.75, 0, 0, 0, 0, 0);
    const gsl_matrix *f = dadl_base_output(cx, &s.judged[DADL_LINEAR].learner, 2, x);
    cr_assert_float_eq(DADL_AT(f, 0, 1) - DADL_AT(f, 0, 0), 0, 0.25);
    cr_assert_float_eq(DADL_AT(f, 1, 1) - DADL_AT(f, 1, 0), 1.5, 0.35);
}

CASE(stacking, skill_finds_the_learners_that_suit_the_data_and_none_in_noise)
{
    const dadl_domain rings = pair(cx, rng, 150, 150, 0);
    dadl_source_learners s =
        dadl_fit_source(cx, rng, &(dadl_ensemble){0}, identity(cx), &rings, &OPTIONS);
    for (size_t k = 0; k < DADL_ATOMS; k++) {
        cr_assert_lt(s.judged[k].skill, 0.05);
    }
    dadl_scale(dadl_rows(cx, rings.x, 0, 150), 0.25);
    s = dadl_fit_source(cx, rng, &(dadl_ensemble){0}, identity(cx), &rings, &OPTIONS);
    cr_assert(s.judged[DADL_KERNEL].skill > 0.7 && s.judged[DADL_FOREST].skill > 0.7);
    cr_assert_lt(s.weights[DADL_LINEAR], 0.02);
    cr_assert_float_eq(dadl_sum(dadl_matrix_of(cx, 1, DADL_BASE_KINDS, s.weights)), 1, 1e-12);
}

CASE(stacking, labels_overrule_a_wrong_source_and_leave_a_right_one)
{
    for (int wrong = 0; wrong < 2; wrong++) {
        dadl_domain source = pair(cx, rng, 100, 100, 5);
        for (size_t i = 0; i < 200 && wrong; i++) {
            ((size_t *)source.y)[i] = 1 - source.y[i];
        }
        const dadl_domain test = pair(cx, rng, 50, 50, 5);
        dadl_domain target = pair(cx, rng, 10, 10, 5);
        target.unlabelled = test.x;
        dadl_ensemble e = {.biases = dadl_zeros(cx, 2, 2)};
        const dadl_source_learners s =
            dadl_fit_source(cx, rng, &e, identity(cx), &source, &OPTIONS);
        dadl_add_members(cx, &e, 1, &s, identity(cx), 1);
        const gsl_matrix *scaler = dadl_own_scaler(cx, test.x);
        const dadl_map landmarks =
            dadl_find_landmarks(cx, rng, dadl_scaled(cx, scaler, test.x), 300, 5);
        dadl_stack_members(
            cx, rng, &e,
            &(dadl_stacking){&target, scaler, &landmarks, &OPTIONS, MATRIX(1, 2, 1, 1), s.skill});
        cr_assert_gt(right(cx, dadl_ensemble_sum(cx, &e, 1, test.x), test.y), 0.9);
        double weights[2] = {0}; /* of the source's learners, and of the target's */
        for (size_t k = 0; k < e.member_count; k++) {
            weights[k >= DADL_BASE_KINDS] += e.members[k].weight;
        }
        cr_assert(wrong ? weights[0] < 0.5 && weights[1] > 10 * weights[0] : weights[0] > 0.8);
    }
}

CASE(self_training, the_surest_of_each_class_become_supportive)
{
    const gsl_matrix *p = MATRIX(4, 2, 0.9, 0.1, 0.8, 0.2, 0.45, 0.55, 0.4, 0.6);
    ASSERT_CLOSE(dadl_supportive(cx, p, dadl_zeros(cx, 4, 2), 0.5),
                 MATRIX(4, 2, 1, 0, 0, 0, 0, 0, 0, 1), 0);
}

/* The start leans to one class, and partly follows columns that have nothing to do with either. */
CASE(self_training, balance_votes_and_neighbours_each_mend_errors)
{
    const dadl_domain target = pair(cx, rng, 150, 150, 6);
    const gsl_matrix *z = dadl_centred(cx, target.x);
    gsl_matrix *start = dadl_zeros(cx, 300, 2);
    for (size_t i = 0; i < 300; i++) {
        DADL_AT(start, i, 1) = DADL_AT(z, i, 0) / 4 + DADL_AT(z, i, 1) * DADL_AT(z, i, 2) / 2 +
                               DADL_AT(z, i, 3) / 2 - 0.5;
    }
    const dadl_map landmarks = dadl_find_landmarks(cx, rng, z, 300, 5);
    const double says[][2] = {{0, 0}, {0.5, 0}, {0, 0.9}};
    double found[3];
    for (size_t k = 0; k < 3; k++) {
        const dadl_self_training s = {
            z, start, NULL, 0, MATRIX(1, 2, 0.5, 0.5), &landmarks, 0.1, says[k][0], says[k][1], 6};
        const dadl_regression g = dadl_self_train(cx, rng, &s);
        gsl_matrix *end = dadl_regression_at(cx, &g, z);
        dadl_add(cx, end, 1, start);
        found[k] = right(cx, end, target.y);
    }
    cr_assert_gt(found[0], right(cx, start, target.y) + 0.01);
    cr_assert(found[1] > found[0] + 0.02 && found[2] > found[0] + 0.02);
}

/* A few strong factors, like lighting, decide who is near whom; the class is faint beside them. */
CASE(self_training, neighbours_that_ignore_the_class_have_little_skill)
{
    const dadl_domain source = pair(cx, rng, 100, 100, 6);
    for (int lit = 0; lit < 2; lit++) {
        dadl_scale(dadl_columns(cx, source.x, 1, 5), lit ? 30 : 1);
        dadl_judged neighbours = {.left_out = dadl_neighbour_votes(cx, rng, &source, 2)};
        dadl_judge(cx, &neighbours, &source);
        cr_assert(lit ? neighbours.skill < 0.3 : neighbours.skill > 0.8);
    }
}
