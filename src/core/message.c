#include "core/message.h"

#include "core/progress.h"
#include "core/wording.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char OPEN[] = "\uFDD0";
static const char VALUE[] = "\uFDD1";
static const char CLOSE[] = "\uFDD2";
enum { BRACKET = sizeof OPEN - 1 };

void dadl_log_clear(dadl_log *log)
{
    for (size_t i = 0; i < log->count; i++) {
        free(log->messages[i]);
    }
    free(log->messages);
    *log = (dadl_log){0};
}

static void release(void *log)
{
    dadl_log_clear(log);
}

dadl_log *dadl_log_new(dadl_context *cx)
{
    dadl_log *log = DADL_NEW(cx, dadl_log, 1);
    dadl_defer(cx, release, log);
    return log;
}

bool dadl_log_add(dadl_context *cx, dadl_log *log, const dadl_message *message)
{
    const char *place = message->place ? message->place : "";
    for (size_t i = 0; i < log->count; i++) {
        const dadl_message *old = log->messages[i];
        if (strcmp(old->text, message->text) == 0 && strcmp(old->place, place) == 0) {
            return false;
        }
    }
    dadl_message **all = reallocarray(log->messages, log->count + 1, sizeof(dadl_message *));
    log->messages = all ? all : log->messages;
    const size_t bytes = strlen(message->code) + strlen(place) + strlen(message->text) + 3;
    dadl_message *copy = all ? malloc(sizeof *copy + bytes) : NULL;
    if (!copy) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory");
    }
    char *code = (char *)(copy + 1);
    char *where = stpcpy(code, message->code) + 1;
    char *text = stpcpy(where, place) + 1;
    stpcpy(text, message->text);
    *copy = (dadl_message){message->level, code, where, text};
    all[log->count++] = copy;
    return true;
}

void dadl_say(dadl_context *cx, const dadl_message *message)
{
    dadl_log *log = dadl_listen(cx, NULL);
    dadl_listen(cx, log);
    if (log) {
        dadl_log_add(cx, log, message);
    }
}

DADL_PRINTF(3, 0)
static void say_formatted(dadl_context *cx, dadl_message message, const char *format, va_list list)
{
    char text[DADL_MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, list);
    message.text = text;
    dadl_say(cx, &message);
}

void dadl_note(dadl_context *cx, const char *code, const char *place, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    say_formatted(cx, (dadl_message){DADL_NOTE, code, place}, format, list);
    va_end(list);
}

void dadl_warn(dadl_context *cx, const char *code, const char *place, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    say_formatted(cx, (dadl_message){DADL_WARNING, code, place}, format, list);
    va_end(list);
}

bool dadl_next_phrase(const char **text, dadl_phrase *phrase)
{
    const char *start = *text;
    const char *open = strstr(start, OPEN);
    const char *close = open ? strstr(open, CLOSE) : NULL;
    *text = close ? close + BRACKET : start + strlen(start);
    *phrase = (dadl_phrase){start, .words_length = (int)((close ? open : *text) - start)};
    if (close) {
        const char *value = memmem(open, (size_t)(close - open), VALUE, BRACKET);
        phrase->option = open + BRACKET;
        phrase->option_length = (int)((value ? value : close) - phrase->option);
        phrase->value = value ? value + BRACKET : NULL;
        phrase->value_length = value ? (int)(close - phrase->value) : 0;
    }
    return *start != '\0';
}

/* Appends some bytes while there is room. */
static size_t append(char *out, size_t at, const char *text, int length)
{
    for (size_t i = 0; i < (size_t)length && at + DADL_ESCAPE_SIZE < DADL_MESSAGE_SIZE;) {
        if (text[i] == '\n') {
            out[at++] = text[i++];
        } else {
            i += dadl_escape(text + i, (size_t)length - i, out + at);
            at += strlen(out + at);
        }
    }
    return at;
}

const char *dadl_spell(const char *text, char out[DADL_MESSAGE_SIZE])
{
    size_t at = 0;
    for (dadl_phrase p; dadl_next_phrase(&text, &p);) {
        at = append(out, at, p.words, p.words_length);
        at = append(out, at, "--", p.option ? 2 : 0);
        at = append(out, at, p.option, p.option_length);
        at = append(out, at, " ", p.value ? 1 : 0);
        at = append(out, at, p.value, p.value_length);
    }
    out[at] = '\0';
    return out;
}
