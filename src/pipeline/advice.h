/* The jobs that answer with a report.  dadl.h describes each result. */
#ifndef DADL_PIPELINE_ADVICE_H
#define DADL_PIPELINE_ADVICE_H

#include "dadl.h"
#include "pipeline/predict.h"

const dadl_evaluation *dadl_evaluation_of(dadl_context *cx, const dadl_routed *routed);

/* Positions in the table, best first; `count` is lowered if it has fewer unlabelled rows. */
size_t *dadl_suggestions_of(dadl_context *cx, const dadl_routed *routed, size_t *count);

const dadl_diagnosis *dadl_diagnosis_of(dadl_context *cx, const dadl_inputs *inputs,
                                        const dadl_recipe *recipe);

/* The arguments of dadl_compare(), which are checked before any file is read. */
typedef struct dadl_comparison_plan dadl_comparison_plan;
dadl_comparison_plan *dadl_plan_comparison(dadl_context *cx, const char *methods,
                                           const char *settings, size_t rows, double seconds);
const dadl_comparison *dadl_comparison_of(dadl_context *cx, const dadl_inputs *inputs,
                                          dadl_comparison_plan *plan, uint64_t seed);

/* A method's DADL_TRAIT_ flags. */
unsigned dadl_traits_of(const dadl_method *method);

#endif
