/* Whole numbers alone do not make a histogram: ratings are whole numbers too, and their total may
 * be all that tells the classes apart.  So both readings are tried on a sample of the largest
 * source, by the leave-one-out error of a kernel ridge regression, which needs no refitting.
 * Shares are tried by their roots, so counts are too, lest the root decide and not the sum. */
#include "model/histograms.h"

#include "core/labels.h"
#include "data/sample.h"
#include "features/kernel.h"
#include "features/preprocess.h"
#include "solvers/kernel_ridge.h"

#include <math.h>
#include <string.h>

enum { ROWS = 300 }; /* of the sample; with 800 features the test then takes some 30 ms */
static const double RIDGE = 0.1; /* the controls' default */

/* Counts that are mostly zeros, as bags of words are, stay histograms unless that raises the error
 * by this share.  Their totals often help a little within a source, and then do not carry over:
 * the division costs up to 0.11 on Office's SURF histograms.  Where the total is the signal, it
 * costs several times that. */
static const double NEAR_TIE = 0.15;

/* Judged on labelled rows where there are any, so that test rows decide nothing. */
static bool could_be_histograms(const dadl_problem *problem)
{
    for (size_t d = 0; d <= problem->sources; d++) {
        const dadl_domain *domain = &problem->domains[d];
        if (problem->categories ||
            !dadl_are_histograms(domain->x->size1 ? domain->x : domain->unlabelled)) {
            return false;
        }
    }
    return true;
}

static bool matters(dadl_context *cx, const dadl_model *model)
{
    const dadl_method *m = model->method;
    return (dadl_is(cx, model, "preprocess", "auto") &&
            strcmp(m->preprocess_histograms, m->preprocess_others) != 0) ||
           (dadl_has_parameter(m, "kernel") && dadl_is(cx, model, "kernel", "auto"));
}

/* The mean squared error of a row's scores when it is left out. */
static double left_out_error(dadl_context *cx, const dadl_domain *sample, size_t classes,
                             const char *steps)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *x = dadl_copy(cx, sample->x);
    dadl_preprocess_fit(cx, steps, x);
    const dadl_kernel kernel = {DADL_KERNEL_RBF, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, x)};
    const gsl_matrix *k = dadl_kernel_matrix(cx, kernel, x, x);
    const dadl_kernel_ridge ridge = dadl_kernel_ridge_new(cx, k, k, RIDGE);
    const gsl_matrix *y = dadl_centred(cx, dadl_one_hot(cx, sample->y, x->size1, classes));
    const gsl_matrix *fit = dadl_left_out_fit(cx, &ridge, dadl_leverages(cx, &ridge), y);
    const double error = dadl_norm2(dadl_difference(cx, fit, y)) / (double)x->size1;
    dadl_leave(cx, mark);
    return error;
}

/* Mostly zeros, and not just flags of 0 and 1. */
static bool like_bags_of_words(const gsl_matrix *x)
{
    size_t empty = 0;
    size_t ones = 0;
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            empty += DADL_AT(x, i, j) == 0;
            ones += DADL_AT(x, i, j) == 1;
        }
    }
    return 2 * empty > x->size1 * x->size2 && empty + ones < x->size1 * x->size2;
}

static bool evidence_is_for(dadl_context *cx, const dadl_problem *problem)
{
    const dadl_domain *source = problem->domains;
    for (size_t d = 1; d < problem->sources; d++) {
        source = problem->domains[d].x->size1 > source->x->size1 ? &problem->domains[d] : source;
    }
    const dadl_domain sample = dadl_thinned_domain(cx, dadl_rng(cx, 1), source, ROWS);
    const double as_they_are = fmin(left_out_error(cx, &sample, problem->classes, "zscore"),
                                    left_out_error(cx, &sample, problem->classes, "sqrt"));
    const double as_shares = left_out_error(cx, &sample, problem->classes, "sum,sqrt");
    const bool better = as_shares < as_they_are * (like_bags_of_words(sample.x) ? 1 + NEAR_TIE : 1);
    dadl_note(cx, "histograms", NULL,
              "the rows are %staken for histograms: on held-out source rows the error "
              "is %.3f with each row divided by its sum, and %.3f without%s; "
              "histograms=%s overrules this",
              better ? "" : "not ", as_shares, as_they_are,
              better && as_shares >= as_they_are ? ", which is near enough for rows of mostly zeros"
                                                 : "",
              better ? "false" : "true");
    return better;
}

bool dadl_decide_histograms(dadl_context *cx, dadl_model *model, const dadl_problem *problem)
{
    if (dadl_is(cx, model, "histograms", "auto")) {
        const bool are = !dadl_is_regression(problem->classes) && matters(cx, model) &&
                         could_be_histograms(problem) && evidence_is_for(cx, problem);
        dadl_set(cx, model, "histograms", are ? "true" : "false");
    }
    return dadl_flag(cx, model, "histograms");
}
