#include "lab/trial.h"

#include "core/labels.h"
#include "core/text.h"
#include "eval/metrics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <xxhash.h>

/* ---- A trial's rows as the pipeline takes them ---- */

static dadl_table table_of(const dadl_trial *trial, size_t domain, const gsl_matrix *rows)
{
    dadl_table table = trial->kinds ? trial->kinds[domain] : (dadl_table){.path = "a domain"};
    table.x = (gsl_matrix *)rows; /* which the pipeline never changes */
    return table;
}

/* The classes are named by their numbers, so that those of no training row keep their places. */
static const char **class_names(dadl_context *cx, size_t classes)
{
    const char **names = DADL_NEW(cx, const char *, classes);
    for (size_t c = 0; c < classes; c++) {
        names[c] = dadl_format(cx, "%zu", c);
    }
    return names;
}

dadl_table dadl_trial_table(dadl_context *cx, const dadl_trial *trial, size_t domain)
{
    const dadl_domain *d = &trial->problem.domains[domain];
    const char **names = class_names(cx, trial->problem.classes);
    dadl_table table = table_of(trial, domain, d->unlabelled->size1 ? dadl_all_rows(cx, d) : d->x);
    table.labels = DADL_NEW(cx, const char *, dadl_row_count(d));
    double *values = d->values ? DADL_NEW(cx, double, dadl_row_count(d)) : NULL;
    for (size_t i = 0; i < dadl_row_count(d); i++) {
        table.labels[i] = i < d->x->size1 ? names[d->y[i]] : "";
        if (values) {
            values[i] = i < d->x->size1 ? d->values[i] : NAN;
        }
    }
    table.values = values;
    return table;
}

dadl_inputs dadl_trial_inputs(dadl_context *cx, const dadl_trial *trial)
{
    const dadl_problem *raw = &trial->problem;
    const char **names = class_names(cx, raw->classes);
    dadl_table *tables = DADL_NEW(cx, dadl_table, raw->sources + 1);
    for (size_t d = 0; d <= raw->sources; d++) {
        tables[d] = dadl_trial_table(cx, trial, d);
    }
    const dadl_given given = {tables, raw->sources, 1, &(dadl_vocabulary){names, raw->classes}};
    dadl_inputs inputs = dadl_prepare_inputs(
        cx, given, &(dadl_options){.response = tables->values ? "response" : NULL});
    inputs.data.problem.shares = raw->shares;
    return inputs;
}

static const gsl_matrix *encoded(dadl_context *cx, const dadl_trial *trial,
                                 const dadl_inputs *inputs, size_t domain, const gsl_matrix *rows)
{
    const dadl_table table = table_of(trial, domain, rows);
    return rows->size1 ? dadl_encode(cx, inputs->encoder, domain, &table).x
                       : dadl_rows(cx, inputs->data.problem.domains[domain].x, 0, 0);
}

static dadl_trial as_encoded(dadl_context *cx, const dadl_trial *trial, const dadl_inputs *inputs)
{
    dadl_trial plain = *trial;
    plain.kinds = NULL;
    plain.encoder = inputs->encoder;
    plain.problem = inputs->data.problem;
    plain.test.x = encoded(cx, trial, inputs, trial->problem.sources, trial->test.x);
    plain.source_test.x = encoded(cx, trial, inputs, 0, trial->source_test.x);
    return plain;
}

dadl_trial dadl_encode_trial(dadl_context *cx, const dadl_trial *trial)
{
    const dadl_inputs inputs = dadl_trial_inputs(cx, trial);
    return as_encoded(cx, trial, &inputs);
}

/* ---- Its result ---- */

/* For each row of guesses, the percentage that are right among those made and checkable. */
static gsl_matrix *percent_right(dadl_context *cx, const gsl_matrix *guesses, const size_t *truth,
                                 size_t count, size_t classes)
{
    dadl_require_shape(cx, guesses, guesses->size1, count);
    gsl_matrix *percent = dadl_zeros(cx, guesses->size1, 1);
    for (size_t round = 0; round < guesses->size1; round++) {
        double made = 0;
        double right = 0;
        for (size_t i = 0; i < count; i++) {
            const double guess = DADL_AT(guesses, round, i);
            made += guess >= 0 && truth[i] < classes;
            right += guess == (double)truth[i];
        }
        percent->data[round] = made > 0 ? 100 * right / made : (double)NAN;
    }
    return percent;
}

static void put_note(dadl_context *cx, dadl_bundle *result, const dadl_message *m)
{
    if (m->level == DADL_NOTE) {
        dadl_put_text(cx, result, dadl_format(cx, "note_%s", m->code),
                      dadl_spell(m->text, (char[DADL_MESSAGE_SIZE]){0}));
    }
}

static void collect_settings(dadl_context *cx, const dadl_model *model, dadl_bundle *result)
{
    const dadl_parameter *p = NULL;
    for (size_t i = 0; (p = dadl_parameter_at(model->method, i)); i++) {
        dadl_put_text(cx, result, dadl_format(cx, "set_%s", p->name), model->settings[i]);
    }
}

static void collect_records(dadl_context *cx, const dadl_fitted *fitted, const dadl_trial *trial,
                            dadl_bundle *result)
{
    const dadl_model *model = fitted->adapted->model;
    collect_settings(cx, model, result);
    for (size_t k = 0; k < fitted->messages->count; k++) {
        put_note(cx, result, fitted->messages->messages[k]);
    }
    for (size_t k = 0; k < model->traces->count; k++) {
        dadl_put_entry(cx, result, model->traces->entries[k]);
    }
    for (size_t k = 0; k < model->guesses->count; k++) {
        const dadl_entry *guesses = model->guesses->entries[k];
        dadl_put(cx, result, dadl_format(cx, "%s_by_round", guesses->name),
                 percent_right(cx, guesses->matrix, trial->unlabelled_truth,
                               dadl_target(&trial->problem)->unlabelled->size1,
                               trial->problem.classes));
    }
}

/* A trial runs on one thread. */
static double cpu_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static dadl_outcomes outcomes_of(dadl_context *cx, const dadl_trial *trial,
                                 const dadl_answers *answers)
{
    const size_t rows = trial->test.x->size1;
    if (trial->test.values) {
        return (dadl_outcomes){
            rows, .values = trial->test.values, .estimates = answers->scores->data,
            .lows = trial->calibrate ? answers->lows->data : NULL, .highs = answers->highs->data};
    }
    double *confidences = DADL_NEW(cx, double, rows);
    for (size_t i = 0; i < rows; i++) {
        confidences[i] = DADL_AT(answers->probabilities, i, answers->classes[i]);
    }
    return (dadl_outcomes){rows,
                           trial->problem.classes,
                           dadl_parse_criterion(cx, &(dadl_options){0}),
                           .truth = trial->test.y,
                           .predicted = answers->classes,
                           .probabilities = trial->calibrate ? answers->probabilities : NULL,
                           .confidences = trial->calibrate ? confidences : NULL};
}

/* Every metric of the table that is defined, in percent if it is a share. */
static void put_metrics(dadl_context *cx, const dadl_trial *trial, const dadl_answers *answers,
                        dadl_bundle *result)
{
    const dadl_outcomes outcomes = outcomes_of(cx, trial, answers);
    const double *found = dadl_measure(cx, &outcomes, NULL);
    if (outcomes.values) {
        dadl_put_number(cx, result, "error", found[DADL_RMSE] / trial->spread);
    }
    for (size_t m = 0; m < DADL_METRICS; m++) {
        if (!isnan(found[m])) {
            dadl_put_number(cx, result, dadl_metrics[m].name,
                            found[m] * (outcomes.values && !dadl_metrics[m].percent ? 1 : 100));
        }
    }
}

static const dadl_model *fit_and_score(dadl_context *cx, dadl_model *settings,
                                       const dadl_trial *trial, const dadl_inputs *inputs,
                                       dadl_bundle *result)
{
    const double started = cpu_seconds();
    const dadl_recipe recipe = {settings,          trial->axes,
                                trial->axis_count, trial->seed,
                                trial->calibrate,  .scorer = dadl_scorer_named(cx, trial->scorer)};
    const dadl_fitted fitted = dadl_fit_inputs(cx, inputs, &recipe);
    const dadl_model *model = fitted.adapted->model;
    const dadl_table test = table_of(trial, fitted.sources, trial->test.x);
    const dadl_routed routed = dadl_route(cx, &fitted, &(dadl_options){0}, &test, fitted.sources);
    const dadl_answers answers = dadl_answer(cx, &routed);
    const size_t *predicted = answers.classes;
    const size_t rows = test.x->size1;
    dadl_put_text(cx, result, "seconds", dadl_format(cx, "%.4f", cpu_seconds() - started));
    collect_records(cx, &fitted, trial, result);
    put_metrics(cx, trial, &answers, result);
    const unsigned long long digest = trial->test.values
                                          ? XXH3_64bits(answers.scores->data, rows * sizeof(double))
                                          : XXH3_64bits(predicted, rows * sizeof *predicted);
    dadl_put_text(cx, result, "predictions", dadl_format(cx, "%016llx", digest));
    const bool any = dadl_target(&trial->problem)->unlabelled->size1 > 0;
    dadl_put_text(cx, result, "unlabelled", any && dadl_sees_unlabelled(cx, model) ? "yes" : "no");
    return model;
}

static void write_entry(FILE *out, const dadl_entry *entry)
{
    const gsl_matrix *m = entry->matrix;
    fprintf(out, "[\"%s\"]=", entry->name);
    if (m) {
        fprintf(out, "{columns=%zu", m->size2);
        for (size_t i = 0; i < m->size1 * m->size2; i++) {
            if (isfinite(m->data[i])) {
                fprintf(out, ",%.12g", m->data[i]);
            } else {
                fputs(",0/0", out);
            }
        }
        fputs("},\n", out);
        return;
    }
    fputc('"', out);
    for (const char *c = entry->count ? entry->texts[0] : ""; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') {
            fprintf(out, "\\%03u", (unsigned char)*c);
        } else {
            fputc(*c, out);
        }
    }
    fputs("\",\n", out);
}

static const char *as_lua(dadl_context *cx, const dadl_bundle *result)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        dadl_fail(cx, "out of memory");
    }
    fputs("return {\n", out);
    for (size_t i = 0; i < result->count; i++) {
        write_entry(out, result->entries[i]);
    }
    fputs("}\n", out);
    const bool whole = fclose(out) == 0;
    dadl_defer(cx, free, text);
    if (!whole) {
        dadl_fail(cx, "out of memory");
    }
    return text;
}

const char *dadl_run_trial(dadl_context *cx, dadl_model *settings, dadl_probe *probe,
                           const dadl_trial *trial)
{
    dadl_bundle *result = dadl_bundle_new(cx);
    if (trial->follow) {
        const double started = cpu_seconds();
        const dadl_recipe recipe = {settings, trial->axes, trial->axis_count, trial->seed,
                                    .scorer = dadl_scorer_named(cx, trial->scorer)};
        const dadl_fitted first = dadl_run_stream(cx, &recipe, trial, result);
        dadl_put_text(cx, result, "seconds", dadl_format(cx, "%.4f", cpu_seconds() - started));
        collect_settings(cx, first.adapted->model, result);
        return as_lua(cx, result);
    }
    dadl_log *said = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, said);
    dadl_inputs inputs = dadl_trial_inputs(cx, trial);
    inputs.data.problem.reversible = probe == dadl_probe_correction;
    dadl_listen(cx, outer);
    for (size_t k = 0; k < said->count; k++) {
        if (strcmp(said->messages[k]->code, "columns") == 0) {
            put_note(cx, result, said->messages[k]);
        }
    }
    const dadl_model *model = NULL;
    if (settings) {
        settings->scores_only = !probe;
        model = fit_and_score(cx, settings, trial, &inputs, result);
    }
    if (probe) {
        const dadl_trial plain = as_encoded(cx, trial, &inputs);
        probe(cx, model, &plain, result);
    }
    return as_lua(cx, result);
}
