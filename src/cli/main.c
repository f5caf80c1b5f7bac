/* The dadl command: finds the subcommand, runs it, and turns its end into an exit status. */
#include "cli/help.h"
#include "cli/print.h"
#include "cli/process.h"
#include "core/message.h"
#include "dadl.h"

#include <string.h>

enum { DONE, FAILED, MISUSED };

typedef struct {
    int argc;
    char **argv;
    dadl_call call;
} invocation;

static void dispatch(dadl_context *cx, void *argument)
{
    invocation *in = argument;
    dadl_call *call = &in->call;
    const char *first = in->argv[1];
    if (strcmp(first, "--version") == 0) {
        puts("dadl " DADL_VERSION);
    } else {
        const bool asks_help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
        call->command = dadl_command_named(cx, call, asks_help ? "help" : first);
        dadl_parse_call(cx, call, in->argc - 1, in->argv + 1);
        if (dadl_option_text(call, "help")) {
            dadl_print_help(cx, call->command);
        } else {
            call->command->run(cx, call);
        }
    }
    dadl_flush(cx);
}

int main(int argc, char **argv)
{
    dadl_tune_process();
    dadl_guard_terminal();
    if (argc < 2) {
        dadl_print_overview(stderr);
        return MISUSED;
    }
    dadl_context *cx = dadl_context_new();
    if (!cx) {
        fputs("dadl: out of memory\n", stderr);
        return FAILED;
    }
    invocation in = {.argc = argc, .argv = argv};
    int status = DONE;
    if (!dadl_try(cx, dispatch, &in)) {
        status = in.call.misused ? MISUSED : FAILED;
        fflush(stdout);
        fprintf(stderr, "dadl: %s\n",
                dadl_spell(dadl_failure_text(cx), (char[DADL_MESSAGE_SIZE]){0}));
        if (in.call.misused && in.call.command) {
            fprintf(stderr, "See 'dadl %s --help'.\n", in.call.command->name);
        }
    }
    dadl_context_free(cx);
    return status;
}
