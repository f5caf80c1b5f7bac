/* Correlation alignment.
 *
 * With Cs and Ct the covariances of a source and of the target, a source row x becomes
 *
 *     (Ct + ridge I)^(1/2) (Cs + ridge I)^(-1/2) x,
 *
 * which gives the source the target's covariance as the ridge tends to zero.  A linear support
 * vector machine is trained on these rows and on any labelled target rows.  The roots are applied
 * through the principal directions, so wide rows need no features-by-features matrix.  The
 * inverse, with the first source for Cs, corrects the target.
 *
 * Departures: several sources are each aligned to the target.  A target with too few rows to have a
 * covariance leaves the sources as they are.  We follow the paper, not the program in circulation,
 * which transforms only one side of the training kernel.
 *
 * Sun, Feng and Saenko, "Return of frustratingly easy domain adaptation", AAAI, 2016. */
#include "learners/mapped.h"
#include "solvers/pca.h"

#include <math.h>

typedef struct {
    dadl_mapped mapped;
    dadl_spectrum *covariances; /* of each domain; NULL in an old model */
} state;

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

/* Rows of one domain, with the covariance of another. */
static gsl_matrix *moved(dadl_context *cx, const dadl_model *model, size_t from, size_t to,
                         const gsl_matrix *x)
{
    const dadl_spectrum *c = ((const state *)model->state)->covariances;
    const double ridge = dadl_real(cx, model, "ridge");
    if (!c || from == to || c[model->sources].vectors->size1 == 0) {
        return dadl_copy(cx, x);
    }
    return times_power(cx, times_power(cx, x, c[from], ridge, -0.5), c[to], ridge, 0.5);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    state *s = model->state;
    s->covariances = DADL_NEW(cx, dadl_spectrum, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        s->covariances[d] = covariance(cx, &problem->domains[d]);
    }
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const gsl_matrix *aligned = dadl_copy(cx, labelled.x);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t d = 0, first = 0; d < problem->sources; d++, dadl_leave(cx, mark)) {
        const gsl_matrix *x = moved(cx, model, d, problem->sources, problem->domains[d].x);
        dadl_assign(cx, dadl_rows(cx, aligned, first, x->size1), x);
        first += x->size1;
    }
    dadl_end_with_learner(
        model, dadl_fit_learner(cx, model, rng,
                                (dadl_domain){aligned, labelled.y, dadl_rows(cx, aligned, 0, 0),
                                              .values = labelled.values}));
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_mapped(a, model, &s->mapped);
    if (!dadl_archive_has(a, "directions_0", s->covariances)) {
        return;
    }
    DADL_ARCHIVE_ROOM(a, s->covariances, model->sources + 1);
    for (size_t d = 0; d <= model->sources; d++) {
        const dadl_archive own = dadl_numbered_section(a, d);
        const gsl_matrix *vectors = s->covariances[d].vectors;
        dadl_archive_matrix(&own, "directions", &vectors);
        const gsl_matrix *values =
            a->reading ? NULL : dadl_matrix_of(a->cx, 1, vectors->size1, s->covariances[d].values);
        dadl_archive_shaped(&own, "variances", &values, 1, vectors->size1);
        if (a->reading) {
            s->covariances[d] = (dadl_spectrum){(gsl_matrix *)vectors, values->data};
        }
    }
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    return dadl_mapped_score(cx, model, domain, moved(cx, model, domain, model->sources, x));
}

static gsl_matrix *correct(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x)
{
    dadl_require_map(cx, ((const state *)model->state)->covariances);
    return moved(cx, model, domain, 0, x);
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
    .state_size = sizeof(state),
    .archive = archive,
    .score = score,
    .correct = correct,
};

static const dadl_parameter regressor_parameters[] = {
    {"ridge", DADL_REAL, "1", 1e-9, 1e9, NULL, "added to the diagonal of each covariance"},
    DADL_REGRESSOR_PARAMETER("ridge"),
    {0},
};

const dadl_method dadl_regressor_coral = {
    .name = "coral",
    .summary = "correlation alignment: gives the source the target's covariance",
    .citation = "Sun, Feng and Saenko, AAAI 2016",
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = regressor_parameters,
    DADL_STANDARDISED,
    .fit = fit,
    .state_size = sizeof(state),
    .archive = archive,
    .score = score,
    .correct = correct,
};
