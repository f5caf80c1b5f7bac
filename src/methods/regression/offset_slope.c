/* Offset and slope correction, which chemometrics calls slope and bias correction.
 *
 * A regression f is learned on the sources.  In the target the prediction is a + b f(x), with a and
 * b by least squares on its labelled rows.
 *
 * Departure: with fewer than three labels, or if f is the same for all of them, b is 1.
 *
 * Osborne and Fearn, "Collaborative evaluation of universal calibrations for the measurement of
 * protein and moisture in flour by near infrared reflectance", Journal of Food Technology, 1983. */
#include "learners/mapped.h"

typedef struct {
    dadl_mapped mapped; /* first, for the functions of mapped.h */
    double offset, slope;
} state;

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    state *s = model->state;
    dadl_end_with_learner(model, dadl_fit_learner(cx, model, rng, dadl_pool_sources(cx, problem)));
    const gsl_matrix *y = dadl_responses(cx, dadl_target(problem), 1);
    const gsl_matrix *f = dadl_mapped_score(cx, model, 0, dadl_target(problem)->x);
    const gsl_matrix *centred = dadl_centred(cx, f);
    const bool sloped = dadl_flag(cx, model, "slope") && y->size1 > 2 &&
                        dadl_norm2(centred) > 1e-18 * dadl_norm2(f);
    s->slope = sloped ? dadl_inner(cx, centred, y) / dadl_norm2(centred) : 1;
    s->offset = *dadl_mean_row(cx, y)->data - s->slope * *dadl_mean_row(cx, f)->data;
    dadl_note(cx, "correction", NULL,
              "in the target, the source's predictions p become %.4g %+.4g p",
              model->spread * s->offset + (1 - s->slope) * model->centre, s->slope);
}

static void archive(const dadl_archive *a, dadl_model *model)
{
    state *s = model->state;
    dadl_archive_mapped(a, model, &s->mapped);
    dadl_archive_number(a, "offset", &s->offset);
    dadl_archive_number(a, "slope", &s->slope);
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    const state *s = model->state;
    gsl_matrix *f = dadl_mapped_score(cx, model, domain, x);
    for (size_t i = 0; domain == model->sources && i < f->size1; i++) {
        f->data[i] = s->offset + s->slope * f->data[i];
    }
    return f;
}

static const dadl_parameter parameters[] = {
    {"slope", DADL_FLAG, "true", 0, 0, NULL, "whether to correct the slope, or the offset alone"},
    DADL_REGRESSOR_PARAMETER("ridge"),
    {0},
};

const dadl_method dadl_regressor_offset_slope = {
    .name = "offset-slope",
    .summary = "the source's regression, with an offset and a slope from the target's labels",
    .citation = "Osborne and Fearn, Journal of Food Technology 1983",
    .needs =
        DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_NEEDS_TARGET_LABELS | DADL_SHARES_SCALING,
    .parameters = parameters,
    DADL_STANDARDISED,
    .fit = fit,
    .state_size = sizeof(state),
    .archive = archive,
    .score = score,
};
