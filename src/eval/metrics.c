#include "eval/metrics.h"

#include "core/labels.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* More ranges would resolve more, but a few hundred test rows would leave each to chance. */
enum { RANGES = 10 };

dadl_label_scores dadl_score_labels(dadl_context *cx, const size_t *truth, const size_t *predicted,
                                    size_t rows, size_t classes)
{
    const size_t *occur = dadl_class_counts(cx, truth, rows, classes);
    const size_t *called = dadl_class_counts(cx, predicted, rows, classes);
    double *right = DADL_NEW(cx, double, classes);
    for (size_t i = 0; i < rows; i++) {
        right[truth[i]] += truth[i] == predicted[i];
    }
    dadl_label_scores sums = {0};
    double occurring = 0;
    double involved = 0;
    for (size_t c = 0; c < classes; c++) {
        sums.accuracy += right[c];
        if (occur[c] > 0) {
            occurring++;
            sums.balanced_accuracy += right[c] / (double)occur[c];
        }
        if (occur[c] + called[c] > 0) {
            involved++;
            sums.macro_f1 += 2 * right[c] / (double)(occur[c] + called[c]);
        }
    }
    return (dadl_label_scores){100 * sums.accuracy / (double)rows,
                               100 * sums.balanced_accuracy / occurring,
                               100 * sums.macro_f1 / involved};
}

dadl_confidence_scores dadl_score_confidence(const size_t *truth, const size_t *predicted,
                                             const double *confidence, size_t rows)
{
    double excess[RANGES] = {0};
    for (size_t i = 0; i < rows; i++) {
        const size_t range = (size_t)fmin(confidence[i] * RANGES, RANGES - 1);
        excess[range] += confidence[i] - (truth[i] == predicted[i]);
    }
    double error = 0;
    double gap = 0;
    for (size_t range = 0; range < RANGES; range++) {
        error += fabs(excess[range]);
        gap += excess[range];
    }
    return (dadl_confidence_scores){100 * error / (double)rows, 100 * fabs(gap) / (double)rows};
}

dadl_value_scores dadl_score_values(const double *truth, const double *predicted, size_t rows)
{
    const double n = (double)rows;
    const double mean = gsl_stats_mean(truth, 1, rows);
    dadl_value_scores s = {0};
    double spread = 0;
    for (size_t i = 0; i < rows; i++) {
        s.rmse = hypot(s.rmse, predicted[i] - truth[i]);
        s.mae += fabs(predicted[i] - truth[i]) / n;
        s.bias += (predicted[i] - truth[i]) / n;
        spread = hypot(spread, truth[i] - mean);
    }
    s.r2 = spread > 0 ? 1 - pow(s.rmse / spread, 2) : NAN;
    s.rmse /= sqrt(n);
    return s;
}
