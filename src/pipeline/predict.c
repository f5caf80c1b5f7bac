#include "pipeline/predict.h"

#include "core/labels.h"
#include "core/text.h"
#include "core/wording.h"
#include "data/names.h"
#include "features/sketch.h"
#include "model/calibration.h"
#include "model/intervals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rows written out at a time, which bounds the memory for wide ones. */
enum { BLOCK = 1024 };

/* The count of the domains if none has that name.  Nameless sources are "source 1" and so on. */
static size_t domain_named(const dadl_fitted *fitted, const char *name)
{
    static const char SOURCE[] = "source ";
    if (!fitted->names && strncmp(name, SOURCE, strlen(SOURCE)) == 0 &&
        dadl_is_count(name + strlen(SOURCE))) {
        const size_t d = strtoul(name + strlen(SOURCE), NULL, 10) - 1;
        return d < fitted->sources ? d : fitted->sources + fitted->targets;
    }
    size_t d = fitted->names && *name ? 0 : fitted->sources + fitted->targets;
    while (d < fitted->sources + fitted->targets && strcmp(fitted->names[d], name) != 0) {
        d++;
    }
    return d;
}

size_t dadl_usual_domain(dadl_context *cx, const dadl_fitted *fitted, const dadl_options *options,
                         const char *path)
{
    const size_t count = fitted->sources + fitted->targets;
    size_t d = domain_named(fitted, options->as ? options->as : path);
    if (d == count && options->as) {
        d = dadl_is_count(options->as) ? strtoul(options->as, NULL, 10) - 1 : count;
    }
    if (d >= count && options->as) {
        dadl_fail(cx,
                  "the model has no domain '%.80s'; give " DADL_OPTION(
                      "as") " a number from 1 to %zu%s%s",
                  options->as, count, fitted->names ? ", or one of " : "",
                  fitted->names ? dadl_listed(cx, fitted->names, count) : "");
    }
    return d < count ? d : fitted->sources;
}

static size_t *domains_of_rows(dadl_context *cx, const dadl_fitted *fitted,
                               const dadl_options *options, const dadl_table *table, size_t domain)
{
    const size_t count = fitted->sources + fitted->targets;
    const bool open = domain == fitted->sources && !options->as;
    const bool unsure = open && fitted->targets > 1 && domain_named(fitted, table->path) == count;
    domain =
        domain == fitted->sources ? dadl_usual_domain(cx, fitted, options, table->path) : domain;
    size_t *domains = DADL_NEW(cx, size_t, dadl_table_rows(table));
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        const size_t own = open && table->domains ? domain_named(fitted, table->domains[i]) : count;
        if (own == count && unsure) {
            dadl_fail(cx,
                      "%s: row %zu could be of any of the model's targets, %s; say which "
                      "with " DADL_OPTION("as"),
                      table->path, i + 1,
                      dadl_listed(cx, fitted->names + fitted->sources, fitted->targets));
        }
        domains[i] = own < count ? own : domain;
    }
    return domains;
}

dadl_routed dadl_route(dadl_context *cx, const dadl_fitted *fitted, const dadl_options *options,
                       const dadl_table *table, size_t domain)
{
    const size_t count = fitted->sources + fitted->targets;
    const size_t rows = dadl_table_rows(table);
    dadl_routed routed = {fitted, *table,
                          .batches = DADL_NEW(cx, dadl_batch, DADL_MIN(count, rows))};
    const gsl_matrix *seen = fitted->adapted->model->class_counts;
    routed.criterion = dadl_criterion_of(cx, options, &fitted->classes,
                                         seen && seen->size1 * seen->size2 == 2 ? seen->data : NULL,
                                         &fitted->decision);
    routed.decision =
        options->threshold || options->balanced ? routed.criterion.decision : fitted->decision;
    dadl_unlabel(cx, &routed.table,
                 options->unlabelled ? options->unlabelled : fitted->reading.unlabelled);
    if (!dadl_is_regression(fitted->classes.count)) {
        dadl_respell_labels(cx, &routed.table, 1, fitted->classes);
    }
    const size_t *domains = domains_of_rows(cx, fitted, options, table, domain);
    const size_t *sizes = dadl_class_counts(cx, domains, rows, count);
    for (size_t d = 0; d < count; d++) {
        if (sizes[d] == 0) {
            continue;
        }
        size_t *places = DADL_NEW(cx, size_t, sizes[d]);
        for (size_t i = 0, at = 0; at < sizes[d]; i++) {
            places[at] = i;
            at += domains[i] == d;
        }
        const dadl_table own = sizes[d] == rows
                                   ? routed.table
                                   : dadl_table_pick_rows(cx, &routed.table, places, sizes[d]);
        const size_t within = DADL_MIN(d, fitted->sources);
        routed.batches[routed.count++] =
            (dadl_batch){d, &fitted->adapted[d - within], within,
                         dadl_encode(cx, fitted->encoder, d, &own), places};
    }
    return routed;
}

const dadl_batch *dadl_target_batch(dadl_context *cx, const dadl_routed *routed)
{
    const dadl_batch *batch = &routed->batches[routed->count - 1];
    if (routed->count > 1 && batch[-1].domain >= routed->fitted->sources) {
        dadl_fail(cx, "%s: has rows of several targets; pick one with " DADL_OPTION("to"),
                  routed->table.path);
    }
    return batch;
}

/* Puts a batch's rows in their places of `all`, which is made for the first batch. */
static gsl_matrix *placed(dadl_context *cx, const dadl_routed *routed, const dadl_batch *batch,
                          gsl_matrix *own, gsl_matrix *all)
{
    if (routed->count == 1) {
        return own;
    }
    all = all ? all : dadl_zeros(cx, dadl_table_rows(&routed->table), own->size2);
    dadl_require_shape(cx, own, own->size1, all->size2);
    for (size_t i = 0; i < own->size1; i++) {
        memcpy(dadl_row(all, batch->places[i]), dadl_row(own, i), own->size2 * sizeof(double));
    }
    return all;
}

/* Returns their flags. */
static bool *name_unanswered(dadl_context *cx, const dadl_routed *routed, const dadl_batch *batch,
                             const gsl_matrix *scores)
{
    const dadl_model *model = batch->adapted->model;
    const bool regression = dadl_is_regression(model->classes);
    bool *flags = DADL_NEW(cx, bool, scores->size1);
    const dadl_mark mark = dadl_enter(cx);
    const dadl_rowset x = dadl_table_rowset(cx, &batch->rows);
    const dadl_mark each = dadl_enter(cx);
    for (size_t i = 0; i < scores->size1; i++) {
        const double *row = dadl_row(scores, i);
        if (regression ? *row == model->centre : dadl_dot(row, row, scores->size2) == 0) {
            flags[i] = *dadl_outliers(cx, &model->outliers, dadl_rowset_block(cx, x, i, 1));
            dadl_leave(cx, each);
        }
    }
    dadl_name_outliers(cx, &batch->rows, flags, routed->passed, batch->places,
                       regression ? "got the mean response for want of an answer"
                                  : "got the first class for want of an answer");
    dadl_leave(cx, mark);
    return flags;
}

/* One end of the intervals, on the given side of the values. */
static gsl_matrix *bounds(dadl_context *cx, const dadl_batch *batch, const gsl_matrix *values,
                          const bool *unanswered, double side)
{
    const dadl_model *model = batch->adapted->model;
    const double margin = model->margins[batch->within == model->sources];
    gsl_matrix *ends = dadl_copy(cx, values);
    for (size_t i = 0; i < ends->size1; i++) {
        ends->data[i] +=
            side * model->spread * (unanswered[i] ? fmax(margin, DADL_IGNORANT_MARGIN) : margin);
    }
    return ends;
}

dadl_answers dadl_answer(dadl_context *cx, const dadl_routed *routed)
{
    dadl_answers all = {.classes = DADL_NEW(cx, size_t, dadl_table_rows(&routed->table))};
    for (const dadl_batch *b = routed->batches; b < routed->batches + routed->count; b++) {
        const dadl_model *model = b->adapted->model;
        gsl_matrix *scores = dadl_score_rows(cx, model, b->within, dadl_table_rowset(cx, &b->rows));
        const bool *unanswered = name_unanswered(cx, routed, b, scores);
        all.scores = placed(cx, routed, b, scores, all.scores);
        if (dadl_is_regression(model->classes)) {
            all.lows = placed(cx, routed, b, bounds(cx, b, scores, unanswered, -1), all.lows);
            all.highs = placed(cx, routed, b, bounds(cx, b, scores, unanswered, 1), all.highs);
        } else {
            gsl_matrix *p = dadl_calibrated(cx, model, scores);
            const size_t *classes = dadl_classify(cx, &routed->decision, model, scores, p);
            for (size_t i = 0; i < p->size1; i++) {
                all.classes[b->places[i]] = classes[i];
            }
            all.probabilities = placed(cx, routed, b, p, all.probabilities);
        }
    }
    return all;
}

gsl_matrix *dadl_embed(dadl_context *cx, const dadl_routed *routed)
{
    gsl_matrix *all = NULL;
    for (const dadl_batch *b = routed->batches; b < routed->batches + routed->count; b++) {
        const gsl_matrix *x = dadl_dense_table(cx, &b->rows).x;
        all = placed(cx, routed, b, dadl_embed_rows(cx, b->adapted->model, b->within, x), all);
    }
    return all;
}

static const gsl_matrix *narrowed_block(dadl_context *cx, const dadl_batch *batch, size_t first)
{
    const size_t count = DADL_MIN(dadl_table_rows(&batch->rows) - first, BLOCK);
    return dadl_narrowed(cx,
                         dadl_rowset_block(cx, dadl_table_rowset(cx, &batch->rows), first, count));
}

double *dadl_judge_novelty(dadl_context *cx, const dadl_routed *routed)
{
    double *all = DADL_NEW(cx, double, dadl_table_rows(&routed->table));
    const dadl_mark mark = dadl_enter(cx);
    for (const dadl_batch *b = routed->batches; b < routed->batches + routed->count; b++) {
        for (size_t first = 0; first < dadl_table_rows(&b->rows); first += BLOCK) {
            const gsl_matrix *x = narrowed_block(cx, b, first);
            const double *novelty = dadl_novelty_of(cx, &b->adapted->novelty, x);
            for (size_t i = 0; i < x->size1; i++) {
                all[b->places[first + i]] = novelty[i];
            }
            dadl_leave(cx, mark);
        }
    }
    return all;
}

dadl_drift_sample *dadl_drift_samples(dadl_context *cx, const dadl_fitted *fitted)
{
    dadl_drift_sample *samples = DADL_NEW(cx, dadl_drift_sample, fitted->targets);
    for (size_t t = 0; t < fitted->targets; t++) {
        samples[t] = dadl_drift_sample_for(cx, &fitted->adapted[t].profile);
    }
    return samples;
}

void dadl_watch_rows(dadl_context *cx, const dadl_routed *routed, dadl_drift_sample *samples)
{
    const size_t sources = routed->fitted->sources;
    const dadl_mark mark = dadl_enter(cx);
    for (const dadl_batch *b = routed->batches; b < routed->batches + routed->count; b++) {
        for (size_t first = 0; b->domain >= sources && first < dadl_table_rows(&b->rows);
             first += BLOCK) {
            dadl_watch_drift(cx, &samples[b->domain - sources], narrowed_block(cx, b, first));
            dadl_leave(cx, mark);
        }
    }
}

void dadl_warn_of_drift(dadl_context *cx, const dadl_fitted *fitted, dadl_drift_sample *samples,
                        const char *place)
{
    for (size_t t = 0; t < fitted->targets; t++) {
        if (dadl_gap_from_profile(cx, &fitted->adapted[t].profile,
                                  dadl_sampled_rows(cx, &samples[t]))
                .drifted) {
            dadl_warn(
                cx, "drift", NULL,
                "%s as a whole is unlike the rows that the model was fitted for, in its features "
                "or its class mix, so the answers may be worse than their confidence says; "
                "'dadl diagnose MODEL FILE' tells how far and where, and whether to update",
                dadl_shown(cx, place));
        }
        samples[t].seen = 0;
    }
}
