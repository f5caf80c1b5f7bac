#include "core/labels.h"
#include "core/text.h"
#include "methods/dictionary/dlc.h"
#include "solvers/lasso.h"
#include "solvers/odl.h"
#include "support/support.h"

#include <math.h>

enum { CLASSES = 4, ROUND = 0, CLASS = 1, WEIGHT = 2 };

static toy shifted(dadl_context *cx, gsl_rng *rng)
{
    const toy_shape shape = {.classes = CLASSES,
                             .sources = 1,
                             .width = 40,
                             .source_rows = 20,
                             .test_rows = 40,
                             .shift = 1.2,
                             .noise = 1.5};
    return make_toy(cx, rng, shape);
}

static const gsl_matrix *part(dadl_context *cx, const dadl_model *model, const char *name)
{
    return dadl_get(cx, parts_of(cx, model), name);
}

/* P after some rounds, from the scores of a fit that ends there. */
static gsl_matrix *confidences(dadl_context *cx, const toy *t, const char *settings, size_t rounds)
{
    const dadl_model *model =
        trained(cx, "idl", dadl_format(cx, "%s rounds=%zu", settings, rounds), &t->problem);
    gsl_matrix *p = dadl_score(cx, model, t->test);
    dadl_softmax(p, 2 * pow(dadl_real(cx, model, "sigma"), 2));
    return p;
}

CASE(idl, dlc_scores_are_lasso_residuals_at_half_of_lambda)
{
    const toy t = shifted(cx, rng);
    const dadl_model *model = trained(cx, "dlc", "atoms=5 lambda=0.2", &t.problem);
    const gsl_matrix *x = dadl_dlc_lift(cx, model, dadl_prepare(cx, model, 1, t.test));
    const gsl_matrix *scores = dadl_score(cx, model, t.test);
    for (size_t c = 0; c < CLASSES; c++) {
        const gsl_matrix *d = dadl_rows(cx, part(cx, model, "atoms"), 5 * c, 5);
        const gsl_matrix *error =
            dadl_difference(cx, x, dadl_mul(cx, dadl_lasso(cx, d, x, 0.1), d));
        for (size_t i = 0; i < x->size1; i++) {
            cr_assert_float_eq(DADL_AT(scores, i, c), -dadl_norm2(dadl_rows(cx, error, i, 1)),
                               1e-10);
        }
    }
}

CASE(idl, round_zero_is_dlc)
{
    const toy t = shifted(cx, rng);
    ASSERT_CLOSE(dadl_score(cx, trained(cx, "idl", "rounds=0", &t.problem), t.test),
                 dadl_score(cx, trained(cx, "dlc", "scaling=per-domain", &t.problem), t.test), 0);
}

/* Equation (1): Q rows a class, none used before, and no free candidate is more confident. */
CASE(idl, each_round_selects_the_q_most_confident_new_rows_of_each_class)
{
    const toy t = shifted(cx, rng);
    const char *settings = "supportive=3 stopping=false";
    const dadl_model *model =
        trained(cx, "idl", dadl_format(cx, "%s rounds=3", settings), &t.problem);
    for (size_t round = 1; round <= 3; round++) {
        const gsl_matrix *p = confidences(cx, &t, settings, round - 1);
        const size_t *best = dadl_best(cx, p);
        size_t taken[CLASSES] = {0};
        double least_taken[CLASSES] = {1, 1, 1, 1};
        double most_left[CLASSES] = {0};
        for (size_t i = 0; i < p->size1; i++) {
            const double *entry = dadl_row(part(cx, model, "selection"), i);
            const size_t c = best[i];
            if (entry[ROUND] == (double)round) {
                cr_assert_eq(entry[CLASS], (double)c);
                cr_assert_float_eq(entry[WEIGHT], DADL_AT(p, i, c), 1e-9);
                cr_assert_eq(DADL_AT(part(cx, model, "guess_supportive"), round - 1, i), -1);
                least_taken[c] = fmin(least_taken[c], DADL_AT(p, i, c));
                taken[c]++;
            } else if (entry[ROUND] == 0 || entry[ROUND] > (double)round) {
                most_left[c] = fmax(most_left[c], DADL_AT(p, i, c));
            }
        }
        for (size_t c = 0; c < CLASSES; c++) {
            cr_assert(taken[c] == 3 && least_taken[c] >= most_left[c], "round %zu, class %zu",
                      round, c);
        }
    }
}

CASE(idl, without_balance_or_weighting_takes_the_most_confident_of_all_at_full_weight)
{
    const toy t = shifted(cx, rng);
    const dadl_model *model =
        trained(cx, "idl", "supportive=5 stopping=false balance=false weighting=false rounds=1",
                &t.problem);
    const gsl_matrix *p = confidences(cx, &t, "supportive=5", 0);
    const size_t *best = dadl_best(cx, p);
    double *top = DADL_NEW(cx, double, p->size1);
    for (size_t i = 0; i < p->size1; i++) {
        top[i] = DADL_AT(p, i, best[i]);
    }
    const size_t *order = dadl_argsort(cx, top, p->size1);
    for (size_t k = 0; k < p->size1; k++) {
        cr_assert_eq(DADL_AT(part(cx, model, "selection"), order[k], WEIGHT),
                     k < (size_t)5 * CLASSES);
    }
}

CASE(idl, rho_rises_over_accepted_rounds_and_is_that_of_the_weighted_rows)
{
    size_t accepted = 0;
    for (int trial = 0; trial < 5; trial++) {
        const toy t = shifted(cx, rng);
        const dadl_model *model = trained(cx, "idl", "supportive=3", &t.problem);
        const gsl_matrix *rho = part(cx, model, "trace_rho");
        for (size_t round = 1; round < rho->size1; round++, accepted++) {
            cr_assert_gt(rho->data[round], rho->data[round - 1]);
        }
        gsl_matrix *target = dadl_prepare(cx, model, 1, t.test);
        gsl_matrix *rows = dadl_prepare(cx, model, 0, t.problem.domains[0].x);
        dadl_unit_rows(target);
        dadl_unit_rows(rows);
        for (size_t i = 0; i < target->size1; i++) {
            const double *entry = dadl_row(part(cx, model, "selection"), i);
            gsl_matrix *row = dadl_copy(cx, dadl_rows(cx, target, i, entry[ROUND] > 0));
            dadl_scale(row, entry[WEIGHT]);
            rows = dadl_stack(cx, rows, row);
        }
        const double mean =
            dadl_norm2(dadl_mul_nt(cx, rows, target)) / (double)(rows->size1 * target->size1);
        cr_assert_float_eq(rho->data[rho->size1 - 1], sqrt(mean), 1e-12);
    }
    cr_assert_geq(accepted, 10);
}

CASE(idl, a_round_that_lowers_rho_is_undone)
{
    const toy t = shifted(cx, rng);
    const dadl_model *stopped = trained(cx, "idl", "supportive=3 sigma=0.18", &t.problem);
    const dadl_model *forced =
        trained(cx, "idl", "supportive=3 sigma=0.18 stopping=false", &t.problem);
    const size_t kept = dadl_get_count(cx, parts_of(cx, stopped), "trace_kept");
    cr_assert_gt(kept, 0);
    cr_assert(strstr(dadl_get_text(cx, parts_of(cx, stopped), "note_stop"), "would not raise rho"));
    cr_assert_eq(dadl_get_count(cx, parts_of(cx, forced), "trace_kept"), kept);
    cr_assert_lt(part(cx, forced, "trace_rho")->data[kept + 1],
                 part(cx, forced, "trace_rho")->data[kept]);
    const dadl_model *cut = trained(
        cx, "idl", dadl_format(cx, "supportive=3 sigma=0.18 stopping=false rounds=%zu", kept),
        &t.problem);
    ASSERT_CLOSE(part(cx, stopped, "atoms"), part(cx, cut, "atoms"), 0);
    ASSERT_CLOSE(part(cx, stopped, "selection"), part(cx, cut, "selection"), 0);
}

/* Equation (3): a class learns from its labelled rows and from all that it ever selected. */
CASE(idl, a_round_resumes_each_dictionary_on_all_its_weighted_rows)
{
    const toy t = shifted(cx, rng);
    const char *settings = "atoms=3 supportive=3 stopping=false rounds=";
    const dadl_model *before = trained(cx, "idl", dadl_format(cx, "%s1", settings), &t.problem);
    const dadl_model *after = trained(cx, "idl", dadl_format(cx, "%s2", settings), &t.problem);
    const dadl_domain *source = &t.problem.domains[0];
    const gsl_matrix *labelled = dadl_dlc_lift(cx, after, dadl_prepare(cx, after, 0, source->x));
    const gsl_matrix *target = dadl_dlc_lift(cx, after, dadl_prepare(cx, after, 1, t.test));
    for (size_t c = 0; c < CLASSES; c++) {
        const gsl_matrix *rows = dadl_class_rows(cx, labelled, source->y, c);
        for (size_t i = 0; i < target->size1; i++) {
            const double *entry = dadl_row(part(cx, after, "selection"), i);
            gsl_matrix *row = dadl_copy(cx, dadl_rows(cx, target, i, entry[CLASS] == (double)c));
            dadl_scale(row, entry[WEIGHT]);
            rows = dadl_stack(cx, rows, row);
        }
        gsl_matrix *atoms = dadl_copy(cx, dadl_rows(cx, part(cx, before, "atoms"), 3 * c, 3));
        dadl_odl(cx, rng, atoms, rows, (dadl_odl_options){.lambda = 0.05, .epochs = 4});
        ASSERT_CLOSE(dadl_rows(cx, part(cx, after, "atoms"), 3 * c, 3), atoms, 1e-9);
    }
}

CASE(idl, labelled_target_rows_count_as_source_rows)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_domain pooled = dadl_pool_all(cx, &t.problem);
    const gsl_matrix *none = dadl_rows(cx, t.test, 0, 0);
    const dadl_domain domains[] = {{pooled.x, pooled.y, none}, {none, pooled.y, t.test}};
    const dadl_problem moved = {domains, 1, t.problem.classes, false};
    ASSERT_CLOSE(part(cx, trained(cx, "idl", "preprocess=none", &t.problem), "atoms"),
                 part(cx, trained(cx, "idl", "preprocess=none", &moved), "atoms"), 1e-12);
}

CASE(idl, sigma_and_q_come_from_the_data)
{
    toy_shape shape = easy_shape();
    shape.test_rows = 111;
    const toy t = make_toy(cx, rng, shape);
    const dadl_model *model = trained(cx, "idl", "rounds=0", &t.problem);
    cr_assert_eq(dadl_integer(cx, model, "supportive"), 11);
    const gsl_matrix *fits = dadl_score(cx, model, t.test);
    const double median = 4 * pow(dadl_real(cx, model, "sigma"), 2);
    size_t below = 0;
    for (size_t i = 0; i < fits->size1; i++) {
        const double *fit = dadl_row(fits, i);
        const size_t *order = dadl_argsort(cx, fit, fits->size2);
        below += fit[order[0]] - fit[order[1]] < median;
    }
    cr_assert(below == 166 || below == 167, "%zu of 333 gaps are smaller", below);
}

/* rho of the 12 rows that joined in a round, over rho of those before them. */
static double rise(const gsl_matrix *rho, size_t round)
{
    const double before = (double)(80 + 12 * (round - 1));
    const double ratio = rho->data[round] / rho->data[round - 1];
    return sqrt(((before + 12) * ratio * ratio - before) / 12);
}

CASE(idl, the_first_round_that_misses_the_margin_ends_the_kept_ones)
{
    const char *settings = "supportive=3 weighting=false stopping=false spreading=false rounds=3";
    size_t recoveries = 0;
    for (int trial = 0; trial < 8; trial++) {
        const toy t = shifted(cx, rng);
        const gsl_matrix *rho = part(cx, trained(cx, "idl", settings, &t.problem), "trace_rho");
        const double first = rise(rho, 1);
        recoveries += fmax(rise(rho, 2), rise(rho, 3)) > first + 1e-4;
        for (int side = -1; side <= 1; side += 2) {
            const char *margin = dadl_format(cx, "%s margin=%f", settings, first - 1 + side * 1e-4);
            const dadl_model *model = trained(cx, "idl", margin, &t.problem);
            cr_assert_eq(dadl_get_count(cx, parts_of(cx, model), "trace_kept") == 0, side > 0);
        }
    }
    cr_assert_gt(recoveries, 0, "no later round passed a margin that the first had missed");
}

CASE(idl, a_round_that_rho_refuses_is_kept_only_if_it_spreads_the_answers)
{
    size_t rounds = 0;
    for (int trial = 0; trial < 4; trial++) {
        const toy t = shifted(cx, rng);
        const dadl_model *strict =
            trained(cx, "idl", "supportive=3 margin=10 spreading=false", &t.problem);
        cr_assert_eq(part(cx, strict, "trace_spread")->size1, 1);
        const gsl_matrix *spread =
            part(cx, trained(cx, "idl", "supportive=3 margin=10", &t.problem), "trace_spread");
        const gsl_matrix *forced =
            part(cx, trained(cx, "idl", "supportive=3 stopping=false", &t.problem), "trace_spread");
        for (size_t k = 1; k <= spread->size1; k++) {
            cr_assert_eq(forced->data[k] > 1.01 * forced->data[k - 1], k < spread->size1);
        }
        rounds += spread->size1 - 1;
    }
    cr_assert_gt(rounds, 0);
}

CASE(idl, answers_in_the_shares_of_the_labels_have_the_greatest_spread)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    const toy t = make_toy(cx, rng, shape);
    dadl_problem uneven = t.problem;
    dadl_domain *source = dadl_own_domains(cx, &uneven);
    bool *kept = DADL_NEW(cx, bool, source->x->size1);
    for (size_t i = 0, seen = 0; i < source->x->size1; i++) {
        kept[i] = source->y[i] != 0 || seen++ % 4 == 0;
    }
    *source = dadl_flagged(cx, source, kept, true);
    const char *settings = "preprocess=none rounds=0";
    cr_expect_lt(*part(cx, trained(cx, "idl", settings, &uneven), "trace_spread")->data, 0.9);
    source[1].unlabelled = source->x;
    cr_expect_float_eq(*part(cx, trained(cx, "idl", settings, &uneven), "trace_spread")->data, 1,
                       1e-12);
}

CASE(idl, one_class_without_candidates_stops_all)
{
    const toy t = make_toy(cx, rng, easy_shape());
    dadl_domain domains[] = {t.problem.domains[0], t.problem.domains[1]};
    domains[1].unlabelled = dadl_stack(cx, dadl_class_rows(cx, t.test, t.truth, 0),
                                       dadl_class_rows(cx, t.test, t.truth, 1));
    dadl_problem partial = t.problem;
    partial.domains = domains;
    const dadl_model *model = trained(cx, "idl", "preprocess=none", &partial);
    cr_assert_str_eq(dadl_get_text(cx, parts_of(cx, model), "note_stop"),
                     "stopped after round 0: a class has no candidate left");
}

CASE(idl, takes_fewer_than_q_and_then_stops_for_want_of_candidates)
{
    const toy t = shifted(cx, rng);
    const dadl_model *model = trained(cx, "idl", "supportive=1000 weighting=false", &t.problem);
    cr_assert_str_eq(dadl_get_text(cx, parts_of(cx, model), "note_stop"),
                     "stopped after round 1: a class has no candidate left");
    cr_assert_eq(gsl_matrix_min(dadl_columns(cx, part(cx, model, "selection"), ROUND, 1)), 1);
}

CASE(idl, beats_its_start_on_shifted_domains)
{
    double gain = 0;
    for (int trial = 0; trial < 5; trial++) {
        const toy t = shifted(cx, rng);
        gain += accuracy(cx, trained(cx, "idl", "", &t.problem), &t) / 5;
        gain -= accuracy(cx, trained(cx, "dlc", "", &t.problem), &t) / 5;
    }
    cr_assert_gt(gain, 0.03, "the gain is %g", gain);
}

CASE(idl, the_offset_tells_two_centred_classes_apart)
{
    toy_shape shape = easy_shape();
    shape.classes = 2;
    shape.test_rows = 100;
    const toy t = make_toy(cx, rng, shape);
    cr_assert_lt(accuracy(cx, trained(cx, "dlc", "offset=0", &t.problem), &t), 0.8);
    cr_assert_gt(accuracy(cx, trained(cx, "dlc", "", &t.problem), &t), 0.95);
}

/* Five classes on a line differ in sign and length alone, which atoms through 0 cannot see. */
CASE(idl, the_defaults_tell_classes_on_a_line_apart)
{
    const gsl_matrix *x = MATRIX(10, 1, 10, 11, 20, 21, 30, 31, 40, 41, 50, 51);
    const size_t y[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4};
    const gsl_matrix *none = dadl_zeros(cx, 0, 1);
    const dadl_domain domains[] = {{x, y, none}, {none, y, x}};
    const toy t = {{domains, 1, 5, false}, x, y};
    cr_assert_eq(accuracy(cx, trained(cx, "idl", "", &t.problem), &t), 1);
    cr_assert_leq(accuracy(cx, trained(cx, "idl", "offset=0", &t.problem), &t), 0.4);
}

CASE(idl, says_when_lambda_zeroes_every_code)
{
    const toy t = shifted(cx, rng);
    cr_assert_not_null(
        dadl_find(parts_of(cx, trained(cx, "idl", "lambda=10", &t.problem)), "note_codes"));
    cr_assert_null(dadl_find(parts_of(cx, trained(cx, "idl", "", &t.problem)), "note_codes"));
}
