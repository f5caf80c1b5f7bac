#include "support/support.h"

#include <gsl/gsl_randist.h>

/* Rewrites a toy's rows as whole numbers: ratings that are higher throughout in higher classes, or
 * counts of any total whose shape follows the class. */
static toy counted(dadl_context *cx, gsl_rng *rng, size_t width, bool ratings)
{
    toy_shape shape = easy_shape();
    shape.width = width;
    const toy t = make_toy(cx, rng, shape);
    const dadl_domain sets[] = {t.problem.domains[0], t.problem.domains[1], {t.test, t.truth}};
    for (size_t k = 0; k < DADL_COUNT(sets); k++) {
        for (size_t i = 0; i < sets[k].x->size1; i++) {
            const size_t y = sets[k].y[i];
            const double size = gsl_ran_lognormal(rng, 1, 0.7);
            for (size_t j = 0; j < width; j++) {
                DADL_AT(sets[k].x, i, j) =
                    ratings ? (double)((y + 1) * (2 + gsl_rng_uniform_int(rng, 2)))
                            : gsl_ran_poisson(rng, size * (j % 3 == y ? 3 : 1));
            }
        }
    }
    return t;
}

CASE(histograms, ratings_keep_their_totals_at_any_width)
{
    const size_t widths[] = {31, 32, 200};
    for (size_t k = 0; k < DADL_COUNT(widths); k++) {
        const toy t = counted(cx, rng, widths[k], true);
        const char *names[] = {"bridge", "pooled", "logistic"};
        for (size_t m = 0; m < DADL_COUNT(names); m++) {
            const dadl_model *model = trained(cx, names[m], "", &t.problem);
            cr_expect(!dadl_flag(cx, model, "histograms") && accuracy(cx, model, &t) == 1, "%s",
                      names[m]);
        }
    }
}

CASE(histograms, counts_of_any_total_are_found_and_the_decision_is_told)
{
    const toy t = counted(cx, rng, 60, false);
    const dadl_model *model = trained(cx, "pooled", "", &t.problem);
    cr_expect(dadl_is(cx, model, "preprocess", "sum") &&
              dadl_is(cx, model, "kernel", "intersection"));
    cr_expect(strstr(dadl_get_text(cx, parts_of(cx, model), "note_histograms"), "are taken"));

    model = trained(cx, "pooled", "histograms=false", &t.problem);
    cr_expect(dadl_is(cx, model, "preprocess", "zscore") &&
              !dadl_find(parts_of(cx, model), "note_histograms"));
}

CASE(histograms, a_long_document_is_not_wild_but_a_sentinel_is)
{
    const toy t = counted(cx, rng, 60, false);
    dadl_scale(dadl_rows(cx, t.test, 0, 1), 1000);
    gsl_matrix_set_all(dadl_rows(cx, t.test, 1, 1), -9999);
    const dadl_model *model = trained(cx, "pooled", "", &t.problem);
    const bool *outliers = dadl_outliers(cx, &model->outliers, dadl_dense_rowset(t.test));
    cr_expect(!outliers[0] && outliers[1] && !outliers[2]);
    cr_expect(dadl_norm2(dadl_rows(cx, dadl_score(cx, model, t.test), 0, 1)) > 0);
}
