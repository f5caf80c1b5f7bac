#include "learners/linear.h"

#include "core/linalg.h"
#include "data/sample.h"
#include "learners/regression.h"
#include "solvers/pls.h"

#include <math.h>

enum {
    MOST_FACTORS = 20, /* chemometricians seldom keep more */
    FOLDS = 5,
    CHOOSING_ROWS = 2000, /* that choose the factors, whose number hardly grows past this */
};

gsl_matrix *dadl_through_means(dadl_context *cx, const gsl_matrix *slopes, const gsl_matrix *x,
                               const gsl_matrix *y)
{
    gsl_matrix *intercept = dadl_mean_row(cx, y);
    dadl_gemm(cx, "NT", -1, dadl_mean_row(cx, x), slopes, 1, intercept);
    return dadl_stack(cx, dadl_transpose(cx, slopes), intercept);
}

gsl_matrix *dadl_fit_linear(dadl_context *cx, dadl_domain training, double *penalty)
{
    const gsl_matrix *y = dadl_responses(cx, &training, 1);
    const dadl_design design = *penalty > 0
                                   ? dadl_linear_design(cx, training.x, training.weights, *penalty)
                                   : dadl_tuned_design(cx, training.x, training.weights, NULL, y);
    *penalty = design.ridge.penalty;
    return dadl_transpose(cx, dadl_regress(cx, &design, y).linear);
}

static dadl_factors factors_of(dadl_context *cx, const dadl_domain *d, size_t count)
{
    return dadl_pls(cx, dadl_centred(cx, d->x), dadl_centred(cx, dadl_responses(cx, d, 1)), count);
}

/* Factors are nested, so one fit a fold serves every number of them. */
static size_t choose_factors(dadl_context *cx, gsl_rng *rng, const dadl_domain *all)
{
    const dadl_domain some = dadl_thinned_domain(cx, rng, all, CHOOSING_ROWS);
    const uint64_t seed = gsl_rng_get(rng);
    double errors[MOST_FACTORS] = {0};
    const dadl_mark mark = dadl_enter(cx);
    for (size_t fold = 0; fold < FOLDS; fold++, dadl_leave(cx, mark)) {
        dadl_domain rest = some;
        const dadl_domain held = dadl_hold_out(cx, dadl_rng(cx, seed), &rest, FOLDS, fold);
        const dadl_factors f = factors_of(cx, &rest, MOST_FACTORS);
        gsl_matrix *x = dadl_copy(cx, held.x);
        gsl_matrix *residuals = dadl_responses(cx, &held, 1);
        dadl_add_row(cx, x, -1, dadl_mean_row(cx, rest.x));
        dadl_add_row(cx, residuals, -1, dadl_mean_row(cx, dadl_responses(cx, &rest, 1)));
        const gsl_matrix *scores = dadl_mul_nt(cx, x, f.rotations);
        for (size_t k = 0; k < MOST_FACTORS; k++) {
            if (k < scores->size2) {
                dadl_add(cx, residuals, -f.loadings->data[k], dadl_columns(cx, scores, k, 1));
            }
            errors[k] += dadl_norm2(residuals);
        }
    }
    size_t best = 0;
    for (size_t k = 1; k < MOST_FACTORS; k++) {
        best = errors[k] < errors[best] * (1 - DADL_RANK_TOLERANCE) ? k : best;
    }
    return best + 1;
}

gsl_matrix *dadl_fit_pls(dadl_context *cx, gsl_rng *rng, dadl_domain training, size_t *factors)
{
    training = dadl_unweighted(cx, rng, training);
    *factors = *factors ? *factors : choose_factors(cx, rng, &training);
    const dadl_factors f = factors_of(cx, &training, *factors);
    return dadl_through_means(cx, dadl_mul_tn(cx, f.loadings, f.rotations), training.x,
                              dadl_responses(cx, &training, 1));
}
