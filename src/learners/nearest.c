#include "learners/nearest.h"

#include "core/labels.h"
#include "solvers/kd_tree.h"

#include <math.h>

/* Rows and gallery rows at a time, so that their distances take 32 MB at most. */
enum { BLOCK = 256, GALLERY_BLOCK = 16384 };

/* A tree beats the products only with few features, and many rows in a class. */
enum { TREE_FEATURES = 6, TREE_ROWS = 1000 };

static void keep_nearest(dadl_context *cx, const gsl_matrix *gallery, const size_t *y,
                         const gsl_matrix *x, gsl_matrix *scores)
{
    const gsl_matrix *distances = dadl_distances2(cx, x, gallery);
    for (size_t i = 0; i < x->size1; i++) {
        double *score = dadl_row(scores, i);
        for (size_t j = 0; j < gallery->size1; j++) {
            score[y[j]] = DADL_MAX(score[y[j]], -DADL_AT(distances, i, j));
        }
    }
}

gsl_matrix *dadl_nearest(dadl_context *cx, const gsl_matrix *gallery, const size_t *y,
                         size_t classes, const gsl_matrix *x)
{
    gsl_matrix *scores = dadl_zeros(cx, x->size1, classes);
    gsl_matrix_set_all(scores, DADL_IMPOSSIBLE);
    for (size_t first = 0; first < x->size1; first += BLOCK) {
        const size_t count = DADL_MIN(BLOCK, x->size1 - first);
        for (size_t from = 0; from < gallery->size1; from += GALLERY_BLOCK) {
            const dadl_mark mark = dadl_enter(cx);
            keep_nearest(
                cx, dadl_rows(cx, gallery, from, DADL_MIN(GALLERY_BLOCK, gallery->size1 - from)),
                y + from, dadl_rows(cx, x, first, count), dadl_rows(cx, scores, first, count));
            dadl_leave(cx, mark);
        }
    }
    return scores;
}

/* Keeps the gallery class by class, each as a k-d tree, and their sizes as `gallery_trees`. */
static void store_trees(dadl_context *cx, dadl_model *model, const gsl_matrix *gallery,
                        const size_t *y)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *trees = dadl_zeros(cx, gallery->size1, gallery->size2);
    gsl_matrix *sizes = dadl_zeros(cx, 1, dadl_classes(cx, model));
    for (size_t c = 0, first = 0; c < sizes->size2; c++) {
        gsl_matrix *rows = dadl_class_rows(cx, gallery, y, c);
        dadl_kd_arrange(cx, rows);
        dadl_assign(cx, dadl_rows(cx, trees, first, rows->size1), rows);
        sizes->data[c] = (double)rows->size1;
        first += rows->size1;
    }
    dadl_put(cx, model->parts, "gallery", trees);
    dadl_put(cx, model->parts, "gallery_trees", sizes);
    dadl_leave(cx, mark);
}

static gsl_matrix *score_trees(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    const gsl_matrix *trees = dadl_get(cx, model->parts, "gallery");
    const gsl_matrix *stored = dadl_get(cx, model->parts, "gallery_trees");
    gsl_matrix *scores = dadl_zeros(cx, x->size1, dadl_classes(cx, model));
    dadl_require_shape(cx, stored, 1, scores->size2);
    dadl_require_shape(cx, x, x->size1, DADL_MAX(trees->size2, 1));
    const size_t *sizes = dadl_labels_from_matrix(cx, stored, trees->size1 + 1);
    for (size_t c = 0, first = 0; c < scores->size2; first += sizes[c++]) {
        const gsl_matrix *tree = dadl_rows(cx, trees, first, sizes[c]);
        for (size_t i = 0; i < x->size1; i++) {
            DADL_AT(scores, i, c) = fmax(-dadl_kd_distance2(tree, dadl_row(x, i)), DADL_IMPOSSIBLE);
        }
    }
    return scores;
}

void dadl_nearest_store(dadl_context *cx, dadl_model *model, const gsl_matrix *gallery,
                        const size_t *y)
{
    if (gallery->size2 > 0 && gallery->size2 <= TREE_FEATURES &&
        gallery->size1 >= TREE_ROWS * dadl_classes(cx, model)) {
        store_trees(cx, model, gallery, y);
        return;
    }
    dadl_put(cx, model->parts, "gallery", gallery);
    dadl_put(cx, model->parts, "gallery_labels", dadl_labels_to_matrix(cx, y, gallery->size1));
}

gsl_matrix *dadl_nearest_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    if (dadl_find(model->parts, "gallery_trees")) {
        return score_trees(cx, model, x);
    }
    const size_t classes = dadl_classes(cx, model);
    const gsl_matrix *gallery = dadl_get(cx, model->parts, "gallery");
    const gsl_matrix *labels = dadl_get(cx, model->parts, "gallery_labels");
    dadl_require_shape(cx, labels, 1, gallery->size1);
    return dadl_nearest(cx, gallery, dadl_labels_from_matrix(cx, labels, classes), classes, x);
}
