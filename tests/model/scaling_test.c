#include "methods/registry.h"
#include "support/support.h"

CASE(scaling, a_target_of_two_rows_or_fewer_leaves_every_method_working)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    shape.shift = 0.1;
    const toy t = make_toy(cx, rng, shape);
    for (size_t rows = 0; rows <= 2; rows++) {
        ((dadl_domain *)dadl_target(&t.problem))->unlabelled = dadl_rows(cx, t.test, 0, rows);
        const dadl_method *m = NULL;
        for (size_t i = 0; (m = dadl_method_at(i)); i++) {
            if (!dadl_unsuitable(cx, m, &t.problem) && strcmp(m->name, "majority") != 0) {
                const double right =
                    accuracy(cx, trained(cx, m->name, "scaling=per-domain", &t.problem), &t);
                cr_expect(right >= 0.9, "%s, %zu rows: %g", m->name, rows, right);
            }
        }
    }
}

CASE(scaling, a_column_that_is_constant_in_the_target_keeps_the_scale_of_the_source)
{
    const gsl_matrix *source = MATRIX(2, 2, 0, 0, 4, 2);
    const gsl_matrix *none = dadl_rows(cx, source, 0, 0);
    const dadl_domain domains[] = {{source, (size_t[]){0, 1}, none},
                                   {none, NULL, MATRIX(4, 2, 7, 0, 7, 6, 7, 0, 7, 6)}};
    const dadl_model *model =
        trained(cx, "nn", "preprocess=zscore", &(dadl_problem){domains, 1, 2});
    ASSERT_CLOSE(dadl_prepare(cx, model, 1, MATRIX(1, 2, 9, 0)), MATRIX(1, 2, 1, -1), 1e-12);
}

CASE(scaling, one_row_with_features_of_its_own_is_not_scaled_to_nothing)
{
    const gsl_matrix *source = MATRIX(2, 1, 0, 4);
    const gsl_matrix *target = MATRIX(1, 2, 7, 3);
    const dadl_domain domains[] = {{source, (size_t[]){0, 1}, dadl_rows(cx, source, 0, 0)},
                                   {target, (size_t[]){0}, dadl_rows(cx, target, 0, 0)}};
    const dadl_model *model =
        trained(cx, "target-only", "preprocess=zscore", &(dadl_problem){domains, 1, 2});
    ASSERT_CLOSE(dadl_prepare(cx, model, 1, MATRIX(1, 2, 9, 0)), MATRIX(1, 2, 2, -3), 1e-12);
}

CASE(scaling, a_control_warns_of_a_target_far_outside_its_scale)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 0;
    const toy t = make_toy(cx, rng, shape);
    cr_expect(!dadl_find(parts_of(cx, trained(cx, "logistic", "", &t.problem)), "warning_scaling"));
    dadl_scale(dadl_columns(cx, t.test, 0, 2), 100);
    cr_expect(dadl_find(parts_of(cx, trained(cx, "logistic", "", &t.problem)), "warning_scaling"));
}
