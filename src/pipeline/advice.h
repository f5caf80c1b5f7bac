/* The jobs that answer with a report.  dadl.h describes each result. */
#ifndef DADL_PIPELINE_ADVICE_H
#define DADL_PIPELINE_ADVICE_H

#include "dadl.h"
#include "pipeline/predict.h"

/* The answers for a table's labelled rows, of which there must be some.  `classes` gets the
 * model's and the table's together. */
dadl_outcomes dadl_outcomes_of(dadl_context *cx, const dadl_routed *routed,
                               dadl_vocabulary *classes);

/* A measurement as it is handed out; and of one for each metric, those that suit the job. */
const dadl_figure *dadl_figure_of(dadl_context *cx, const dadl_criterion *criterion,
                                  dadl_metric metric, dadl_interval found);
const dadl_figure *const *dadl_figures_of(dadl_context *cx, const dadl_criterion *criterion,
                                          const dadl_interval *found);

/* Each text's place among the distinct ones.  An empty text gets a number of its own, past those.
 */
size_t *dadl_numbered_texts(dadl_context *cx, const char *const *texts, size_t count,
                            dadl_texts *distinct);

const dadl_evaluation *dadl_evaluation_of(dadl_context *cx, const dadl_routed *routed);

/* Positions in the table, best first; `count` is lowered if it has fewer unlabelled rows. */
size_t *dadl_suggestions_of(dadl_context *cx, const dadl_routed *routed, size_t *count);

const dadl_column_effect *const *dadl_explanation_of(dadl_context *cx, const dadl_routed *routed);

/* Those of dadl_linear_model.  Fails if the model is not linear. */
gsl_matrix *dadl_coefficients_of(dadl_context *cx, const dadl_model *fitted);

/* The arguments of dadl_validate(), and `chosen_columns` of dadl_given. */
typedef struct {
    const char *methods;
    size_t labels;
    bool ordered, chosen_columns;
} dadl_validation_plan;
const dadl_validation *dadl_validation_of(dadl_context *cx, const dadl_table *table,
                                          const dadl_options *options, dadl_validation_plan plan);

const dadl_diagnosis *dadl_diagnosis_of(dadl_context *cx, const dadl_inputs *inputs,
                                        const dadl_recipe *recipe);

/* The arguments of dadl_compare(), which are checked before any file is read. */
typedef struct dadl_comparison_plan dadl_comparison_plan;
dadl_comparison_plan *dadl_plan_comparison(dadl_context *cx, bool regression, const char *methods,
                                           const char *settings, size_t rows, double seconds);
const dadl_comparison *dadl_comparison_of(dadl_context *cx, const dadl_inputs *inputs,
                                          dadl_comparison_plan *plan, uint64_t seed);

/* A method's DADL_TRAIT_ flags. */
unsigned dadl_traits_of(const dadl_method *method);

#endif
