/* Rows far beyond all others. */
#include "core/labels.h"
#include "methods/registry.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static dadl_domain *domain_of(const toy *t, size_t d)
{
    return (dadl_domain *)&t->problem.domains[d];
}

static gsl_matrix *filled(dadl_context *cx, size_t columns, double value)
{
    gsl_matrix *row = dadl_zeros(cx, 1, columns);
    gsl_matrix_set_all(row, value);
    return row;
}

/* Of the training rows of a problem with one source. */
static size_t outlier_count(dadl_context *cx, const dadl_model *model, const dadl_problem *problem)
{
    bool **flags = dadl_outliers_of(cx, &model->outliers, problem);
    size_t count = 0;
    for (size_t d = 0; d < 2; d++) {
        for (size_t i = 0; i < dadl_row_count(&problem->domains[d]); i++) {
            count += flags[d][i];
        }
    }
    return count;
}

CASE(outliers, every_method_learns_as_if_sentinels_were_not_there)
{
    const toy t = make_toy(cx, rng, easy_shape());
    const dadl_domain source = *domain_of(&t, 0);
    const size_t n = source.x->size1;
    const size_t width = source.x->size2;
    size_t *y = DADL_NEW(cx, size_t, n + 1);
    memcpy(y, source.y, n * sizeof *y);
    gsl_matrix *one_cell = dadl_copy(cx, dadl_rows(cx, source.x, 0, 1));
    one_cell->data[3] = 1e300;
    const gsl_matrix *rows = dadl_stack(cx, filled(cx, width, -9999), t.test);
    dadl_domain domains[] = {{dadl_stack(cx, source.x, one_cell), y, source.unlabelled},
                             *domain_of(&t, 1)};
    domains[1].unlabelled = rows;
    const dadl_problem spoilt = {domains, 1, t.problem.classes};
    const dadl_method *m = NULL;
    for (size_t i = 0; (m = dadl_method_at(i)); i++) {
        const dadl_model *model = trained(cx, m->name, "", &spoilt);
        const gsl_matrix *scores = dadl_score(cx, model, rows);
        const gsl_matrix *clean = dadl_score(cx, trained(cx, m->name, "", &t.problem), t.test);
        cr_expect(gap(dadl_rows(cx, scores, 1, clean->size1), clean) == 0, "%s", m->name);
        cr_expect(dadl_norm2(dadl_rows(cx, scores, 0, 1)) == 0, "%s", m->name);
        cr_expect_eq(outlier_count(cx, model, &spoilt), 2);
    }
    cr_expect_eq(outlier_count(cx, trained(cx, "majority", "wild=keep", &spoilt), &spoilt), 0);
}

CASE(outliers, a_sentinel_is_found_among_three_rows_but_other_units_are_not_wild)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    const toy t = make_toy(cx, rng, shape);
    gsl_matrix *few = dadl_copy(cx, dadl_rows(cx, t.test, 0, 3));
    domain_of(&t, 1)->unlabelled = dadl_stack(cx, few, filled(cx, shape.width, -999));
    cr_expect_eq(outlier_count(cx, trained(cx, "majority", "", &t.problem), &t.problem), 1);
    dadl_scale(few, 1e4);
    domain_of(&t, 1)->unlabelled = few;
    cr_expect_eq(outlier_count(cx, trained(cx, "majority", "", &t.problem), &t.problem), 0);
}

CASE(outliers, heavy_tails_are_not_wild)
{
    for (size_t trial = 0; trial < 30; trial++) {
        toy_shape shape = easy_shape();
        shape.source_rows = shape.test_rows = 100;
        shape.width = 1 + 2 * trial;
        const toy t = make_toy(cx, rng, shape);
        const gsl_matrix *both[] = {domain_of(&t, 0)->x, t.test};
        for (size_t k = 0; k < 2 * t.test->size1 * shape.width; k++) {
            const double draws[] = {gsl_ran_lognormal(rng, 0, 2), gsl_ran_tdist(rng, 2),
                                    gsl_rng_uniform(rng) < 0.05 ? gsl_ran_lognormal(rng, 5, 1) : 0};
            both[k % 2]->data[k / 2] = draws[trial % 3];
        }
        cr_expect_eq(outlier_count(cx, trained(cx, "majority", "", &t.problem), &t.problem), 0,
                     "trial %zu", trial);
    }
}

CASE(outliers, a_rare_class_far_away_is_not_wild)
{
    toy t = make_toy(cx, rng, easy_shape());
    const dadl_domain *source = domain_of(&t, 0);
    dadl_add_row(cx, dadl_rows(cx, source->x, 0, 3), 1, filled(cx, source->x->size2, 1000));
    cr_expect_eq(outlier_count(cx, trained(cx, "nn", "", &t.problem), &t.problem), 3);
    t.problem.classes = 4;
    for (size_t i = 0; i < 3; i++) {
        ((size_t *)source->y)[i] = 3;
    }
    const dadl_model *model = trained(cx, "nn", "", &t.problem);
    cr_expect_eq(outlier_count(cx, model, &t.problem), 0);
    cr_expect_eq(dadl_best(cx, dadl_score(cx, model, source->x))[0], 3);
}

/* Words of which a fifth tell the class, in enough columns to stay sparse. */
static dadl_sparse *words(dadl_context *cx, gsl_rng *rng, size_t rows, size_t *y)
{
    dadl_sparse *a = dadl_sparse_new(cx, rows, 100000, 5 * rows);
    for (size_t k = 0; k < 5 * rows; k++) {
        y[k / 5] = k / 5 % 2;
        a->indices[k] = (uint32_t)(k % 5 ? k % 5 * 50 + gsl_rng_uniform_int(rng, 50) : y[k / 5]);
        a->values[k] = 1;
        a->starts[k / 5 + 1] = k + 1;
    }
    return a;
}

CASE(outliers, a_sparse_row_is_judged_by_its_length)
{
    size_t y[121];
    dadl_sparse *x = words(cx, rng, 121, y);
    x->values[x->starts[120]] = -123456;
    dadl_domain domains[2][2];
    const dadl_model *models[2];
    for (size_t k = 0; k < 2; k++) { /* without the last row, and with it */
        const dadl_sparse *none = dadl_sparse_rows(cx, x, 0, 0);
        domains[k][1] = (dadl_domain){dadl_zeros(cx, 0, 0), y, dadl_zeros(cx, 0, 0),
                                      .sparse_x = none, .sparse_unlabelled = none};
        domains[k][0] = domains[k][1];
        domains[k][0].x = dadl_zeros(cx, 120 + k, 0);
        domains[k][0].sparse_x = dadl_sparse_rows(cx, x, 0, 120 + k);
        models[k] = trained(cx, "logistic", "", &(dadl_problem){domains[k], 1, 2});
        cr_assert(models[k]->sparse);
    }
    const gsl_matrix *scores = dadl_score_rows(cx, models[1], 1, dadl_sparse_rowset(cx, x));
    ASSERT_CLOSE(scores, dadl_score_rows(cx, models[0], 1, dadl_sparse_rowset(cx, x)), 0);
    cr_expect(dadl_norm2(dadl_rows(cx, scores, 120, 1)) == 0 && dadl_best(cx, scores)[1] == 1);
}
