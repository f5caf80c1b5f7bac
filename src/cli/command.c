#include "cli/command.h"

#include "core/text.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const dadl_command dadl_command_##name;
#include "cli/commands.def"
#undef COMMAND

static const dadl_command *const commands[] = {
#define COMMAND(name) &dadl_command_##name,
#include "cli/commands.def"
#undef COMMAND
};

/* Any list of options.def may be given in several flags. */
enum { LIST = DADL_REPEATS, LINES = DADL_REPEATS, OF_A_FILE = DADL_REPEATS, REMEMBERED = 0 };
static const dadl_option table_options[] = {
#define OPTION(name, rules)
#define TABLE_OPTION(name, rules, value, meaning) {#name, value, meaning, (unsigned)(rules), 0},
#include "pipeline/options.def"
#undef OPTION
#undef TABLE_OPTION
};

static const dadl_option help_option = {.name = "help", .meaning = "show this help", .letter = 'h'};

enum { OPERAND = 1, FIRST_LONG = 256 }; /* what getopt_long() returns, besides letters */

const dadl_command *dadl_command_at(size_t index)
{
    return index < DADL_COUNT(commands) ? commands[index] : NULL;
}

const dadl_option *dadl_option_at(const dadl_command *command, size_t index)
{
    size_t own = 0;
    while (command->options && command->options[own].name) {
        own++;
    }
    const size_t shared = command->reads_tables ? DADL_COUNT(table_options) : 0;
    if (index < own + shared) {
        return index < own ? &command->options[index] : &table_options[index - own];
    }
    return index == own + shared ? &help_option : NULL;
}

void dadl_misuse(dadl_context *cx, dadl_call *call, const char *message)
{
    call->misused = true;
    dadl_fail(cx, "%s", message);
}

/* A command's options in the forms that getopt_long() takes. */
typedef struct {
    struct option *longs;
    const char *letters;
    const char **spellings; /* "--name" */
    size_t count;
} grammar;

static grammar grammar_of(dadl_context *cx, const dadl_command *command)
{
    grammar g = {.letters = "-:"}; /* operands come in order; a missing value is told apart */
    while (dadl_option_at(command, g.count)) {
        g.count++;
    }
    g.longs = DADL_NEW(cx, struct option, g.count + 1);
    g.spellings = DADL_NEW(cx, const char *, g.count);
    for (size_t i = 0; i < g.count; i++) {
        const dadl_option *o = dadl_option_at(command, i);
        g.longs[i] = (struct option){o->name, o->value ? required_argument : no_argument, NULL,
                                     o->letter ? o->letter : FIRST_LONG + (int)i};
        g.spellings[i] = dadl_format(cx, "--%s", o->name);
        if (o->letter) {
            g.letters = dadl_format(cx, "%s%c%s", g.letters, o->letter, o->value ? ":" : "");
        }
    }
    return g;
}

/* Records what getopt_long() made of one word of the command line. */
static void take_option(dadl_context *cx, dadl_call *call, const grammar *g, int code,
                        const char *word)
{
    const bool faulty = code == '?' || code == ':';
    size_t i = 0;
    while (i < g->count && g->longs[i].val != (faulty ? optopt : code)) {
        i++;
    }
    /* Abbreviations are refused, since a later option could change their meaning. */
    const char *typed = dadl_format(cx, "%.*s", (int)strcspn(word, "="), word);
    if (i == g->count || (word[1] == '-' && strcmp(typed, g->spellings[i]) != 0)) {
        dadl_misuse(cx, call,
                    dadl_format(cx, "unknown option '%.80s'; %s", typed,
                                dadl_suggest(cx, typed, g->spellings, g->count)));
    }
    const dadl_option *o = dadl_option_at(call->command, i);
    if (!o->value && faulty) {
        dadl_misuse(cx, call, dadl_format(cx, "--%s takes no value", o->name));
    }
    if (o->value && (faulty || !*optarg || strncmp(optarg, "--", 2) == 0)) {
        dadl_misuse(cx, call, dadl_format(cx, "--%s needs a value: %s", o->name, o->value));
    }
    if (dadl_option_text(call, o->name)) {
        if (!o->value) {
            return;
        }
        if (!(o->rules & DADL_REPEATS)) {
            dadl_misuse(cx, call, dadl_format(cx, "--%s is given twice; give it once", o->name));
        }
    }
    call->names[call->given] = o->name;
    call->texts[call->given++] = o->value ? optarg : "";
}

static void require_complete(dadl_context *cx, dadl_call *call)
{
    const char *operands = call->command->operands;
    size_t most = 0;
    const char **words = operands && *operands ? dadl_split(cx, operands, ' ', &most) : NULL;
    if (call->count < most && words[call->count][0] != '[') {
        dadl_misuse(cx, call, dadl_format(cx, "%s is missing", words[call->count]));
    }
    if (call->count > most && !(most && strstr(words[most - 1], "..."))) {
        dadl_misuse(cx, call, dadl_format(cx, "unexpected argument '%.80s'", call->operands[most]));
    }
    const dadl_option *o = NULL;
    for (size_t i = 0; (o = dadl_option_at(call->command, i)); i++) {
        const bool lifted =
            o->rules & DADL_UNLESS_DATA && (dadl_option_text(call, "data") || call->count > 0);
        if (o->rules & DADL_REQUIRED && !lifted && !dadl_option_text(call, o->name)) {
            dadl_misuse(cx, call, dadl_format(cx, "--%s %s is missing", o->name, o->value));
        }
    }
}

void dadl_parse_call(dadl_context *cx, dadl_call *call, int argc, char **argv)
{
    const grammar g = grammar_of(cx, call->command);
    call->operands = DADL_NEW(cx, const char *, (size_t)argc);
    call->names = DADL_NEW(cx, const char *, (size_t)argc + g.count);
    call->texts = DADL_NEW(cx, const char *, (size_t)argc + g.count);
    for (;;) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, g.letters, g.longs, NULL);
        if (code == -1) {
            break;
        }
        if (code == OPERAND) {
            call->operands[call->count++] = optarg;
        } else {
            take_option(cx, call, &g, code, word);
        }
    }
    while (optind < argc) { /* after "--" */
        call->operands[call->count++] = argv[optind++];
    }
    if (!dadl_option_text(call, "help")) {
        require_complete(cx, call);
    }
}

const char *dadl_option_text(const dadl_call *call, const char *name)
{
    for (size_t i = 0; i < call->given; i++) {
        if (strcmp(call->names[i], name) == 0) {
            return call->texts[i];
        }
    }
    return NULL;
}

const char **dadl_option_texts(dadl_context *cx, const dadl_call *call, const char *name,
                               size_t *count)
{
    const char **texts = DADL_NEW(cx, const char *, call->given + 1);
    *count = 0;
    for (size_t i = 0; i < call->given; i++) {
        if (strcmp(call->names[i], name) == 0) {
            texts[(*count)++] = call->texts[i];
        }
    }
    return texts;
}

size_t dadl_option_count(dadl_context *cx, dadl_call *call, const char *name, size_t least,
                         size_t most, size_t preset)
{
    const char *text = dadl_option_text(call, name);
    double value = (double)preset;
    if (text && (!dadl_parse_number(text, &value) || value != floor(value) ||
                 value < (double)least || value > (double)most)) {
        dadl_misuse(cx, call,
                    dadl_format(cx, "--%s is '%.80s', but must be a whole number from %zu to %zu",
                                name, text, least, most));
    }
    return (size_t)value;
}

void dadl_flush(dadl_context *cx)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        dadl_fail(cx, "cannot write to standard output: %s", strerror(errno));
    }
}
