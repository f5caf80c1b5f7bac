#include "learners/svm.h"

#include "solvers/svm.h"

void dadl_svm_store(dadl_context *cx, dadl_model *model, gsl_rng *rng, const gsl_matrix *x,
                    const size_t *y)
{
    const size_t classes = dadl_classes(cx, model);
    const bool settable = dadl_has_parameter(model->method, "cost");
    double cost = 0;
    if (!settable || dadl_is(cx, model, "cost", "auto")) {
        cost = dadl_svm_choose_cost(cx, rng, x, y, classes);
    }
    cost = settable ? dadl_decide_real(cx, model, "cost", cost) : cost;
    dadl_put(cx, model->parts, "planes", dadl_svm(cx, rng, x, y, classes, cost));
}

gsl_matrix *dadl_svm_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    return dadl_svm_vote(cx, dadl_get(cx, model->parts, "planes"), dadl_classes(cx, model), x);
}
