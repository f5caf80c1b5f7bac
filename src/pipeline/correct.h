/* Correcting: a domain's rows as the source would have measured them.
 *
 *     tables -> a sample of each domain -> classes, or stand-ins for them -> fit
 *     table -> each row's domain -> encoded rows -> the model's map -> the table's columns */
#ifndef DADL_PIPELINE_CORRECT_H
#define DADL_PIPELINE_CORRECT_H

#include "dadl.h"
#include "pipeline/predict.h"

/* The default method takes a response as a number.  For any other, its thirds are the classes. */
bool dadl_corrects_by_regression(const dadl_options *options);

/* As dadl_prepare_inputs(), for a sample of the rows.  A source needs no labels.  With the option
 * "domain" and no "to", every domain but the "reference" is a target. */
dadl_inputs dadl_prepare_correction(dadl_context *cx, dadl_given given,
                                    const dadl_options *options);

/* As dadl_fit_inputs(), for those inputs.  Fails if the method has no map, and there are no pairs.
 */
dadl_fitted dadl_fit_for_correction(dadl_context *cx, dadl_inputs *inputs,
                                    const dadl_recipe *recipe);

/* A row keeps its values if it is an outlier, and a cell if the encoder did not take it for a
 * number. */
dadl_corrected *dadl_corrected_table(dadl_context *cx, const dadl_routed *routed);

/* Some rows of the first source and of the targets, before and after. */
dadl_overlap *dadl_overlap_of(dadl_context *cx, const dadl_inputs *inputs,
                              const dadl_fitted *fitted);

#endif
