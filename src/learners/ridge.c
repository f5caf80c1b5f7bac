/* Kernel ridge regression on one-hot labels.
 *
 *     minimise sum_i v_i |Y_i - F_i W|^2 + ridge |W|^2
 *
 *     F  N x rank        the rows in the kernel's feature space
 *     Y  N x classes     the labels, one-hot
 *     v  N               the rows' weights
 *     W  rank x classes  the weights; a row's scores are its features times W
 *
 * It has SDDL's kernels, defaults and preprocessing, and no adaptation.  So what separates a
 * control from SDDL is the method and not the features.
 *
 * Saunders, Gammerman and Vovk, "Ridge regression learning algorithm in dual variables",
 * ICML 1998. */
#include "learners/ridge.h"

#include "core/labels.h"
#include "solvers/ridge.h"

const dadl_parameter dadl_ridge_parameters[] = {
    DADL_KERNEL_PARAMETER,
    {"ridge", DADL_REAL, "0.1", 1e-8, 1e8, NULL, "penalty, as a share of the mean of k(x, x)"},
    DADL_LANDMARKS_PARAMETER,
    {0},
};

dadl_learner dadl_fit_ridge(dadl_context *cx, const dadl_lift *lift, dadl_domain training,
                            size_t classes, double ridge)
{
    const gsl_matrix *x = training.x;
    const gsl_matrix *w = NULL;
    ridge *= lift->unit;
    if (lift->complete || (!lift->anchors && x->size1 < x->size2)) {
        const dadl_ridge r = (lift->complete ? dadl_ridge_on_kernel : dadl_ridge_on_features)(
            cx, lift->complete ? lift->rows : x, training.weights, ridge);
        w = dadl_ridge_coefficients(cx, &r, dadl_responses(cx, &training, classes));
    } else {
        const dadl_lift_sums sums = dadl_sum_lift(cx, lift, training.y, classes, training.weights);
        const gsl_matrix *among =
            lift->anchors ? dadl_kernel_matrix(cx, lift->kernel, lift->anchors, lift->anchors)
                          : dadl_identity(cx, x->size2);
        w = dadl_ridge_of_sums(cx, sums.scatter, sums.class_sums, among, ridge);
    }
    return (dadl_learner){.ridge = dadl_map_of_lift(lift, w),
                          .class_counts = dadl_count_labels(cx, training.y, x->size1, classes)};
}

void dadl_ridge_fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                    dadl_domain training, gsl_rng *rng)
{
    dadl_decide_kernel(cx, model, &training, 1, problem->histograms);
    const dadl_lift lift = dadl_lift_in_blocks(cx, model, training.x, rng);
    dadl_end_with_learner(
        model, dadl_fit_ridge(cx, &lift, training, model->classes, dadl_real(cx, model, "ridge")));
}
