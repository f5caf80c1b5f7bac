/* What the methods that only map rows have in common, and metric's groups. */
#include "core/text.h"
#include "support/support.h"

CASE(mapping, each_method_learns_with_each_classifier)
{
    const char *methods[] = {"sa",  "coral", "rdalr", "jda",       "metric", "gfk",
                             "sgf", "pca",   "pls",   "lda",       "cca",    "gmlda",
                             "tca", "tjm",   "ot",    "linear-ot", "sidl",   "landmarks"};
    const char *classifiers[] = {"ridge", "logistic", "svm", "nearest", "forest"};
    const toy t = make_toy(cx, rng, easy_shape());
    for (size_t m = 0; m < DADL_COUNT(methods); m++) {
        const gsl_matrix *last = dadl_zeros(cx, 0, 0);
        for (size_t c = 0; c < DADL_COUNT(classifiers); c++) {
            const dadl_model *model = trained(
                cx, methods[m], dadl_format(cx, "classifier=%s", classifiers[c]), &t.problem);
            const gsl_matrix *scores = dadl_score(cx, model, t.test);
            cr_expect(accuracy(cx, model, &t) >= 0.8 && gap(scores, last) > 0, "%s, %s", methods[m],
                      classifiers[c]);
            last = scores;
        }
    }
}

CASE(mapping, metric_in_groups_uses_every_source_row_and_rules_out_an_absent_class)
{
    toy_shape shape = easy_shape();
    shape.source_rows = 31;
    toy t = make_toy(cx, rng, shape);
    t.problem.classes = 4;
    const dadl_model *model = trained(cx, "metric", "rows=45 preprocess=unit", &t.problem);
    cr_assert_eq(dadl_get_count(cx, parts_of(cx, model), "groups"), 7);
    const gsl_matrix *dealt = dadl_zeros(cx, 0, shape.width);
    for (size_t g = 0; g < 7; g++) {
        dealt = dadl_stack(
            cx, dealt, dadl_get(cx, parts_of(cx, model), dadl_format(cx, "anchors_0_group%zu", g)));
    }
    const gsl_matrix *apart =
        dadl_distances2(cx, dadl_prepare(cx, model, 0, t.problem.domains[0].x), dealt);
    for (size_t i = 0; i < apart->size1; i++) {
        cr_assert_lt(gsl_matrix_min(dadl_rows(cx, apart, i, 1)), 1e-12);
    }
    cr_assert_gt(accuracy(cx, model, &t), 0.95);
    cr_assert_eq(gsl_matrix_max(dadl_columns(cx, dadl_score(cx, model, t.test), 3, 1)),
                 DADL_IMPOSSIBLE);
    cr_assert_eq(dadl_embed_rows(cx, model, 1, t.test)->size2, dealt->size1);
}
