/* The one channel for what the library has to say.  A message is data, and the caller spells it.
 *
 * Its text gives the cause and then, after a semicolon, the remedy.  A remedy names an option
 * through the macros below, in a failure too, so that the command can spell it as a flag and Python
 * as an argument:
 *
 *     dadl_warn(cx, "gaps", path, "%s is no number; say " DADL_OPTION_AS("missing", "%s"), a, a);
 */
#ifndef DADL_CORE_MESSAGE_H
#define DADL_CORE_MESSAGE_H

#include "core/context.h"

/* The brackets are noncharacters, which Unicode keeps for use inside a program. */
#define DADL_OPTION(name) "\uFDD0" name "\uFDD2"
#define DADL_OPTION_AS(name, value) "\uFDD0" name "\uFDD1" value "\uFDD2"

typedef enum {
    DADL_NOTE,   /* what was found or decided */
    DADL_WARNING /* a reason to doubt the answers */
} dadl_level;

typedef struct {
    dadl_level level;
    const char *code;  /* its kind, in one word that stays the same between releases */
    const char *place; /* the file, and where in it; "" if it concerns none */
    const char *text;
} dadl_message;

/* Holds copies, so that its messages outlive the scopes that made them. */
typedef struct dadl_log {
    dadl_message **messages;
    size_t count;
} dadl_log;

dadl_log *dadl_log_new(dadl_context *cx);
void dadl_log_clear(dadl_log *log);

/* Adds a message, unless the log has the same one.  Returns whether it was new. */
bool dadl_log_add(dadl_context *cx, dadl_log *log, const dadl_message *message);

/* Sends the context's later messages to a log, or for NULL nowhere, and returns where they went
 * before.  A failure that leaves a dadl_try() undoes this.  A new context has no log. */
dadl_log *dadl_listen(dadl_context *cx, dadl_log *log);

/* `place` may be NULL. */
void dadl_note(dadl_context *cx, const char *code, const char *place, const char *format, ...)
    DADL_PRINTF(4, 5);
void dadl_warn(dadl_context *cx, const char *code, const char *place, const char *format, ...)
    DADL_PRINTF(4, 5);
void dadl_say(dadl_context *cx, const dadl_message *message);

/* A stretch of a text: some words, and the option that follows them, if one does. */
typedef struct {
    const char *words, *option, *value;
    int words_length, option_length, value_length;
} dadl_phrase;

/* Takes the next phrase off a text.  False at its end. */
bool dadl_next_phrase(const char **text, dadl_phrase *phrase);

/* Writes a text for a terminal: its options as flags, and control characters other than the end of
 * a line as \xNN.  Returns `out`, which is cut short if need be. */
const char *dadl_spell(const char *text, char out[DADL_MESSAGE_SIZE]);

#endif
