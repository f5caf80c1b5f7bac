/* What `compare` and `diagnose` both say. */
#ifndef DADL_CLI_ADVICE_H
#define DADL_CLI_ADVICE_H

#include "cli/command.h"
#include "cli/json.h"
#include "dadl.h"

#include <stdio.h>

/* clang-format off */
#define DADL_ADVICE_OPTIONS                                                                        \
    {.name = "report", .value = "DIR", .meaning = "also write DIR/index.html, with plots"},        \
    {.name = "json", .meaning = "print the same content as JSON, with shares from 0 to 1"}
/* clang-format on */

/* The notes and the warnings of a classifier's last call, each ended by NULL. */
typedef struct {
    const char **notes, **warnings;
} dadl_said;

dadl_said dadl_remarks_of(dadl_context *cx, const dadl_classifier *classifier);

/* As a teller of page.h would.  The terminal has had the warnings already. */
void dadl_tell_remarks(FILE *page, const dadl_said *remarks);

/* `start`, then the options of this call that say which files to read and how; --shares is
 * among them only `with_shares`. */
const char *dadl_command_on_same_files(dadl_context *cx, const dadl_call *call, const char *start,
                                       bool with_shares);

#endif
