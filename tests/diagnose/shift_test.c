/* Novelty, drift, suggestions and the diagnosis, on Gaussian classes. */
#include "core/labels.h"
#include "diagnose/novelty.h"
#include "diagnose/profile.h"
#include "diagnose/shift.h"
#include "diagnose/suggest.h"
#include "features/sketch.h"
#include "support/support.h"

#include <math.h>

enum { CLASSES = 4 };

/* Rows of the classes that `cycle` lists in turn, as in "0012".  Class c has its centre at `gap` in
 * every fourth column from c on, and all is moved by `offset`.  Units differ between columns. */
static dadl_domain rows_of(dadl_context *cx, gsl_rng *rng, size_t rows, size_t width,
                           const char *cycle, double offset)
{
    const double gap = 14 / sqrt((double)DADL_MIN(width, 40));
    gsl_matrix *x = dadl_gaussian(cx, rng, rows, width);
    size_t *y = DADL_NEW(cx, size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        y[i] = (size_t)(cycle[i % strlen(cycle)] - '0');
        for (size_t j = 0; j < width; j++) {
            DADL_AT(x, i, j) += offset + (j % CLASSES == y[i] ? gap : 0);
            DADL_AT(x, i, j) *= pow(10, (double)(j % 3));
        }
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, width)};
}

static const dadl_problem *problem_of(dadl_context *cx, dadl_domain source,
                                      const gsl_matrix *target)
{
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, 2);
    domains[0] = source;
    domains[1] = (dadl_domain){dadl_zeros(cx, 0, target->size2), source.y, target};
    dadl_problem *problem = DADL_NEW(cx, dadl_problem, 1);
    *problem = (dadl_problem){domains, 1, CLASSES};
    return problem;
}

typedef struct {
    dadl_novelty_summary novelty;
    dadl_profile drift;
} summaries;

static const summaries *summary(dadl_context *cx, const dadl_problem *problem)
{
    summaries *both = DADL_NEW(cx, summaries, 1);
    *both = (summaries){dadl_fit_novelty(cx, problem, 1), dadl_profile_of_target(cx, problem, 1)};
    return both;
}

static double novel_share(dadl_context *cx, const summaries *parts, const gsl_matrix *x)
{
    const double *novelty = dadl_novelty_of(cx, &parts->novelty, x);
    double count = 0;
    for (size_t i = 0; i < x->size1; i++) {
        cr_assert(novelty[i] >= 0 && novelty[i] <= 1);
        count += novelty[i] > DADL_NOVEL;
    }
    return count / (double)x->size1;
}

static bool drifted(dadl_context *cx, const summaries *parts, const gsl_matrix *x, size_t block)
{
    dadl_drift_sample sample = dadl_drift_sample_for(cx, &parts->drift);
    for (size_t first = 0; first < x->size1; first += block) {
        dadl_watch_drift(cx, &sample, dadl_rows(cx, x, first, DADL_MIN(block, x->size1 - first)));
    }
    return dadl_gap_from_profile(cx, &parts->drift, dadl_sampled_rows(cx, &sample)).drifted;
}

CASE(sketch, keeps_distances_on_average)
{
    const gsl_matrix *x = dadl_gaussian(cx, rng, 200, 900);
    const gsl_matrix *scale = dadl_column_scale(cx, &x, 1);
    const double whole = dadl_norm2(dadl_sketch(cx, scale, x, 900, false));
    cr_assert_float_eq(whole / (200 * 900), 1, 0.08);
    cr_assert_float_eq(dadl_norm2(dadl_sketch(cx, scale, x, 64, false)) / whole, 1, 0.05);
}

CASE(novelty, finds_a_new_class_under_a_shift_and_spares_the_old)
{
    const summaries *parts = summary(cx, problem_of(cx, rows_of(cx, rng, 300, 8, "012", 0),
                                                    rows_of(cx, rng, 300, 8, "0123", 6).x));
    cr_assert_gt(novel_share(cx, parts, rows_of(cx, rng, 100, 8, "3", 6).x), 0.9);
    cr_assert_lt(novel_share(cx, parts, rows_of(cx, rng, 300, 8, "012", 6).x), 0.02);
}

CASE(novelty, a_change_of_mix_or_a_tiny_target_makes_nothing_novel)
{
    const dadl_domain source = rows_of(cx, rng, 300, 8, "012", 0);
    const size_t sizes[] = {200, 2, 0};
    for (size_t k = 0; k < DADL_COUNT(sizes); k++) {
        const summaries *parts =
            summary(cx, problem_of(cx, source, rows_of(cx, rng, sizes[k], 8, "1", 0).x));
        cr_assert_lt(novel_share(cx, parts, rows_of(cx, rng, 200, 8, "1", 0).x), 0.02);
        cr_assert_gt(novel_share(cx, parts, rows_of(cx, rng, 50, 8, "1", 40).x), 0.99);
    }
}

CASE(novelty, a_wild_row_spoils_only_itself)
{
    const gsl_matrix *target = rows_of(cx, rng, 200, 8, "012", 1).x;
    DADL_AT(target, 0, 3) = 1e300;
    const summaries *parts =
        summary(cx, problem_of(cx, rows_of(cx, rng, 200, 8, "012", 0), target));
    cr_assert_gt(*dadl_novelty_of(cx, &parts->novelty, target), 0.99);
    cr_assert_lt(novel_share(cx, parts, target), 0.03);
}

CASE(novelty, new_classes_are_marked_though_they_are_half_of_the_target)
{
    const gsl_matrix *target = rows_of(cx, rng, 200, 8, "0123", 1).x;
    const summaries *parts = summary(cx, problem_of(cx, rows_of(cx, rng, 200, 8, "01", 0), target));
    cr_assert_gt(novel_share(cx, parts, rows_of(cx, rng, 100, 8, "23", 1).x), 0.9);
    cr_assert_lt(novel_share(cx, parts, rows_of(cx, rng, 100, 8, "01", 1).x), 0.05);
}

CASE(novelty, no_row_can_be_read_from_the_summary)
{
    const dadl_domain source = rows_of(cx, rng, 200, 8, "01", 0);
    const gsl_matrix *target = rows_of(cx, rng, 200, 8, "01", 0).x;
    const dadl_novelty_summary s = summary(cx, problem_of(cx, source, target))->novelty;
    const gsl_matrix *rows = dadl_sketch(cx, s.scale, dadl_stack(cx, source.x, target), 8, false);
    const gsl_matrix *kept = dadl_stack(cx, s.known, s.crowd);
    cr_assert_leq(kept->size1, 400 / 5);
    cr_assert_gt(gsl_matrix_min(dadl_distances2(cx, dadl_mul_nt(cx, rows, s.axes), kept)), 0.01);
}

CASE(novelty, the_summary_does_not_grow_with_the_rows)
{
    const summaries *parts = summary(cx, problem_of(cx, rows_of(cx, rng, 20000, 4, "012", 0),
                                                    rows_of(cx, rng, 20000, 4, "012", 0).x));
    cr_assert(parts->novelty.known->size1 <= 610 && parts->novelty.crowd->size1 <= 610);
}

REFUSAL(novelty, a_model_without_a_summary_says_so, "fit it again")
{
    dadl_novelty_of(cx, &(dadl_novelty_summary){0}, dadl_zeros(cx, 1, 2));
}

/* Counts of words, most of them rare, where a scale learned from the kept rows would fire always.
 */
static gsl_matrix *words(dadl_context *cx, gsl_rng *rng, size_t rows)
{
    gsl_matrix *x = dadl_zeros(cx, rows, 600);
    for (size_t i = 0; i < rows * 10; i++) {
        DADL_AT(x, i / 10, (size_t)(600 * pow(gsl_rng_uniform(rng), 3)))++;
    }
    return x;
}

CASE(drift, fresh_rows_seldom_raise_it_at_any_size)
{
    const size_t sizes[] = {1, 8, 30, 100};
    size_t alarms = 0;
    for (size_t trial = 0; trial < 25; trial++) {
        dadl_domain source = rows_of(cx, rng, 60, 1, "01", 0);
        source.x = words(cx, rng, 60);
        source.unlabelled = words(cx, rng, 0);
        const summaries *parts = &(summaries){
            .drift = dadl_profile_of_target(cx, problem_of(cx, source, words(cx, rng, 60)), 1)};
        for (size_t k = 0; k < DADL_COUNT(sizes); k++) {
            alarms += drifted(cx, parts, words(cx, rng, sizes[k]), 1000);
        }
    }
    cr_assert_leq(alarms, 4);
}

CASE(drift, a_shift_or_another_mix_raises_it_but_a_sorted_file_does_not)
{
    const summaries *parts = summary(
        cx, problem_of(cx, rows_of(cx, rng, 200, 8, "01", 0), rows_of(cx, rng, 400, 8, "01", 2).x));
    cr_assert(drifted(cx, parts, rows_of(cx, rng, 40, 8, "01", 0).x, 1000));
    const gsl_matrix *first = rows_of(cx, rng, 2000, 8, "0", 2).x;
    cr_assert(drifted(cx, parts, first, 300));
    cr_assert(!drifted(cx, parts, dadl_stack(cx, first, rows_of(cx, rng, 2000, 8, "1", 2).x), 300));
    cr_assert(!drifted(cx, &(summaries){0}, first, 300));
}

CASE(suggest, covers_the_clusters_that_have_no_label)
{
    const dadl_domain open = rows_of(cx, rng, 200, 8, "0123", 0);
    const gsl_matrix *x = dadl_stack(cx, open.x, rows_of(cx, rng, 3, 8, "2", 0).x);
    const size_t *rows = dadl_rows_to_label(cx, x, dadl_zeros(cx, 203, 2), 3, 3);
    cr_assert_eq((1U << open.y[rows[0]]) | (1U << open.y[rows[1]]) | (1U << open.y[rows[2]]), 11);
}

CASE(suggest, prefers_what_the_model_doubts_and_names_no_row_twice)
{
    const dadl_domain open = rows_of(cx, rng, 100, 8, "01", 0);
    gsl_matrix *probabilities = dadl_zeros(cx, 100, 2);
    for (size_t i = 0; i < 100; i++) {
        DADL_AT(probabilities, i, 0) = open.y[i] ? 0.5 : 1;
        DADL_AT(probabilities, i, 1) = open.y[i] ? 0.5 : 0;
    }
    const size_t *rows = dadl_rows_to_label(cx, open.x, probabilities, 0, 100);
    size_t doubted = 0;
    bool named[100] = {false};
    for (size_t k = 0; k < 100; k++) {
        doubted += k < 10 && open.y[rows[k]];
        cr_assert(!named[rows[k]]);
        named[rows[k]] = true;
    }
    cr_assert_geq(doubted, 7);
}

CASE(suggest, keeps_the_mix_of_the_rows_and_passes_over_a_stray_one)
{
    const dadl_domain open = rows_of(cx, rng, 400, 8, "0000000112", 0);
    DADL_AT(open.x, 0, 5) = 1000;
    const size_t *rows = dadl_rows_to_label(cx, open.x, dadl_one_hot(cx, open.y, 400, 3), 0, 20);
    size_t counts[3] = {0};
    for (size_t k = 0; k < 20; k++) {
        counts[open.y[rows[k]]]++;
        cr_assert_neq(rows[k], 0);
    }
    cr_assert(counts[0] == 14 && counts[1] == 4 && counts[2] == 2);
}

CASE(shift, tells_a_change_of_mix_from_a_shift_of_features)
{
    static const struct {
        const char *cycle, *kind;
        double offset;
    } cases[] = {{"012", "none", 0},
                 {"0000000012", "mix", 0},
                 {"012", "features", 1},
                 {"0000000012", "both", 1}};
    const dadl_domain source = rows_of(cx, rng, 600, 8, "012", 0);
    for (size_t k = 0; k < DADL_COUNT(cases); k++) {
        const dadl_problem *problem =
            problem_of(cx, source, rows_of(cx, rng, 200, 8, cases[k].cycle, cases[k].offset).x);
        const double *shares = trained(cx, "bridge", "", problem)->share_estimate->data;
        const dadl_shift s = dadl_shift_of(cx, rng, problem, shares);
        cr_assert_str_eq(s.kind, cases[k].kind);
        cr_assert_float_eq(shares[0], k % 2 ? 0.8 : 1.0 / 3, k < 3 ? 0.03 : 0.1);
    }
}

/* Log-probabilities under even shares of two unit Gaussians, at -1 and 1. */
/* Bridge's estimates, for two Gaussians a gap apart whose classes come in these cycles. */
static const double *estimates_for(dadl_context *cx, gsl_rng *rng, const char *source,
                                   const char *target, double gap)
{
    dadl_domain sides[] = {rows_of(cx, rng, 600, 4, source, 0),
                           rows_of(cx, rng, 600, 4, target, 0)};
    for (size_t k = 0; k < 2; k++) {
        sides[k].x = dadl_gaussian(cx, rng, 600, 4);
        for (size_t i = 0; i < 600; i++) {
            DADL_AT(sides[k].x, i, 0) += gap * (double)sides[k].y[i];
        }
    }
    dadl_problem problem = *problem_of(cx, sides[0], sides[1].x);
    problem.classes = 2;
    return trained(cx, "bridge", "", &problem)->share_estimate->data;
}

CASE(shift, a_rare_class_that_is_hard_to_tell_stays_rare)
{
    cr_assert_float_eq(estimates_for(cx, rng, "0000000001", "0000000001", 0.7)[1], 0.1, 0.07);
}

CASE(shift, a_changed_mix_is_not_lost_in_adapting)
{
    cr_assert_float_eq(estimates_for(cx, rng, "01", "0000000001", 1.5)[1], 0.1, 0.06);
}

CASE(shift, names_the_columns_that_moved_and_no_others)
{
    const gsl_matrix *target = dadl_gaussian(cx, rng, 300, 50);
    for (size_t i = 0; i < 300; i++) {
        DADL_AT(target, i, 7) += 2;
        DADL_AT(target, i, 30) *= 4; /* with the same mean */
    }
    size_t count = 0;
    const dadl_move *moved = dadl_moved_columns(
        cx, dadl_dense_rowset(dadl_gaussian(cx, rng, 300, 50)), dadl_dense_rowset(target), &count);
    cr_assert(count == 2 && moved[0].column == 7 && moved[1].column == 30);
    cr_assert_float_eq(moved[0].distance, 0.683, 0.1); /* the chance of |z| < 1 */
}
