#include "cli/help.h"

#include "cli/print.h"
#include "cli/session.h"
#include "core/text.h"

#include <string.h>

enum { OPTION_COLUMN = 24 };

static const char purpose[] = "adapt a classifier from one domain to another";
static const char about[] =
    "dadl learns to classify rows of features from a target domain that has few labels or none, "
    "with the help of labelled rows from one or more source domains. It also reruns published "
    "experiments in domain-adaptive dictionary learning.";
static const char statuses[] = "Results go to standard output, messages to standard error. The "
                               "exit status is 0 when done, 1 for bad input or failure, and 2 for "
                               "bad usage.";

const dadl_command *dadl_command_named(dadl_context *cx, dadl_call *call, const char *name)
{
    size_t count = 0;
    for (; dadl_command_at(count); count++) {
        if (strcmp(dadl_command_at(count)->name, name) == 0) {
            return dadl_command_at(count);
        }
    }
    const char **names = DADL_NEW(cx, const char *, count + 2);
    for (size_t i = 0; i < count; i++) {
        names[i] = dadl_command_at(i)->name;
    }
    names[count] = "--help";
    names[count + 1] = "--version";
    dadl_misuse(cx, call,
                dadl_format(cx, "unknown command '%.80s'; %s", name,
                            dadl_suggest(cx, name, names, count + 2)));
}

/* ---- Help at the terminal ---- */

static const char *usage_of(dadl_context *cx, const dadl_command *command)
{
    const char *usage = dadl_format(cx, "dadl %s", command->name);
    if (command->operands && *command->operands) {
        usage = dadl_format(cx, "%s %s", usage, command->operands);
    }
    size_t optional = 0;
    const dadl_option *o = NULL;
    for (size_t i = 0; (o = dadl_option_at(command, i)); i++) {
        if (o->rules & DADL_REQUIRED) {
            usage = dadl_format(cx, "%s --%s %s", usage, o->name, o->value);
        } else {
            optional++;
        }
    }
    return optional > 1 ? dadl_format(cx, "%s [OPTION...]", usage) : usage;
}

static const char *spelling(dadl_context *cx, const dadl_option *o)
{
    return dadl_format(cx, "%s--%s%s%s", o->letter ? dadl_format(cx, "-%c, ", o->letter) : "",
                       o->name, o->value ? " " : "", o->value ? o->value : "");
}

static const char *meaning(dadl_context *cx, const dadl_option *o)
{
    return dadl_format(cx, "%s%s", o->meaning, o->rules & DADL_REPEATS ? "; may be repeated" : "");
}

void dadl_print_overview(FILE *out)
{
    fputs("Usage: dadl COMMAND [ARGUMENT...]\n\n", out);
    dadl_print_folded(out, "", 0, about);
    fputs("\nCommands:\n", out);
    const dadl_command *c = NULL;
    for (size_t i = 0; (c = dadl_command_at(i)); i++) {
        fprintf(out, "  %-10s%s\n", c->name, c->summary);
    }
    fputs("\n'dadl COMMAND --help' describes a command; 'dadl --version' gives the version.\n",
          out);
    dadl_print_folded(out, "", 0, statuses);
}

void dadl_print_help(dadl_context *cx, const dadl_command *command)
{
    printf("Usage: %s\n\n", usage_of(cx, command));
    dadl_print_folded(stdout, "", 0, command->description);
    puts("\nOptions:");
    const dadl_option *o = NULL;
    for (size_t i = 0; (o = dadl_option_at(command, i)); i++) {
        dadl_print_folded(stdout, dadl_format(cx, "  %s  ", spelling(cx, o)), OPTION_COLUMN,
                          meaning(cx, o));
    }
    if (command->example) {
        size_t count = 0;
        const char **lines = dadl_split(cx, command->example, '\n', &count);
        puts(count > 1 ? "\nExamples:" : "\nExample:");
        for (size_t i = 0; i < count; i++) {
            printf("  %s\n", lines[i]);
        }
    }
}

/* ---- The man page ---- */

/* A request on a line of its own, then text, in which `between` separates lines. */
static void roff(const char *request, const char *text, const char *between)
{
    printf("%s\n\\&", request);
    for (; *text; text++) {
        if (*text == '\n') {
            printf("\n%s\\&", between);
        } else if (*text == '\'') {
            fputs("\\(aq", stdout);
        } else {
            printf(*text == '-' || *text == '\\' ? "\\%c" : "%c", *text);
        }
    }
    putchar('\n');
}

static void print_man_page(dadl_context *cx)
{
    printf(".TH DADL 1 \"\" \"dadl %s\" \"User Commands\"\n.nh\n.ad l\n", DADL_VERSION);
    printf(".SH NAME\ndadl \\- %s\n", purpose);
    puts(".SH SYNOPSIS");
    const dadl_command *c = NULL;
    for (size_t i = 0; (c = dadl_command_at(i)); i++) {
        roff(".br", usage_of(cx, c), "");
    }
    roff(".br", "dadl --version", "");
    roff(".SH DESCRIPTION", about, "");
    puts(".SH COMMANDS");
    for (size_t i = 0; (c = dadl_command_at(i)); i++) {
        roff(".SS", usage_of(cx, c), "");
        roff(".PP", c->description, ".PP\n");
        for (size_t k = 0; dadl_option_at(c, k + 1); k++) { /* all but --help */
            roff(".TP\n.B", spelling(cx, dadl_option_at(c, k)), "");
            roff(".", meaning(cx, dadl_option_at(c, k)), "");
        }
        if (c->example) {
            roff(".PP\n.EX", c->example, "");
            puts(".EE");
        }
    }
    puts(".SH METHODS");
    for (const dadl_method_info *const *m = dadl_all_methods(cx, false); *m; m++) {
        roff(".TP 13\n.B", (*m)->name, "");
        roff(".", (*m)->summary, "");
    }
    roff(".SH ENVIRONMENT\n.TP\n.B OMP_NUM_THREADS",
         "The number of threads (default: one for each core). Results do not depend on it.", "");
    roff(".SH EXIT STATUS", statuses, "");
}

/* ---- The commands' part of docs/methods.md ---- */

static void print_flags(dadl_context *cx, const dadl_command *c, size_t first, size_t end)
{
    puts(first < end ? "\n| Flag | Meaning |\n|---|---|" : "");
    for (size_t k = first; k < end; k++) {
        const dadl_option *o = dadl_option_at(c, k);
        printf("| `%s` | %s |\n", spelling(cx, o), dadl_markdown(cx, meaning(cx, o)));
    }
}

static void print_markdown(dadl_context *cx)
{
    printf("# Commands\n\n%s\n\n| Command | What it does |\n|---|---|\n", statuses);
    const dadl_command *c = NULL;
    for (size_t i = 0; (c = dadl_command_at(i)); i++) {
        printf("| [%s](#dadl-%s) | %s |\n", c->name, c->name, dadl_markdown(cx, c->summary));
    }
    const dadl_command reader = {.reads_tables = true};
    size_t shared = 0;
    while (dadl_option_at(&reader, shared + 1)) { /* all but --help */
        shared++;
    }
    puts("\n## Flags for reading tables\n\n[Input rules](formats.md) explains them.");
    print_flags(cx, &reader, 0, shared);
    for (size_t i = 0; (c = dadl_command_at(i)); i++) {
        printf("\n## dadl %s\n\n    %s\n", c->name, usage_of(cx, c));
        size_t count = 0;
        const char **paragraphs = dadl_split(cx, c->description, '\n', &count);
        for (size_t k = 0; k < count; k++) {
            printf("\n%s\n", dadl_markdown(cx, paragraphs[k]));
        }
        size_t own = 0;
        while (c->options && c->options[own].name) {
            own++;
        }
        print_flags(cx, c, 0, own);
        if (c->reads_tables) {
            puts("\nIt also takes the [flags for reading tables](#flags-for-reading-tables).");
        }
        if (c->example) {
            printf("\n```sh\n%s\n```\n", c->example);
        }
    }
}

/* ---- Completion for bash ---- */

static void print_command_case(const dadl_command *c)
{
    printf("    %s)\n        options='", c->name);
    const dadl_option *o = NULL;
    for (size_t k = 0; (o = dadl_option_at(c, k)); k++) {
        printf("%s--%s", k ? " " : "", o->name);
    }
    const char *operands = c->operands ? c->operands : "";
    const char *words = strstr(operands, "METHOD") ? "$methods" : "";
    printf("'\n        words=%s\n        case $3 in\n",
           strstr(operands, "COMMAND") ? "$commands" : words);
    for (size_t k = 0; (o = dadl_option_at(c, k)); k++) {
        if (o->value && strstr(o->value, "METHOD")) {
            printf("        --%s", o->name);
            if (o->letter) {
                printf(" | -%c", o->letter);
            }
            puts(") words=$methods ;;");
        }
    }
    puts("        esac\n        ;;");
}

static void print_completion(dadl_context *cx)
{
    fputs("# Completion of dadl for bash.\n_dadl() {\n    local commands='", stdout);
    for (size_t i = 0; dadl_command_at(i); i++) {
        printf("%s%s", i ? " " : "", dadl_command_at(i)->name);
    }
    fputs("'\n    local methods='", stdout);
    const dadl_method_info *const *methods = dadl_all_methods(cx, false);
    for (size_t i = 0; methods[i]; i++) {
        printf("%s%s", i ? " " : "", methods[i]->name);
    }
    puts("'\n    local options='--help --version' words=$commands\n"
         "    [ \"$COMP_CWORD\" = 1 ] || case ${COMP_WORDS[1]} in");
    for (size_t i = 0; dadl_command_at(i); i++) {
        print_command_case(dadl_command_at(i));
    }
    puts("    esac\n"
         "    [[ $2 != -* ]] || words=$options\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n"
         "}\n"
         "complete -o default -F _dadl dadl");
}

static void run(dadl_context *cx, dadl_call *call)
{
    if (dadl_option_text(call, "man")) {
        print_man_page(cx);
    } else if (dadl_option_text(call, "completion")) {
        print_completion(cx);
    } else if (dadl_option_text(call, "markdown")) {
        print_markdown(cx);
    } else if (call->count) {
        dadl_print_help(cx, dadl_command_named(cx, call, call->operands[0]));
    } else {
        dadl_print_overview(stdout);
    }
}

const dadl_command dadl_command_help = {
    .name = "help",
    .summary = "describe a command",
    .operands = "[COMMAND]",
    .description = "Describes a command, or lists them all.",
    .example = "dadl help --man | man -l -\nsource <(dadl help --completion)",
    .options =
        (const dadl_option[]){
            {.name = "man", .meaning = "print the man page"},
            {.name = "completion", .meaning = "print the completion script for bash"},
            {.name = "markdown", .meaning = "print all commands and flags as Markdown"},
            {0},
        },
    .run = run,
};
