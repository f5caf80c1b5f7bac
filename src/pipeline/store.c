/* A fitted model to and from the entries of its file.  D numbers a domain from 0, the target last.
 * The entries of a second target end in _target1, and so on.
 *
 *   method, set_NAME      the method, and each parameter as used; an absent one has its default
 *   classes, labels       the number of classes, and their names in the order of the scores
 *   widths, domain_names  each domain's number of features after encoding; its name, if it has one
 *   columns_D, encoder_*  how columns become features: see features/encoder_entries.h
 *   zero_based            whether each domain's svmlight indices start at 0; -1 for other formats
 *   reading_NAME          options that later files inherit
 *   preprocess_D          for each step that centres or scales, a row of offsets and one of factors
 *   ordinary_D, wild_*    the rule for outliers: see features/outliers.h
 *   temperature           the probabilities are softmax(scores / temperature)
 *   positive, threshold, balanced, mean_probabilities   the decision: see model/decision.h
 *   shares                the target's class priors, if the method estimates them
 *   novelty_*, *_profile  summaries for novelty and drift, which hold no rows
 *   digests               of the labelled target rows, to warn if they are scored later: see seen.h
 *   messages              the fit's notes and warnings: a level, code, place and text for each
 *   trace_NAME            what the method recorded while fitting
 *
 * The others are the method's own, and its `archive` function lists them. */
#include "core/text.h"
#include "methods/registry.h"
#include "pipeline/fit.h"

#include <string.h>

/* Four texts a message. */
static void archive_messages(const dadl_archive *a, dadl_log *log)
{
    size_t count = 4 * log->count;
    const char **made = DADL_NEW(a->cx, const char *, count);
    for (size_t k = 0; k < log->count; k++) {
        const dadl_message *m = log->messages[k];
        const char *fields[] = {m->level == DADL_NOTE ? "note" : "warning", m->code, m->place,
                                m->text};
        memcpy(made + 4 * k, fields, sizeof fields);
    }
    const char *const *texts = made;
    if (dadl_archive_has(a, "messages", count > 0)) {
        dadl_archive_texts(a, "messages", &texts, &count);
    }
    for (; a->reading && count >= 4; texts += 4, count -= 4) {
        const dadl_level level = strcmp(texts[0], "note") == 0 ? DADL_NOTE : DADL_WARNING;
        dadl_log_add(a->cx, log, &(dadl_message){level, texts[1], texts[2], texts[3]});
    }
}

static void archive_adapted(const dadl_archive *a, dadl_adapted *adapted, const char *method,
                            size_t classes)
{
    adapted->model =
        a->reading
            ? dadl_model_new(a->cx, dadl_method_for(a->cx, dadl_is_regression(classes), method))
            : adapted->model;
    dadl_archive_model(a, adapted->model);
    dadl_archive_novelty(a, &adapted->novelty);
    const dadl_archive sources = dadl_section(a, "source_profile");
    const dadl_archive target = dadl_section(a, "profile");
    dadl_archive_profile(&sources, &adapted->source_profile);
    dadl_archive_profile(&target, &adapted->profile);
    dadl_archive_matrix(a, "digests", &adapted->digests);
}

void dadl_archive_fitted(const dadl_archive *a, dadl_fitted *f)
{
    const char *method = a->reading ? NULL : f->adapted->model->method->name;
    if (a->reading) {
        *f = (dadl_fitted){.targets = 1, .messages = dadl_log_new(a->cx)};
    }
    dadl_archive_text(a, "method", &method);
    dadl_archive_texts(a, "labels", &f->classes.names, &f->classes.count);
    if (dadl_archive_has(a, "targets", f->targets > 1)) {
        dadl_archive_count(a, "targets", &f->targets);
    }
    bool sound = f->targets > 0 && f->targets <= a->bundle->count && f->classes.count > 0;
    DADL_ARCHIVE_ROOM(a, f->adapted, sound ? f->targets : 0);
    for (size_t t = 0; (sound || !a->reading) && t < f->targets; t++) {
        const dadl_archive own = t ? dadl_section(a, dadl_format(a->cx, "target%zu", t)) : *a;
        archive_adapted(&own, &f->adapted[t], method, f->classes.count);
        f->sources = f->adapted->model->sources;
        sound = f->adapted[t].model->classes == f->classes.count &&
                f->adapted[t].model->sources == f->sources;
    }
    size_t named = f->sources + f->targets;
    if (dadl_archive_has(a, "domain_names", f->names)) {
        dadl_archive_texts(a, "domain_names", &f->names, &named);
    }
    dadl_archive_options(a, &f->reading);
    if (!sound || named != f->sources + f->targets ||
        !f->reading.response == dadl_is_regression(f->classes.count)) {
        dadl_fail(a->cx, "the model's classes, labels and domains disagree; fit it again");
    }
    dadl_archive_encoder(a, &f->encoder, f->sources + f->targets);
    dadl_archive_decision(a, &f->decision, f->classes.count);
    archive_messages(a, f->messages);
    dadl_archive_optional(a, "history", &f->history);
}
