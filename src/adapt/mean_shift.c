/* A target's mean row d moves for two reasons: its responses are higher by some D, or the
 * instrument reads differently.  Centring each domain takes all of d for the second, and so erases
 * a true change; doing nothing takes it all for the first.
 *
 *     d = b D + a
 *
 *     b  the regression of each column on the response, in the source
 *     a  the artefact, which a linear learner w turns into an error w a'
 *     P  the target's mean prediction, less the source's
 *     R  the slope of the predictions on the response, in the source: about their R squared
 *     s  the variance of the predictions, in the target over the source; at most 1
 *
 * Predictions lean toward the source's mean, by 1 - R of the way.  One step of the EM that priors.c
 * takes for classes makes them lean toward P instead, which gives G P with G = 2 - R.  Further
 * steps would reach P / R, which is right only if nothing but the responses has moved.  Where s < 1
 * that step also shrinks their spread by s / (R s + 1 - R).  Half of this is taken, since fewer
 * kinds of row at the same responses would give the same s.
 *
 * P also holds the artefact's error, and nothing in the rows gives its sign.  But its size shows in
 * the part of d that P does not explain, a = d - b P.  If that had fallen along each of the
 * source's principal axes e with a random sign, the linear learner's error would have the variance
 *
 *     v = sum_e (w e')^2 (a e')^2,
 *
 * and the others are taken to follow every column alike.  V is their weighted mean, plus the
 * variance that another gain of some columns explains.  The prior of D is Gaussian, of variance
 * change^2 / s: a narrow target is a selection of samples, and selecting moves a mean.  So
 *
 *     D = G P change^2 / (change^2 + s G^2 V).
 *
 * A spectrum that moves where no sample ever did has a large V, and is centred.  One that moves as
 * samples do is left alone.  The aligned scaler takes d to b D. */
#include "adapt/mean_shift.h"

#include "adapt/alignment.h"
#include "solvers/clusters.h"
#include "solvers/pca.h"

#include <math.h>

enum { B, W, VARIANCE, COLUMN_ROWS };

enum {
    AXES = 100,       /* past which a ridge leaves little weight */
    AXIS_ROWS = 1000, /* that find them */
    SPREAD_ROWS = 10, /* without which a spread is unknown even to a factor of two */
};

/* A column's spread changes with the responses' range, but seldom by more than this factor.  What
 * is well beyond it is taken for another gain or unit. */
static const double USUAL_GAIN = 2;

/* The least s, so that rows which are all alike are not trusted without limit. */
static const double NARROWEST = 0.1;

dadl_response_moments dadl_response_moments_of(dadl_context *cx, gsl_rng *rng,
                                               const gsl_matrix *scaler, const dadl_domain *scaled,
                                               const dadl_ensemble *e, const dadl_regressors *r)
{
    const gsl_matrix *z = scaled->x;
    const double n = (double)z->size1;
    gsl_matrix *y = dadl_centred(cx, dadl_responses(cx, scaled, 1));
    dadl_scale(y, dadl_norm2(y) > 0 ? 1 / dadl_norm2(y) : 0);
    gsl_matrix *columns = dadl_zeros(cx, COLUMN_ROWS, z->size2);
    dadl_gemm(cx, "TN", 1, y, z, 0, dadl_rows(cx, columns, B, 1));
    dadl_assign(cx, dadl_rows(cx, columns, W, 1),
                dadl_columns(cx, e->learners[r->first].regression.linear, 0, z->size2));
    for (size_t j = 0; j < z->size2; j++) {
        DADL_AT(columns, VARIANCE, j) = dadl_norm2(dadl_columns(cx, z, j, 1)) / n;
    }
    const gsl_matrix *some = dadl_sample_rows(cx, rng, z, AXIS_ROWS);
    const dadl_spectrum pca = dadl_pca(cx, some, AXES);
    gsl_matrix *scatter = dadl_zeros(cx, 1, pca.vectors->size1);
    for (size_t k = 0; k < scatter->size2; k++) {
        scatter->data[k] = pca.values[k] * n / (double)some->size1;
    }
    return (dadl_response_moments){scaler,
                                   columns,
                                   pca.vectors,
                                   scatter,
                                   n,
                                   r->penalty,
                                   r->weights,
                                   *dadl_mean_row(cx, r->fits)->data,
                                   dadl_norm2(dadl_centred(cx, r->fits)) / n,
                                   fmin(fmax(dadl_inner(cx, y, r->fits), 0), 1)};
}

void dadl_archive_response_moments(const dadl_archive *a, dadl_response_moments *moments)
{
    dadl_archive_matrix(a, "source_scaler", &moments->scaler);
    dadl_require_shape(a->cx, moments->scaler, 2, moments->scaler->size2);
    dadl_archive_shaped(a, "source_columns", &moments->columns, COLUMN_ROWS,
                        moments->scaler->size2);
    dadl_archive_matrix(a, "source_axes", &moments->axes);
    dadl_archive_shaped(a, "source_scatter", &moments->scatter, 1, moments->axes->size1);
    dadl_archive_number(a, "source_rows", &moments->rows);
    dadl_archive_number(a, "source_penalty", &moments->penalty);
    dadl_archive_shaped(a, "source_weights", &moments->weights, 1, DADL_REGRESSORS);
    dadl_archive_number(a, "fit_mean", &moments->mean);
    dadl_archive_number(a, "fit_variance", &moments->variance);
    dadl_archive_number(a, "explained", &moments->explained);
}

void dadl_raise_responses(dadl_context *cx, const dadl_response_moments *source, gsl_matrix *z,
                          double change)
{
    dadl_add_row(cx, z, change, dadl_rows(cx, source->columns, B, 1));
}

/* d - b D. */
static gsl_matrix *artefact(dadl_context *cx, const dadl_response_moments *source,
                            const gsl_matrix *d, double change)
{
    gsl_matrix *a = dadl_copy(cx, d);
    dadl_raise_responses(cx, source, a, -change);
    return a;
}

/* The share of a square that chance does not explain. */
static double beyond(double square, double chance)
{
    return square > chance ? 1 - chance / square : 0;
}

/* v. */
static double linear_error(dadl_context *cx, const dadl_response_moments *source,
                           const gsl_matrix *a)
{
    gsl_matrix *errors = dadl_mul_nt(cx, a, source->axes);
    dadl_scale_columns(errors,
                       dadl_mul_nt(cx, dadl_rows(cx, source->columns, W, 1), source->axes)->data);
    return dadl_norm2(errors);
}

/* For each column, the factor that undoes another gain. */
static double *gains_of(dadl_context *cx, const dadl_response_moments *source, const gsl_matrix *z)
{
    const gsl_matrix *own = dadl_own_scaler(cx, z);
    double *gains = DADL_NEW(cx, double, z->size2);
    for (size_t j = 0; j < z->size2; j++) {
        const double ratio = DADL_AT(own, 1, j) * sqrt(DADL_AT(source->columns, VARIANCE, j));
        const bool known = ratio > 0 && z->size1 >= SPREAD_ROWS;
        const double surprise = known ? pow(log(ratio) / log(USUAL_GAIN), 4) : 0;
        gains[j] = known ? pow(ratio, surprise / (1 + surprise)) : 1;
    }
    return gains;
}

/* The variance that those gains take from the linear learner's predictions. */
static double stretch_of(dadl_context *cx, const dadl_response_moments *source, const gsl_matrix *z,
                         const double *gains)
{
    gsl_matrix *w = dadl_copy(cx, dadl_rows(cx, source->columns, W, 1));
    for (size_t j = 0; j < w->size2; j++) {
        w->data[j] *= 1 - gains[j];
    }
    return dadl_norm2(dadl_centred(cx, dadl_mul_nt(cx, z, w))) / (double)z->size1;
}

/* The scaler that takes the mean row d to d - a, and applies the gains about it. */
static gsl_matrix *aligned_scaler(dadl_context *cx, const dadl_response_moments *source,
                                  const gsl_matrix *d, const gsl_matrix *a, const double *gains)
{
    gsl_matrix *aligned = dadl_copy(cx, source->scaler);
    for (size_t j = 0; j < aligned->size2; j++) {
        const double factor = DADL_AT(aligned, 1, j);
        const double centre = d->data[j] - a->data[j];
        DADL_AT(aligned, 0, j) += factor > 0 ? (d->data[j] - centre / gains[j]) / factor : 0;
        DADL_AT(aligned, 1, j) *= gains[j];
    }
    return aligned;
}

/* s, at the high end of what sampling allows, for rows under a scaler that centres them. */
static double narrowing_of(dadl_context *cx, const dadl_response_moments *source,
                           const dadl_base_learner *learners, const gsl_matrix *z)
{
    const double n = (double)z->size1;
    const gsl_matrix *f = dadl_mul_nt(cx, dadl_regressor_outputs(cx, learners, z), source->weights);
    const double s = dadl_norm2(dadl_centred(cx, f)) / n / source->variance * (1 + 2 / sqrt(n));
    return n >= SPREAD_ROWS && s < 1 ? fmax(s, NARROWEST) : 1;
}

dadl_mean_shift dadl_estimate_mean_shift(dadl_context *cx, const dadl_response_moments *source,
                                         const dadl_base_learner *learners, const gsl_matrix *rows,
                                         double change)
{
    const double total = dadl_sum(dadl_rows(cx, source->columns, VARIANCE, 1));
    if (rows->size1 < DADL_LEAST_AVERAGED || !(total > 0)) {
        return (dadl_mean_shift){0};
    }
    const gsl_matrix *z = dadl_scaled(cx, source->scaler, rows);
    const gsl_matrix *d = dadl_mean_row(cx, z);
    const double *gains = gains_of(cx, source, z);
    const double stretch = stretch_of(cx, source, z, gains);
    const double s = narrowing_of(cx, source, learners,
                                  dadl_scaled(cx, aligned_scaler(cx, source, d, d, gains), rows));
    const double p = dadl_inner(cx, dadl_mean_row(cx, dadl_regressor_outputs(cx, learners, z)),
                                source->weights) -
                     source->mean;
    const double r = source->explained;
    const double g = 2 - r;
    const double linear = *source->weights->data;
    gsl_matrix *a = artefact(cx, source, d, p);
    const double v = stretch + linear * linear_error(cx, source, a) +
                     (1 - linear) * source->variance * dadl_norm2(a) / total;
    const double kept = change > 0 ? change * change / (change * change + s * g * g * v) : 0;

    /* As in alignment.c, what sampling explains is left alone: of P, and of the artefact. */
    const double chance = 1 / source->rows + 1 / (double)z->size1; /* of a squared mean */
    const double real = kept * p * (1 + (g - 1) * beyond(p * p, chance));
    a = artefact(cx, source, d, real);
    dadl_scale(a, beyond(dadl_norm2(a), chance * total));
    return (dadl_mean_shift){.scaler = aligned_scaler(cx, source, d, a, gains),
                             .mean = source->mean + real,
                             .unadapted = source->mean + p,
                             .slope = change > 0 ? (1 + s / (r * s + 1 - r)) / 2 : 1,
                             .trust = kept / (1 + stretch),
                             .shift = fmax(dadl_norm2(d) / total - 2 * chance, 0) +
                                      fmax(v - 2 * chance, 0)};
}

gsl_matrix *dadl_times_slope_covariance(dadl_context *cx, const dadl_response_moments *source,
                                        const gsl_matrix *z)
{
    const size_t count = source->scatter->size2;
    const double *scatter = source->scatter->data;
    const double rest = 1 / (source->penalty + (count == AXES ? scatter[count - 1] : 0));
    double *factors = DADL_NEW(cx, double, count);
    for (size_t k = 0; k < count; k++) {
        factors[k] = 1 / (source->penalty + scatter[k]) - rest;
    }
    gsl_matrix *along = dadl_mul_nt(cx, z, source->axes);
    dadl_scale_columns(along, factors);
    gsl_matrix *product = dadl_copy(cx, z);
    dadl_gemm(cx, "NN", 1, along, source->axes, rest, product);
    return product;
}
