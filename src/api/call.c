#include "api/call.h"

#include "core/message.h"
#include "core/progress.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The least time between reports of progress: too short to see, yet long enough that a binding
 * which must take a lock for each is not slowed. */
static const double REPORT_SECONDS = 0.02;

void dadl_list_add(dadl_context *cx, dadl_text_list *list, const char *text)
{
    char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count] = strdup(text);
    }
    if (!items || !items[list->count]) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory");
    }
    list->count++;
}

void dadl_list_clear(dadl_text_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (dadl_text_list){0};
}

dadl_classifier *dadl_new(void)
{
    return calloc(1, sizeof(dadl_classifier));
}

void dadl_free(dadl_classifier *classifier)
{
    if (classifier) {
        dadl_context_free(classifier->results);
        dadl_context_free(classifier->owner);
        dadl_list_clear(&classifier->options);
        dadl_list_clear(&classifier->warnings);
        dadl_list_clear(&classifier->notes);
        free(classifier);
    }
}

const char *dadl_error(const dadl_classifier *classifier)
{
    return classifier ? classifier->error : "there is no classifier; check what dadl_new() returns";
}

dadl_cause dadl_error_cause(const dadl_classifier *classifier)
{
    return classifier ? classifier->cause : DADL_CAUSE_MEMORY;
}

const char *dadl_warning_at(const dadl_classifier *classifier, size_t index)
{
    return classifier && index < classifier->warnings.count ? classifier->warnings.items[index]
                                                            : NULL;
}

const char *dadl_note_at(const dadl_classifier *classifier, size_t index)
{
    return classifier && index < classifier->notes.count ? classifier->notes.items[index] : NULL;
}

void dadl_on_progress(dadl_classifier *classifier, dadl_progress_callback *report, void *argument)
{
    if (classifier) {
        classifier->report = report;
        classifier->report_argument = argument;
    }
}

typedef struct {
    dadl_classifier *classifier;
    dadl_step *step;
    void *argument;
    double next_report; /* on the monotonic clock */
} errand;

static bool watch(const char *stage, size_t done, size_t total, void *argument)
{
    errand *e = argument;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    if (now < e->next_report || !e->classifier->report) {
        return true;
    }
    e->next_report = now + REPORT_SECONDS;
    const double share = total ? (double)done / (double)total : 0;
    return e->classifier->report(e->classifier->report_argument, stage, share) == 0;
}

static void run_step(dadl_context *cx, void *argument)
{
    const errand *e = argument;
    dadl_log *log = dadl_log_new(cx);
    dadl_listen(cx, log);
    e->step(cx, e->classifier, e->argument);
    for (size_t i = 0; i < log->count; i++) {
        const dadl_message *m = log->messages[i];
        (m->level == DADL_NOTE ? dadl_add_note : dadl_add_warning)(
            cx, e->classifier, dadl_format(cx, "%s%s%s", m->place, *m->place ? ": " : "", m->text));
    }
}

static dadl_cause cause_of(const dadl_context *cx)
{
    const dadl_failure kind = cx ? dadl_failure_kind(cx) : DADL_FAILURE_MEMORY;
    if (kind == DADL_FAILURE_CANCELLED) {
        return DADL_CAUSE_CANCELLED;
    }
    return kind == DADL_FAILURE_MEMORY ? DADL_CAUSE_MEMORY : DADL_CAUSE_INPUT;
}

dadl_status dadl_perform(dadl_classifier *classifier, dadl_step *step, void *argument)
{
    if (!classifier) {
        return DADL_FAILED;
    }
    dadl_list_clear(&classifier->warnings);
    dadl_list_clear(&classifier->notes);
    const dadl_model *before = classifier->model;
    dadl_context *cx = dadl_context_new();
    errand e = {classifier, step, argument};
    if (cx && classifier->report) {
        dadl_watch(cx, watch, &e);
    }
    const bool done = cx && dadl_try(cx, run_step, &e);
    if (cx) {
        dadl_watch(cx, NULL, NULL);
    }
    const char *why = cx ? dadl_failure_text(cx) : "out of memory";
    dadl_spell(done ? "" : why, classifier->error);
    classifier->cause = done ? DADL_CAUSE_NONE : cause_of(cx);

    /* Only now, since the last call's results may have been this one's arguments. */
    dadl_context_free(classifier->results);
    classifier->results = NULL;
    if (classifier->model != before) {
        dadl_context_free(classifier->owner);
        classifier->owner = cx;
    } else {
        classifier->results = cx;
    }
    return done ? DADL_OK : DADL_FAILED;
}

void dadl_add_warning(dadl_context *cx, dadl_classifier *classifier, const char *text)
{
    if (text) {
        dadl_list_add(cx, &classifier->warnings, dadl_spell(text, (char[DADL_MESSAGE_SIZE]){0}));
    }
}

void dadl_add_note(dadl_context *cx, dadl_classifier *classifier, const char *text)
{
    if (text) {
        dadl_list_add(cx, &classifier->notes, dadl_spell(text, (char[DADL_MESSAGE_SIZE]){0}));
    }
}

const dadl_model *dadl_model_of(dadl_context *cx, const dadl_classifier *classifier)
{
    if (!classifier->model) {
        dadl_fail(cx, "the classifier has learned nothing; call dadl_fit() or dadl_load() first");
    }
    return classifier->model;
}

const dadl_model *dadl_model_with(dadl_context *cx, const dadl_classifier *classifier,
                                  size_t domain)
{
    const dadl_model *model = dadl_model_of(cx, classifier);
    if (domain > classifier->info->source_count) {
        dadl_fail(cx,
                  "the model has no domain %zu; its sources count from 0, and its target is %zu",
                  domain, classifier->info->source_count);
    }
    return model;
}

void dadl_require_argument(dadl_context *cx, const void *pointer, const char *name)
{
    if (!pointer) {
        dadl_fail(cx, "%s is NULL", name);
    }
}
