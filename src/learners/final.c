#include "learners/final.h"

#include "data/sample.h"
#include "learners/forest.h"
#include "learners/logistic.h"
#include "learners/nearest.h"
#include "learners/ridge.h"
#include "learners/svm.h"

/* The ridge classifier's own map, beyond the number of any domain. */
enum { RIDGE_MAP = 1000000 };

void dadl_final_fit(dadl_context *cx, dadl_model *model, gsl_rng *rng, const gsl_matrix *x,
                    const size_t *y, const double *weights)
{
    dadl_domain d = {x, y, dadl_rows(cx, x, 0, 0), weights};
    if (dadl_is(cx, model, "classifier", "ridge")) {
        const dadl_lift lift =
            dadl_lift_with(cx, DADL_KERNEL_RBF, dadl_usual_landmarks(x->size1), x, rng);
        dadl_ridge_store(cx, model, RIDGE_MAP, &lift, d, DADL_USUAL_RIDGE);
    } else if (dadl_is(cx, model, "classifier", "logistic")) {
        dadl_logistic_store(cx, model, d, 1);
    } else if (dadl_is(cx, model, "classifier", "forest")) {
        dadl_forest_store(cx, model, rng, d, (dadl_forest_options){0});
    } else if (dadl_is(cx, model, "classifier", "svm")) {
        d = dadl_unweighted(cx, rng, d);
        dadl_svm_store(cx, model, rng, d.x, d.y);
    } else {
        d = dadl_unweighted(cx, rng, d);
        dadl_nearest_store(cx, model, d.x, d.y);
    }
}

gsl_matrix *dadl_final_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    if (dadl_is(cx, model, "classifier", "ridge")) {
        return dadl_rule_out_unseen(cx, model, dadl_map_apply(cx, model, RIDGE_MAP, x));
    }
    if (dadl_is(cx, model, "classifier", "logistic")) {
        return dadl_logistic_score(cx, model, x);
    }
    if (dadl_is(cx, model, "classifier", "forest")) {
        return dadl_forest_score(cx, model, x);
    }
    const bool svm = dadl_is(cx, model, "classifier", "svm");
    return (svm ? dadl_svm_score : dadl_nearest_score)(cx, model, x);
}
