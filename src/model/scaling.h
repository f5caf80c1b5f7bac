/* Learning a problem's preprocessing: once for all domains, or within each. */
#ifndef DADL_MODEL_SCALING_H
#define DADL_MODEL_SCALING_H

#include "model/method.h"

/* The domains, preprocessed as the model's settings say, without the unlabelled rows unless the
 * method uses them.  If there are standards, the target is first transferred.  Sets the fields
 * that dadl_archive_scaling() lists. */
dadl_domain *dadl_scale_domains(dadl_context *cx, dadl_model *model, const dadl_problem *raw);

/* A copy of a domain's raw rows, preprocessed in the same way. */
gsl_matrix *dadl_scaled_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                             const gsl_matrix *x);

/* The way back, to the first source's units, for z that a method made of the raw rows x.  If there
 * is none, x is moved by the difference of the domains' means, with a warning. */
gsl_matrix *dadl_unscaled_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                               const gsl_matrix *x, const gsl_matrix *z);

void dadl_archive_scaling(const dadl_archive *a, dadl_model *model);

/* Whether training looks at unlabelled rows, if only for the statistics of `center` or `zscore`.
 * Asked of a trained model. */
bool dadl_sees_unlabelled(dadl_context *cx, const dadl_model *model);

#endif
