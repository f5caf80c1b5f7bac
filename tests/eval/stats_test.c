#include "eval/stats.h"
#include "support/support.h"

#include <math.h>

/* Student (1908): hours of sleep gained by ten patients on one drug over another. */
static const double sleep_gained[] = {1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4};

CASE(stats, without_overlap_it_is_students_test)
{
    const dadl_interval t = dadl_paired_interval(sleep_gained, 10, 0);
    cr_expect_float_eq(t.mean, 1.58, 1e-12);
    cr_expect_float_eq(t.low, 0.7001142, 1e-6);
    cr_expect_float_eq(t.high, 2.4598858, 1e-6);
    cr_expect_float_eq(t.p, 0.002833, 1e-6);
}

CASE(stats, overlap_widens_the_interval)
{
    /* 1/10 + 0.3 is four times 1/10, so the interval doubles, and t falls from 4.06 to 2.03. */
    const dadl_interval t = dadl_paired_interval(sleep_gained, 10, 0.3);
    cr_expect_float_eq(t.high - t.mean, 2 * 0.8798858, 1e-6);
    cr_expect(t.p > 0.05 && t.p < 0.1 && t.low < 0);
}

CASE(stats, one_difference_or_equal_ones)
{
    const dadl_interval one = dadl_paired_interval((const double[]){3}, 1, 1);
    cr_expect(one.mean == 3 && one.low == -INFINITY && one.high == INFINITY && one.p == 1);
    const dadl_interval equal = dadl_paired_interval((const double[]){0.3, 0.1 + 0.2, 0.3}, 3, 1);
    cr_expect(equal.low == equal.high && equal.p == 0.25);
    cr_expect(dadl_paired_interval((const double[]){0, 0}, 2, 1).p == 1);
}

CASE(stats, wilson_interval)
{
    /* Newcombe (1998): 81 of 263, and 0 of 20. */
    const dadl_interval some = dadl_share_interval(81.0 / 263, 263);
    cr_expect(fabs(some.low - 0.2553) < 1e-4 && fabs(some.high - 0.3662) < 1e-4);
    const dadl_interval none = dadl_share_interval(0, 20);
    cr_expect(none.low < 1e-12 && fabs(none.high - 0.1611) < 1e-4);
}

CASE(stats, wilcoxon_on_darwins_maize)
{
    const double heights[] = {6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75};
    cr_expect_float_eq(dadl_wilcoxon(cx, heights, 15), 0.041259765625, 1e-12);
}

CASE(stats, wilcoxon_drops_zeros)
{
    cr_expect_float_eq(dadl_wilcoxon(cx, sleep_gained, 10), 2.0 / 512, 1e-15);
    cr_expect(dadl_wilcoxon(cx, (const double[]){0, 0}, 2) == 1 && dadl_wilcoxon(cx, NULL, 0) == 1);
}

CASE(stats, wilcoxon_with_ties_counts_every_choice_of_signs)
{
    const double differences[] = {0.1 + 0.2, -0.3, 1, 1, -1, 2, 4, 4};
    const double ranks[] = {1.5, 1.5, 4, 4, 4, 6, 7.5, 7.5};
    double as_extreme = 0;
    for (unsigned signs = 0; signs < 256; signs++) {
        double minus = 0;
        for (unsigned i = 0; i < 8; i++) {
            minus += signs >> i & 1U ? ranks[i] : 0;
        }
        as_extreme += minus <= 5.5 || minus >= 36 - 5.5;
    }
    cr_expect_float_eq(dadl_wilcoxon(cx, differences, 8), as_extreme / 256, 1e-15);
}

CASE(stats, wilcoxon_of_many_equal_sizes_is_the_sign_test)
{
    double signs[400];
    for (size_t i = 0; i < 400; i++) {
        signs[i] = i < 220 ? 1 : -1;
    }
    cr_expect_float_eq(dadl_wilcoxon(cx, signs, 400), 0.0455, 2e-4); /* two deviations */
}

CASE(stats, holm)
{
    gsl_matrix *p = MATRIX(1, 5, 0.01, 0.04, 0.03, 0.005, 0.6);
    dadl_holm(cx, p->data, 5);
    ASSERT_CLOSE(p, MATRIX(1, 5, 0.04, 0.09, 0.09, 0.025, 0.6), 1e-15);
}
