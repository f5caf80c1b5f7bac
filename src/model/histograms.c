/* Whole numbers alone do not make a histogram: ratings are whole numbers too, and their total may
 * be all that tells the classes apart.  So both readings are tried on a sample of the largest
 * source, by the leave-one-out error of a kernel ridge regression, which needs no refitting.
 * Shares are tried by their roots, so counts are too, lest the root decide and not the sum.
 *
 * The usual steps for counts of genes and for spectra are tried in the same way. */
#include "model/histograms.h"

#include "core/labels.h"
#include "core/text.h"
#include "data/sample.h"
#include "features/kernel.h"
#include "features/preprocess.h"
#include "solvers/ridge.h"

#include <math.h>
#include <string.h>

enum { ROWS = 300 }; /* of the sample; with 800 features the test then takes some 30 ms */
static const double RIDGE = 0.1; /* the controls' default */

/* Counts that are mostly zeros, as bags of words are, stay histograms unless that raises the error
 * by this share.  Their totals often help a little within a source, and then do not carry over:
 * the division costs up to 0.11 on Office's SURF histograms.  Where the total is the signal, it
 * costs several times that. */
static const double NEAR_TIE = 0.15;

/* The steps for genes or spectra discard something, so they must cut the error to this share.  They
 * cut it to about 0.8 on the single cells of the field suite, and to 0.6 on its spectra. */
static const double CLEARLY = 0.9;

/* The mean correlation of neighbouring columns from which rows are spectra.  Near-infrared spectra
 * are above 0.999, and the pixels of pictures below 0.98. */
static const double SMOOTH = 0.995;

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

double dadl_left_out_error(dadl_context *cx, const dadl_domain *sample, size_t classes,
                           const char *steps)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *x = dadl_copy(cx, sample->x);
    const size_t *variable = dadl_variable_columns(cx, steps, &x, 1);
    dadl_preprocess_fit(cx, steps, x);
    if (variable) {
        x = dadl_transpose(
            cx, dadl_pick_rows(cx, dadl_transpose(cx, x), variable, DADL_VARIABLE_COLUMNS));
    }
    const dadl_kernel kernel = {DADL_KERNEL_RBF, dadl_kernel_gamma(cx, DADL_KERNEL_RBF, x)};
    const gsl_matrix *k = dadl_kernel_matrix(cx, kernel, x, x);
    dadl_ridge ridge = dadl_ridge_on_kernel(cx, k, NULL, RIDGE);
    const gsl_matrix *y = dadl_centred(cx, dadl_one_hot(cx, sample->y, x->size1, classes));
    const gsl_matrix *fit = dadl_ridge_left_out(cx, &ridge, y);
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

static bool could_be_spectra(dadl_context *cx, const dadl_problem *problem, const gsl_matrix *x)
{
    enum { FEWEST_BANDS = 32 };
    if (problem->categories || problem->reversible || x->size2 < FEWEST_BANDS) {
        return false;
    }
    gsl_matrix *z = dadl_copy(cx, x);
    dadl_preprocess_fit(cx, "zscore", z);
    const size_t pairs = z->size2 - 1;
    return dadl_inner(cx, dadl_columns(cx, z, 0, pairs), dadl_columns(cx, z, 1, pairs)) >
           SMOOTH * (double)(pairs * z->size1);
}

/* The best of some steps for a kind of rows, if it clearly beats all the usual ones; or NULL. */
static const char *steps_for(dadl_context *cx, const dadl_domain *sample, size_t classes,
                             const char *kind, const char *const *tried, const char *ending)
{
    const double usual = fmin(dadl_left_out_error(cx, sample, classes, "zscore"),
                              dadl_left_out_error(cx, sample, classes, "sum,sqrt"));
    double least = CLEARLY * usual;
    const char *best = NULL;
    for (; *tried; tried++) {
        const double error =
            dadl_left_out_error(cx, sample, classes, dadl_format(cx, "%s,%s", *tried, ending));
        best = error < least ? *tried : best;
        least = fmin(least, error);
    }
    if (best) {
        dadl_note(cx, "preprocess", NULL,
                  "the rows are taken for %s: on held-out source rows the error is %.3f with the "
                  "steps %s, and %.3f without; setting preprocess overrules this",
                  kind, least, best, usual);
    }
    return best;
}

static bool evidence_is_for(dadl_context *cx, const dadl_domain *sample, size_t classes)
{
    const double as_they_are = fmin(dadl_left_out_error(cx, sample, classes, "zscore"),
                                    dadl_left_out_error(cx, sample, classes, "sqrt"));
    const double as_shares = dadl_left_out_error(cx, sample, classes, "sum,sqrt");
    const bool better =
        as_shares < as_they_are * (like_bags_of_words(sample->x) ? 1 + NEAR_TIE : 1);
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

dadl_domain dadl_evidence_sample(dadl_context *cx, const dadl_problem *problem)
{
    const dadl_domain *source = problem->domains;
    for (size_t d = 1; d < problem->sources; d++) {
        source = problem->domains[d].x->size1 > source->x->size1 ? &problem->domains[d] : source;
    }
    return dadl_thinned_domain(cx, dadl_rng(cx, 1), source, ROWS);
}

/* NULL unless the rows are counts of genes, or spectra. */
static const char *first_steps(dadl_context *cx, const dadl_problem *problem,
                               const dadl_domain *sample)
{
    for (size_t d = 0; d < problem->sources; d++) {
        if (dadl_width(problem, d) != dadl_width(problem, problem->sources)) {
            return NULL;
        }
    }
    if (could_be_spectra(cx, problem, sample->x)) {
        return steps_for(cx, sample, problem->classes, "spectra",
                         (const char *[]){"snv", "savgol1", "savgol2", NULL}, "zscore");
    }
    return sample->x->size2 > DADL_VARIABLE_COLUMNS && could_be_histograms(problem)
               ? steps_for(cx, sample, problem->classes, "counts of genes",
                           (const char *[]){"cp10k,log,variable", NULL}, "none")
               : NULL;
}

bool dadl_decide_preprocess(dadl_context *cx, dadl_model *model, const dadl_problem *problem)
{
    const dadl_method *m = model->method;
    if (dadl_is(cx, model, "histograms", "auto") && !dadl_is_regression(problem->classes)) {
        const dadl_domain sample = dadl_evidence_sample(cx, problem);
        const char *first =
            dadl_is(cx, model, "preprocess", "auto") ? first_steps(cx, problem, &sample) : NULL;
        if (first) {
            const bool more = strcmp(m->preprocess_others, "none") != 0;
            const bool axes =
                m->needs & DADL_PREFERS_AXES && !problem->reversible && strstr(first, "variable");
            const char *last = axes ? "axes" : m->preprocess_others;
            dadl_set(cx, model, "preprocess",
                     more || axes ? dadl_format(cx, "%s,%s", first, last) : first);
        } else if (matters(cx, model) && could_be_histograms(problem) &&
                   evidence_is_for(cx, &sample, problem->classes)) {
            dadl_set(cx, model, "histograms", "true");
        }
    }
    dadl_decide(cx, model, "histograms", "false");
    const bool histograms = dadl_flag(cx, model, "histograms");
    const char *steps = dadl_decide(cx, model, "preprocess",
                                    histograms ? m->preprocess_histograms : m->preprocess_others);
    return histograms || strstr(steps, "cp10k");
}
