/* The nearest-neighbour classifier with which most baselines end. */
#ifndef DADL_LEARNERS_NEAREST_H
#define DADL_LEARNERS_NEAREST_H

#include "model/method.h"

/* rows x classes: minus the squared distance from each row of x to the nearest row of each class
 * in the gallery.  For cosine similarity, bring both to unit length first. */
gsl_matrix *dadl_nearest(dadl_context *cx, const gsl_matrix *gallery, const size_t *y,
                         size_t classes, const gsl_matrix *x);

/* A gallery as a model keeps it: with the rows' classes or, if `sizes` is set, class by class, each
 * of so many rows and arranged as a k-d tree. */
typedef struct {
    const gsl_matrix *rows;
    const size_t *y, *sizes;
} dadl_gallery;

dadl_gallery dadl_gallery_of(dadl_context *cx, const gsl_matrix *rows, const size_t *y,
                             size_t classes);
gsl_matrix *dadl_gallery_scores(dadl_context *cx, const dadl_gallery *gallery, size_t classes,
                                const gsl_matrix *x);
void dadl_archive_gallery(const dadl_archive *a, dadl_gallery *gallery, size_t classes);

#endif
