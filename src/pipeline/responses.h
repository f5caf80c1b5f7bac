/* The step that makes a job a regression: from labels to numbers that are fit to learn from. */
#ifndef DADL_PIPELINE_RESPONSES_H
#define DADL_PIPELINE_RESPONSES_H

#include "pipeline/options.h"

/* Gives each table `values`.  An outlier among them becomes unlabelled, with a warning.  Fails if
 * the sources' responses do not vary.  Returns a list that holds the response's name. */
const char *const *dadl_take_responses(dadl_context *cx, dadl_table *tables, size_t sources,
                                       size_t targets, const dadl_options *options);

/* The same for a later batch of a model's target. */
void dadl_take_later_responses(dadl_context *cx, dadl_table *table, const dadl_model *model);

#endif
