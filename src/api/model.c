/* The classifier's model: taking one on, and describing it. */
#include "api/call.h"
#include "pipeline/update.h"

const dadl_fitted *dadl_model_of(dadl_context *cx, const dadl_classifier *classifier)
{
    if (!classifier->fitted) {
        dadl_fail(cx, "the classifier has learned nothing; call dadl_fit() or dadl_load() first");
    }
    return classifier->fitted;
}

const dadl_fitted *dadl_model_with(dadl_context *cx, const dadl_classifier *classifier,
                                   size_t domain)
{
    const dadl_fitted *fitted = dadl_model_of(cx, classifier);
    if (domain >= fitted->sources + fitted->targets) {
        dadl_fail(cx,
                  "the model has no domain %zu; its sources count from 0, and its target is %zu",
                  domain, fitted->sources);
    }
    return fitted;
}

static const dadl_domain_info *const *describe_domains(dadl_context *cx, const dadl_fitted *fitted)
{
    const size_t count = fitted->sources + fitted->targets;
    const dadl_domain_info **domains = DADL_NEW(cx, const dadl_domain_info *, count + 1);
    dadl_domain_info *each = DADL_NEW(cx, dadl_domain_info, count);
    for (size_t d = 0; d < count; d++) {
        const dadl_layout layout = dadl_encoder_layout(cx, fitted->encoder, d);
        const char *name = fitted->names && *fitted->names[d] ? fitted->names[d] : NULL;
        each[d] = (dadl_domain_info){layout.width, layout.columns, name};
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

void dadl_adopt(dadl_context *cx, dadl_classifier *classifier, dadl_bundle *file)
{
    dadl_fitted *fitted = DADL_NEW(cx, dadl_fitted, 1);
    dadl_archive_fitted(&(dadl_archive){cx, file, .reading = true}, fitted);
    const dadl_model *model = fitted->adapted->model;
    dadl_model_info *info = DADL_NEW(cx, dadl_model_info, 1);
    *info = (dadl_model_info){.method = model->method->name,
                              .settings = model->settings,
                              .class_count = fitted->reading.response ? 0 : fitted->classes.count,
                              .classes = fitted->classes.names,
                              .calibrated = model->calibrated,
                              .source_count = fitted->sources,
                              .domains = describe_domains(cx, fitted),
                              .parts = describe_parts(cx, file),
                              .updates = dadl_updates_of(cx, fitted),
                              .target_count = fitted->targets,
                              .response = fitted->reading.response};
    const dadl_decision *decision = &fitted->decision;
    info->positive = decision->has_positive ? fitted->classes.names[decision->positive] : NULL;
    info->threshold = decision->threshold;
    info->balanced = decision->balanced;
    dadl_repeat_messages(cx, fitted);
    classifier->fitted = fitted;
    classifier->file = file;
    classifier->info = info;
}

const dadl_model_info *dadl_describe_model(const dadl_classifier *classifier)
{
    return classifier ? classifier->info : NULL;
}
