/* What the methods that map rows to the source's promise. */
#include "core/labels.h"
#include "features/preprocess.h"
#include "methods/registry.h"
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
