/* Columns that give the class away are left out, and strong ones are not. */
#include "core/text.h"
#include "features/encoder.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* A cell of the column on trial, in row i of the source (0) or the target (1), of class y. */
typedef double maker(gsl_rng *rng, size_t domain, size_t i, size_t y);

enum { ROWS = 120 };

/* The reason for leaving out the first column, which stands beside noise, or "".  Rows are sorted
 * by class. */
static const char *verdict(dadl_context *cx, gsl_rng *rng, const char *name, maker *make,
                           const char *use)
{
    dadl_table tables[2];
    for (size_t d = 0; d < 2; d++) {
        tables[d] =
            (dadl_table){dadl_zeros(cx, ROWS, 2), .labels = DADL_NEW(cx, const char *, ROWS),
                         .columns = DADL_NEW(cx, const char *, 2), .path = "t"};
        tables[d].columns[0] = name;
        tables[d].columns[1] = "noise";
        for (size_t i = 0; i < ROWS; i++) {
            const size_t y = 2 * i / ROWS;
            tables[d].labels[i] = d ? "" : y ? "b" : "a";
            DADL_AT(tables[d].x, i, 0) = make(rng, d, i, y);
            DADL_AT(tables[d].x, i, 1) = gsl_ran_gaussian(rng, 1);
        }
    }
    const dadl_log *log = listening(cx);
    const dadl_encoder *e = dadl_fit_encoder(cx, tables, 2, (dadl_encoder_options){1, use, true});
    const size_t width = dadl_encode(cx, e, 1, &tables[1]).x->size2;
    cr_assert_eq(width, log->count ? 1 : 2);
    return log->count ? log->messages[0]->text : "";
}

#define MAKER(name, value)                                                                         \
    static double name(gsl_rng *rng, size_t d, size_t i, size_t y)                                 \
    {                                                                                              \
        (void)rng, (void)d, (void)i, (void)y;                                                      \
        return (double)(value);                                                                    \
    }

MAKER(recoded, 7 - 2 * y)
MAKER(unfilled, d ? 0 : y ^ (i % 40 == 0))
MAKER(noisy, d ? -1 : (double)(y ^ (i % 10 == 0)))
MAKER(thrice, floor((double)i / 3))
MAKER(stay, d || !y ? 0 : 1 + gsl_ran_exponential(rng, 5))
MAKER(restarting, i)
MAKER(seconds, 0.25 * (double)i)
MAKER(shuffled, (i * 37) % ROWS + 500)
MAKER(serial, i *i + 1000)
MAKER(visits, floor((double)(d *ROWS + i) / 5))
MAKER(twice, ((i * 37) % ROWS) >> 1U)
MAKER(clock_time, 1.7e9 + 1000 * ((double)(d * ROWS + i) + gsl_rng_uniform(rng)))
MAKER(calendar, 20240101 + 100 * gsl_rng_uniform_int(rng, 12) + gsl_rng_uniform_int(rng, 28))
MAKER(strangers, 2 * (i % 4) + d)

MAKER(separating, 10 * (double)y + gsl_ran_gaussian(rng, 1))
MAKER(nearly_label, y ^ (i % 40 == 0))
MAKER(sorted_ages, 20 + (d ? gsl_rng_uniform_int(rng, 28) : (i * i) >> 9U))
MAKER(sorted_reals, (double)i + gsl_rng_uniform(rng))
MAKER(offset, 1000 * d + gsl_rng_uniform_int(rng, 300))
MAKER(dead_sensor, d ? 0 : (double)y + gsl_ran_gaussian(rng, 1))
MAKER(kinds, i % 4)

CASE(leaks, each_kind_is_left_out_and_named_unless_asked_for)
{
    const struct {
        const char *name;
        maker *make;
        const char *reason;
    } cases[] = {
        {"v", recoded, "copies the label"},        {"v", unfilled, "constant in the target"},
        {"v", noisy, "constant in the target"},    {"v", thrice, "counts the rows"},
        {"v", stay, "constant in the target"},     {"v", restarting, "counts the rows"},
        {"v", seconds, "counts the rows"},         {"v", shuffled, "counts the rows"},
        {"v", serial, "counts the rows"},          {"v", visits, "counts the rows"},
        {"v", clock_time, "counts the rows"},      {"v", calendar, "dates the rows"},
        {"AdmitDate", offset, "dates the rows"},   {"day", offset, "dates the rows"},
        {"Patient ID", twice, "names a patient"},  {"subject", kinds, "names a patient"},
        {"mouse_id", strangers, "names a patient"}};
    for (size_t k = 0; k < DADL_COUNT(cases); k++) {
        const char *said = verdict(cx, rng, cases[k].name, cases[k].make, NULL);
        cr_expect(strstr(said, cases[k].reason) && strstr(said, cases[k].name), "%zu: '%s'", k,
                  said);
        cr_expect_str_empty(verdict(cx, rng, cases[k].name, cases[k].make, cases[k].name));
    }
}

CASE(leaks, a_strong_sorted_or_shifted_feature_stays)
{
    maker *const makers[] = {separating,   nearly_label, sorted_ages,
                             sorted_reals, offset,       dead_sensor};
    for (size_t k = 0; k < 20 * DADL_COUNT(makers); k++) {
        cr_expect_str_empty(verdict(cx, rng, "acid", makers[k % DADL_COUNT(makers)], NULL), "%zu",
                            k);
    }
    cr_expect_str_empty(verdict(cx, rng, "ward_id", kinds, NULL));
}

/* How many of 2,000 columns of 0 and 1 are left out, if the first `fixed` equal the class. */
static size_t lost_among_many(dadl_context *cx, gsl_rng *rng, size_t rows, size_t fixed)
{
    dadl_table t = {dadl_zeros(cx, rows, 2000), .labels = DADL_NEW(cx, const char *, rows),
                    .path = "t"};
    for (size_t i = 0; i < rows; i++) {
        t.labels[i] = i % 2 ? "a" : "b";
        for (size_t j = 0; j < t.x->size2; j++) {
            DADL_AT(t.x, i, j) = (double)(j < fixed ? i % 2 : gsl_rng_uniform_int(rng, 2));
        }
    }
    const dadl_encoder *e =
        dadl_fit_encoder(cx, (dadl_table[]){t, t}, 2, (dadl_encoder_options){1});
    return t.x->size2 - dadl_encode(cx, e, 0, &t).x->size2;
}

CASE(leaks, few_rows_or_many_markers_prove_no_copy)
{
    cr_expect_eq(lost_among_many(cx, rng, 30, 1), 0);
    cr_expect_eq(lost_among_many(cx, rng, 100, 1), 1);
    cr_expect_eq(lost_among_many(cx, rng, 100, 30), 0);
}

CASE(leaks, a_label_spread_over_columns_that_the_target_has_yet_to_fill)
{
    dadl_table pair[] = {
        {dadl_zeros(cx, ROWS, 7), .labels = DADL_NEW(cx, const char *, ROWS), .path = "s"},
        {dadl_zeros(cx, ROWS, 7), .path = "t"}};
    for (size_t i = 0; i < ROWS; i++) {
        pair[0].labels[i] = dadl_format(cx, "%zu", i % 6);
        DADL_AT(pair[0].x, i, i % 6) = 1;
        DADL_AT(pair[0].x, i, 6) = DADL_AT(pair[1].x, i, 6) = gsl_rng_uniform(rng);
    }
    const dadl_encoder *e = dadl_fit_encoder(cx, pair, 2, (dadl_encoder_options){1});
    ASSERT_CLOSE(dadl_encode(cx, e, 0, pair).x, dadl_columns(cx, pair[0].x, 6, 1), 0);
}

CASE(leaks, a_copy_of_a_response_goes_but_its_cause_stays)
{
    dadl_table t = {dadl_zeros(cx, 20, 2), .labels = DADL_NEW(cx, const char *, 20), .path = "t"};
    for (size_t i = 0; i < 20; i++) {
        DADL_AT(t.x, i, 0) = gsl_rng_uniform(rng);
        DADL_AT(t.x, i, 1) = 3 * DADL_AT(t.x, i, 0);
        t.labels[i] = dadl_format(cx, "%.17g", DADL_AT(t.x, i, 1));
    }
    const dadl_encoder *e =
        dadl_fit_encoder(cx, (dadl_table[]){t, t}, 2, (dadl_encoder_options){1});
    ASSERT_CLOSE(dadl_encode(cx, e, 0, &t).x, dadl_columns(cx, t.x, 0, 1), 0);
}

REFUSAL(leaks, a_column_to_use_must_exist, "no feature 'w'")
{
    verdict(cx, rng, "v", recoded, "w");
}
