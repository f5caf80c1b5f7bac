/* What the methods that map rows to the source's promise. */
#include "core/labels.h"
#include "features/preprocess.h"
#include "methods/registry.h"
#include "model/axes.h"
#include "model/scaling.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* A toy whose target has other units and offsets, and no labels. */
static toy remeasured(dadl_context *cx, gsl_rng *rng, size_t sources, const gsl_matrix **before)
{
    toy_shape shape = easy_shape();
    shape.sources = sources;
    shape.shift = 0;
    shape.target_labels = 0;
    shape.source_rows = shape.test_rows = 200;
    const toy t = make_toy(cx, rng, shape);
    *before = dadl_copy(cx, t.test);
    for (size_t i = 0; i < t.test->size1; i++) {
        for (size_t j = 0; j < t.test->size2; j++) {
            DADL_AT(t.test, i, j) =
                DADL_AT(t.test, i, j) * (1 + (double)j / 8) + (double)(j % 3) * 4;
        }
    }
    return t;
}

static double rms(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    return sqrt(dadl_norm2(dadl_difference(cx, a, b)) / (double)(a->size1 * a->size2));
}

CASE(correct, every_map_recovers_the_rows_as_the_source_would_have_measured_them)
{
    size_t tried = 0;
    for (size_t sources = 1; sources <= 2; sources++) {
        const gsl_matrix *before = NULL;
        const toy t = remeasured(cx, rng, sources, &before);
        const dadl_method *m = NULL;
        for (size_t k = 0; (m = dadl_method_at(k)); k++) {
            if (!m->correct) {
                continue;
            }
            const dadl_model *model = trained(cx, m->name, "", &t.problem);
            const gsl_matrix *all = dadl_correct_rows(cx, model, sources, t.test);
            cr_expect_lt(rms(cx, all, before), 0.12, "%s: %g", m->name, rms(cx, all, before));
            ASSERT_CLOSE(dadl_correct_rows(cx, model, sources, dadl_rows(cx, t.test, 5, 1)),
                         dadl_rows(cx, all, 5, 1), 1e-9);
            const gsl_matrix *own = t.problem.domains[sources - 1].x;
            cr_expect_lt(rms(cx, dadl_correct_rows(cx, model, sources - 1, own), own), 0.12, "%s",
                         m->name);
            tried++;
        }
    }
    cr_expect_geq(tried, 6);
}

CASE(correct, coral_and_linear_ot_score_a_source_row_as_they_do_its_image)
{
    const gsl_matrix *before = NULL;
    const toy t = remeasured(cx, rng, 1, &before);
    const char *names[] = {"coral", "linear-ot"};
    for (size_t k = 0; k < DADL_COUNT(names); k++) {
        const dadl_model *model =
            trained(cx, names[k], "preprocess=center classifier=logistic", &t.problem);
        const gsl_matrix *back = dadl_correct_rows(cx, model, 1, t.test);
        ASSERT_CLOSE(dadl_score_rows(cx, model, 0, dadl_dense_rowset(back)),
                     dadl_score(cx, model, t.test), 1e-6);
    }
}

CASE(correct, linear_ot_gives_the_target_the_covariance_of_the_source)
{
    const gsl_matrix *before = NULL;
    const toy t = remeasured(cx, rng, 1, &before);
    const gsl_matrix *x =
        dadl_correct_rows(cx, trained(cx, "linear-ot", "", &t.problem), 1, t.test);
    ASSERT_CLOSE(dadl_scatter(cx, dadl_centred(cx, x)),
                 dadl_scatter(cx, dadl_centred(cx, t.problem.domains[0].x)), 1e-6);
}

/* The expected rows are those of sva 3.46's ComBat(ref.batch = 1), which stops at 1e-4. */
CASE(correct, combat_agrees_with_sva)
{
    const gsl_matrix *none = dadl_zeros(cx, 0, 3);
    const gsl_matrix *target = MATRIX(4, 3, 3, 9, 1, 6, 4, 2, 4, 8, 7, 9, 7, 3);
    const dadl_domain domains[] = {
        {MATRIX(4, 3, 1, 2, 5, 2, 4, 3, 4, 3, 8, 3, 7, 6), (size_t[]){0, 0, 1, 1}, none},
        {none, NULL, target}};
    const dadl_model *model = trained(cx, "combat", "", &(dadl_problem){domains, 1, 2});
    ASSERT_CLOSE(dadl_correct_rows(cx, model, 1, target),
                 MATRIX(4, 3, 1.34892, 5.44317, 3.72821, 2.94082, 2.05340, 4.36584, 1.87955,
                        4.76522, 7.55397, 4.53271, 4.08726, 5.00346),
                 1e-3);
}

CASE(correct, preprocessing_is_undone)
{
    gsl_matrix *x = dadl_zeros(cx, 6, 5);
    for (size_t k = 0; k < 30; k++) {
        x->data[k] = gsl_ran_poisson(rng, 3);
    }
    const char *lists[] = {"none", "sum,sqrt", "cp10k,log,variable,zscore", "spread,unit,center"};
    for (size_t k = 0; k < DADL_COUNT(lists); k++) {
        gsl_matrix *z = dadl_copy(cx, x);
        const gsl_matrix *learned = dadl_preprocess_fit(cx, lists[k], z);
        ASSERT_CLOSE(dadl_unpreprocessed(cx, lists[k], learned, z, x, NULL), x, 1e-9);
    }
}

CASE(correct, savitzky_golay_is_exact_on_a_parabola)
{
    const char *steps[] = {"savgol0", "savgol1", "savgol2"};
    for (size_t order = 0; order < 3; order++) {
        gsl_matrix *x = dadl_zeros(cx, 1, 20);
        gsl_matrix *expected = dadl_zeros(cx, 1, 20);
        for (size_t j = 0; j < 20; j++) {
            const double t = (double)j;
            x->data[j] = 3 * t * t - t + 2;
            expected->data[j] = (double[]){x->data[j], 6 * t - 1, 6}[order];
        }
        dadl_preprocess_fit(cx, steps[order], x);
        ASSERT_CLOSE(x, expected, 1e-8);
    }
    gsl_matrix *x = MATRIX(2, 2, 1, 5, 7, 7);
    dadl_preprocess_fit(cx, "snv", x);
    ASSERT_CLOSE(x, MATRIX(2, 2, -1, 1, 0, 0), 1e-12);
}

/* Rewrites a toy's rows: a small peak that follows the class, on a large baseline; or counts, in
 * which a few rare genes follow it. */
static toy of_kind(dadl_context *cx, gsl_rng *rng, bool spectra)
{
    toy_shape shape = easy_shape();
    shape.width = spectra ? 100 : 3000;
    const toy t = make_toy(cx, rng, shape);
    const dadl_domain sets[] = {t.problem.domains[0], t.problem.domains[1], {t.test, t.truth}};
    for (const dadl_domain *d = sets; d < sets + DADL_COUNT(sets); d++) {
        for (size_t i = 0; i < d->x->size1; i++) {
            const double size = gsl_ran_lognormal(rng, 0, 0.3);
            const double tilt = gsl_ran_gaussian(rng, 0.01);
            for (size_t j = 0; j < shape.width; j++) {
                const double away = ((double)j - 30 - 20 * (double)d->y[i]) / 5;
                const double rate = j < 300   ? 2000 * gsl_ran_lognormal(rng, 0, 0.3)
                                    : j < 600 ? 20.0 * (j % 3 == d->y[i])
                                              : 0.02;
                DADL_AT(d->x, i, j) = spectra
                                          ? 9 * size + tilt * (double)j + 0.02 * exp(-away * away)
                                          : gsl_ran_poisson(rng, size * rate);
            }
        }
    }
    return t;
}

CASE(correct, spectra_and_counts_get_their_own_steps)
{
    for (int spectra = 0; spectra <= 1; spectra++) {
        const toy t = of_kind(cx, rng, spectra);
        const dadl_model *model = trained(cx, "combat", "", &t.problem);
        const char *steps = dadl_setting(cx, model, "preprocess");
        cr_expect(strstr(steps, spectra ? "savgol" : "cp10k,log,variable"), "%s", steps);
        cr_expect_eq(dadl_prepare(cx, model, 1, t.test)->size2, spectra ? 100 : 2000);
        cr_expect_geq(accuracy(cx, model, &t), 0.95);
        const gsl_matrix *x = dadl_correct_rows(cx, model, 1, t.test);
        cr_expect_lt(dadl_norm2(dadl_difference(cx, x, t.test)), 0.1 * dadl_norm2(t.test));
    }
}

CASE(correct, bridge_takes_counts_of_genes_along_a_few_axes)
{
    const toy t = of_kind(cx, rng, false);
    const dadl_model *model = trained(cx, "bridge", "", &t.problem);
    cr_expect_str_eq(dadl_setting(cx, model, "preprocess"), "cp10k,log,variable,axes");
    const gsl_matrix *z = dadl_prepare(cx, model, 1, t.test);
    cr_expect_lt(z->size2, 20);
    cr_expect_geq(accuracy(cx, model, &t), 0.95);
    ASSERT_CLOSE(dadl_unscaled_rows(cx, model, 0, t.test, z), t.test, 1e-6);
}

CASE(correct, rows_are_placed_on_their_axes_and_move_in_no_other_way)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const gsl_matrix *map = dadl_fit_axes(cx, &t.problem);
    gsl_matrix *x = dadl_copy(cx, t.test);
    const gsl_matrix *first = dadl_along_axes(cx, map, x);
    const gsl_matrix *wanted = dadl_gaussian(cx, rng, x->size1, first->size2);
    dadl_place_on_axes(cx, map, wanted, x);
    ASSERT_CLOSE(dadl_along_axes(cx, map, x), wanted, 1e-9);
    dadl_place_on_axes(cx, map, first, x);
    ASSERT_CLOSE(x, t.test, 1e-9);
}

/* Rows of unit noise in 12 columns.  Class c is 6 along column c, and `moved` along column 6 + c.
 * The classes are those that a word of digits lists, in turn. */
static dadl_domain blobs(dadl_context *cx, gsl_rng *rng, const char *classes, double moved)
{
    enum { ROWS = 300 };
    gsl_matrix *x = dadl_gaussian(cx, rng, ROWS, 12);
    size_t *y = DADL_NEW(cx, size_t, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        y[i] = (size_t)(classes[i % strlen(classes)] - '0');
        DADL_AT(x, i, y[i]) += 6;
        DADL_AT(x, i, 6 + y[i]) += moved;
    }
    return (dadl_domain){x, y, dadl_rows(cx, x, 0, 0)};
}

static const dadl_model *fitted_to(dadl_context *cx, const char *method, dadl_domain source,
                                   const gsl_matrix *target)
{
    const dadl_domain domains[] = {source, {source.unlabelled, NULL, target}};
    return trained(cx, method, "", &(dadl_problem){domains, 1, 3});
}

/* The error of a method's corrected rows. */
static double error_of(dadl_context *cx, const char *method, dadl_domain source,
                       const gsl_matrix *target, const gsl_matrix *truth)
{
    return rms(cx, dadl_correct_rows(cx, fitted_to(cx, method, source, target), 1, target), truth);
}

CASE(correct, bridge_leaves_a_target_alone_that_has_no_shift_or_only_another_mix)
{
    const dadl_domain source = blobs(cx, rng, "012", 0);
    const gsl_matrix *same = blobs(cx, rng, "012", 0).x;
    const gsl_matrix *skewed = blobs(cx, rng, "0000000112", 0).x;
    cr_expect_lt(error_of(cx, "bridge", source, same, same), 0.07);
    cr_expect_lt(error_of(cx, "bridge", source, skewed, skewed), 0.07);
    cr_expect_gt(error_of(cx, "combat", source, skewed, skewed), 0.5);
}

CASE(correct, bridge_undoes_each_class_s_own_movement_under_another_mix)
{
    const dadl_domain source = blobs(cx, rng, "012", 0);
    const gsl_matrix *truth = blobs(cx, dadl_rng(cx, 7), "0000112", 0).x;
    const gsl_matrix *target = blobs(cx, dadl_rng(cx, 7), "0000112", 2.5).x;
    cr_expect_lt(error_of(cx, "bridge", source, target, truth), 0.3);
    cr_expect_gt(error_of(cx, "combat", source, target, truth), 0.5);
}

CASE(correct, in_bridge_s_embedding_the_domains_meet_and_a_new_class_stays_apart)
{
    const dadl_domain source = blobs(cx, rng, "012", 0);
    const dadl_domain target = blobs(cx, rng, "0120120123", 0);
    gsl_matrix *x = dadl_copy(cx, target.x);
    gsl_matrix_add_constant(x, 3);
    const dadl_model *model = fitted_to(cx, "bridge", source, x);
    const gsl_matrix *u = dadl_embed_rows(cx, model, 0, source.x);
    const gsl_matrix *known = dadl_class_means(cx, u, source.y, 3);
    const gsl_matrix *found = dadl_class_means(cx, dadl_embed_rows(cx, model, 1, x), target.y, 4);
    const gsl_matrix *d = dadl_distances2(cx, found, known);
    const double apart = DADL_AT(dadl_distances2(cx, known, known), 0, 1);
    for (size_t c = 0; c < 3; c++) {
        cr_expect_lt(DADL_AT(d, c, c), 0.1 * apart);
        cr_expect_gt(DADL_AT(d, 3, c), 0.5 * apart);
    }
    const gsl_matrix *centres = dadl_pick_rows(cx, known, source.y, u->size1);
    cr_expect_gt(rms(cx, u, centres), 0.5, "a class is no single dot");
}
