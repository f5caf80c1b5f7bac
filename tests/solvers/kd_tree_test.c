#include "learners/nearest.h"
#include "solvers/kd_tree.h"
#include "support/support.h"

#include <math.h>

CASE(kd_tree, finds_what_a_full_search_finds_with_and_without_ties)
{
    for (size_t trial = 0; trial < 24; trial++) {
        const size_t width = 1 + trial % 4;
        gsl_matrix *rows = dadl_gaussian(cx, rng, 1 + trial * trial, width);
        for (size_t k = 0; trial % 3 == 0 && k < rows->size1 * width; k++) {
            rows->data[k] = round(rows->data[k]);
        }
        const gsl_matrix *points = dadl_gaussian(cx, rng, 40, width);
        const gsl_matrix *all = dadl_distances2(cx, points, rows);
        dadl_kd_arrange(cx, rows);
        for (size_t i = 0; i < 40; i++) {
            cr_assert_float_eq(dadl_kd_distance2(rows, dadl_row(points, i)),
                               gsl_matrix_min(dadl_rows(cx, all, i, 1)), 1e-12);
        }
    }
}

CASE(kd_tree, a_large_narrow_gallery_scores_as_a_full_search_does)
{
    toy_shape shape = easy_shape();
    shape.width = 3;
    shape.source_rows = 1400;
    shape.target_labels = 0;
    toy t = make_toy(cx, rng, shape);
    t.problem.classes = 4; /* the last has no rows */
    const dadl_domain *source = t.problem.domains;
    const dadl_model *model = trained(cx, "nn", "preprocess=none", &t.problem);
    cr_assert(dadl_find(parts_of(cx, model), "gallery_trees"));
    ASSERT_CLOSE(dadl_score(cx, model, t.test), dadl_nearest(cx, source->x, source->y, 4, t.test),
                 1e-10);
}
