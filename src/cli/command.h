/* What a subcommand is.  Its file exports one descriptor, `dadl_command_<name>`, and has a line in
 * commands.def.  Parsing, --help, the man page and shell completion all derive from it. */
#ifndef DADL_CLI_COMMAND_H
#define DADL_CLI_COMMAND_H

#include "core/context.h"

enum {
    DADL_OPTIONAL = 0,
    DADL_REQUIRED = 1U << 0U,
    DADL_UNLESS_DATA = 1U << 1U, /* --data, or an operand, lifts the requirement */
    DADL_REPEATS = 1U << 2U
};

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* as help shows it: "N", "FILE", "DIR", "METHOD"; NULL for a switch */
    const char *meaning;
    unsigned rules;
    char letter; /* of the short form, if any */
} dadl_option;

typedef struct dadl_call dadl_call;

typedef struct {
    const char *name;
    const char *summary;     /* one line */
    const char *operands;    /* as "MODEL FILE", "[NAME]" or "SPEC..."; sets how many are taken */
    const char *description; /* paragraphs, ended by '\n' but for the last */
    const char *example;     /* command lines, likewise; or NULL */
    const dadl_option *options; /* ended by {0}; or NULL */
    bool reads_tables;          /* whether it also takes the options for feature files */

    /* Results go to standard output, all else to standard error.  Returning is exit status 0,
     * dadl_fail() is 1 and dadl_misuse() is 2. */
    void (*run)(dadl_context *cx, dadl_call *call);
} dadl_command;

/* One use of a command. */
struct dadl_call {
    const dadl_command *command;
    const char **operands;
    size_t count;                /* of operands */
    const char **names, **texts; /* the options given, in order, and their values */
    size_t given;
    bool misused;
};

/* The commands in commands.def, and a command's options, --help last.  NULL past the end. */
const dadl_command *dadl_command_at(size_t index);
const dadl_option *dadl_option_at(const dadl_command *command, size_t index);

/* Fills the call from `dadl COMMAND ...`, with argv[0] the command's name. */
void dadl_parse_call(dadl_context *cx, dadl_call *call, int argc, char **argv);

/* An option's value: NULL if it was not given, and "" for a switch that was. */
const char *dadl_option_text(const dadl_call *call, const char *name);

/* All the values of an option that repeats. */
const char **dadl_option_texts(dadl_context *cx, const dadl_call *call, const char *name,
                               size_t *count);

/* An option's value as a whole number from `least` to `most`; `preset` if it was not given. */
size_t dadl_option_count(dadl_context *cx, dadl_call *call, const char *name, size_t least,
                         size_t most, size_t preset);

/* Fails as bad usage. */
_Noreturn void dadl_misuse(dadl_context *cx, dadl_call *call, const char *message);

/* Fails if anything written to standard output so far was lost. */
void dadl_flush(dadl_context *cx);

#endif
