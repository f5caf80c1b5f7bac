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

dadl_gallery dadl_gallery_of(dadl_context *cx, const gsl_matrix *rows, const size_t *y,
                             size_t classes)
{
    if (rows->size2 == 0 || rows->size2 > TREE_FEATURES || rows->size1 < TREE_ROWS * classes) {
        return (dadl_gallery){rows, y};
    }
    const dadl_gallery gallery = {dadl_zeros(cx, rows->size1, rows->size2),
                                  .sizes = dadl_class_counts(cx, y, rows->size1, classes)};
    const dadl_mark mark = dadl_enter(cx);
    for (size_t c = 0, first = 0; c < classes; first += gallery.sizes[c++]) {
        gsl_matrix *tree = dadl_class_rows(cx, rows, y, c);
        dadl_kd_arrange(cx, tree);
        dadl_assign(cx, dadl_rows(cx, gallery.rows, first, tree->size1), tree);
        dadl_leave(cx, mark);
    }
    return gallery;
}

gsl_matrix *dadl_gallery_scores(dadl_context *cx, const dadl_gallery *gallery, size_t classes,
                                const gsl_matrix *x)
{
    if (!gallery->sizes) {
        return dadl_nearest(cx, gallery->rows, gallery->y, classes, x);
    }
    gsl_matrix *scores = dadl_zeros(cx, x->size1, classes);
    dadl_require_shape(cx, x, x->size1, DADL_MAX(gallery->rows->size2, 1));
    for (size_t c = 0, first = 0; c < classes; first += gallery->sizes[c++]) {
        const gsl_matrix *tree = dadl_rows(cx, gallery->rows, first, gallery->sizes[c]);
        for (size_t i = 0; i < x->size1; i++) {
            DADL_AT(scores, i, c) = fmax(-dadl_kd_distance2(tree, dadl_row(x, i)), DADL_IMPOSSIBLE);
        }
    }
    return scores;
}

void dadl_archive_gallery(const dadl_archive *a, dadl_gallery *gallery, size_t classes)
{
    dadl_archive_matrix(a, "gallery", &gallery->rows);
    const size_t rows = gallery->rows->size1;
    const bool trees = dadl_archive_has(a, "gallery_trees", gallery->sizes);
    size_t count = trees ? classes : rows;
    dadl_archive_indices(a, trees ? "gallery_trees" : "gallery_labels",
                         trees ? &gallery->sizes : &gallery->y, &count, trees ? rows + 1 : classes);
    if (count != (trees ? classes : rows)) {
        dadl_fail(a->cx, "the model's gallery and its labels disagree; fit it again");
    }
}
