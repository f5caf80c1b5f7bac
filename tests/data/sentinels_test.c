#include "data/sentinels.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { ROWS = 400 };

typedef enum { NORMAL, AGES, RATINGS, PRESSURES, INCOMES, COUNTS, DOSES, KINDS } kind;

static double draw(gsl_rng *rng, kind k)
{
    switch (k) {
    case NORMAL:
        return gsl_ran_gaussian(rng, 1);
    case AGES:
        return (double)(18 + gsl_rng_uniform_int(rng, 82));
    case RATINGS:
        return (double)(1 + gsl_rng_uniform_int(rng, 5));
    case PRESSURES:
        return round(1005 + gsl_ran_gaussian(rng, 3));
    case INCOMES:
        return round(gsl_ran_lognormal(rng, 8, 1.5));
    case COUNTS:
        return gsl_rng_uniform(rng) < 0.7 ? 0 : ceil(gsl_ran_lognormal(rng, 1, 1.5));
    default:
        return pow(10, (double)gsl_rng_uniform_int(rng, 5));
    }
}

/* The cells misjudged in a column that has two marks in its first `marked` rows. */
static size_t misjudged(dadl_context *cx, gsl_rng *rng, kind k, const double marks[2],
                        size_t marked, double *limits)
{
    double cells[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        cells[i] = i < marked ? marks[i % 2] : i % 50 == 49 ? NAN : draw(rng, k);
    }
    dadl_find_sentinels(cx, cells, ROWS, false, limits);
    size_t wrong = 0;
    for (size_t i = 0; i < ROWS; i++) {
        wrong += dadl_is_sentinel(limits, cells[i]) != (i < marked);
    }
    return wrong;
}

CASE(sentinels, are_found_at_any_frequency_and_in_pairs)
{
    const struct {
        kind kind;
        double marks[2];
        size_t least;
    } cases[] = {{NORMAL, {-9999, 9999}, 1},
                 {NORMAL, {-999, -9999}, 1},
                 {NORMAL, {(float)-999.9, 1e30}, 1},
                 {NORMAL, {-5000, 12345}, 6},
                 {AGES, {999, -1}, 6},
                 {RATINGS, {98, 99}, 6},
                 {RATINGS, {-9, -8}, 6},
                 {PRESSURES, {9999, -32768}, 1},
                 {INCOMES, {-999, -99}, 1},
                 {COUNTS, {-9999, 999999}, 1}};
    double limits[DADL_LIMITS];
    for (size_t k = 0; k < DADL_COUNT(cases); k++) {
        const size_t counts[] = {cases[k].least, 20, 200, 360};
        for (size_t c = 0; c < DADL_COUNT(counts); c++) {
            cr_expect_eq(misjudged(cx, rng, cases[k].kind, cases[k].marks, counts[c], limits), 0,
                         "case %zu, %zu cells", k, counts[c]);
        }
    }
}

CASE(sentinels, measurements_are_none_but_a_later_code_is)
{
    double limits[DADL_LIMITS];
    for (size_t trial = 0; trial < 100 * (size_t)KINDS; trial++) {
        cr_expect_eq(misjudged(cx, rng, (kind)(trial % KINDS), NULL, 0, limits), 0, "%zu", trial);
        cr_expect(dadl_is_sentinel(limits, -9999) && !dadl_is_sentinel(limits, -9123));
    }
    dadl_find_sentinels(cx, (double[]){3, 3, 3}, 3, false, limits);
    cr_expect(dadl_is_sentinel(limits, -9999) && !dadl_is_sentinel(limits, 4));
    misjudged(cx, rng, PRESSURES, NULL, 0, limits);
    cr_expect(!dadl_is_sentinel(limits, 999) && dadl_is_sentinel(limits, 9999));
}
