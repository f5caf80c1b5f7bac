#include "learners/forest.h"

#include "core/text.h"
#include "model/seen.h"

#include <math.h>

/* Shared among the classes, so that one that no tree votes for is unlikely and not impossible: the
 * worth of one tree in the usual hundred. */
static const double SPARE_VOTE = 0.01;

void dadl_forest_store(dadl_context *cx, dadl_model *model, gsl_rng *rng, dadl_domain training,
                       dadl_forest_options options)
{
    const size_t rows = training.x->size1;
    options.draws = options.draws ? options.draws : DADL_MIN(rows, DADL_FOREST_DRAWS);
    if (options.draws < rows) {
        dadl_model_note(
            cx, model, "draws",
            dadl_format(cx, "each tree draws %zu of the %zu rows", options.draws, rows));
    }
    const dadl_forest forest = dadl_grow_forest(cx, rng, training.x, training.y, training.weights,
                                                dadl_classes(cx, model), options);
    dadl_put(cx, model->parts, "trees", forest.nodes);
    dadl_store_seen(cx, model, training.y, rows);
}

gsl_matrix *dadl_forest_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    const size_t classes = dadl_classes(cx, model);
    gsl_matrix *p = dadl_forest_probabilities(cx, dadl_get(cx, model->parts, "trees"), classes, x);
    for (size_t i = 0; i < p->size1 * classes; i++) {
        p->data[i] = log(p->data[i] + SPARE_VOTE / (double)classes);
    }
    return dadl_rule_out_unseen(cx, model, p);
}
