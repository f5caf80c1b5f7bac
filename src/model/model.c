#include "model/model.h"

#include "core/parallel.h"
#include "core/text.h"
#include "data/sample.h"
#include "features/preprocess.h"
#include "model/histograms.h"
#include "model/wild.h"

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
    *model = (dadl_model){method, dadl_bundle_new(cx)};
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(method, i)); i++) {
        dadl_set(cx, model, p->name, p->preset);
    }
    return model;
}

dadl_model *dadl_model_like(dadl_context *cx, const dadl_model *model)
{
    dadl_model *copy = dadl_model_new(cx, model->method);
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
    if (problem->sources == 0 || problem->classes < 2) {
        return "adaptation needs at least one source and two classes";
    }
    if (method->needs & (DADL_NEEDS_TARGET_LABELS | DADL_NEEDS_PAIRS) && target->x->size1 == 0) {
        return dadl_format(cx,
                           "%s needs labelled target rows, and there are none; label a few of "
                           "each class, or use a method that needs none",
                           method->name);
    }
    if (problem->shares && !(method->needs & DADL_USES_SHARES)) {
        return dadl_format(cx, "%s cannot use the target's class shares; leave them out",
                           method->name);
    }
    for (size_t d = 0; d < problem->sources; d++) {
        const gsl_matrix *x = problem->domains[d].x;
        if (method->needs & DADL_NEEDS_PAIRS && (problem->domains[d].weights || target->weights)) {
            return dadl_format(cx, "%s pairs rows and cannot weigh them; leave out the weights",
                               method->name);
        }
        if (x->size1 == 0) {
            return dadl_format(cx, "source %zu has no labelled rows; label it or leave it out",
                               d + 1);
        }
        if (method->needs & DADL_NEEDS_EQUAL_WIDTHS && x->size2 != target->x->size2) {
            return dadl_format(cx,
                               "%s needs the same features in every domain, but source %zu has %zu "
                               "and the target has %zu; use sddl or bridge with some target labels",
                               method->name, d + 1, x->size2, target->x->size2);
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
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        domains[d] = problem->domains[d];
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
            dadl_model_note(
                cx, model, "weights",
                dadl_format(cx,
                            "%s takes no weights, so each domain's labelled rows are drawn "
                            "in proportion to them",
                            model->method->name));
        }
    }
    problem->domains = domains;
    require_suitable(cx, model->method, problem);
}

static void train_dense(dadl_context *cx, dadl_model *model, const dadl_problem *raw, gsl_rng *rng)
{
    const dadl_method *method = model->method;
    for (size_t d = 0; d <= raw->sources; d++) {
        if (!dadl_is_finite(raw->domains[d].x) || !dadl_is_finite(raw->domains[d].unlabelled)) {
            dadl_fail(cx, "domain %zu holds a value that is not a finite number", d + 1);
        }
    }
    bool **wild = dadl_find_wild(cx, model, raw);
    const dadl_mark mark = dadl_enter(cx);
    dadl_problem problem = dadl_without_wild(cx, raw, wild);
    const bool histograms = dadl_decide_histograms(cx, model, &problem);
    dadl_leave(cx, mark);
    const char *steps =
        dadl_decide(cx, model, "preprocess",
                    histograms ? method->preprocess_histograms : method->preprocess_others);
    if (histograms && dadl_preprocess_ignores_size(cx, steps)) {
        dadl_spare_large_counts(cx, model, raw, wild);
    }
    problem = dadl_without_wild(cx, raw, wild);
    apply_weights(cx, model, &problem, rng);
    problem.histograms = histograms;
    problem.domains = dadl_scale_domains(cx, model, &problem);
    method->fit(cx, model, &problem, rng);
    dadl_record_wild(cx, model, raw, wild);
}

static bool stays_sparse(dadl_context *cx, const dadl_model *model, const dadl_sparse *all)
{
    const size_t cells = all ? all->rows * all->columns : 0;
    return model->method->fit_sparse && cells > SPARSE_CELLS && all->columns > SPARSE_WIDTH &&
           cells > CELLS_AN_ENTRY * all->starts[all->rows] &&
           (dadl_is(cx, model, "preprocess", "auto")
                ? !dadl_is(cx, model, "scaling", "per-domain") ||
                      !dadl_prefers_shared_scaling(model->method)
                : !dadl_preprocess_learns(cx, dadl_setting(cx, model, "preprocess")));
}

static dadl_sparse *prepared_sparse(dadl_context *cx, const dadl_model *model, const dadl_sparse *x,
                                    size_t first, size_t count)
{
    dadl_sparse *rows = dadl_sparse_rows(cx, x, first, count);
    dadl_preprocess_sparse(cx, dadl_setting(cx, model, "preprocess"), rows);
    return rows;
}

static void train_sparse(dadl_context *cx, dadl_model *model, const dadl_problem *raw, gsl_rng *rng)
{
    dadl_put_number(cx, model->parts, "sparse", 1);
    dadl_model_note(cx, model, "sparse",
                    "the rows are kept sparse, so their columns are not standardised");
    dadl_problem problem = *raw;
    apply_weights(cx, model, &problem, rng);
    dadl_decide(cx, model, "histograms", "false");
    problem.histograms = dadl_flag(cx, model, "histograms");
    dadl_decide(cx, model, "preprocess", "none");
    problem.sparse = prepared_sparse(cx, model, raw->sparse, 0, raw->sparse->rows);
    model->method->fit_sparse(cx, model, &problem, rng);
}

void dadl_train(dadl_context *cx, dadl_model *model, const dadl_problem *problem, uint64_t seed)
{
    const dadl_method *method = model->method;
    const dadl_mark mark = dadl_enter(cx);
    require_suitable(cx, method, problem);
    gsl_matrix *widths = dadl_zeros(cx, 1, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        widths->data[d] = (double)dadl_width(problem, d);
    }
    dadl_put(cx, model->parts, "widths", widths);
    dadl_put_number(cx, model->parts, "version", method->version);
    dadl_put_number(cx, model->parts, "classes", (double)problem->classes);

    const bool sparse = stays_sparse(cx, model, problem->sparse);
    const bool shared =
        dadl_prefers_shared_scaling(method) && dadl_is(cx, model, "preprocess", "auto");
    dadl_decide(cx, model, "scaling", shared ? "shared" : "per-domain");
    if (sparse) {
        train_sparse(cx, model, problem, dadl_rng(cx, seed));
    } else {
        const dadl_problem dense = dadl_densified(cx, problem);
        train_dense(cx, model, &dense, dadl_rng(cx, seed));
    }
    dadl_leave(cx, mark);
}

static void require_width(dadl_context *cx, const dadl_model *model, size_t domain, size_t given)
{
    if (domain > dadl_sources(cx, model)) {
        dadl_fail(cx, "the model has no domain %zu", domain + 1);
    }
    const double width = dadl_get(cx, model->parts, "widths")->data[domain];
    if ((double)given != width) {
        dadl_fail(cx, "the rows have %zu features, but the model was fitted on %.0f", given, width);
    }
}

static bool is_sparse(const dadl_model *model)
{
    return model->method->score_sparse && dadl_find(model->parts, "sparse");
}

gsl_matrix *dadl_prepare(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    require_width(cx, model, domain, x->size2);
    return dadl_scaled_rows(cx, model, domain, x);
}

/* The rows are in one of the two forms. */
typedef struct {
    const dadl_model *model;
    const gsl_matrix *dense;
    const dadl_sparse *sparse;
    gsl_matrix *scores;
} scoring;

static void score_dense(dadl_context *cx, const dadl_model *model, const gsl_matrix *x,
                        gsl_matrix *scores)
{
    const bool *wild = dadl_wild_rows(cx, model, x);
    const gsl_matrix *tame = dadl_flagged_rows(cx, x, wild, false);
    if (tame->size1 == 0) {
        return;
    }
    const gsl_matrix *found =
        model->method->score(cx, model, dadl_scaled_rows(cx, model, dadl_sources(cx, model), tame));
    dadl_require_shape(cx, found, tame->size1, scores->size2);
    for (size_t i = 0, at = 0; i < x->size1; i++) {
        if (!wild[i]) {
            memcpy(dadl_row(scores, i), dadl_row(found, at++), scores->size2 * sizeof(double));
        }
    }
}

static void score_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const scoring *s = argument;
    const dadl_model *model = s->model;
    gsl_matrix *scores = dadl_rows(cx, s->scores, first, count);
    if (is_sparse(model)) {
        const dadl_sparse *x =
            s->sparse ? s->sparse : dadl_sparse_of(cx, dadl_rows(cx, s->dense, first, count));
        x = prepared_sparse(cx, model, x, s->sparse ? first : 0, count);
        dadl_assign(cx, scores, model->method->score_sparse(cx, model, x));
    } else {
        score_dense(cx, model,
                    s->sparse ? dadl_dense_rows(cx, s->sparse, first, count)
                              : dadl_rows(cx, s->dense, first, count),
                    scores);
    }
}

static gsl_matrix *score_all(dadl_context *cx, scoring s, size_t rows, size_t width)
{
    require_width(cx, s.model, dadl_sources(cx, s.model), width);
    s.scores = dadl_zeros(cx, rows, dadl_classes(cx, s.model));
    const bool written_out = s.sparse && !is_sparse(s.model);
    const size_t block = written_out ? BLOCK_VALUES / DADL_MAX(width, 1) : SCORE_BLOCK;
    dadl_parallel(cx, rows, DADL_MAX(DADL_MIN(block, SCORE_BLOCK), 1), score_block, &s);
    if (!dadl_is_finite(s.scores)) {
        dadl_fail(cx, "%s gave a score that is not finite; bring the features to a moderate scale",
                  s.model->method->name);
    }
    return s.scores;
}

gsl_matrix *dadl_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    return score_all(cx, (scoring){model, .dense = x}, x->size1, x->size2);
}

gsl_matrix *dadl_score_sparse(dadl_context *cx, const dadl_model *model, const dadl_sparse *x)
{
    return score_all(cx, (scoring){model, .sparse = x}, x->rows, x->columns);
}

gsl_matrix *dadl_score_within(dadl_context *cx, const dadl_model *model,
                              const dadl_problem *problem, const gsl_matrix *x)
{
    return problem->sparse
               ? dadl_score_sparse(cx, model, dadl_numbered_rows(cx, problem->sparse, x))
               : dadl_score(cx, model, x);
}

gsl_matrix *dadl_embed_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x)
{
    if (!model->method->embed) {
        dadl_fail(cx, "%s learns no shared space; fit a method that does, such as sddl or bridge",
                  model->method->name);
    }
    if (is_sparse(model)) {
        dadl_fail(cx, "%s learns no shared space from sparse rows; fit it on fewer features",
                  model->method->name);
    }
    return model->method->embed(cx, model, domain, dadl_prepare(cx, model, domain, x));
}
