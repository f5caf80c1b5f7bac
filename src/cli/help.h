/* Help, the man page and shell completion, all written from the commands' descriptors. */
#ifndef DADL_CLI_HELP_H
#define DADL_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

/* Fails as bad usage on an unknown name, suggesting the nearest. */
const dadl_command *dadl_command_named(dadl_context *cx, dadl_call *call, const char *name);

void dadl_print_overview(FILE *out);
void dadl_print_help(dadl_context *cx, const dadl_command *command);

#endif
