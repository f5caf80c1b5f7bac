/* ComBat, with the first source as its reference batch.
 *
 * In the reference's z-scores, column j of another domain is taken to have a mean g_j and a
 * variance d_j, drawn from a normal and an inverse gamma distribution that all columns share. Those
 * two are fitted to the columns' sample moments, and with n rows the estimates are the fixed point
 * of
 *
 *     g_j = (n t mean_j + d_j m) / (n t + d_j)             m, t   the normal's mean and variance
 *     d_j = (b + sum_i (z_ij - g_j)^2 / 2) / (n/2 + a - 1)   a, b   the other's shape and scale
 *
 * A row becomes (z - g) / sqrt(d), and a classifier is trained on the labelled rows so corrected.
 * No label enters the correction, so it erases a change of class priors.
 *
 * As in the package sva, a column that is constant in a domain is left alone.  Departure: so is a
 * domain of fewer than ten rows and than two a class.
 *
 * Johnson, Li and Rabinovic, "Adjusting batch effects in microarray expression data using empirical
 * Bayes methods", Biostatistics, 2007.
 * Zhang, Jenkins, Manimaran and Johnson, "Alternative empirical Bayes models for adjusting for
 * batch effects in genomic studies", BMC Bioinformatics, 2018. */
#include "features/preprocess.h"
#include "learners/mapped.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { ROUNDS = 100 }; /* each multiplies the error by about the prior's share */

enum { ENOUGH_ROWS = 10 }; /* as in model/scaling.c */

typedef struct {
    const gsl_matrix **scalers; /* for each domain, as `zscore` learns them */
    dadl_learner learner;
} state;

/* Replaces sample means and variances by their posterior estimates. */
static void shrink(double *means, double *variances, size_t count, double n)
{
    const double m = gsl_stats_mean(means, 1, count);
    const double t = gsl_stats_variance(means, 1, count);
    const double usual = gsl_stats_mean(variances, 1, count);
    const double spread = fmax(gsl_stats_variance(variances, 1, count), 1e-30 * usual * usual);
    const double a = 2 + usual * usual / spread;
    const double b = usual * (a - 1);
    for (size_t j = 0; j < count; j++) {
        double g = means[j];
        double d = variances[j];
        for (size_t round = 0; round < ROUNDS; round++) {
            g = (n * t * means[j] + d * m) / (n * t + d);
            d = (b + ((n - 1) * variances[j] + n * pow(means[j] - g, 2)) / 2) / (n / 2 + a - 1);
        }
        means[j] = g;
        variances[j] = d;
    }
}

static gsl_matrix *scaler_of(dadl_context *cx, const dadl_model *model, const gsl_matrix *reference,
                             gsl_matrix *x)
{
    const double n = (double)x->size1;
    gsl_matrix *scaler = dadl_copy(cx, reference);
    if (x->size1 < DADL_MIN(ENOUGH_ROWS, 2 * model->classes)) {
        return scaler;
    }
    dadl_preprocess(cx, "zscore", reference, x);
    const gsl_matrix *own = dadl_preprocess_fit(cx, "zscore", x);
    double *means = DADL_NEW(cx, double, x->size2);
    double *variances = DADL_NEW(cx, double, x->size2);
    size_t *columns = DADL_NEW(cx, size_t, x->size2);
    size_t count = 0;
    for (size_t j = 0; j < x->size2; j++) {
        if (DADL_AT(own, 1, j) > 0) {
            means[count] = DADL_AT(own, 0, j);
            variances[count] = n / (n - 1) / pow(DADL_AT(own, 1, j), 2);
            columns[count++] = j;
        }
    }
    if (count > 1 && dadl_flag(cx, model, "shrink")) {
        shrink(means, variances, count, n);
    }
    for (size_t k = 0; k < count; k++) {
        DADL_AT(scaler, 0, columns[k]) += means[k] / DADL_AT(reference, 1, columns[k]);
        DADL_AT(scaler, 1, columns[k]) /= sqrt(variances[k]);
    }
    return scaler;
}

static gsl_matrix *scaled(dadl_context *cx, const state *s, size_t domain, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_copy(cx, x);
    dadl_preprocess(cx, "zscore", s->scalers[domain], z);
    return z;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    state *s = model->state;
    dadl_problem corrected = *problem;
    dadl_domain *domains = dadl_own_domains(cx, &corrected);
    s->scalers = DADL_NEW(cx, const gsl_matrix *, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        gsl_matrix *x = dadl_all_rows(cx, &domains[d]);
        s->scalers[d] =
            d ? scaler_of(cx, model, *s->scalers, x) : dadl_preprocess_fit(cx, "zscore", x);
        domains[d].x = scaled(cx, s, d, domains[d].x);
    }
    s->learner = dadl_fit_learner(cx, model, rng, dadl_pool_all(cx, &corrected));
    model->holds_rows = dadl_learner_holds_rows(&s->learner);
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    DADL_ARCHIVE_ROOM(a, s->scalers, model->sources + 1);
    for (size_t d = 0; d <= model->sources; d++) {
        const dadl_archive own = dadl_numbered_section(a, d);
        dadl_archive_matrix(&own, "scaler", &s->scalers[d]);
    }
    dadl_archive_learner(a, &s->learner, model->classes);
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    return dadl_learner_scores(cx, &s->learner, model->classes, scaled(cx, s, domain, x));
}

static gsl_matrix *correct(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x)
{
    const state *s = model->state;
    return dadl_unpreprocessed(cx, "zscore", *s->scalers, scaled(cx, s, domain, x), x, NULL);
}

static const dadl_parameter parameters[] = {
    {"shrink", DADL_FLAG, "true", 0, 0, NULL,
     "whether the columns borrow from each other; false gives z-scores within each domain"},
    DADL_CLASSIFIER_PARAMETER("logistic"),
    {0},
};

const dadl_method dadl_method_combat = {
    .name = "combat",
    .summary = "ComBat: gives each column the source's mean and variance, by empirical Bayes",
    .citation = "Johnson, Li and Rabinovic, Biostatistics 2007",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,sqrt",
    .preprocess_others = "none",
    .state_size = sizeof(state),
    .archive = archive,
    .fit = fit,
    .score = score,
    .correct = correct,
};
