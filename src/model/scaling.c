/* A target's own statistics can be worth nothing, so under per-domain scaling it borrows from the
 * last source that has its features: everything if it has only a few rows, and otherwise the scale
 * of any column that is constant in it.  A few rows that are all unlabelled are also kept from the
 * method, which would otherwise squeeze the sources into the line or plane that they span. */
#include "model/scaling.h"

#include "features/preprocess.h"
#include "features/transfer.h"
#include "model/axes.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdint.h>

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

/* Given no standards, a method that needs them pairs rows by their labels. */
static void find_transfer(dadl_context *cx, dadl_model *model, const dadl_problem *raw)
{
    dadl_standards s = raw->standards ? *raw->standards : (dadl_standards){0};
    if (!raw->standards && model->method->transfer) {
        dadl_domain pair[2];
        dadl_pair_up(cx, dadl_target(raw) - 1, dadl_target(raw), raw->classes, pair);
        s = (dadl_standards){pair[0].x, pair[1].x};
    }
    if (!s.source) {
        return;
    }
    bool *wild = dadl_outliers(cx, &model->outliers, dadl_dense_rowset(s.source));
    const bool *also = dadl_outliers(cx, &model->outliers, dadl_dense_rowset(s.target));
    for (size_t i = 0; i < s.source->size1; i++) {
        wild[i] |= also[i];
    }
    s = (dadl_standards){dadl_flagged_rows(cx, s.source, wild, false),
                         dadl_flagged_rows(cx, s.target, wild, false)};
    if (s.source->size1 == 0) {
        dadl_fail(cx, "no ordinary row of the target has a partner in a source; check " DADL_OPTION(
                          "pairs"));
    }
    model->transfer =
        model->method->transfer ? model->method->transfer(cx, model, s) : dadl_fit_transfer(cx, s);
}

static gsl_matrix *variable_part(dadl_context *cx, const dadl_model *model, gsl_matrix *x)
{
    if (!model->variable) {
        return x;
    }
    gsl_matrix *part = dadl_zeros(cx, x->size1, DADL_VARIABLE_COLUMNS);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t k = 0; k < part->size2; k++) {
            DADL_AT(part, i, k) = DADL_AT(x, i, model->variable[k]);
        }
    }
    return part;
}

static const gsl_matrix *means_of(dadl_context *cx, gsl_matrix *const *rows, size_t count)
{
    gsl_matrix *means = dadl_zeros(cx, count, rows[0]->size2);
    for (size_t d = 0; d < count; d++) {
        const gsl_matrix *x =
            rows[d]->size1 >= ENOUGH_ROWS && rows[d]->size2 == means->size2 ? rows[d] : rows[0];
        dadl_assign(cx, dadl_rows(cx, means, d, 1), dadl_mean_row(cx, x));
    }
    return means;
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
    find_transfer(cx, model, raw);
    if (model->transfer) {
        rows[raw->sources] = dadl_transferred(cx, model->transfer, rows[raw->sources]);
    }
    model->variable = dadl_variable_columns(cx, steps, rows, raw->sources + 1);
    if (model->method->correct &&
        (!dadl_preprocess_reversible(cx, steps) || dadl_preprocess_ignores_size(cx, steps))) {
        model->means = means_of(cx, rows, raw->sources + 1);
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
        x = variable_part(cx, model, x);
        const size_t labelled = from->x->size1;
        const bool shown = uses && !(borrowed && labelled == 0);
        domains[d] = *from;
        domains[d].x = dadl_rows(cx, x, 0, labelled);
        domains[d].unlabelled = dadl_rows(cx, x, labelled, shown ? x->size1 - labelled : 0);
    }
    model->axes = dadl_preprocess_takes_axes(cx, steps)
                      ? dadl_fit_axes(cx, &(dadl_problem){domains, raw->sources, raw->classes})
                      : NULL;
    for (dadl_domain *d = domains; model->axes && d <= domains + raw->sources; d++) {
        d->x = dadl_along_axes(cx, model->axes, dadl_copy(cx, d->x));
        d->unlabelled = dadl_along_axes(cx, model->axes, dadl_copy(cx, d->unlabelled));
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

static gsl_matrix *all_scaled(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x)
{
    gsl_matrix *scaled = model->transfer && domain == model->sources
                             ? dadl_transferred(cx, model->transfer, x)
                             : dadl_copy(cx, x);
    dadl_preprocess(cx, dadl_setting(cx, model, "preprocess"), model->preprocess[domain], scaled);
    return scaled;
}

gsl_matrix *dadl_scaled_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                             const gsl_matrix *x)
{
    return dadl_along_axes(cx, model->axes,
                           variable_part(cx, model, all_scaled(cx, model, domain, x)));
}

gsl_matrix *dadl_unscaled_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                               const gsl_matrix *x, const gsl_matrix *z)
{
    const char *steps = dadl_setting(cx, model, "preprocess");
    if (!dadl_preprocess_reversible(cx, steps)) {
        dadl_require_map(cx, model->means);
        dadl_warn(
            cx, "irreversible", NULL,
            "the model's steps %s cannot be undone, so each column is only given the source's "
            "mean; fit it with dadl correct for more",
            steps);
        gsl_matrix *moved = dadl_copy(cx, x);
        dadl_add_row(cx, moved, -1, dadl_rows(cx, model->means, domain, 1));
        dadl_add_row(cx, moved, 1, dadl_rows(cx, model->means, 0, 1));
        return moved;
    }
    if (model->axes) {
        gsl_matrix *part = variable_part(cx, model, all_scaled(cx, model, domain, x));
        dadl_place_on_axes(cx, model->axes, z, part);
        z = part;
    }
    if (model->variable) {
        gsl_matrix *all = all_scaled(cx, model, domain, x);
        dadl_require_shape(cx, z, x->size1, DADL_VARIABLE_COLUMNS);
        for (size_t i = 0; i < z->size1; i++) {
            for (size_t k = 0; k < z->size2; k++) {
                DADL_AT(all, i, model->variable[k]) = DADL_AT(z, i, k);
            }
        }
        z = all;
    }
    gsl_matrix *y =
        dadl_unpreprocessed(cx, steps, model->preprocess[0], z, x, model->preprocess[domain]);
    if (model->means) { /* counts take the source's usual total */
        dadl_require_shape(cx, model->means, model->sources + 1, x->size2);
        const double own = cblas_dasum((int)x->size2, dadl_row(model->means, domain), 1);
        dadl_scale(y, own > 0 ? cblas_dasum((int)x->size2, model->means->data, 1) / own : 1);
    }
    return y;
}

void dadl_archive_scaling(const dadl_archive *a, dadl_model *model)
{
    size_t narrowest = SIZE_MAX;
    DADL_ARCHIVE_ROOM(a, model->preprocess, model->sources + 1);
    for (size_t d = 0; !model->sparse && d <= model->sources; d++) {
        const dadl_archive own = dadl_numbered_section(a, d);
        dadl_archive_matrix(&own, "preprocess", &model->preprocess[d]);
        narrowest = DADL_MIN(narrowest, model->widths[d]);
    }
    dadl_archive_optional(a, "transfer", &model->transfer);
    dadl_archive_optional(a, "step_axes", &model->axes);
    dadl_archive_optional(a, "domain_means", &model->means);
    size_t count = DADL_VARIABLE_COLUMNS;
    if (dadl_archive_has(a, "variable", model->variable)) {
        dadl_archive_indices(a, "variable", &model->variable, &count, narrowest);
    }
    if (count != DADL_VARIABLE_COLUMNS) {
        dadl_fail(a->cx, "the model's variable columns are damaged; fit it again");
    }
}
