/* Piecewise direct standardisation.
 *
 * Some samples, the standards, are measured on both instruments.  Each wavelength of the source is
 * regressed on a window of the target's, by partial least squares with an intercept, which is the
 * additive background correction.  A classifier is trained on the source, and on any labelled
 * target rows once they are so mapped.
 *
 * Departures: windows are cut short at the ends of the spectrum.  Without the option "pairs", the
 * k-th labelled rows of a class in the last source and in the target are taken for one sample.  A
 * regression has no classes, and so needs that option.
 *
 * Wang, Veltkamp and Kowalski, "Multivariate instrument standardization", Analytical Chemistry,
 * 1991. */
#include "features/transfer.h"
#include "learners/mapped.h"
#include "solvers/pls.h"

static gsl_matrix *transfer(dadl_context *cx, const dadl_model *model, dadl_standards standards)
{
    const size_t width = standards.source->size2;
    const size_t reach = dadl_integer(cx, model, "reach");
    const gsl_matrix *source = dadl_centred(cx, standards.source);
    const gsl_matrix *target = dadl_centred(cx, standards.target);
    gsl_matrix *found = dadl_zeros(cx, width, 2 * reach + 2);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t j = 0; j < width; j++, dadl_leave(cx, mark)) {
        const dadl_window w = dadl_window_at(j, reach, width);
        const dadl_factors f = dadl_pls(
            cx, dadl_copy(cx, dadl_columns(cx, target, w.first, w.count)),
            dadl_copy(cx, dadl_columns(cx, source, j, 1)), dadl_integer(cx, model, "factors"));
        dadl_set_transfer(found, j, dadl_mul_tn(cx, f.loadings, f.rotations)->data, standards);
    }
    return found;
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_end_with_learner(model, dadl_fit_learner(cx, model, rng, dadl_pool_all(cx, problem)));
}

static const dadl_parameter parameters[] = {
    {"reach", DADL_INTEGER, "5", 0, 100, NULL, "columns of a window on each side of its middle"},
    {"factors", DADL_INTEGER, "1", 1, 100, NULL, "of each window's regression"},
    DADL_CLASSIFIER_PARAMETER("logistic"),
    {0},
};

const dadl_method dadl_method_pds = {
    .name = "pds",
    .summary = "piecewise direct standardisation: maps spectra by samples measured in both domains",
    .citation = "Wang, Veltkamp and Kowalski, Analytical Chemistry 1991",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_NEEDS_PAIRS | DADL_SHARES_SCALING,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
    .transfer = transfer,
};

static const dadl_parameter regressor_parameters[] = {
    {"reach", DADL_INTEGER, "5", 0, 100, NULL, "columns of a window on each side of its middle"},
    {"factors", DADL_INTEGER, "1", 1, 100, NULL, "of each window's regression"},
    DADL_REGRESSOR_PARAMETER("pls"),
    {0},
};

const dadl_method dadl_regressor_pds = {
    .name = "pds",
    .summary = "piecewise direct standardisation: maps spectra by samples measured in both domains",
    .citation = "Wang, Veltkamp and Kowalski, Analytical Chemistry 1991",
    .needs = DADL_REGRESSES | DADL_NEEDS_EQUAL_WIDTHS | DADL_NEEDS_PAIRS | DADL_SHARES_SCALING,
    .parameters = regressor_parameters,
    DADL_STANDARDISED,
    .fit = fit,
    DADL_LEARNER_METHOD,
    .transfer = transfer,
};
