/* With n left-out residuals of a domain, the ceil(0.9 (n + 1))-th smallest in size holds 90 % of
 * new ones, whatever their distribution.  That takes about twenty.  With fewer, r_1 .. r_n, the
 * margin is Student's, and a guess v of the variance counts as one more residual:
 *
 *     t(n + FREEDOM) sqrt((sum_i r_i^2 + v) / (n + 1))
 *
 * In the target, v is the source's plus s / (1 + s), for a squared shift s of the features: small
 * shifts move the response as far as the typical feature, and no shift costs more than the
 * response's whole variance.  No row without a label can show a change in what the features mean,
 * so that part is a rule of thumb, and docs/regression.md gives the coverage that it reaches.
 *
 * Barber, Candes, Ramdas and Tibshirani, "Predictive inference with the jackknife+", Annals of
 * Statistics, 2021. */
#include "model/intervals.h"

#include "core/wording.h"
#include "data/groups.h"
#include "data/sample.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const double COVERAGE = 0.9;

enum {
    ENOUGH = 19, /* residuals, of which one in ten is then more than the largest alone */
    FREEDOM =
        4, /* of a guessed variance: its tails, fitted on the nine sets of `make regression` */
    SAMPLE = 2000, /* rows of a domain that give its means */
};

static double student(size_t residuals)
{
    return gsl_cdf_tdist_Qinv((1 - COVERAGE) / 2, (double)(residuals + FREEDOM));
}

static double margin_of(dadl_context *cx, const gsl_matrix *residuals, double guess)
{
    const size_t n = residuals->size1;
    if (n < ENOUGH) {
        return student(n) * sqrt((dadl_norm2(residuals) + guess) / (double)(n + 1));
    }
    double *sizes = DADL_NEW(cx, double, n);
    for (size_t i = 0; i < n; i++) {
        sizes[i] = fabs(DADL_AT(residuals, i, 0));
    }
    gsl_sort(sizes, 1, n);
    return sizes[(size_t)ceil(COVERAGE * (double)(n + 1) - 1e-9) - 1];
}

double dadl_squared_shift(dadl_context *cx, const dadl_problem *problem)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_rng *rng = dadl_rng(cx, 1);
    const dadl_problem some = dadl_thinned(cx, rng, problem, SAMPLE);
    const gsl_matrix *target = dadl_all_rows(cx, dadl_target(&some));
    const gsl_matrix *source = dadl_rows(cx, target, 0, 0);
    for (const dadl_domain *d = some.domains; d < dadl_target(&some); d++) {
        source = d->x->size2 == target->size2 ? dadl_stack(cx, source, d->x) : source;
    }
    double sum = 0;
    double columns = 0;
    for (size_t j = 0; source->size1 > 1 && target->size1 > 0 && j < target->size2; j++) {
        const double sd = gsl_stats_sd(source->data + j, source->tda, source->size1);
        const double gap = gsl_stats_mean(target->data + j, target->tda, target->size1) -
                           gsl_stats_mean(source->data + j, source->tda, source->size1);
        if (sd > 0) { /* twice what chance gives on average, which it seldom passes */
            sum += pow(gap / sd, 2) - 2 / (double)source->size1 - 2 / (double)target->size1;
            columns++;
        }
    }
    dadl_leave(cx, mark);
    return sum > 0 ? sum / columns : 0;
}

bool dadl_has_replicates(dadl_context *cx, const dadl_problem *problem)
{
    static const double distinct = 0.9; /* fewer copies hardly move a quantile */
    bool any = false;
    const dadl_mark mark = dadl_enter(cx);
    for (const dadl_domain *d = problem->domains; d <= dadl_target(problem); d++) {
        any |= d->groups && (double)dadl_grouping_of(cx, d).count < distinct * (double)d->x->size1;
    }
    dadl_leave(cx, mark);
    return any;
}

void dadl_set_source_margin(dadl_context *cx, dadl_model *model, const gsl_matrix *residuals)
{
    model->margins[0] = margin_of(cx, residuals, pow(DADL_IGNORANT_MARGIN / student(0), 2));
}

void dadl_set_target_margin(dadl_context *cx, dadl_model *model, const gsl_matrix *residuals,
                            double shift, double discord)
{
    const size_t n = residuals->size1;
    const double guess = pow(model->margins[0] / student(0), 2) + 1 - 1 / (1 + shift) + discord;
    model->margins[1] = margin_of(cx, residuals, guess);
    dadl_note(cx, "intervals", NULL, "90 %% intervals reach %.3g to either side, judged by %s%s",
              model->margins[1] * model->spread,
              n ? dadl_counted(cx, n, "left-out target row") : "left-out source rows",
              n >= ENOUGH ? "" : " and the size of the shift; twenty target labels would tell");
}
