#include "eval/evidence.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

/* Resamples: a chance of 0.05 is then known to within 0.005. */
enum { RESAMPLES = 2000 };

/* The share x at which the beta distribution's lower tail is `tail`.  GSL's own inverse aborts if
 * it does not converge. */
static double beta_quantile(double tail, double a, double b)
{
    double low = 0;
    double high = 1;
    while (high - low > 1e-9) {
        const double middle = (low + high) / 2;
        *(gsl_cdf_beta_P(middle, a, b) < tail ? &low : &high) = middle;
    }
    return low;
}

dadl_interval dadl_exact_interval(double share, double rows)
{
    enum { MANY = 10000 }; /* rows, past which the two intervals agree */
    if (rows > MANY) {
        return dadl_share_interval(share, (size_t)rows);
    }
    const double right = share * rows;
    const double wrong = rows - right;
    return (dadl_interval){share, right > 1e-6 ? beta_quantile(0.025, right, wrong + 1) : 0,
                           wrong > 1e-6 ? beta_quantile(0.975, right + 1, wrong) : 1, NAN};
}

dadl_interval dadl_gain_interval(double wins, double losses, double rows)
{
    const double n = rows + 2;
    const double won = (wins + 1) / n;
    const double lost = (losses + 1) / n;
    const double reach =
        gsl_cdf_ugaussian_Qinv(0.025) * sqrt((won + lost - pow(won - lost, 2)) / n);
    return (dadl_interval){(wins - losses) / rows, fmax(won - lost - reach, -1),
                           fmin(won - lost + reach, 1), NAN};
}

/* Each challenger's McNemar statistic, with the columns multiplied by `signs`. */
static void lead_statistics(const gsl_matrix *leads, const double *spreads, const double *signs,
                            double *statistics)
{
    for (size_t m = 0; m < leads->size1; m++) {
        statistics[m] = dadl_dot(dadl_row(leads, m), signs, leads->size2) / spreads[m];
    }
}

double *dadl_chances_of_leads(dadl_context *cx, gsl_rng *rng, const gsl_matrix *leads)
{
    const size_t count = leads->size1;
    double *chances = DADL_NEW(cx, double, count);
    double *spreads = DADL_NEW(cx, double, count);
    double *seen = DADL_NEW(cx, double, count);
    double *flipped = DADL_NEW(cx, double, count);
    double *signs = DADL_NEW(cx, double, leads->size2);
    for (size_t m = 0; m < count; m++) {
        spreads[m] =
            sqrt(fmax(dadl_dot(dadl_row(leads, m), dadl_row(leads, m), leads->size2), DBL_MIN));
    }
    for (size_t round = 0; round < RESAMPLES; round++) { /* the first is the data themselves */
        for (size_t i = 0; i < leads->size2; i++) {
            signs[i] = round && gsl_rng_uniform_int(rng, 2) ? -1 : 1;
        }
        double *statistics = round ? flipped : seen;
        lead_statistics(leads, spreads, signs, statistics);
        double best = -INFINITY;
        for (size_t m = 0; m < count; m++) {
            best = fmax(best, statistics[m]);
        }
        for (size_t m = 0; m < count; m++) {
            chances[m] += best >= seen[m] - 1e-9;
        }
    }
    for (size_t m = 0; m < count; m++) {
        chances[m] /= RESAMPLES;
    }
    return chances;
}

double dadl_optimism(dadl_context *cx, gsl_rng *rng, const gsl_matrix *rights)
{
    const size_t rows = rights->size2;
    double *draws = DADL_NEW(cx, double, rows);
    double excess = 0;
    for (size_t round = 0; round < RESAMPLES; round++) {
        for (size_t i = 0; i < rows; i++) {
            draws[i] = 0;
        }
        for (size_t i = 0; i < rows; i++) {
            draws[gsl_rng_uniform_int(rng, rows)]++;
        }
        size_t winner = 0;
        double best = -INFINITY;
        for (size_t m = 0; m < rights->size1; m++) {
            const double right = dadl_dot(dadl_row(rights, m), draws, rows);
            winner = right > best ? m : winner;
            best = fmax(best, right);
        }
        excess += best;
        for (size_t i = 0; i < rows; i++) {
            excess -= DADL_AT(rights, winner, i);
        }
    }
    return fmax(excess / RESAMPLES / (double)rows, 0);
}
