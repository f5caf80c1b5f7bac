/* The tables that a command line names. */
#ifndef DADL_CLI_FILES_H
#define DADL_CLI_FILES_H

#include "cli/session.h"

/* clang-format off */
#define DADL_DOMAIN_OPTIONS                                                                        \
    {"source", "FILE", "labelled rows of a source domain",                                         \
     DADL_REQUIRED | DADL_UNLESS_DATA | DADL_REPEATS, 's'},                                        \
    {"target", "FILE", "rows of the target domain, with labels on all, some or none",              \
     DADL_REQUIRED | DADL_UNLESS_DATA | DADL_REPEATS, 't'},                                                       \
    {"data", "FILE", "in place of those two, one table of all domains; needs --domain and --to",   \
     DADL_OPTIONAL, 0},                                                                            \
    {"label-file", "FILE", "the labels, one a row, of the --source, --target or --data before it", \
     DADL_REPEATS, 0},                                                                             \
    {"seed", "N", "the seed of all random choices (default: 1)", DADL_OPTIONAL, 0}
#define DADL_AS_OPTION                                                                             \
    {"as", "DOMAIN", "the domain that the rows are of, by its name or its number in 'dadl inspect'", \
     DADL_OPTIONAL, 0}
/* clang-format on */

/* For a command with those options: the arguments of dadl_fit_domains().  Like the frame below,
 * they last until the current scope ends. */
typedef struct {
    dadl_frame **sources, **targets;
    size_t source_count, target_count;
} dadl_domain_files;

dadl_domain_files dadl_open_domains(dadl_context *cx, dadl_call *call);

/* For a command that takes --data and no other table: that. */
dadl_frame *dadl_open_data(dadl_context *cx, dadl_call *call);

/* For a command that takes one target: that, or NULL under --data. */
dadl_frame *dadl_only_target(dadl_context *cx, dadl_call *call, const dadl_domain_files *files);

typedef enum { DADL_MODEL_OUTPUT, DADL_PAGE_OUTPUT } dadl_output_kind;

/* Fails if `path` is one of the files that the command line names for reading, or holds something
 * of another kind, or cannot be written.  Call before the work. */
void dadl_check_output(dadl_context *cx, const dadl_call *call, const char *path,
                       dadl_output_kind kind);

/* For a command whose operands are MODEL FILE: that file. */
dadl_frame *dadl_open_operand(dadl_context *cx, dadl_call *call);

/* Prints what `print` makes of each block of that file's rows, in constant memory. */
typedef void dadl_block_printer(dadl_context *cx, dadl_classifier *classifier, dadl_frame *block,
                                bool first, const void *argument);
void dadl_print_blocks(dadl_context *cx, dadl_call *call, dadl_classifier *classifier,
                       size_t domain, dadl_block_printer *print, const void *argument);

/* The same for any file's frame. */
void dadl_print_frame(dadl_context *cx, dadl_classifier *classifier, dadl_frame *frame,
                      size_t domain, dadl_block_printer *print, const void *argument);

#endif
