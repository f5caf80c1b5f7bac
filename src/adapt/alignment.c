/* Under the source's scaler, a target that differs only in its class priors s has, in each column,
 *
 *     mean  m(s) = sum_c s_c E[z | c],    variance  v(s) = sum_c s_c E[z^2 | c] - m(s)^2.
 *
 * What it has beyond that is the shift, which the aligned scaler undoes.  The estimate is shrunk by
 * the share of its squared length that sampling explains (James and Stein, 1961). */
#include "adapt/alignment.h"

#include "core/labels.h"
#include "features/preprocess.h"
#include "solvers/clusters.h"

#include <math.h>

/* Where sources differ in their priors too, the class means of their union hold part of their
 * shifts. Each pass of aligning them and taking those means again removes more of it. */
enum { BACKFITS = 4 };

/* A shift that is evident by this many deviations is half undone before the priors are sought.  On
 * the field suite 0.5 and 1 do as well as never, and on planted shifts far better. */
static const double EVIDENT = 0.75;

gsl_matrix *dadl_own_scaler(dadl_context *cx, const gsl_matrix *x)
{
    const dadl_mark mark = dadl_enter(cx);
    return dadl_keep(cx, mark, dadl_preprocess_fit(cx, "spread", dadl_copy(cx, x)));
}

gsl_matrix *dadl_scaled(dadl_context *cx, const gsl_matrix *scaler, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_copy(cx, x);
    dadl_preprocess(cx, "spread", scaler, z);
    return z;
}

dadl_moments dadl_class_moments(dadl_context *cx, const gsl_matrix *scaler,
                                const dadl_domain *scaled, size_t classes)
{
    const gsl_matrix *z = scaled->x;
    dadl_moments m = {scaler, dadl_class_weights(cx, scaled->y, scaled->weights, z->size1, classes),
                      dadl_weighted_class_means(cx, z, scaled->y, scaled->weights, classes)};
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *squares = dadl_copy(cx, z);
    gsl_matrix_mul_elements(squares, z);
    m.squares = dadl_keep(
        cx, mark, dadl_weighted_class_means(cx, squares, scaled->y, scaled->weights, classes));
    return m;
}

/* Two rows, m(s) and v(s), over the classes that the source has. */
static gsl_matrix *mixed_moments(dadl_context *cx, const dadl_moments *source,
                                 const gsl_matrix *priors)
{
    double *weights = DADL_NEW(cx, double, priors->size2);
    bool any = false;
    for (size_t c = 0; c < priors->size2; c++) {
        weights[c] = source->counts->data[c] > 0 ? priors->data[c] : 0;
        any = any || weights[c] > 0;
    }
    const double *used = any ? weights : source->counts->data;
    gsl_matrix *m = dadl_stack(cx, dadl_weighted_mean_row(cx, source->means, used),
                               dadl_weighted_mean_row(cx, source->squares, used));
    for (size_t j = 0; j < m->size2; j++) {
        DADL_AT(m, 1, j) = fmax(DADL_AT(m, 1, j) - m->data[j] * m->data[j], 0);
    }
    return m;
}

gsl_matrix *dadl_aligned_scaler(dadl_context *cx, const dadl_moments *source,
                                const gsl_matrix *priors, const gsl_matrix *rows)
{
    const gsl_matrix *scaler = source->scaler;
    gsl_matrix *aligned = dadl_copy(cx, scaler);
    dadl_require_shape(cx, priors, 1, source->counts->size2);
    if (rows->size1 < DADL_LEAST_AVERAGED) {
        return aligned;
    }
    const dadl_mark mark = dadl_enter(cx);
    const double n = (double)rows->size1;
    const gsl_matrix *own = dadl_own_scaler(cx, rows);
    const gsl_matrix *usual = mixed_moments(cx, source, source->counts);
    const gsl_matrix *mixed = mixed_moments(cx, source, priors);
    const gsl_matrix *mean = dadl_scaled(cx, scaler, dadl_rows(cx, own, 0, 1));
    const gsl_matrix *shift = dadl_difference(cx, mean, dadl_rows(cx, mixed, 0, 1));
    const double noise =
        dadl_sum(dadl_rows(cx, usual, 1, 1)) * (1 / n + 1 / dadl_sum(source->counts));
    const double real = dadl_norm2(shift) > noise ? 1 - noise / dadl_norm2(shift) : 0;
    const double spread_known = (n - 1) / (n + (double)priors->size2);
    for (size_t j = 0; j < scaler->size2 && real > 0; j++) {
        const double factor = DADL_AT(scaler, 1, j);
        if (factor == 0) {
            continue;
        }
        const double ratio =
            sqrt(DADL_AT(mixed, 1, j) / DADL_AT(usual, 1, j)) * DADL_AT(own, 1, j) / factor;
        const bool known = ratio > 0 && DADL_AT(mixed, 1, j) > 1e-12 && DADL_AT(usual, 1, j) > 0;
        const double scaled = factor * (known ? pow(ratio, real * spread_known) : 1);
        DADL_AT(aligned, 0, j) =
            DADL_AT(own, 0, j) - (mean->data[j] - real * shift->data[j]) / scaled;
        DADL_AT(aligned, 1, j) = scaled;
    }
    dadl_leave(cx, mark);
    return aligned;
}

/* No priors take a column's mean outside the range of the classes' means.  The further outside it
 * is, the larger its shift is known to be, and the less the column can say of the priors. */
gsl_matrix *dadl_without_evident_shifts(dadl_context *cx, const dadl_moments *source,
                                        const gsl_matrix *scaler, const gsl_matrix *rows)
{
    gsl_matrix *blend = dadl_copy(cx, scaler);
    if (rows->size1 < DADL_LEAST_AVERAGED) {
        return blend;
    }
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *aligned = dadl_aligned_scaler(cx, source, source->counts, rows);
    const gsl_matrix *mean = dadl_scaled(cx, scaler, dadl_mean_row(cx, rows));
    for (size_t j = 0; j < blend->size2; j++) {
        double above = INFINITY;
        double below = INFINITY;
        for (size_t c = 0; c < source->counts->size2; c++) {
            const double gap =
                source->counts->data[c] > 0 ? mean->data[j] - DADL_AT(source->means, c, j) : NAN;
            above = fmin(above, gap);
            below = fmin(below, -gap);
        }
        const double excess = fmax(fmax(above, below), 0);
        const double kept = 1 / (1 + pow(excess / EVIDENT, 4));
        const double factors[] = {kept * DADL_AT(scaler, 1, j),
                                  (1 - kept) * DADL_AT(aligned, 1, j)};
        if (factors[1] > 0) {
            DADL_AT(blend, 1, j) = factors[0] + factors[1];
            blend->data[j] = (factors[0] * scaler->data[j] + factors[1] * aligned->data[j]) /
                             DADL_AT(blend, 1, j);
        }
    }
    dadl_leave(cx, mark);
    return blend;
}

dadl_domain dadl_pool_aligned(dadl_context *cx, const dadl_problem *problem,
                              const gsl_matrix **scalers)
{
    const size_t classes = problem->classes;
    const size_t width = dadl_target(problem)->x->size2;
    dadl_domain *like = DADL_NEW(cx, dadl_domain, problem->sources);
    dadl_problem those = {like, 0, classes};
    for (size_t s = 0; s < problem->sources; s++) {
        if (problem->domains[s].x->size2 == width) {
            like[those.sources++] = problem->domains[s];
        }
    }
    if (those.sources == 0) {
        return (dadl_domain){dadl_zeros(cx, 0, width)};
    }
    dadl_domain pool = dadl_pool_sources(cx, &those);
    const gsl_matrix *scaler = scalers[problem->sources] = dadl_own_scaler(cx, pool.x);
    gsl_matrix *z = dadl_scaled(cx, scaler, pool.x);
    pool.x = z;
    pool.unlabelled = dadl_rows(cx, z, 0, 0);
    for (size_t pass = 0; pass < (those.sources > 1 ? BACKFITS : 1); pass++) {
        const dadl_moments all = dadl_class_moments(cx, scaler, &pool, classes);
        for (size_t s = 0, first = 0; s < problem->sources; s++) {
            const dadl_domain *d = &problem->domains[s];
            const size_t rows = d->x->size1;
            if (d->x->size2 == width) {
                const gsl_matrix *priors = dadl_class_weights(cx, d->y, NULL, rows, classes);
                scalers[s] =
                    those.sources > 1 ? dadl_aligned_scaler(cx, &all, priors, d->x) : scaler;
                const dadl_mark mark = dadl_enter(cx);
                dadl_assign(cx, dadl_rows(cx, z, first, rows), dadl_scaled(cx, scalers[s], d->x));
                dadl_leave(cx, mark);
                first += rows;
            }
        }
    }
    return pool;
}
