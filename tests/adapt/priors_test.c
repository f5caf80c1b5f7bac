#include "adapt/pair.h"
#include "adapt/priors.h"
#include "core/labels.h"
#include "solvers/shares.h"

#include <math.h>

/* The true log-likelihoods of a pair(), but for a constant in each row. */
static gsl_matrix *ratios_of(dadl_context *cx, const gsl_matrix *x, double apart)
{
    gsl_matrix *ratios = dadl_zeros(cx, x->size1, 2);
    for (size_t i = 0; i < x->size1; i++) {
        DADL_AT(ratios, i, 1) = apart * (DADL_AT(x, i, 0) - apart / 2);
    }
    return ratios;
}

CASE(priors, the_likeliest_are_a_fixed_point_and_recover_planted_ones)
{
    const gsl_matrix *usual = MATRIX(1, 2, 0.5, 0.5);
    gsl_matrix *p = ratios_of(cx, pair(cx, rng, 200, 1800, 1.5).x, 1.5);
    const gsl_matrix *s = dadl_likeliest_priors(cx, p, usual);
    cr_assert_float_eq(s->data[1], 0.9, 0.03);
    dadl_add_row(cx, p, 1, dadl_log_shares(cx, s));
    dadl_softmax(p, 1);
    ASSERT_CLOSE(dadl_mean_row(cx, dadl_stack(cx, p, usual)), s, 1e-5);
}

/* For an even source, and a target of 400 rows whose classes are `apart` and all moved by `shift`.
 */
static dadl_prior_estimate estimate(dadl_context *cx, gsl_rng *rng, double apart, size_t second,
                                    double shift, dadl_domain labelled)
{
    dadl_domain source = pair(cx, rng, 300, 300, apart);
    source.x = ratios_of(cx, source.x, apart);
    source.unlabelled = dadl_zeros(cx, 0, 2);
    gsl_matrix *x = dadl_copy(cx, pair(cx, rng, 400 - second, second, apart).x);
    gsl_matrix_add_constant(x, shift);
    labelled.x = ratios_of(cx, labelled.x, apart);
    labelled.unlabelled = ratios_of(cx, x, apart);
    return dadl_estimate_priors(cx, rng, &source, &labelled, labelled.unlabelled, 3);
}

static double width_of(dadl_prior_estimate e, double truth)
{
    cr_assert(DADL_AT(e.interval, 0, 1) <= truth && truth <= DADL_AT(e.interval, 1, 1));
    return DADL_AT(e.interval, 1, 1) - DADL_AT(e.interval, 0, 1);
}

CASE(priors, label_shift_is_told_from_a_shift_and_the_interval_says_how_well)
{
    const dadl_domain none = pair(cx, rng, 0, 0, 0);
    const dadl_prior_estimate changed = estimate(cx, rng, 4, 320, 0, none);
    cr_assert_float_eq(changed.priors->data[1], 0.8, 0.05);
    cr_assert_lt(width_of(changed, 0.8), 0.25);
    const dadl_prior_estimate shifted = estimate(cx, rng, 4, 200, 2, none);
    cr_assert_lt(shifted.priors->data[1], 0.75);
    cr_assert_gt(width_of(shifted, 0.5), 0.5);
    cr_assert_gt(width_of(estimate(cx, rng, 0.3, 200, 0.5, none), 0.5), 0.9);
}

CASE(priors, only_drawn_labels_count)
{
    const dadl_prior_estimate drawn = estimate(cx, rng, 0.3, 360, 0, pair(cx, rng, 4, 36, 0.3));
    cr_assert_eq(drawn.labels, DADL_LABELS_DRAWN);
    cr_assert_float_eq(drawn.priors->data[1], 0.87, 0.04);
    cr_assert_lt(width_of(drawn, 0.9), 0.25);
    const dadl_domain picked[] = {pair(cx, rng, 20, 20, 4), pair(cx, rng, 40, 0, 4),
                                  pair(cx, rng, 36, 4, 4)};
    for (size_t k = 0; k < DADL_COUNT(picked); k++) {
        const dadl_prior_estimate e = estimate(cx, rng, 4, 360, 0, picked[k]);
        cr_assert_eq(e.labels, k == 0 ? DADL_LABELS_EVEN : DADL_LABELS_APART);
        cr_assert_float_eq(e.priors->data[1], 0.9, 0.05);
    }
}

CASE(priors, many_drawn_labels_give_the_interval_of_their_counts)
{
    static const size_t COUNTS[] = {12, 209}; /* the first defeats gsl_cdf_beta_Pinv() */
    for (size_t k = 0; k < DADL_COUNT(COUNTS); k++) {
        const dadl_domain target = pair(cx, rng, 700 - COUNTS[k], COUNTS[k], 0);
        const dadl_domain scores = {dadl_zeros(cx, 700, 2), target.y, dadl_zeros(cx, 0, 2)};
        const dadl_domain none = {scores.unlabelled, target.y, scores.unlabelled};
        const dadl_prior_estimate e =
            dadl_estimate_priors(cx, rng, &none, &scores, scores.unlabelled, 2);
        const double share = (double)COUNTS[k] / 700;
        cr_assert_float_eq(width_of(e, share), 2 * 1.96 * sqrt(share * (1 - share) / 700), 0.001);
    }
}
