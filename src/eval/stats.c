#include "eval/stats.h"

#include "core/labels.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { EXACT_UP_TO = 200 };

/* Differences closer than this are equal but for rounding. */
static double rounding(const double *differences, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(differences[i]));
    }
    return 1e-9 * largest;
}

dadl_interval dadl_paired_interval(const double *differences, size_t count, double test_to_train)
{
    if (count < 2) {
        return (dadl_interval){count ? differences[0] : 0, -INFINITY, INFINITY, 1};
    }
    const double n = (double)count;
    const double mean = gsl_stats_mean(differences, 1, count);
    const double sd = gsl_stats_sd_m(differences, 1, count, mean);
    if (sd <= rounding(differences, count)) {
        return (dadl_interval){mean, mean, mean, mean == 0 ? 1 : pow(2, 1 - n)};
    }
    const double error = sd * sqrt(1 / n + test_to_train);
    const double reach = gsl_cdf_tdist_Qinv(0.025, n - 1) * error;
    return (dadl_interval){mean, mean - reach, mean + reach,
                           2 * gsl_cdf_tdist_Q(fabs(mean) / error, n - 1)};
}

dadl_interval dadl_share_interval(double share, size_t count)
{
    const double pull = pow(gsl_cdf_ugaussian_Qinv(0.025), 2) / (double)count;
    const double centre = (share + pull / 2) / (1 + pull);
    const double reach = sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return (dadl_interval){share, fmax(centre - reach, 0), fmin(centre + reach, 1), NAN};
}

/* The chance that the ranks given a plus by a fair coin sum to `sum` or less. */
static double exact_tail(dadl_context *cx, const size_t *ranks, size_t count, size_t sum)
{
    double *chance = DADL_NEW(cx, double, sum + 1);
    chance[0] = 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t s = sum + 1; s-- > 0;) {
            chance[s] = (chance[s] + (s >= ranks[i] ? chance[s - ranks[i]] : 0)) / 2;
        }
    }
    double tail = 0;
    for (size_t s = 0; s <= sum; s++) {
        tail += chance[s];
    }
    return tail;
}

static double normal_tail(const size_t *ranks, size_t count, size_t sum)
{
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < count; i++) {
        mean += (double)ranks[i] / 2;
        variance += (double)ranks[i] * (double)ranks[i] / 4;
    }
    return gsl_cdf_ugaussian_P(((double)sum + 1 - mean) / sqrt(variance));
}

double dadl_wilcoxon(dadl_context *cx, const double *differences, size_t count)
{
    const dadl_mark mark = dadl_enter(cx);
    const double tolerance = rounding(differences, count);
    double *sizes = DADL_NEW(cx, double, count);
    size_t n = 0; /* those that are not zero */
    for (size_t i = 0; i < count; i++) {
        sizes[i] = fabs(differences[i]);
        n += sizes[i] > tolerance;
    }
    const size_t *order = dadl_argsort(cx, sizes, count);
    size_t *ranks = DADL_NEW(cx, size_t, n); /* doubled, so that shared ranks are whole */
    size_t plus = 0;
    for (size_t first = 0, end = 0; first < n; first = end) {
        while (end < n && sizes[order[first]] - sizes[order[end]] <= tolerance) {
            end++;
        }
        for (size_t i = first; i < end; i++) {
            ranks[i] = (n - first) + (n - end + 1);
            plus += differences[order[i]] > 0 ? ranks[i] : 0;
        }
    }
    const size_t lesser = DADL_MIN(plus, n * (n + 1) - plus);
    const double tail =
        n <= EXACT_UP_TO ? exact_tail(cx, ranks, n, lesser) : normal_tail(ranks, n, lesser);
    dadl_leave(cx, mark);
    return fmin(1, 2 * tail);
}

void dadl_holm(dadl_context *cx, double *p, size_t count)
{
    const size_t *order = dadl_argsort(cx, p, count);
    double adjusted = 0;
    for (size_t left = count; left > 0; left--) { /* from the smallest p up */
        double *next = &p[order[left - 1]];
        adjusted = fmax(adjusted, fmin(1, (double)left * *next));
        *next = adjusted;
    }
}
