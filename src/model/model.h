/* Training and using any method: the checks and the preprocessing around `fit` and `score`.
 * The pipeline calls these for each target, and so do search and calibration for their folds. */
#ifndef DADL_MODEL_MODEL_H
#define DADL_MODEL_MODEL_H

#include "model/method.h"
#include "model/scaling.h"

/* An untrained model with default settings; an untrained model with the settings of another. */
dadl_model *dadl_model_new(dadl_context *cx, const dadl_method *method);
dadl_model *dadl_model_like(dadl_context *cx, const dadl_model *model);

/* Why the method cannot take the problem, with the remedy; NULL if it can. */
const char *dadl_unsuitable(dadl_context *cx, const dadl_method *method,
                            const dadl_problem *problem);

/* Trains a model, once, on raw rows.  Outliers are left out. */
void dadl_train(dadl_context *cx, dadl_model *model, const dadl_problem *problem, uint64_t seed);

/* The same with no messages.  Returns the model. */
dadl_model *dadl_train_quietly(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                               uint64_t seed);

/* A new model with the settings of another, trained quietly and for its scores alone: for a fit
 * that only serves to judge or to calibrate. */
dadl_model *dadl_trained_like(dadl_context *cx, const dadl_model *model,
                              const dadl_problem *problem, uint64_t seed);

/* A model that is `updatable`, moved to raw rows of its target: see `update` in method.h.  It has
 * `classes` classes.  It shares memory with the old one, which is as it was. */
dadl_model *dadl_updated(dadl_context *cx, const dadl_model *model, const dadl_domain *batch,
                         const size_t *places, size_t classes, uint64_t seed);

/* Raw rows of a domain, preprocessed as in training. */
gsl_matrix *dadl_prepare(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x);

/* rows x classes scores of raw rows: of a domain; dense ones of the target.  Any model takes either
 * form.  An outlier scores 0 for every class.  In regression the score is the predicted value,
 * which for an outlier is the model's `centre`. */
gsl_matrix *dadl_score_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                            dadl_rowset x);
gsl_matrix *dadl_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

/* Raw rows of a domain in the shared space.  Fails if the method has none. */
gsl_matrix *dadl_embed_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x);

/* Raw rows of a domain as the sources would have measured them: by the transfer, if there were
 * standards, or else by the method's map.  Fails if there is neither. */
gsl_matrix *dadl_correct_rows(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x);

/* A trained model's settings and all that it learned.  To read one, pass a new model of its
 * method; a parameter that the archive lacks then keeps its default. */
void dadl_archive_model(const dadl_archive *a, dadl_model *model);

#endif
