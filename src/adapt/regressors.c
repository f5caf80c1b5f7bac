/* Three learners that fail in different ways: a ridge regression, which extrapolates; a kernel
 * ridge regression, which returns to the mean; and extremely randomised trees, which level off.
 * Each is judged on rows that it did not see, at no cost beyond its fit.
 *
 * Where there are no labels, the three can still judge each other.  If each is a common signal plus
 * an error of its own, the variance of learner i's is
 *
 *     (var(F_i - F_j) + var(F_i - F_k) - var(F_j - F_k)) / 2 = cov(F_i - F_j, F_i - F_k),
 *
 * which is known as triple collocation, or the three-cornered hat. */
#include "adapt/regressors.h"

#include "adapt/alignment.h"
#include "core/progress.h"
#include "solvers/clusters.h"
#include "solvers/forest.h"

#include <math.h>

enum { LINEAR, KERNEL, FOREST };

enum {
    LANDMARKS = 300,    /* the time for each row grows with their square */
    TREES = 50,         /* twice as many gain nothing in the ensemble */
    LEAF = 2,           /* rows; a leaf of one would give its response away */
    TREE_ROWS = 5000,   /* most rows drawn for a tree, and ... */
    TREE_LEAVES = 1000, /* ... leaves grow with them, which keeps a forest under 2 MB */
};

/* A learner's weight is its error's variance to this power.  From -1.5 to -3 do as well. */
static const double SELECTIVITY = -2;

/* The share of a learner's new disagreement with the others that counts as its error.  It may be
 * the only one that is right.  From 0.15 to 0.3 do as well. */
static const double BLAME = 0.2;

/* The least variance that is believed, which keeps an exact fit's weight finite. */
static const double EXACT = 1e-12;

/* A row's mean squared length becomes 1, like that of the pole of the kernel's sphere. */
gsl_matrix *dadl_regressor_scaler(dadl_context *cx, const gsl_matrix *x)
{
    gsl_matrix *scaler = dadl_own_scaler(cx, x);
    dadl_scale(dadl_rows(cx, scaler, 1, 1), 1 / sqrt((double)x->size2));
    return scaler;
}

dadl_map dadl_regressor_landmarks(dadl_context *cx, gsl_rng *rng, const gsl_matrix *z)
{
    return dadl_find_landmarks(cx, rng, z, LANDMARKS, DADL_LEAST_AVERAGED);
}

static dadl_base_learner forest_of(dadl_context *cx, gsl_rng *rng, const dadl_domain *d,
                                   gsl_matrix *left_out)
{
    const size_t draws = DADL_MIN(d->x->size1, TREE_ROWS);
    const double width = (double)d->x->size2;
    const dadl_forest_options options = {.trees = TREES,
                                         .tries = (size_t)ceil(fmin(width, 3 * sqrt(width))),
                                         .leaf = LEAF + draws / TREE_LEAVES,
                                         .draws = draws,
                                         .values = d->values,
                                         .extreme = true,
                                         .out_of_bag = true};
    const dadl_forest forest = dadl_grow_forest(cx, rng, d->x, d->y, d->weights, 1, options);
    dadl_assign(cx, left_out, forest.out_of_bag);
    return (dadl_base_learner){forest.nodes, .calibration = {1}};
}

/* Linear, if there are no landmarks. */
static dadl_base_learner ridge_of(dadl_context *cx, const dadl_domain *d, const dadl_map *landmarks,
                                  gsl_matrix *left_out, double *penalty)
{
    const gsl_matrix *y = dadl_responses(cx, d, 1);
    dadl_design design = dadl_tuned_design(cx, d->x, d->weights, landmarks, y);
    dadl_assign(cx, left_out, dadl_ridge_left_out(cx, &design.ridge, y));
    *penalty = landmarks ? *penalty : design.ridge.penalty;
    return (dadl_base_learner){.regression = dadl_regress(cx, &design, y), .calibration = {1}};
}

/* That of a Gaussian with the same mean size, so that a few strange rows cannot choose a learner.
 */
static double robust_variance(dadl_context *cx, gsl_matrix *residuals, const double *weights)
{
    for (size_t i = 0; i < residuals->size1; i++) {
        residuals->data[i] = fabs(residuals->data[i]);
    }
    return M_PI_2 * pow(*dadl_weighted_mean_row(cx, residuals, weights)->data, 2);
}

dadl_regressors dadl_add_regressors(dadl_context *cx, gsl_rng *rng, dadl_ensemble *e,
                                    const dadl_domain *scaled, const dadl_map *landmarks)
{
    const gsl_matrix *y = dadl_responses(cx, scaled, 1);
    gsl_matrix *errors = dadl_zeros(cx, 1, DADL_REGRESSORS);
    dadl_regressors r = {e->learner_count, 0, dadl_zeros(cx, y->size1, DADL_REGRESSORS), errors};
    for (size_t k = 0; k < DADL_REGRESSORS; k++) {
        dadl_advance(cx, "base learners", k, DADL_REGRESSORS);
        gsl_matrix *fits = dadl_columns(cx, r.left_out, k, 1);
        dadl_add_learner(
            cx, e,
            k == FOREST ? forest_of(cx, rng, scaled, fits)
                        : ridge_of(cx, scaled, k == KERNEL ? landmarks : NULL, fits, &r.penalty));
        errors->data[k] = robust_variance(cx, dadl_difference(cx, y, fits), scaled->weights);
    }
    r.weights = dadl_weights_by_error(cx, errors, NULL);
    r.fits = dadl_mul_nt(cx, r.left_out, r.weights);
    r.residuals = dadl_difference(cx, y, r.fits);
    return r;
}

gsl_matrix *dadl_regressor_outputs(dadl_context *cx, const dadl_base_learner *learners,
                                   const gsl_matrix *z)
{
    gsl_matrix *outputs = dadl_zeros(cx, z->size1, DADL_REGRESSORS);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t k = 0; k < DADL_REGRESSORS; k++, dadl_leave(cx, mark)) {
        dadl_assign(cx, dadl_columns(cx, outputs, k, 1), dadl_base_output(cx, &learners[k], 1, z));
    }
    return outputs;
}

gsl_matrix *dadl_own_variances(dadl_context *cx, const gsl_matrix *outputs)
{
    gsl_matrix *variances = dadl_zeros(cx, 1, DADL_REGRESSORS);
    const gsl_matrix *f = dadl_centred(cx, outputs);
    for (size_t i = 0; i < f->size1; i++) {
        const double *row = dadl_row(f, i);
        for (size_t k = 0; k < DADL_REGRESSORS; k++) {
            variances->data[k] += (row[k] - row[(k + 1) % DADL_REGRESSORS]) *
                                  (row[k] - row[(k + 2) % DADL_REGRESSORS]) / (double)f->size1;
        }
    }
    return variances;
}

gsl_matrix *dadl_excess_variances(dadl_context *cx, const gsl_matrix *outputs,
                                  const gsl_matrix *usual)
{
    gsl_matrix *excess = dadl_difference(cx, dadl_own_variances(cx, outputs), usual);
    for (size_t k = 0; k < DADL_REGRESSORS; k++) {
        excess->data[k] = fmax(excess->data[k], 0);
    }
    return excess;
}

gsl_matrix *dadl_weights_by_error(dadl_context *cx, const gsl_matrix *errors,
                                  const gsl_matrix *excess)
{
    gsl_matrix *weights = dadl_copy(cx, errors);
    for (size_t k = 0; k < weights->size2; k++) {
        const double error = weights->data[k] + (excess ? BLAME * excess->data[k] : 0);
        weights->data[k] = pow(fmin(fmax(error, EXACT), 1 / EXACT), SELECTIVITY);
    }
    dadl_scale(weights, 1 / dadl_sum(weights));
    return weights;
}
