/* Generalised multiview linear discriminant analysis: a discriminant for each view, coupled so
 * that the class means of the two views covary.
 *
 *   B_v, W_v  r_v x r_v   the scatters between and within the classes of view v, after PCA
 *   Z_v       C x r_v     its class means
 *
 * An axis is a pair (v_1, v_2), among the leading solutions of
 *
 *   [ B_1              alpha Z_1' Z_2 ]             [ W_1    0         ]
 *   [ alpha Z_2' Z_1   B_2            ] v  =  value [ 0      gamma W_2 ] v,
 *
 * with a ridge on each W and gamma = trace W_1 / trace W_2.
 *
 * Departures: each class mean is weighted by the root of its rows, as in B_v, so that alpha does
 * not depend on how many rows there are.  Both views are scaled to the same total variance first.
 *
 * Sharma, Kumar, Daume and Jacobs, "Generalized multiview analysis: a discriminative latent
 * space", CVPR 2012. */
#include "core/labels.h"
#include "core/linalg.h"
#include "learners/mapped.h"
#include "learners/views.h"

#include <math.h>

static gsl_matrix *weighted_means(dadl_context *cx, const dadl_view *view, size_t classes)
{
    gsl_matrix *means = dadl_class_means(cx, view->x, view->y, classes);
    const size_t *counts = dadl_class_counts(cx, view->y, view->x->size1, classes);
    for (size_t c = 0; c < classes; c++) {
        dadl_scale(dadl_rows(cx, means, c, 1), sqrt((double)counts[c]));
    }
    return means;
}

static dadl_view of_unit_scatter(dadl_context *cx, dadl_view view)
{
    gsl_matrix *x = dadl_copy(cx, view.x);
    gsl_matrix *axes = dadl_copy(cx, view.reduce.axes);
    dadl_scale(axes, 1 / sqrt(dadl_norm2(view.x)));
    dadl_scale(x, 1 / sqrt(dadl_norm2(view.x)));
    return (dadl_view){{view.reduce.origin, axes}, x, view.y};
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const size_t classes = problem->classes;
    dadl_view views[2];
    dadl_two_views(cx, model, problem, views);
    const size_t size[2] = {views[0].x->size2, views[1].x->size2};
    const size_t first[2] = {0, size[0]};
    const gsl_matrix *means[2];
    const gsl_matrix *within[2];
    for (size_t v = 0; v < 2; v++) {
        views[v] = of_unit_scatter(cx, views[v]);
        means[v] = weighted_means(cx, &views[v], classes);
        within[v] =
            dadl_view_ridged(cx, model, &views[v], dadl_within_classes(cx, &views[v], classes));
    }
    const double alpha = dadl_real(cx, model, "alpha");
    gsl_matrix *a = dadl_zeros(cx, size[0] + size[1], size[0] + size[1]);
    gsl_matrix *b = dadl_copy(cx, a);
    for (size_t v = 0; v < 2; v++) {
        const gsl_matrix *band = dadl_rows(cx, a, first[v], size[v]);
        for (size_t u = 0; u < 2; u++) {
            dadl_gemm(cx, "TN", u == v ? 1 : alpha, means[v], means[u], 0,
                      dadl_columns(cx, band, first[u], size[u]));
        }
        dadl_add(cx, dadl_columns(cx, dadl_rows(cx, b, first[v], size[v]), first[v], size[v]),
                 dadl_trace(within[0]) / dadl_trace(within[v]), within[v]);
    }
    const size_t dim = dadl_decide_integer(cx, model, "dim", classes - 1);
    const gsl_matrix *axes = dadl_positive_axes(cx, dadl_eigen_general(cx, a, b, dim));
    dadl_views_store(cx, model, problem, views, dadl_columns(cx, axes, 0, size[0]),
                     dadl_columns(cx, axes, size[0], size[1]));
    dadl_note_dimension(cx, model, axes->size1);
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL, "pairs of axes; auto: the classes less one"},
    {"alpha", DADL_REAL, "10", 0, 1e6, NULL, "weight of the coupling between the views"},
    DADL_RIDGE_PARAMETER,
    DADL_VARIANCE_PARAMETER,
    DADL_GALLERY_PARAMETER("source"),
    DADL_CLASSIFIER_PARAMETER("nearest"),
    {0},
};

const dadl_method dadl_method_gmlda = {
    .name = "gmlda",
    .summary = "a linear discriminant for each domain, coupled through the class means",
    .citation = "Sharma, Kumar, Daume and Jacobs, CVPR 2012",
    .needs = DADL_NEEDS_TARGET_LABELS,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt",
    .preprocess_others = "none",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
