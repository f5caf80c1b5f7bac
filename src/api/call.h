/* The classifier behind dadl.h, and how a public function runs: it packs its arguments, and hands
 * dadl_perform() a step, which may fail like any other code of the library. */
#ifndef DADL_API_CALL_H
#define DADL_API_CALL_H

#include "dadl.h"
#include "pipeline/fit.h"

struct dadl_classifier {
    const dadl_fitted *fitted; /* or NULL */
    const dadl_bundle *file;   /* the same, as it is saved */
    const dadl_model_info *info;
    dadl_context *owner; /* of those three */
    unsigned withheld;   /* by the files that the model came from, as in dadl_table */
    dadl_options options;
    dadl_context *options_owner;
    dadl_progress_callback *report;
    void *report_argument;

    /* Of the last call. */
    dadl_context *results;
    dadl_log log;
    const dadl_message_info *messages;
    size_t message_count;
    dadl_cause cause;
    char error[DADL_MESSAGE_SIZE];
};

/* What a step leaves in `cx` lasts until the next call.  If the step ends by giving the classifier
 * a new model or new options, it lasts as long as they do. */
typedef void dadl_step(dadl_context *cx, dadl_classifier *classifier, void *argument);
dadl_status dadl_perform(dadl_classifier *classifier, dadl_step *step, void *argument);

/* Reads a model from a file's entries, repeats its messages, and gives it to the classifier.  This
 * must be the last thing that a step does. */
void dadl_adopt(dadl_context *cx, dadl_classifier *classifier, dadl_bundle *file);

/* These fail if there is no model; if there is none with that domain; if the argument is NULL. */
const dadl_fitted *dadl_model_of(dadl_context *cx, const dadl_classifier *classifier);
const dadl_fitted *dadl_model_with(dadl_context *cx, const dadl_classifier *classifier,
                                   size_t domain);
void dadl_require_argument(dadl_context *cx, const void *pointer, const char *name);

#endif
