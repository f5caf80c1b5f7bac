/* dadl inspect: what a model file holds. */
#include "cli/drift.h"
#include "cli/json.h"
#include "cli/print.h"
#include "cli/session.h"
#include "core/text.h"

#include <string.h>

typedef struct {
    const dadl_model_info *model;
    const dadl_method_info *method;
    const char **notes, **warnings;
    size_t note_count, warning_count;
} contents;

static void print_field(dadl_context *cx, const char *name, const char *text)
{
    dadl_print_folded(stdout, dadl_format(cx, "%s: ", dadl_shown(cx, name)), 12, text);
}

static const char *outline_of(dadl_context *cx, const dadl_domain_info *domain)
{
    const char *text = dadl_counted(cx, domain->column_count, "feature");
    if (domain->name) {
        text = dadl_format(cx, "%s, %s", dadl_listed(cx, &domain->name, 1), text);
    }
    return domain->columns ? dadl_format(cx, "%s: %s", text,
                                         dadl_listed(cx, domain->columns, domain->column_count))
                           : text;
}

static void print_outline(dadl_context *cx, const contents *c)
{
    const dadl_model_info *m = c->model;
    print_field(cx, "method", dadl_format(cx, "%s (%s)", m->method, c->method->summary));
    print_field(cx, m->response ? "response" : "classes",
                m->response ? dadl_listed(cx, &m->response, 1)
                            : dadl_format(cx, "%zu: %s", m->class_count,
                                          dadl_listed(cx, m->classes, m->class_count)));
    for (size_t d = 0; d < m->source_count + m->target_count; d++) {
        const char *role = d < m->source_count ? "source" : "target";
        const bool numbered = d < m->source_count || m->target_count > 1;
        print_field(cx, numbered ? dadl_format(cx, "%s %zu", role, d + 1) : role,
                    outline_of(cx, m->domains[d]));
    }
    for (const dadl_update_info *const *u = m->updates; *u; u++) {
        print_field(cx, dadl_format(cx, "update %zu", (*u)->number), dadl_update_in_words(cx, *u));
    }
    for (size_t i = 0; i < c->note_count; i++) {
        const char *note = c->notes[i];
        const char *colon = strchr(note, ':');
        print_field(cx, dadl_format(cx, "%.*s", (int)(colon - note), note),
                    dadl_shown(cx, colon + 2));
    }
    for (size_t i = 0; i < c->warning_count; i++) {
        print_field(cx, "warning", dadl_shown(cx, c->warnings[i]));
    }
}

static void print_settings(dadl_context *cx, const contents *c)
{
    dadl_sheet sheet = {.sides = "ll"};
    for (size_t i = 0; c->method->parameters[i]; i++) {
        dadl_cell(cx, &sheet, c->method->parameters[i]->name);
        dadl_cell(cx, &sheet, c->model->settings[i]);
    }
    puts("\nParameters in force:");
    dadl_print_sheet(cx, &sheet);
}

/* A number itself; the ends of a series; nothing of other matrices. */
static const char *glimpse(dadl_context *cx, const dadl_part_info *part)
{
    const size_t size = part->rows * part->columns;
    if (size > 1 && strncmp(part->name, "trace_", 6) == 0) {
        return dadl_format(cx, "from %g to %g", part->values[0], part->values[size - 1]);
    }
    return size == 1 ? dadl_format(cx, "%g", part->values[0]) : "";
}

static void print_matrices(dadl_context *cx, const dadl_model_info *model)
{
    dadl_sheet sheet = {.sides = "lll"};
    for (const dadl_part_info *const *part = model->parts; *part; part++) {
        if ((*part)->values) {
            dadl_cell(cx, &sheet, (*part)->name);
            dadl_cell(cx, &sheet, dadl_format(cx, "%zu x %zu", (*part)->rows, (*part)->columns));
            dadl_cell(cx, &sheet, glimpse(cx, *part));
        }
    }
    puts("\nMatrices:");
    dadl_print_sheet(cx, &sheet);
}

static json_t *json_domain(const dadl_domain_info *domain)
{
    return DADL_JSON({"name", dadl_json_text(domain->name)},
                     {"features", dadl_json_count(domain->column_count)},
                     {"columns", dadl_json_texts(domain->columns, domain->column_count)});
}

static json_t *as_json(const contents *c)
{
    const dadl_model_info *m = c->model;
    json_t *sources = json_array();
    json_t *targets = json_array();
    for (size_t d = 0; d < m->source_count + m->target_count; d++) {
        json_array_append_new(d < m->source_count ? sources : targets, json_domain(m->domains[d]));
    }
    json_t *parameters = json_object();
    for (size_t i = 0; c->method->parameters[i]; i++) {
        json_object_set_new(parameters, c->method->parameters[i]->name,
                            dadl_json_text(m->settings[i]));
    }
    json_t *updates = json_array();
    for (const dadl_update_info *const *u = m->updates; *u; u++) {
        json_array_append_new(updates, DADL_JSON({"number", dadl_json_count((*u)->number)},
                                                 {"rows", dadl_json_count((*u)->rows)},
                                                 {"labelled", dadl_json_count((*u)->labelled)},
                                                 {"distance", dadl_json_number((*u)->distance)},
                                                 {"changed", dadl_json_number((*u)->changed)}));
    }
    json_t *matrices = json_object();
    for (const dadl_part_info *const *part = m->parts; *part; part++) {
        if ((*part)->values) {
            json_object_set_new(
                matrices, (*part)->name,
                json_pack("[II]", (json_int_t)(*part)->rows, (json_int_t)(*part)->columns));
        }
    }
    return DADL_JSON(
        {"method", dadl_json_text(m->method)},
        {"classes", dadl_json_texts(m->classes, m->class_count)},
        {"response", dadl_json_text(m->response)}, {"calibrated", json_boolean(m->calibrated)},
        {"positive", dadl_json_text(m->positive)}, {"balanced", json_boolean(m->balanced)},
        {"threshold", m->threshold > 0 ? dadl_json_number(m->threshold) : json_null()},
        {"sources", sources}, {"target", json_domain(m->domains[m->source_count])},
        {"targets", targets}, {"parameters", parameters}, {"notes", dadl_json_list(c->notes)},
        {"warnings", dadl_json_list(c->warnings)}, {"updates", updates}, {"matrices", matrices});
}

static void run(dadl_context *cx, dadl_call *call)
{
    const dadl_classifier *classifier = dadl_start_with_model(cx, call);
    contents c = {.model = dadl_describe_model(classifier)};
    c.method = dadl_method_called(cx, call, c.model->response, c.model->method);
    c.notes = dadl_remarks(cx, classifier, dadl_note_at, &c.note_count);
    c.warnings = dadl_remarks(cx, classifier, dadl_warning_at, &c.warning_count);
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, as_json(&c));
        return;
    }
    print_outline(cx, &c);
    if (c.model->threshold > 0) {
        printf("decision: %s from a probability of %g on\n", dadl_listed(cx, &c.model->positive, 1),
               c.model->threshold);
    } else if (c.model->balanced) {
        puts("decision: balanced, so that every class's recall counts alike");
    }
    print_settings(cx, &c);
    print_matrices(cx, c.model);
}

const dadl_command dadl_command_inspect = {
    .name = "inspect",
    .summary = "show what a model holds",
    .operands = "MODEL",
    .description = "Prints a model's method, classes and features, the parameters that were in "
                   "force (those derived from the data too), and the shapes of its matrices. The "
                   "file is a MAT file, so MATLAB, Octave and scipy.io.loadmat can read them.",
    .example = "dadl inspect model.mat",
    .options = (const dadl_option[]){{.name = "json", .meaning = "print the same as JSON"}, {0}},
    .run = run,
};
