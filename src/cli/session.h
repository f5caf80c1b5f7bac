/* The command's side of dadl.h: a classifier under a command line's options, and its calls' ends.
 */
#ifndef DADL_CLI_SESSION_H
#define DADL_CLI_SESSION_H

#include "cli/command.h"
#include "dadl.h"

/* A classifier that lasts until the current scope ends, and shows the progress of long calls.  It
 * has those of the command line's options that dadl_set_option() takes; one that it refuses is bad
 * usage.  --set and --search are passed on only if the command has a --method. */
dadl_classifier *dadl_start(dadl_context *cx, dadl_call *call);

/* Likewise, with the model that the first operand names. */
dadl_classifier *dadl_start_with_model(dadl_context *cx, dadl_call *call);

/* Wraps a call: prints its warnings, and fails as it did. */
void dadl_check(dadl_context *cx, const dadl_classifier *classifier, dadl_status status);

/* The last call's notes or warnings, ended by NULL; `at` is dadl_note_at or dadl_warning_at. */
const char **dadl_remarks(dadl_context *cx, const dadl_classifier *classifier,
                          const char *(*at)(const dadl_classifier *, size_t), size_t *count);

/* The methods, ended by NULL; and the one of a name, where an unknown name is bad usage. */
const dadl_method_info *const *dadl_all_methods(dadl_context *cx, bool regression);
const dadl_method_info *dadl_method_called(dadl_context *cx, dadl_call *call, bool regression,
                                           const char *name);

/* Whether an option goes to a file's frame, and not to the classifier. */
bool dadl_is_of_a_file(const char *option);

/* "3 classes"; "predicting 'protein'". */
const char *dadl_what_it_predicts(dadl_context *cx, const dadl_model_info *model);

#endif
