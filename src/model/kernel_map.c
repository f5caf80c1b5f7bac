/* Three routes lead to the same principal axes.
 *
 *   linear     the eigenvectors of the smaller of X'X and XX', so the cost is linear in the rows;
 *   complete   K = V S V' gives the basis S^-1/2 V' and the coordinates V S^1/2;
 *   landmarks  that basis for the anchors alone, then rotated to the principal axes of all rows.
 *
 * The last is the approximation of Williams and Seeger, "Using the Nystrom method to speed up
 * kernel machines", NIPS 2000.  Every kernel is divided by the mean of k(x, x), so that a weight
 * such as a ridge means the same whatever the features' unit. */
#include "model/kernel_map.h"

#include "core/limits.h"
#include "core/linalg.h"
#include "features/preprocess.h"

#include <math.h>

enum {
    COMPLETE_ROWS = 2000, /* whose eigendecomposition takes a few seconds */
    LANDMARKS = 1000,     /* past that; the time for each row grows with its square */
};

/* Whitening amplifies rounding by the inverse of the weakest direction that is kept. */
static const double WEAKEST_LANDMARK_AXIS = 1e-6;

void dadl_decide_kernel(dadl_context *cx, dadl_model *model, const dadl_domain *domains,
                        size_t count, bool histograms)
{
    size_t rows = 0;
    for (size_t d = 0; d < count; d++) {
        histograms = histograms && dadl_are_histograms(domains[d].x); /* still, as preprocessed */
        rows = DADL_MAX(rows, domains[d].x->size1);
    }
    dadl_decide(cx, model, "kernel", histograms ? "intersection" : "rbf");
    dadl_decide_integer(cx, model, "landmarks", dadl_usual_landmarks(rows));
}

size_t dadl_usual_landmarks(size_t rows)
{
    return rows > COMPLETE_ROWS ? LANDMARKS : COMPLETE_ROWS;
}

dadl_lift dadl_lift_with(dadl_context *cx, dadl_kernel_type type, size_t landmarks,
                         const gsl_matrix *x, gsl_rng *rng)
{
    if (type == DADL_KERNEL_LINEAR) {
        const size_t side = DADL_MIN(x->size1, x->size2);
        dadl_require_room(cx, "a covariance matrix", side, side, "use fewer features");
        return dadl_lift_onto(cx, (dadl_kernel){type, 1}, NULL, x);
    }
    const size_t anchors = DADL_MIN(landmarks, x->size1);
    dadl_require_room(cx, "a kernel matrix", anchors, anchors,
                      "set fewer landmarks, or kernel=linear");
    const dadl_kernel kernel = {type, dadl_kernel_gamma(cx, type, x)};
    return dadl_lift_onto(cx, kernel,
                          anchors == x->size1 ? x : dadl_sample_rows(cx, rng, x, anchors), x);
}

dadl_lift dadl_lift_in_blocks(dadl_context *cx, const dadl_model *model, const gsl_matrix *x,
                              gsl_rng *rng)
{
    const dadl_kernel_type type = dadl_kernel_named(cx, dadl_setting(cx, model, "kernel"), 1).type;
    const size_t landmarks = type == DADL_KERNEL_LINEAR ? 0 : dadl_integer(cx, model, "landmarks");
    return dadl_lift_with(cx, type, landmarks, x, rng);
}

/* S^-1/2 V' and S from K = V S V', without the eigenvalues below a share of the largest. */
static dadl_spectrum whitening(dadl_context *cx, const gsl_matrix *k, double share)
{
    const dadl_spectrum s = dadl_eigen_positive(cx, k, k->size1);
    size_t rank = 0;
    for (; rank < s.vectors->size1 && s.values[rank] > share * s.values[0]; rank++) {
        dadl_scale(dadl_rows(cx, s.vectors, rank, 1), 1 / sqrt(s.values[rank]));
    }
    return (dadl_spectrum){dadl_rows(cx, s.vectors, 0, rank), s.values};
}

static dadl_spectrum landmark_axes(dadl_context *cx, const dadl_lift *lift)
{
    const gsl_matrix *among = dadl_kernel_matrix(cx, lift->kernel, lift->anchors, lift->anchors);
    const gsl_matrix *w = whitening(cx, among, WEAKEST_LANDMARK_AXIS).vectors;
    const gsl_matrix *lifted = dadl_sum_lift(cx, lift, NULL, 0, NULL).scatter;
    const gsl_matrix *scatter = dadl_mul_nt(cx, dadl_mul(cx, w, lifted), w);
    const dadl_spectrum s = dadl_eigen_positive(cx, scatter, scatter->size1);
    return (dadl_spectrum){dadl_mul(cx, s.vectors, w), s.values};
}

dadl_axes dadl_principal_axes(dadl_context *cx, dadl_lift lift)
{
    dadl_spectrum s;
    if (!lift.anchors) {
        s = dadl_principal(cx, lift.rows, lift.rows->size2);
    } else if (lift.complete) {
        s = whitening(cx, lift.rows, DADL_RANK_TOLERANCE);
    } else {
        s = landmark_axes(cx, &lift);
    }
    dadl_scale(s.vectors, 1 / sqrt(lift.unit));
    for (size_t i = 0; i < s.vectors->size1; i++) {
        s.values[i] /= lift.unit;
    }
    return (dadl_axes){lift, s.vectors, s.values};
}

gsl_matrix *dadl_axes_project(dadl_context *cx, const dadl_axes *axes, const gsl_matrix *g)
{
    return dadl_lift_times(cx, &axes->lift, dadl_mul_tn(cx, axes->basis, g));
}

gsl_matrix *dadl_axes_correlate(dadl_context *cx, const dadl_axes *axes, const gsl_matrix *y)
{
    return dadl_mul_nt(cx, dadl_lift_correlate(cx, &axes->lift, y), axes->basis);
}

dadl_map dadl_map_of_lift(const dadl_lift *lift, const gsl_matrix *weights)
{
    return (dadl_map){.axes = weights, .anchors = lift->anchors, .kernel = lift->kernel};
}
