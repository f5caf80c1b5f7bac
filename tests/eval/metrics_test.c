#include "eval/metrics.h"
#include "support/support.h"

CASE(scores, count_a_class_that_is_only_predicted_in_f1_alone)
{
    const size_t truth[] = {0, 0, 0, 0, 1, 1};
    const size_t predicted[] = {0, 0, 0, 1, 1, 3};
    const dadl_label_scores found = dadl_score_labels(cx, truth, predicted, 6, 5);
    cr_assert_float_eq(found.accuracy, 100 * 4.0 / 6, 1e-12);
    cr_assert_float_eq(found.balanced_accuracy, 100 * (3.0 / 4 + 1.0 / 2) / 2, 1e-12);
    cr_assert_float_eq(found.macro_f1, 100 * (6.0 / 7 + 2.0 / 4 + 0) / 3, 1e-12);
}

CASE(scores, errors_of_confidence_cancel_in_the_gap_but_not_in_the_calibration_error)
{
    const size_t truth[] = {0, 0, 0, 0};
    const size_t predicted[] = {0, 1, 0, 0};
    const dadl_confidence_scores found =
        dadl_score_confidence(truth, predicted, (const double[]){1, 1, 0.55, 0.55}, 4);
    cr_assert_float_eq(found.calibration_error, (50 + 45) / 2.0, 1e-12);
    cr_assert_float_eq(found.confidence_gap, 77.5 - 75, 1e-12);
}
