#include "learners/logistic.h"

#include "solvers/logistic.h"

void dadl_logistic_store(dadl_context *cx, dadl_model *model, dadl_domain training, double cost)
{
    dadl_put(cx, model->parts, "coefficients",
             dadl_logistic(cx, training.x, training.y, training.weights, dadl_classes(cx, model),
                           (dadl_logistic_options){.cost = cost}));
}

gsl_matrix *dadl_logistic_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    return dadl_logits(cx, dadl_get(cx, model->parts, "coefficients"), x);
}
