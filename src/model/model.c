#include "model/model.h"

#include "core/labels.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/text.h"
#include "data/sample.h"
#include "features/preprocess.h"
#include "features/transfer.h"
#include "model/histograms.h"

#include <gsl/gsl_statistics_double.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    SCORE_BLOCK = 512,      /* rows scored at a time, which bounds a kernel method's memory */
    BLOCK_VALUES = 1 << 22, /* of sparse rows written out at a time: 32 MB */

    /* Sparse rows stay so only if they are wider and more than this, and emptier.  Others are
     * cheap to write out, and then give the same answers as they would from any other format. */
    SPARSE_WIDTH = 2000,
    SPARSE_CELLS = 10000000,
    CELLS_AN_ENTRY = 10,
};

dadl_model *dadl_model_new(dadl_context *cx, const dadl_method *method)
{
    dadl_model *model = DADL_NEW(cx, dadl_model, 1);
    *model = (dadl_model){method,
                          DADL_NEW(cx, const char *, dadl_parameter_count(method) + 1),
                          .temperature = 1,
                          .traces = dadl_bundle_new(cx),
                          .guesses = dadl_bundle_new(cx),
                          .details = dadl_bundle_new(cx),
                          .memory = dadl_bundle_new(cx)};
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(method, i)); i++) {
        dadl_set(cx, model, p->name, p->preset);
    }
    return model;
}

dadl_model *dadl_model_like(dadl_context *cx, const dadl_model *model)
{
    dadl_model *copy = dadl_model_new(cx, model->method);
    copy->scores_only = model->scores_only;
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(model->method, i)); i++) {
        dadl_set(cx, copy, p->name, dadl_setting(cx, model, p->name));
    }
    return copy;
}

const char *dadl_unsuitable(dadl_context *cx, const dadl_method *method,
                            const dadl_problem *problem)
{
    const dadl_domain *target = dadl_target(problem);
    const size_t width = dadl_width(problem, problem->sources);
    const bool regresses = method->needs & DADL_REGRESSES;
    if (regresses && !dadl_is_regression(problem->classes)) {
        return dadl_format(cx,
                           "%s predicts a number; name its column with " DADL_OPTION("response"),
                           method->name);
    }
    if (problem->sources == 0 || (problem->classes < 2 && !regresses)) {
        return "adaptation needs at least one source and two classes";
    }
    if (method->transfer && !problem->standards && (target->x->size1 == 0 || regresses)) {
        return dadl_format(cx,
                           "%s needs samples that were measured in both domains%s; name their "
                           "column with " DADL_OPTION("pairs"),
                           method->name, regresses ? "" : ", or labelled target rows");
    }
    if (method->needs & (DADL_NEEDS_TARGET_LABELS | DADL_NEEDS_PAIRS) && !method->transfer &&
        target->x->size1 == 0) {
        return dadl_format(cx,
                           "%s needs labelled target rows, and there are none; label a few%s, "
                           "or use a method that needs none",
                           method->name, regresses ? "" : " of each class");
    }
    if (problem->shares && !(method->needs & DADL_USES_SHARES)) {
        return dadl_format(cx, "%s cannot use the target's class shares; leave them out",
                           method->name);
    }
    for (size_t d = 0; d < problem->sources; d++) {

        if (method->needs & DADL_NEEDS_PAIRS && (problem->domains[d].weights || target->weights)) {
            return dadl_format(cx, "%s pairs rows and cannot weigh them; leave out the weights",
                               method->name);
        }
        if (problem->domains[d].x->size1 == 0) {
            return dadl_format(cx, "source %zu has no labelled rows; label it or leave it out",
                               d + 1);
        }
        if (method->needs & DADL_NEEDS_EQUAL_WIDTHS && dadl_width(problem, d) != width) {
            return dadl_format(cx,
                               "%s needs the same features in every domain, but source %zu has %zu "
                               "and the target has %zu; use sddl or bridge with some target labels",
                               method->name, d + 1, dadl_width(problem, d), width);
        }
    }
    return NULL;
}

static void require_suitable(dadl_context *cx, const dadl_method *method,
                             const dadl_problem *problem)
{
    const char *obstacle = dadl_unsuitable(cx, method, problem);
    if (obstacle) {
        dadl_fail(cx, "%s", obstacle);
    }
}

/* Leaves out rows of no weight, and draws the rest for a method that cannot weigh them. */
static void apply_weights(dadl_context *cx, dadl_model *model, dadl_problem *problem, gsl_rng *rng)
{
    dadl_domain *domains = dadl_own_domains(cx, problem);
    for (size_t d = 0; d <= problem->sources; d++) {
        if (!domains[d].weights) {
            continue;
        }
        bool *counts = DADL_NEW(cx, bool, domains[d].x->size1);
        for (size_t i = 0; i < domains[d].x->size1; i++) {
            counts[i] = domains[d].weights[i] > 0;
        }
        domains[d] = dadl_flagged(cx, &domains[d], counts, true);
        if (!(model->method->needs & DADL_USES_WEIGHTS)) {
            domains[d] = dadl_unweighted(cx, rng, domains[d]);
            dadl_note(cx, "weights", NULL,
                      "%s takes no weights, so each domain's labelled rows are drawn "
                      "in proportion to them",
                      model->method->name);
        }
    }
    require_suitable(cx, model->method, problem);
}

/* Of the labelled rows that the method learns from. */
static const gsl_matrix *count_classes(dadl_context *cx, unsigned needs,
                                       const dadl_problem *problem)
{
    gsl_matrix *counts = dadl_zeros(cx, 1, problem->classes);
    const size_t end = problem->sources + !(needs & DADL_IGNORES_TARGET_LABELS);
    for (size_t d = needs & DADL_IGNORES_SOURCES ? problem->sources : 0; d < end; d++) {
        for (size_t i = 0; i < problem->domains[d].x->size1; i++) {
            counts->data[problem->domains[d].y[i]]++;
        }
    }
    return counts;
}

/* The method never saw the outliers, so its guesses get -1 in their places. */
static void place_guesses(dadl_context *cx, dadl_bundle *guesses, const bool *outliers, size_t rows)
{
    for (size_t k = 0; k < guesses->count; k++) {
        const gsl_matrix *made = guesses->entries[k]->matrix;
        gsl_matrix *all = dadl_zeros(cx, made->size1, rows);
        for (size_t round = 0; round < all->size1; round++) {
            for (size_t i = 0, at = 0; i < rows; i++) {
                DADL_AT(all, round, i) =
                    outliers[i] || at == made->size2 ? -1 : DADL_AT(made, round, at++);
            }
        }
        dadl_put(cx, guesses, guesses->entries[k]->name, all);
    }
}

/* By the sources' responses, so that no method depends on their units. */
static void standardise_responses(dadl_context *cx, dadl_model *model, dadl_problem *problem)
{
    dadl_domain *domains = dadl_own_domains(cx, problem);
    gsl_matrix *all = dadl_source_responses(cx, problem);
    model->centre = gsl_stats_mean(all->data, 1, all->size1);
    const double spread = gsl_stats_absdev_m(all->data, 1, all->size1, model->centre);
    for (size_t i = 0; spread > 0 && i < all->size1; i++) { /* whose squares cannot overflow */
        all->data[i] = (all->data[i] - model->centre) / spread;
    }
    model->spread = spread > 0 ? spread * sqrt(dadl_norm2(all) / (double)all->size1) : 1;
    for (size_t d = 0; d <= problem->sources; d++) {
        gsl_matrix *y = dadl_responses(cx, &domains[d], 1);
        for (size_t i = 0; i < y->size1; i++) {
            y->data[i] = (y->data[i] - model->centre) / model->spread;
        }
        domains[d].values = y->data;
    }
}

/* Where every row will be scaled to one size, a large count is no outlier. */
static void spare_large_counts(dadl_context *cx, dadl_model *model, const char *steps)
{
    if (dadl_preprocess_ignores_size(cx, steps) && model->outliers.which == DADL_ALL_FAR_ROWS) {
        model->outliers.which = DADL_NEGATIVE_FAR_ROWS;
    }
}

static void train_dense(dadl_context *cx, dadl_model *model, const dadl_problem *raw, gsl_rng *rng)
{
    const dadl_method *method = model->method;
    for (size_t d = 0; d <= raw->sources; d++) {
        if (!dadl_is_finite(raw->domains[d].x) || !dadl_is_finite(raw->domains[d].unlabelled)) {
            dadl_fail(cx, "domain %zu holds a value that is not a finite number", d + 1);
        }
    }
    model->outliers = dadl_fit_outlier_rule(cx, raw, dadl_is(cx, model, "wild", "drop"));
    const dadl_mark mark = dadl_enter(cx);
    dadl_problem problem =
        dadl_without_outliers(cx, raw, dadl_outliers_of(cx, &model->outliers, raw));
    const bool counts = dadl_decide_preprocess(cx, model, &problem);
    dadl_leave(cx, mark);
    if (counts) {
        spare_large_counts(cx, model, dadl_setting(cx, model, "preprocess"));
    }
    bool **outliers = dadl_outliers_of(cx, &model->outliers, raw);
    problem = dadl_without_outliers(cx, raw, outliers);
    apply_weights(cx, model, &problem, rng);
    if (dadl_is_regression(problem.classes)) {
        standardise_responses(cx, model, &problem);
    }
    problem.histograms = dadl_flag(cx, model, "histograms");
    problem.domains = dadl_scale_domains(cx, model, &problem);
    model->class_counts = count_classes(cx, method->needs, &problem);
    method->fit(cx, model, &problem, rng);
    const dadl_domain *target = dadl_target(raw);
    place_guesses(cx, model->guesses, outliers[raw->sources] + target->x->size1,
                  target->unlabelled->size1);
}

static bool stays_sparse(dadl_context *cx, const dadl_model *model, const dadl_problem *problem)
{
    size_t cells = 0;
    size_t entries = 0;
    for (const dadl_domain *d = problem->domains; d <= dadl_target(problem) && d->sparse_x; d++) {
        cells += dadl_row_count(d) * d->sparse_x->columns;
        entries += d->sparse_x->starts[d->x->size1];
        entries += d->sparse_unlabelled->starts[d->unlabelled->size1];
    }
    return model->method->fit_sparse && !problem->standards && cells > SPARSE_CELLS &&
           model->widths[0] > SPARSE_WIDTH && cells > CELLS_AN_ENTRY * entries &&
           (dadl_is(cx, model, "preprocess", "auto")
                ? !dadl_is(cx, model, "scaling", "per-domain") ||
                      !dadl_prefers_shared_scaling(model->method)
                : dadl_preprocess_keeps_zeros(cx, dadl_setting(cx, model, "preprocess")));
}

static dadl_sparse *prepared_sparse(dadl_context *cx, const dadl_model *model, const dadl_sparse *x)
{
    dadl_sparse *rows = dadl_sparse_rows(cx, x, 0, x->rows);
    dadl_preprocess_sparse(cx, dadl_setting(cx, model, "preprocess"), rows);
    return rows;
}

static void train_sparse(dadl_context *cx, dadl_model *model, const dadl_problem *raw, gsl_rng *rng)
{
    dadl_note(cx, "sparse", NULL,
              "the rows are kept sparse, so their columns are not standardised");
    model->outliers = dadl_fit_outlier_rule(cx, raw, dadl_is(cx, model, "wild", "drop"));
    spare_large_counts(cx, model, dadl_decide(cx, model, "preprocess", "none"));
    dadl_problem problem =
        dadl_without_outliers(cx, raw, dadl_outliers_of(cx, &model->outliers, raw));
    apply_weights(cx, model, &problem, rng);
    dadl_decide(cx, model, "histograms", "false");
    problem.histograms = dadl_flag(cx, model, "histograms");
    for (dadl_domain *d = dadl_own_domains(cx, &problem); d <= dadl_target(&problem); d++) {
        d->sparse_x = prepared_sparse(cx, model, d->sparse_x);
        d->sparse_unlabelled = prepared_sparse(cx, model, d->sparse_unlabelled);
    }
    model->class_counts = count_classes(cx, model->method->needs, &problem);
    model->method->fit_sparse(cx, model, &problem, rng);
}

/* All that training finds. */
static void archive_learned(const dadl_archive *a, dadl_model *model)
{
    size_t domains = model->sources + 1;
    dadl_archive_count(a, "classes", &model->classes);
    dadl_archive_indices(a, "widths", &model->widths, &domains, INT_MAX);
    if (domains < 2 || model->classes > DADL_MAX_CLASSES) {
        dadl_fail(a->cx, "the model's domains or classes are damaged; fit it again");
    }
    model->sources = domains - 1;
    dadl_archive_marker(a, "sparse", &model->sparse);
    dadl_archive_marker(a, "updatable", &model->updatable);
    dadl_archive_marker(a, "holds_rows", &model->holds_rows);
    model->sparse = model->sparse && model->method->score_sparse;
    dadl_archive_outlier_rule(a, &model->outliers, domains);
    dadl_archive_scaling(a, model);
    dadl_archive_optional(a, "seen", &model->class_counts);
    dadl_archive_optional(a, "shares", &model->shares);
    if (dadl_archive_has(a, "share_estimate", model->share_estimate)) {
        dadl_archive_shaped(a, "share_estimate", &model->share_estimate, 3, model->classes);
    }
    if (dadl_is_regression(model->classes)) {
        dadl_archive_number(a, "response_centre", &model->centre);
        dadl_archive_number(a, "response_spread", &model->spread);
        dadl_archive_number(a, "source_margin", &model->margins[0]);
        dadl_archive_number(a, "target_margin", &model->margins[1]);
    }
    model->state = dadl_archive_room(a, model->state, 1, model->method->state_size);
    model->method->archive(a, model);
}

void dadl_archive_model(const dadl_archive *a, dadl_model *model)
{
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(model->method, i)); i++) {
        const char *value = model->settings[i];
        dadl_archive_optional_text(a, dadl_format(a->cx, "set_%s", p->name), &value);
        dadl_set(a->cx, model, p->name, value);
    }
    archive_learned(a, model);
    dadl_archive_number(a, "temperature", &model->temperature);
    dadl_archive_marker(a, "calibrated", &model->calibrated);
    if (dadl_archive_has(a, "mean_probabilities", model->priors)) {
        dadl_archive_shaped(a, "mean_probabilities", &model->priors, 1, model->classes);
    }
    if (!(model->temperature > 0)) {
        dadl_fail(a->cx, "the model's temperature is not positive; fit it again");
    }
    for (size_t k = 0; !a->reading && k < model->traces->count; k++) {
        dadl_entry *e = model->traces->entries[k];
        dadl_archive_matrix(a, dadl_format(a->cx, "trace_%s", e->name), &e->matrix);
    }
    for (size_t k = 0; !a->reading && k < model->details->count; k++) {
        dadl_archive_matrix(a, model->details->entries[k]->name,
                            &model->details->entries[k]->matrix);
    }
}

void dadl_train(dadl_context *cx, dadl_model *model, const dadl_problem *problem, uint64_t seed)
{
    const dadl_method *method = model->method;
    const dadl_mark mark = dadl_enter(cx);
    require_suitable(cx, method, problem);
    size_t *widths = DADL_NEW(cx, size_t, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        widths[d] = dadl_width(problem, d);
    }
    model->widths = widths;
    model->sources = problem->sources;
    model->classes = problem->classes;
    model->state = dadl_alloc(cx, 1, method->state_size);
    model->sparse = stays_sparse(cx, model, problem);

    const bool shared =
        dadl_prefers_shared_scaling(method) && dadl_is(cx, model, "preprocess", "auto");
    dadl_decide(cx, model, "scaling", shared ? "shared" : "per-domain");
    if (model->sparse) {
        train_sparse(cx, model, problem, dadl_rng(cx, seed));
    } else {
        const dadl_problem dense = dadl_densified(cx, problem);
        train_dense(cx, model, &dense, dadl_rng(cx, seed));
    }
    /* What was learned moves to the model's own memory, and the rest of the work is released. */
    archive_learned(&(dadl_archive){cx, model->memory, .reading = false}, model);
    dadl_leave(cx, mark);
    archive_learned(&(dadl_archive){cx, model->memory, .reading = true}, model);
}

dadl_model *dadl_train_quietly(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                               uint64_t seed)
{
    dadl_log *log = dadl_listen(cx, NULL);
    dadl_train(cx, model, problem, seed);
    dadl_listen(cx, log);
    return model;
}

dadl_model *dadl_trained_like(dadl_context *cx, const dadl_model *model,
                              const dadl_problem *problem, uint64_t seed)
{
    dadl_model *copy = dadl_model_like(cx, model);
    copy->scores_only = true;
    return dadl_train_quietly(cx, copy, problem, seed);
}

static void require_width(dadl_context *cx, const dadl_model *model, size_t domain, size_t given)
{
    if (domain > model->sources) {
        dadl_fail(cx, "the model has no domain %zu", domain + 1);
    }
    if (given != model->widths[domain]) {
        dadl_fail(cx, "the rows have %zu features, but the model was fitted on %zu", given,
                  model->widths[domain]);
    }
}

gsl_matrix *dadl_prepare(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    require_width(cx, model, domain, x->size2);
    return dadl_scaled_rows(cx, model, domain, x);
}

/* Raw rows of the target in the form that the model's method takes. */
static dadl_rowset in_form(dadl_context *cx, const dadl_model *model, dadl_rowset x)
{
    return model->sparse ? dadl_sparse_rowset(cx, dadl_as_sparse(cx, x))
                         : dadl_dense_rowset(dadl_as_dense(cx, x));
}

static dadl_rowset prepared_rows(dadl_context *cx, const dadl_model *model, dadl_rowset x)
{
    return model->sparse ? dadl_sparse_rowset(cx, prepared_sparse(cx, model, x.sparse))
                         : dadl_dense_rowset(dadl_prepare(cx, model, model->sources, x.dense));
}

static dadl_domain changed(dadl_context *cx, const dadl_model *model, dadl_domain d,
                           dadl_rowset (*change)(dadl_context *, const dadl_model *, dadl_rowset))
{
    const dadl_rowset labelled = change(cx, model, dadl_labelled_rows(&d));
    d.x = labelled.dense;
    d.sparse_x = labelled.sparse;
    dadl_set_unlabelled(&d, change(cx, model, dadl_unlabelled_rows(&d)));
    return d;
}

/* What is ordinary in the batch is so from now on. */
static dadl_domain without_outliers(dadl_context *cx, dadl_model *model, const dadl_domain *batch)
{
    const dadl_problem alone = {batch, 0, model->classes};
    const gsl_matrix *scale = dadl_fit_outlier_rule(cx, &alone, false).scales[0];
    if (scale && model->outliers.scales) {
        const size_t size = sizeof(const gsl_matrix *);
        model->outliers.scales = memcpy(dadl_alloc(cx, model->sources + 1, size),
                                        model->outliers.scales, (model->sources + 1) * size);
        model->outliers.scales[model->sources] = scale;
    }
    return *dadl_without_outliers(cx, &alone, dadl_outliers_of(cx, &model->outliers, &alone))
                .domains;
}

dadl_model *dadl_updated(dadl_context *cx, const dadl_model *model, const dadl_domain *batch,
                         const size_t *places, size_t classes, uint64_t seed)
{
    const size_t size = model->method->state_size;
    const size_t former = model->classes;
    dadl_model *next = DADL_NEW(cx, dadl_model, 1);
    *next = *model;
    next->state = memcpy(dadl_alloc(cx, 1, size), model->state, size);
    next->traces = dadl_bundle_new(cx);
    next->details = dadl_bundle_new(cx);
    next->classes = classes;

    require_width(cx, model, model->sources, dadl_rowset_width(dadl_labelled_rows(batch)));
    dadl_domain rows = changed(cx, model, *batch, in_form);
    rows = changed(cx, model, without_outliers(cx, next, &rows), prepared_rows);
    if (dadl_is_regression(classes)) {
        gsl_matrix *y = dadl_responses(cx, &rows, 1);
        for (size_t i = 0; i < y->size1; i++) {
            y->data[i] = (y->data[i] - model->centre) / model->spread;
        }
        rows.values = y->data;
    }
    const gsl_matrix *placing = dadl_one_hot(cx, places, former, classes);
    const bool stays = dadl_row_count(batch) == 0;
    next->priors = model->priors ? dadl_mul(cx, model->priors, placing) : NULL;
    next->shares = stays && model->shares ? dadl_mul(cx, model->shares, placing) : NULL;
    next->share_estimate =
        stays && model->share_estimate ? dadl_mul(cx, model->share_estimate, placing) : NULL;
    if (model->class_counts) {
        gsl_matrix *counts = dadl_count_labels(cx, rows.y, rows.x->size1, classes);
        dadl_gemm(cx, "NN", 1, model->class_counts, placing, 1, counts);
        next->class_counts = counts;
    }
    model->method->update(cx, next, &rows, places, former, dadl_rng(cx, seed));
    return next;
}

typedef struct {
    const dadl_model *model;
    size_t domain;
    dadl_rowset x;
    gsl_matrix *scores;
} scoring;

static void score_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const scoring *s = argument;
    const dadl_model *model = s->model;
    dadl_rowset x = dadl_rowset_block(cx, s->x, first, count);
    x = model->sparse ? x : dadl_dense_rowset(dadl_as_dense(cx, x));
    const bool *outliers = dadl_outliers(cx, &model->outliers, x);
    x = dadl_ordinary_rows(cx, x, outliers);
    if (x.dense->size1 == 0) {
        return;
    }
    gsl_matrix *found =
        model->sparse ? model->method->score_sparse(
                            cx, model, s->domain, prepared_sparse(cx, model, dadl_as_sparse(cx, x)))
                      : model->method->score(cx, model, s->domain,
                                             dadl_scaled_rows(cx, model, s->domain, x.dense));
    dadl_require_shape(cx, found, x.dense->size1, model->classes);
    dadl_rule_out_unseen(cx, model->class_counts, found);
    for (size_t i = 0, at = 0; i < count; i++) {
        if (!outliers[i]) {
            memcpy(dadl_row(s->scores, first + i), dadl_row(found, at++),
                   model->classes * sizeof(double));
        }
    }
}

gsl_matrix *dadl_score_rows(dadl_context *cx, const dadl_model *model, size_t domain, dadl_rowset x)
{
    const size_t width = dadl_rowset_width(x);
    require_width(cx, model, domain, width);
    scoring s = {model, domain, x, dadl_zeros(cx, x.dense->size1, model->classes)};
    const bool written_out = x.sparse && !model->sparse;
    const size_t block = written_out ? BLOCK_VALUES / DADL_MAX(width, 1) : SCORE_BLOCK;
    dadl_parallel(cx, x.dense->size1, DADL_MAX(DADL_MIN(block, SCORE_BLOCK), 1), score_block, &s);
    for (size_t i = 0; dadl_is_regression(model->classes) && i < s.scores->size1; i++) {
        s.scores->data[i] = model->centre + model->spread * s.scores->data[i];
    }
    if (!dadl_is_finite(s.scores)) {
        dadl_fail(cx, "%s gave a score that is not finite; bring the features to a moderate scale",
                  model->method->name);
    }
    return s.scores;
}

gsl_matrix *dadl_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    return dadl_score_rows(cx, model, model->sources, dadl_dense_rowset(x));
}

gsl_matrix *dadl_embed_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x)
{
    if (!model->method->embed) {
        dadl_fail(cx, "%s learns no shared space; fit a method that does, such as sddl or bridge",
                  model->method->name);
    }
    if (model->sparse) {
        dadl_fail(cx, "%s learns no shared space from sparse rows; fit it on fewer features",
                  model->method->name);
    }
    return model->method->embed(cx, model, domain, dadl_prepare(cx, model, domain, x));
}

gsl_matrix *dadl_correct_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x)
{
    require_width(cx, model, domain, x->size2);
    if (model->transfer && domain == model->sources) {
        return dadl_transferred(cx, model->transfer, x);
    }
    if (!model->transfer && (!model->method->correct || model->sparse)) {
        dadl_fail(cx,
                  "this model of %s maps no rows to the source's%s; fit one that does with dadl "
                  "correct, or use " DADL_OPTION("pairs"),
                  model->method->name, model->sparse ? ", as it kept them sparse" : "");
    }
    if (model->widths[0] != x->size2) {
        dadl_fail(cx,
                  "the source has %zu features and these rows have %zu, so there is none to "
                  "correct them to; use dadl embed",
                  model->widths[0], x->size2);
    }
    if (!model->method->correct || (domain == 0 && model->sources == 1)) {
        return dadl_copy(cx, x);
    }
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *z = dadl_scaled_rows(cx, model, domain, x);
    z = model->method->correct(cx, model, domain, z);
    return dadl_keep(cx, mark, dadl_unscaled_rows(cx, model, domain, x, z));
}
