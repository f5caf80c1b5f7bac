#include "api/call.h"

#include "core/message.h"
#include "core/progress.h"
#include "core/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The least time between reports of progress: too short to see, yet long enough that a binding
 * which must take a lock for each is not slowed. */
static const double REPORT_SECONDS = 0.02;

dadl_classifier *dadl_new(void)
{
    return calloc(1, sizeof(dadl_classifier));
}

void dadl_free(dadl_classifier *classifier)
{
    if (classifier) {
        dadl_context_free(classifier->results);
        dadl_context_free(classifier->owner);
        dadl_context_free(classifier->options_owner);
        dadl_log_clear(&classifier->log);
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

const dadl_message_info *dadl_message_at(const dadl_classifier *classifier, size_t index)
{
    return classifier && index < classifier->message_count ? &classifier->messages[index] : NULL;
}

static const char *text_at(const dadl_classifier *classifier, dadl_message_level level,
                           size_t index)
{
    const dadl_message_info *m = NULL;
    for (size_t i = 0;
         (m = dadl_message_at(classifier, i)) && (m->level != level || index-- > 0);) {
        i++;
    }
    return m ? m->text : NULL;
}

const char *dadl_warning_at(const dadl_classifier *classifier, size_t index)
{
    return text_at(classifier, DADL_LEVEL_WARNING, index);
}

const char *dadl_note_at(const dadl_classifier *classifier, size_t index)
{
    return text_at(classifier, DADL_LEVEL_NOTE, index);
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
    dadl_log log;
    char failure[DADL_MESSAGE_SIZE];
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
    errand *e = argument;
    dadl_listen(cx, &e->log);
    e->step(cx, e->classifier, e->argument);
    dadl_listen(cx, NULL);
}

static const char *spelt(dadl_context *cx, const char *text, int length)
{
    const char *whole = text ? dadl_format(cx, "%.*s", length, text) : NULL;
    return whole ? dadl_format(cx, "%s", dadl_spell(whole, (char[DADL_MESSAGE_SIZE]){0})) : NULL;
}

static dadl_message_info info_of(dadl_context *cx, dadl_message_level level, const dadl_message *m)
{
    const char *text = dadl_format(cx, "%s%s%s", m->place, *m->place ? ": " : "", m->text);
    const dadl_phrase_info **phrases = DADL_NEW(cx, const dadl_phrase_info *, strlen(text) + 1);
    const dadl_message_info info = {level, m->code, m->place, spelt(cx, text, INT_MAX), phrases};
    for (dadl_phrase p; dadl_next_phrase(&text, &p);) {
        dadl_phrase_info *phrase = DADL_NEW(cx, dadl_phrase_info, 1);
        *phrase = (dadl_phrase_info){spelt(cx, p.words, p.words_length),
                                     spelt(cx, p.option, p.option_length),
                                     spelt(cx, p.value, p.value_length)};
        *phrases++ = phrase;
    }
    return info;
}

static void publish(dadl_context *cx, void *argument)
{
    static const char *const causes[] = {"", "input", "memory", "cancelled"};
    const errand *e = argument;
    dadl_classifier *classifier = e->classifier;
    dadl_message_info *all = DADL_NEW(cx, dadl_message_info, e->log.count + 1);
    for (size_t i = 0; i < e->log.count; i++) {
        const dadl_message *m = e->log.messages[i];
        all[i] = info_of(cx, m->level == DADL_NOTE ? DADL_LEVEL_NOTE : DADL_LEVEL_WARNING, m);
    }
    all[e->log.count] = info_of(cx, DADL_LEVEL_ERROR,
                                &(dadl_message){0, causes[classifier->cause], "", e->failure});
    classifier->messages = all;
    classifier->message_count = e->log.count + (classifier->cause != DADL_CAUSE_NONE);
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
    const dadl_classifier before = *classifier;
    dadl_context *cx = dadl_context_new();
    errand e = {classifier, step, argument};
    if (cx && classifier->report) {
        dadl_watch(cx, watch, &e);
    }
    const bool done = cx && dadl_try(cx, run_step, &e);
    if (cx) {
        dadl_watch(cx, NULL, NULL);
    }
    snprintf(e.failure, sizeof e.failure, "%s",
             done ? "" : (cx ? dadl_failure_text(cx) : "out of memory"));
    dadl_spell(e.failure, classifier->error);
    classifier->cause = done ? DADL_CAUSE_NONE : cause_of(cx);
    classifier->message_count = 0;
    if (cx) {
        dadl_try(cx, publish, &e);
    }

    /* Only now, since the last call's results may have been this one's arguments. */
    dadl_log_clear(&classifier->log);
    classifier->log = e.log;
    dadl_context_free(classifier->results);
    classifier->results = NULL;
    dadl_context **keeper = &classifier->results;
    if (classifier->fitted != before.fitted) {
        keeper = &classifier->owner;
    } else if (memcmp(&classifier->options, &before.options, sizeof before.options) != 0) {
        keeper = &classifier->options_owner;
    }
    dadl_context_free(*keeper);
    *keeper = cx;
    return done ? DADL_OK : DADL_FAILED;
}

static void set_option(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const char *const *pair = argument;
    dadl_require_argument(cx, pair[0], "name");
    const dadl_options options = dadl_with_option(cx, &classifier->options, pair[0], pair[1]);
    dadl_recipe_of(cx, &options);
    classifier->options = options;
}

dadl_status dadl_set_option(dadl_classifier *classifier, const char *name, const char *value)
{
    return dadl_perform(classifier, set_option, (const char *[]){name, value});
}

void dadl_require_argument(dadl_context *cx, const void *pointer, const char *name)
{
    if (!pointer) {
        dadl_fail(cx, "%s is NULL", name);
    }
}
