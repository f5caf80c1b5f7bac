/* A target's own statistics can be worth nothing, so under per-domain scaling it borrows from the
 * last source that has its features: everything if it has only a few rows, and otherwise the scale
 * of any column that is constant in it.  A few rows that are all unlabelled are also kept from the
 * method, which would otherwise squeeze the sources into the line or plane that they span. */
#include "model/scaling.h"

#include "features/preprocess.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A target is too small with fewer rows than this and than two a class: its mean then says more
 * about the classes that happen to be there than about its domain. */
enum { ENOUGH_ROWS = 10 };

/* A warning is due if the median of this many target rows is FAR times the sources' usual length:
 * three standard deviations in the typical column. */
enum { CHECKED_ROWS = 200 };
static const double FAR = 3;

bool dadl_sees_unlabelled(dadl_context *cx, const dadl_model *model)
{
    return model->method->needs & DADL_USES_UNLABELLED ||
           (dadl_preprocess_learns(cx, dadl_setting(cx, model, "preprocess")) &&
            !dadl_is(cx, model, "scaling", "shared"));
}

/* The steps learned once, from the rows that the method is trained on. */
static const gsl_matrix *learn_shared(dadl_context *cx, const dadl_model *model,
                                      const dadl_problem *raw, gsl_matrix *const *rows)
{
    const unsigned needs = model->method->needs;
    const size_t first = needs & DADL_IGNORES_SOURCES ? raw->sources : 0;
    const size_t last = needs & DADL_IGNORES_TARGET_LABELS ? raw->sources - 1 : raw->sources;
    const size_t width = rows[raw->sources]->size2;
    size_t count = 0;
    for (size_t d = first; d <= last; d++) {
        if (rows[d]->size2 != width) {
            dadl_fail(cx, "domains with unlike features cannot share their scaling; set "
                          "scaling=per-domain");
        }
        count += rows[d]->size1;
    }
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *pool = dadl_zeros(cx, count, width);
    for (size_t d = first, at = 0; d <= last; at += rows[d++]->size1) {
        dadl_assign(cx, dadl_rows(cx, pool, at, rows[d]->size1), rows[d]);
    }
    return dadl_keep(cx, mark,
                     dadl_preprocess_fit(cx, dadl_setting(cx, model, "preprocess"), pool));
}

/* Scales learned elsewhere can blow up the target, as when it uses columns that the sources hardly
 * do.  The unlabelled rows decide this warning and nothing else. */
static void check_reach(dadl_context *cx, dadl_model *model, double usual,
                        const gsl_matrix *unlabelled)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *x = dadl_scaled_rows(
        cx, model, model->sources, dadl_sample_rows(cx, dadl_rng(cx, 1), unlabelled, CHECKED_ROWS));
    double *sizes = DADL_NEW(cx, double, x->size1);
    for (size_t i = 0; i < x->size1; i++) {
        sizes[i] = dadl_dot(dadl_row(x, i), dadl_row(x, i), x->size2);
    }
    const double ratio =
        x->size1 && usual > 0 ? sqrt(gsl_stats_median(sizes, 1, x->size1) / usual) : 0;
    if (ratio > FAR) {
        dadl_warn(cx, "scaling", NULL,
                  "scaled like the training rows, the target's are %.3g times as far out, so the "
                  "answers may be wrong; try " DADL_OPTION_AS("set", "scaling=per-domain"),
                  ratio);
    }
    dadl_leave(cx, mark);
}

/* Preprocesses the target's rows in place, and returns with what: the source's own, if too few. */
static const gsl_matrix *scale_target(dadl_context *cx, dadl_model *model, const dadl_problem *raw,
                                      gsl_matrix *x, bool *borrowed)
{
    const char *steps = dadl_setting(cx, model, "preprocess");
    const gsl_matrix *lent = NULL;
    size_t lender = 0;
    for (size_t d = 0; d < raw->sources; d++) {
        if (raw->domains[d].x->size2 == x->size2) {
            lender = d;
            lent = model->preprocess[d];
        }
    }
    const bool few =
        x->size1 <
        (dadl_is_regression(raw->classes) ? ENOUGH_ROWS : DADL_MIN(ENOUGH_ROWS, 2 * raw->classes));
    if (lent && lent->size1 > 0 && few && !dadl_all_foreign(&model->outliers, lender, x)) {
        if (x->size1 > 0) {
            dadl_note(cx, "scaling", NULL,
                      "the target is scaled like source %zu: its %zu rows are too few", lender + 1,
                      x->size1);
        }
        dadl_preprocess(cx, steps, lent, x);
        *borrowed = true;
        return lent;
    }
    gsl_matrix *learned = dadl_preprocess_fit(cx, steps, x);
    dadl_preprocess_revive(learned, lent);
    return learned;
}

dadl_domain *dadl_scale_domains(dadl_context *cx, dadl_model *model, const dadl_problem *raw)
{
    const char *steps = dadl_setting(cx, model, "preprocess");
    const bool sees = dadl_sees_unlabelled(cx, model);
    const bool uses = model->method->needs & DADL_USES_UNLABELLED;
    gsl_matrix **rows = DADL_NEW(cx, gsl_matrix *, raw->sources + 1);
    for (size_t d = 0; d <= raw->sources; d++) {
        rows[d] = sees ? dadl_all_rows(cx, &raw->domains[d]) : dadl_copy(cx, raw->domains[d].x);
    }
    const bool shared =
        dadl_is(cx, model, "scaling", "shared") && dadl_preprocess_learns(cx, steps);
    const gsl_matrix *common = shared ? learn_shared(cx, model, raw, rows) : NULL;
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, raw->sources + 1);
    model->preprocess = DADL_NEW(cx, const gsl_matrix *, raw->sources + 1);
    for (size_t d = 0; d <= raw->sources; d++) {
        const dadl_domain *from = &raw->domains[d];
        gsl_matrix *x = rows[d];
        const gsl_matrix *learned = common;
        bool borrowed = false;
        if (common && common->size2 == x->size2) {
            dadl_preprocess(cx, steps, common, x);
        } else {
            learned = d < raw->sources ? dadl_preprocess_fit(cx, steps, x)
                                       : scale_target(cx, model, raw, x, &borrowed);
        }
        model->preprocess[d] = learned;
        const size_t labelled = from->x->size1;
        const bool shown = uses && !(borrowed && labelled == 0);
        domains[d] = *from;
        domains[d].x = dadl_rows(cx, x, 0, labelled);
        domains[d].unlabelled = dadl_rows(cx, x, labelled, shown ? x->size1 - labelled : 0);
    }
    if (common && !(model->method->needs & DADL_IGNORES_SOURCES)) {
        double squares = 0;
        size_t count = 0;
        for (size_t d = 0; d < raw->sources; d++) {
            squares += dadl_norm2(domains[d].x);
            count += domains[d].x->size1;
        }
        check_reach(cx, model, squares / (double)count, dadl_target(raw)->unlabelled);
    }
    return domains;
}

gsl_matrix *dadl_scaled_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                             const gsl_matrix *x)
{
    gsl_matrix *scaled = dadl_copy(cx, x);
    dadl_preprocess(cx, dadl_setting(cx, model, "preprocess"), model->preprocess[domain], scaled);
    return scaled;
}
