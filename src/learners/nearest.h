/* The nearest-neighbour classifier with which most baselines end. */
#ifndef DADL_LEARNERS_NEAREST_H
#define DADL_LEARNERS_NEAREST_H

#include "model/method.h"

/* rows x classes: minus the squared distance from each row of x to the nearest row of each class
 * in the gallery.  For cosine similarity, bring both to unit length first. */
gsl_matrix *dadl_nearest(dadl_context *cx, const gsl_matrix *gallery, const size_t *y,
                         size_t classes, const gsl_matrix *x);

/* The same, with the gallery kept in a model as `gallery` and `gallery_labels`. */
void dadl_nearest_store(dadl_context *cx, dadl_model *model, const gsl_matrix *gallery,
                        const size_t *y);
gsl_matrix *dadl_nearest_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

#endif
