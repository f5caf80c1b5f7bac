/* Correlation alignment.
 *
 * With Cs and Ct the covariances of a source and of the target, a source row x becomes
 *
 *     (Ct + ridge I)^(1/2) (Cs + ridge I)^(-1/2) x,
 *
 * which gives the source the target's covariance as the ridge tends to zero.  A linear support
 * vector machine is trained on these rows and on any labelled target rows.  The roots are applied
 * through the principal directions, so wide rows need no features-by-features matrix.
 *
 * Departures: several sources are each aligned to the target.  A target with too few rows to have a
 * covariance leaves the sources as they are.  We follow the paper, not the program in circulation,
 * which transforms only one side of the training kernel.
 *
 * Sun, Feng and Saenko, "Return of frustratingly easy domain adaptation", AAAI, 2016. */
#include "learners/mapped.h"
#include "solvers/pca.h"

#include <math.h>

static dadl_spectrum covariance(dadl_context *cx, const dadl_domain *domain)
{
    const gsl_matrix *x = dadl_all_rows(cx, domain);
    const dadl_spectrum c = dadl_pca(cx, x, x->size2);
    for (size_t k = 0; k < c.vectors->size1; k++) {
        c.values[k] /= (double)(x->size1 - 1);
    }
    return c;
}

/* The rows of x times (C + ridge I)^power. */
static gsl_matrix *times_power(dadl_context *cx, const gsl_matrix *x, dadl_spectrum c, double ridge,
                               double power)
{
    double *gains = DADL_NEW(cx, double, c.vectors->size1);
    for (size_t k = 0; k < c.vectors->size1; k++) {
        gains[k] = pow(c.values[k] + ridge, power) - pow(ridge, power);
    }
    gsl_matrix *result = dadl_copy(cx, x);
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *along = dadl_mul_nt(cx, x, c.vectors);
    dadl_scale_columns(along, gains);
    dadl_gemm(cx, "NN", 1, along, c.vectors, pow(ridge, power), result);
    dadl_leave(cx, mark);
    return result;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const double ridge = dadl_real(cx, model, "ridge");
    const dadl_spectrum target = covariance(cx, dadl_target(problem));
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const gsl_matrix *aligned = dadl_copy(cx, labelled.x);
    size_t first = 0;
    for (size_t d = 0; d < problem->sources && target.vectors->size1 > 0; d++) {
        const dadl_mark mark = dadl_enter(cx);
        const dadl_domain *source = &problem->domains[d];
        const gsl_matrix *white = times_power(cx, source->x, covariance(cx, source), ridge, -0.5);
        dadl_assign(cx, dadl_rows(cx, aligned, first, white->size1),
                    times_power(cx, white, target, ridge, 0.5));
        first += white->size1;
        dadl_leave(cx, mark);
    }
    dadl_end_with_learner(model,
                          dadl_fit_learner(cx, model, rng, (dadl_domain){aligned, labelled.y}));
}

static const dadl_parameter parameters[] = {
    {"ridge", DADL_REAL, "1", 1e-9, 1e9, NULL, "added to the diagonal of each covariance"},
    DADL_CLASSIFIER_PARAMETER("svm"),
    DADL_COST_PARAMETER,
    {0},
};

const dadl_method dadl_method_coral = {
    .name = "coral",
    .summary = "correlation alignment: gives the source the target's covariance",
    .citation = "Sun, Feng and Saenko, AAAI 2016",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
