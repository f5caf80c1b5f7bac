#include "api/fitted.h"

#include "core/limits.h"
#include "core/text.h"
#include "features/encoder.h"
#include "methods/registry.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Of a row with its zeros written out: 53 bits, which a double holds exactly. */
static double digest(dadl_context *cx, const dadl_table *table, size_t row)
{
    const dadl_mark mark = dadl_enter(cx);
    const double *values =
        table->x ? dadl_row(table->x, row) : dadl_dense_rows(cx, table->compressed, row, 1)->data;
    const uint64_t hash = XXH3_64bits(values, dadl_table_width(table) * sizeof *values);
    dadl_leave(cx, mark);
    return (double)(hash >> 11U);
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

size_t dadl_rows_known(dadl_context *cx, const dadl_model *model, const dadl_table *rows)
{
    const gsl_matrix *digests = dadl_get(cx, model->parts, "digests");
    const size_t count = digests->size1 * digests->size2;
    size_t known = 0;
    for (size_t i = 0; count && i < dadl_table_rows(rows); i++) {
        if (dadl_is_labelled(rows, i)) {
            const double key = digest(cx, rows, i);
            known += bsearch(&key, digests->data, count, sizeof key, ascending) != NULL;
        }
    }
    return known;
}

void dadl_complete_model(dadl_context *cx, dadl_model *model, const dadl_inputs *inputs)
{
    dadl_put_text(cx, model->parts, "method", model->method->name);
    dadl_put_texts(cx, model->parts, "labels", inputs->classes.names, inputs->classes.count);
    dadl_put_number(cx, model->parts, "calibrated", 1);

    const dadl_table *target = &inputs->tables[inputs->problem.sources];
    double *digests = DADL_NEW(cx, double, dadl_table_rows(target));
    size_t count = 0;
    for (size_t i = 0; i < dadl_table_rows(target); i++) {
        if (dadl_is_labelled(target, i)) {
            digests[count++] = digest(cx, target, i);
        }
    }
    qsort(digests, count, sizeof *digests, ascending);
    dadl_put(cx, model->parts, "digests", dadl_matrix_of(cx, 1, count, digests));
}

/* A parameter that is newer than the file takes its default. */
static const char *const *settle_parameters(dadl_context *cx, dadl_model *model)
{
    size_t count = 0;
    while (dadl_parameter_at(model->method, count)) {
        count++;
    }
    const char **values = DADL_NEW(cx, const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        const dadl_parameter *p = dadl_parameter_at(model->method, i);
        const bool saved = dadl_find(model->parts, dadl_format(cx, "set_%s", p->name));
        dadl_set(cx, model, p->name, saved ? dadl_setting(cx, model, p->name) : p->preset);
        values[i] = dadl_setting(cx, model, p->name);
    }
    return values;
}

static const dadl_domain_info *const *describe_domains(dadl_context *cx, const dadl_model *model)
{
    const size_t count = dadl_sources(cx, model) + 1;
    const dadl_domain_info **domains = DADL_NEW(cx, const dadl_domain_info *, count + 1);
    dadl_domain_info *each = DADL_NEW(cx, dadl_domain_info, count);
    const dadl_entry *names = dadl_find(model->parts, "domain_names");
    const bool named = names && names->texts && names->count == count;
    for (size_t d = 0; d < count; d++) {
        const dadl_layout layout = dadl_encoder_layout(cx, model->encoder, d);
        each[d] = (dadl_domain_info){layout.width, layout.columns, named ? names->texts[d] : NULL};
        domains[d] = &each[d];
    }
    return domains;
}

static const dadl_part_info *const *describe_parts(dadl_context *cx, const dadl_bundle *bundle)
{
    const dadl_part_info **parts = DADL_NEW(cx, const dadl_part_info *, bundle->count + 1);
    dadl_part_info *each = DADL_NEW(cx, dadl_part_info, bundle->count);
    for (size_t i = 0; i < bundle->count; i++) {
        const dadl_entry *e = bundle->entries[i];
        const gsl_matrix *x = e->matrix;
        each[i] = x ? (dadl_part_info){e->name, x->size1, x->size2, .values = x->data}
                    : (dadl_part_info){e->name, e->count, 1, .texts = e->texts};
        parts[i] = &each[i];
    }
    return parts;
}

static const dadl_model_info *describe(dadl_context *cx, dadl_model *model)
{
    dadl_model_info *info = DADL_NEW(cx, dadl_model_info, 1);
    info->method = model->method->name;
    info->settings = settle_parameters(cx, model);
    const dadl_entry *labels = dadl_find(model->parts, "labels");
    if (!labels || labels->matrix || labels->count < 2 || labels->count > DADL_MAX_CLASSES ||
        labels->count != dadl_classes(cx, model)) {
        dadl_fail(cx, "the model's classes and labels disagree; fit it again");
    }
    if (!(dadl_get_number(cx, model->parts, "temperature") > 0)) {
        dadl_fail(cx, "the model's temperature is not positive; fit it again");
    }
    info->class_count = labels->count;
    info->classes = labels->texts;
    info->calibrated = dadl_find(model->parts, "calibrated") != NULL;
    info->source_count = dadl_sources(cx, model);
    dadl_archive_encoder(&(dadl_archive){cx, model->parts, true}, &model->encoder,
                         info->source_count + 1);
    info->domains = describe_domains(cx, model);
    info->parts = describe_parts(cx, model->parts);
    return info;
}

void dadl_adopt(dadl_context *cx, dadl_classifier *classifier, dadl_bundle *parts)
{
    dadl_model *model = DADL_NEW(cx, dadl_model, 1);
    *model = (dadl_model){dadl_method_named(cx, dadl_get_text(cx, parts, "method")), parts};
    const dadl_model_info *info = describe(cx, model);
    for (size_t i = 0; i < parts->count; i++) {
        const char *name = parts->entries[i]->name;
        if (strncmp(name, "note_", 5) == 0) {
            dadl_add_note(cx, classifier,
                          dadl_format(cx, "%s: %s", name + 5, dadl_get_text(cx, parts, name)));
        } else if (strncmp(name, "warning_", 8) == 0) {
            dadl_add_warning(cx, classifier, dadl_get_text(cx, parts, name));
        }
    }
    classifier->model = model;
    classifier->info = info;
}

const dadl_model_info *dadl_describe_model(const dadl_classifier *classifier)
{
    return classifier ? classifier->info : NULL;
}
