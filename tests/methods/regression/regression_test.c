/* The regressors, and the steps of Bridge for numbers, on planted shifts. */
#include "adapt/alignment.h"
#include "adapt/mean_shift.h"
#include "adapt/residuals.h"
#include "api/calls.h"
#include "core/linalg.h"
#include "methods/registry.h"
#include "model/intervals.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { WIDTH = 12, ROWS = 200 };

typedef struct {
    gsl_matrix *x, *y;
} samples;

/* Spectra of an analyte, whose amount has this mean and spread, and of two other constituents.  The
 * instrument adds `offset` times a shape that no sample has. */
static samples spectra(dadl_context *cx, gsl_rng *rng, double mean, double spread, double offset)
{
    const samples s = {dadl_gaussian(cx, rng, ROWS, WIDTH), dadl_gaussian(cx, rng, ROWS, 1)};
    for (size_t i = 0; i < ROWS; i++) {
        const double y = s.y->data[i] = mean + spread * s.y->data[i];
        const double others[] = {gsl_ran_ugaussian(rng), gsl_ran_ugaussian(rng)};
        for (size_t j = 0; j < WIDTH; j++) {
            const double t = (double)j;
            DADL_AT(s.x, i, j) = 0.2 * DADL_AT(s.x, i, j) + y * sin(t) + others[0] * cos(t / 2) +
                                 others[1] * t / WIDTH + offset * (cos(t * t) + 0.3 * sin(t));
        }
    }
    return s;
}

static dadl_domain domain_of(dadl_context *cx, samples s, size_t labels)
{
    return (dadl_domain){dadl_rows(cx, s.x, 0, labels), DADL_NEW(cx, size_t, ROWS),
                         dadl_rows(cx, s.x, labels, ROWS - labels), .values = s.y->data};
}

static dadl_model *regressor(dadl_context *cx, const char *name, samples source, samples target,
                             size_t labels)
{
    const dadl_domain domains[] = {domain_of(cx, source, ROWS), domain_of(cx, target, labels)};
    dadl_model *model = dadl_model_new(cx, dadl_method_for(cx, true, name));
    dadl_train(cx, model, &(dadl_problem){domains, 1, 1}, 1);
    return model;
}

static double rmse(dadl_context *cx, const dadl_model *model, samples s)
{
    return sqrt(dadl_norm2(dadl_difference(cx, dadl_score(cx, model, s.x), s.y)) / ROWS);
}

CASE(regressors, each_recovers_a_linear_law_without_a_shift)
{
    const samples source = spectra(cx, rng, 5, 1, 0);
    const samples target = spectra(cx, rng, 5, 1, 0);
    const dadl_method *method = NULL;
    for (size_t k = 0; (method = dadl_method_among(true, k)); k++) {
        const double error =
            method->transfer ? 0
                             : rmse(cx, regressor(cx, method->name, source, target, 30), target);
        cr_expect_lt(error, 0.3, "%s: %g", method->name, error);
    }
}

REFUSAL(regressors, pds_takes_no_labelled_rows_for_standards, "measured in both domains")
{
    regressor(cx, "pds", spectra(cx, rng, 0, 1, 0), spectra(cx, rng, 0, 1, 0), 30);
}

CASE(regressors, bridge_undoes_an_instrument_and_keeps_a_true_change)
{
    const samples source = spectra(cx, rng, 0, 1, 0);
    const samples moved = spectra(cx, rng, 0, 1, 20);
    cr_expect_gt(rmse(cx, regressor(cx, "ridge", source, moved, 0), moved), 2);
    cr_expect_lt(rmse(cx, regressor(cx, "bridge", source, moved, 0), moved), 0.4);
    const samples narrow = spectra(cx, rng, 1, 0.5, 0);
    cr_expect_gt(rmse(cx, regressor(cx, "di-pls", source, narrow, 0), narrow), 0.8);
    cr_expect_lt(rmse(cx, regressor(cx, "bridge", source, narrow, 0), narrow), 0.13);
    const samples both = spectra(cx, rng, 1, 0.5, 20);
    cr_expect_lt(rmse(cx, regressor(cx, "bridge", source, both, 5), both), 0.2);
}

CASE(regressors, bridge_undoes_other_units_of_the_features)
{
    const samples source = spectra(cx, rng, 0, 1, 0);
    const samples target = spectra(cx, rng, 0, 1, 0);
    dadl_scale(target.x, 100);
    cr_expect_lt(rmse(cx, regressor(cx, "bridge", source, target, 0), target), 0.3);
}

CASE(regressors, bridge_follows_the_units_of_the_response)
{
    const samples source = spectra(cx, rng, 3, 1, 0);
    const samples target = spectra(cx, rng, 3, 1, 1);
    const double error = rmse(cx, regressor(cx, "bridge", source, target, 10), target);
    dadl_scale(target.y, 1000);
    cr_expect_lt(rmse(cx, regressor(cx, "bridge", source, target, 10), target), 1000 * 0.3);
    dadl_scale(source.y, 1000);
    cr_expect_float_eq(rmse(cx, regressor(cx, "bridge", source, target, 10), target), 1000 * error,
                       10 * error);
}

CASE(regressors, bridge_learns_a_target_of_other_features_from_its_labels)
{
    const samples source = spectra(cx, rng, 0, 1, 0);
    samples target = spectra(cx, rng, 2, 1, 0);
    target.x = dadl_copy(cx, dadl_columns(cx, target.x, 0, 9));
    cr_expect_lt(rmse(cx, regressor(cx, "bridge", source, target, 30), target), 0.25);
}

CASE(regressors, intervals_cover_nine_rows_in_ten)
{
    enum { DRAWS = 12 };
    double covered = 0;
    const dadl_mark mark = dadl_enter(cx);
    for (size_t draw = 0; draw < DRAWS; draw++, dadl_leave(cx, mark)) {
        const samples source = spectra(cx, rng, 0, 1, 0);
        const dadl_model *model = regressor(cx, "bridge", source, spectra(cx, rng, 0.5, 1, 3), 20);
        const samples later = spectra(cx, rng, 0.5, 1, 3);
        const gsl_matrix *errors = dadl_difference(cx, dadl_score(cx, model, later.x), later.y);
        for (size_t i = 0; i < ROWS; i++) {
            covered += fabs(errors->data[i]) <= model->margins[1] * model->spread;
        }
    }
    cr_expect_float_eq(covered / DRAWS / ROWS, 0.9, 0.05);
}

CASE(regressors, intervals_widen_with_the_shift_where_there_are_no_labels)
{
    const samples source = spectra(cx, rng, 0, 1, 0);
    const dadl_model *near = regressor(cx, "bridge", source, spectra(cx, rng, 0, 1, 0), 0);
    const dadl_model *far = regressor(cx, "bridge", source, spectra(cx, rng, 0, 1, 3), 0);
    cr_expect_lt(near->margins[1], 2 * near->margins[0]);
    cr_expect_gt(far->margins[1], 5 * near->margins[1]);
}

/* Whether `m` holds the first two values of some row of x. */
static bool reveals(const gsl_matrix *m, const gsl_matrix *x)
{
    for (size_t i = 0; i < m->size1; i++) {
        for (size_t j = 0; j + 1 < m->size2; j++) {
            for (size_t k = 0; k < x->size1; k++) {
                if (fabs(DADL_AT(m, i, j) - DADL_AT(x, k, 0)) < 1e-12 &&
                    fabs(DADL_AT(m, i, j + 1) - DADL_AT(x, k, 1)) < 1e-12) {
                    return true;
                }
            }
        }
    }
    return false;
}

CASE(regressors, bridge_holds_no_rows)
{
    const samples source = spectra(cx, rng, 0, 1, 0);
    const samples target = spectra(cx, rng, 0, 1, 1);
    const dadl_model *model = regressor(cx, "bridge", source, target, 30);
    cr_expect(!model->holds_rows);
    const dadl_bundle *parts = parts_of(cx, model);
    const gsl_matrix *raw = dadl_stack(cx, source.x, target.x);
    const gsl_matrix *z = dadl_scaled(cx, dadl_get(cx, parts, "source_scaler"), raw);
    const gsl_matrix *secrets[] = {raw, z, dadl_on_sphere(cx, z, 1)};
    cr_expect(reveals(raw, secrets[0]));
    for (size_t k = 0; k < parts->count; k++) {
        const dadl_entry *e = parts->entries[k];
        for (size_t s = 0; e->matrix && s < DADL_COUNT(secrets); s++) {
            cr_expect(!reveals(e->matrix, secrets[s]), "%s", e->name);
        }
    }
}

CASE(regressors, three_learners_find_each_others_variances)
{
    gsl_matrix *outputs = dadl_gaussian(cx, rng, 20000, 3);
    dadl_scale_columns(outputs, (double[]){0.5, 1, 2});
    dadl_gemm(cx, "NN", 3, dadl_gaussian(cx, rng, 20000, 1), MATRIX(1, 3, 1, 1, 1), 1, outputs);
    ASSERT_CLOSE(dadl_own_variances(cx, outputs), MATRIX(1, 3, 0.25, 1, 4), 0.12);
}

CASE(regressors, the_slopes_covariance_is_the_inverse_of_the_ridged_scatter)
{
    samples s = spectra(cx, rng, 0, 1, 0);
    const gsl_matrix *scaler = dadl_regressor_scaler(cx, s.x);
    s.x = dadl_scaled(cx, scaler, s.x);
    const dadl_domain d = domain_of(cx, s, ROWS);
    const dadl_map landmarks = dadl_regressor_landmarks(cx, rng, s.x);
    dadl_ensemble e = {0};
    const dadl_regressors r = dadl_add_regressors(cx, rng, &e, &d, &landmarks);
    cr_expect_gt(*r.weights->data, 0.5); /* the law is linear */
    const dadl_response_moments m = dadl_response_moments_of(cx, rng, scaler, &d, &e, &r);
    gsl_matrix *scatter = dadl_scatter(cx, s.x);
    dadl_add_diagonal(scatter, r.penalty);
    ASSERT_CLOSE(dadl_times_slope_covariance(cx, &m, scatter), dadl_identity(cx, WIDTH), 1e-8);
}

CASE(regressors, no_learner_knows_a_wide_row_that_it_left_out)
{
    for (size_t draw = 0; draw < 10; draw++) {
        const gsl_matrix *x = dadl_gaussian(cx, rng, 20, 40);
        const gsl_matrix *y = dadl_centred(cx, dadl_gaussian(cx, rng, 20, 1));
        const dadl_domain d = {dadl_scaled(cx, dadl_regressor_scaler(cx, x), x),
                               DADL_NEW(cx, size_t, 20), .values = y->data};
        const dadl_map landmarks = dadl_regressor_landmarks(cx, rng, d.x);
        const dadl_regressors r = dadl_add_regressors(cx, rng, &(dadl_ensemble){0}, &d, &landmarks);
        cr_expect_gt(dadl_norm2(r.residuals), 0.4 * dadl_norm2(y));
    }
}

CASE(regressors, labels_find_an_offset_and_the_member_that_is_right)
{
    const gsl_matrix *outputs = dadl_gaussian(cx, rng, 40, 2);
    gsl_matrix *y = dadl_copy(cx, dadl_columns(cx, outputs, 1, 1));
    gsl_matrix_add_constant(y, 2);
    dadl_combination c = {
        y, NULL, outputs, (double[]){0.5, 0.5}, 1e-4, .weights = MATRIX(1, 2, 0.8, 0.2)};
    cr_expect_lt(dadl_norm2(dadl_fit_residuals(cx, &c).left_out), 1e-4);
    cr_expect_float_eq(c.mean, 2, 1e-3);
    ASSERT_CLOSE(c.weights, MATRIX(1, 2, 0, 1), 1e-3);
}

static void release_frame(void *frame)
{
    dadl_frame_free(frame);
}

static dadl_frame *frame_of(dadl_context *cx, samples s, bool labelled)
{
    dadl_frame *frame = dadl_frame_new("spectra", ROWS);
    dadl_defer(cx, release_frame, frame);
    dadl_frame_add_numbers(frame, NULL, WIDTH, s.x->data);
    if (labelled) {
        dadl_frame_set_responses(frame, s.y->data);
    }
    return frame;
}

CASE(regressors, a_c_program_gets_values_within_their_intervals)
{
    dadl_frame *source = frame_of(cx, spectra(cx, rng, 40, 1, 0), true);
    const samples target = spectra(cx, rng, 40, 1, 20);
    dadl_frame *rows = frame_of(cx, target, false);
    dadl_classifier *c = fresh(cx);
    EXPECT_OK(c, dadl_set_option(c, "response", "protein"));
    EXPECT_OK(c, dadl_set_option(c, "set", "change=0"));
    EXPECT_OK(c, dadl_fit_frames(c, &source, 1, rows));
    double values[ROWS];
    double lows[ROWS];
    double highs[ROWS];
    EXPECT_OK(c, dadl_predict_values(c, rows, values, lows, highs));
    ASSERT_CLOSE(dadl_matrix_of(cx, ROWS, 1, values), target.y, 0.6);
    for (size_t i = 0; i < ROWS; i++) {
        cr_expect(lows[i] < target.y->data[i] && target.y->data[i] < highs[i]);
    }
}
