/* What the multi-view baselines share.  The sources together are one view of the classes and the
 * target is the other.  Each view is first reduced by PCA, since images have more pixels than
 * there are examples, and matching is by angle. */
#ifndef DADL_LEARNERS_VIEWS_H
#define DADL_LEARNERS_VIEWS_H

#include "core/linalg.h"
#include "learners/mapped.h"

#define DADL_VARIANCE_PARAMETER                                                                    \
    {                                                                                              \
        "variance", DADL_REAL, "0.95", 0.01, 1, NULL,                                              \
            "share of the variance that the first reduction, by PCA, keeps"                        \
    }
#define DADL_RIDGE_PARAMETER                                                                       \
    {                                                                                              \
        "ridge", DADL_REAL, "0.01", 1e-8, 1e4, NULL,                                               \
            "added to a scatter before it is inverted, as a share of the mean variance"            \
    }

typedef struct {
    dadl_map reduce;     /* to the principal coordinates */
    const gsl_matrix *x; /* the labelled rows in those coordinates, so centred */
    const size_t *y;
} dadl_view;

/* Keeps the share of the variance that the parameter `variance` names. */
dadl_view dadl_view_of(dadl_context *cx, const dadl_model *model, const dadl_domain *domain);

/* The two views: of all labelled rows, or, if the method needs pairs, of each source's pairs with
 * the target, so that row i of one view and of the other are a pair. */
void dadl_two_views(dadl_context *cx, const dadl_model *model, const dadl_problem *problem,
                    dadl_view views[2]);

/* Adds to a scatter of the view the parameter `ridge` times the mean diagonal of its total one. */
gsl_matrix *dadl_view_ridged(dadl_context *cx, const dadl_model *model, const dadl_view *view,
                             gsl_matrix *scatter);

/* The scatter of the class means, each counted once for each of its rows; and the scatter of the
 * rows about them.  The two add up to the total. */
gsl_matrix *dadl_between_classes(dadl_context *cx, const dadl_view *view, size_t classes);
gsl_matrix *dadl_within_classes(dadl_context *cx, const dadl_view *view, size_t classes);

/* The eigenvectors whose values count as above zero.  The others are an arbitrary basis. */
gsl_matrix *dadl_positive_axes(dadl_context *cx, dadl_spectrum spectrum);

/* Ends `fit`, given axes in the principal coordinates of the source's view and of the target's. */
void dadl_views_store(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                      const dadl_view views[2], const gsl_matrix *source, const gsl_matrix *target);

#endif
