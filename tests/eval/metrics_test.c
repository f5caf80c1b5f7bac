#include "eval/metrics.h"
#include "support/support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

CASE(metrics, count_a_class_that_is_only_predicted_in_f1_alone)
{
    const dadl_outcomes o = {6, 5, .truth = (const size_t[]){0, 0, 0, 0, 1, 1},
                             .predicted = (const size_t[]){0, 0, 0, 1, 1, 3}};
    const double *found = dadl_measure(cx, &o, NULL);
    cr_assert_float_eq(found[DADL_ACCURACY], 4.0 / 6, 1e-12);
    cr_assert_float_eq(found[DADL_BALANCED_ACCURACY], (3.0 / 4 + 1.0 / 2) / 2, 1e-12);
    cr_assert_float_eq(found[DADL_MACRO_F1], (6.0 / 7 + 2.0 / 4 + 0) / 3, 1e-12);
    cr_assert(isnan(found[DADL_AUC]) && isnan(found[DADL_RECALL]) && isnan(found[DADL_RMSE]));
}

CASE(metrics, errors_of_confidence_cancel_in_the_gap_but_not_in_the_calibration_error)
{
    const dadl_outcomes o = {4, 2, .truth = (const size_t[]){0, 0, 0, 0},
                             .predicted = (const size_t[]){0, 1, 0, 0},
                             .confidences = (const double[]){1, 1, 0.55, 0.55}};
    const double *found = dadl_measure(cx, &o, NULL);
    cr_assert_float_eq(found[DADL_CALIBRATION_ERROR], (0.5 + 0.45) / 2, 1e-12);
    cr_assert_float_eq(found[DADL_CONFIDENCE_GAP], 0.775 - 0.75, 1e-12);
}

/* One row in five is positive, and lies 1 higher in unit noise.  Probabilities are multiples of
 * `grain`. */
static dadl_outcomes screened(dadl_context *cx, gsl_rng *rng, size_t rows, double grain)
{
    size_t *truth = DADL_NEW(cx, size_t, rows);
    size_t *predicted = DADL_NEW(cx, size_t, rows);
    gsl_matrix *p = dadl_zeros(cx, rows, 2);
    for (size_t i = 0; i < rows; i++) {
        truth[i] = i % 5 == 0;
        const double logit = (double)truth[i] + gsl_ran_gaussian(rng, 1) - 0.5 - log(4);
        DADL_AT(p, i, 1) = grain * round(1 / (1 + exp(-logit)) / grain);
        DADL_AT(p, i, 0) = 1 - DADL_AT(p, i, 1);
        predicted[i] = logit > 0;
    }
    return (dadl_outcomes){rows, 2, {{true, 1}, DADL_AUC, 0.9}, truth, predicted, p};
}

CASE(metrics, the_auc_counts_pairs_and_a_tie_as_half)
{
    const dadl_outcomes o = screened(cx, rng, 100, 0.1);
    double won = 0;
    for (size_t i = 0; i < 100; i++) {
        for (size_t j = 0; o.truth[i] && j < 100; j++) {
            const double lead = DADL_AT(o.probabilities, i, 1) - DADL_AT(o.probabilities, j, 1);
            won += o.truth[j] ? 0 : (lead > 0) + 0.5 * (lead == 0);
        }
    }
    cr_assert_float_eq(dadl_measure(cx, &o, NULL)[DADL_AUC], won / 20 / 80, 1e-12);
    const dadl_curves curves = dadl_curves_of(cx, &o);
    cr_assert_float_eq(gsl_stats_mean(curves.recall, 1, DADL_ROC_POINTS), won / 20 / 80, 0.01);
}

CASE(metrics, true_probabilities_lie_on_the_diagonal)
{
    const dadl_outcomes o = screened(cx, rng, 20000, 1e-9);
    const dadl_curves curves = dadl_curves_of(cx, &o);
    for (size_t k = 0; k < DADL_CALIBRATION_POINTS; k++) {
        cr_assert_float_eq(curves.stated[k], curves.observed[k], 0.025);
    }
    cr_assert_gt(curves.stated[0], curves.stated[DADL_CALIBRATION_POINTS - 1] + 0.3);
}

CASE(metrics, intervals_hold_the_true_auc_and_recall)
{
    enum { TRIALS = 200 };
    const dadl_metric metrics[] = {DADL_AUC, DADL_RECALL_AT_SPECIFICITY};
    const double truths[] = {gsl_cdf_ugaussian_P(sqrt(0.5)),
                             gsl_cdf_ugaussian_Q(gsl_cdf_ugaussian_Pinv(0.9) - 1)};
    size_t held[2] = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const dadl_outcomes o = screened(cx, rng, 100, 1e-9);
        const dadl_interval *found = dadl_measure_with_intervals(cx, &o);
        for (size_t k = 0; k < 2; k++) {
            held[k] += found[metrics[k]].low <= truths[k] && truths[k] <= found[metrics[k]].high;
        }
    }
    cr_assert(held[0] >= 180 && held[1] >= 180 && held[0] < TRIALS, "%zu, %zu", held[0], held[1]);
}

CASE(metrics, copies_in_one_group_narrow_no_interval)
{
    dadl_outcomes o = screened(cx, rng, 100, 1e-9);
    const dadl_interval once = dadl_measure_with_intervals(cx, &o)[DADL_AUC];
    size_t *groups = DADL_NEW(cx, size_t, 900);
    size_t *truth = DADL_NEW(cx, size_t, 900);
    for (size_t i = 0; i < 900; i++) {
        groups[i] = i % 100;
        truth[i] = o.truth[i % 100];
    }
    o = (dadl_outcomes){900,
                        2,
                        o.criterion,
                        truth,
                        NULL,
                        dadl_pick_rows(cx, o.probabilities, groups, 900),
                        .groups = groups};
    const dadl_interval copied = dadl_measure_with_intervals(cx, &o)[DADL_AUC];
    cr_assert_float_eq(copied.high - copied.low, once.high - once.low, 0.04);
}

CASE(metrics, the_pseudo_values_of_accuracy_are_the_rows)
{
    const dadl_outcomes o = screened(cx, rng, 30, 0.1);
    const double *pseudo = dadl_pseudo_values(cx, &o, DADL_ACCURACY, 30);
    for (size_t i = 0; i < 30; i++) {
        cr_assert_float_eq(pseudo[i], o.truth[i] == o.predicted[i], 1e-12);
    }
}
