/* What Figure 1 of the IDL paper shows, from a run of `idl` on points in the plane.
 *
 *   source  x, y and class of each labelled row of the first source
 *   target  x, y and true class of each unlabelled target row, then its row of `selection`
 *   atoms   x and y of each atom */
#include "core/labels.h"
#include "lab/trial.h"
#include "methods/dictionary/dlc.h"

static gsl_matrix *with_classes(dadl_context *cx, const gsl_matrix *x, const size_t *y)
{
    return dadl_beside(cx, x, dadl_transpose(cx, dadl_labels_to_matrix(cx, y, x->size1)));
}

void dadl_probe_scheme(dadl_context *cx, const dadl_model *model, const dadl_trial *trial,
                       dadl_bundle *result)
{
    const dadl_domain *source = &trial->problem.domains[0];
    if (!model || !dadl_find(model->details, "selection") || source->x->size2 != 2) {
        dadl_fail(cx, "the probe 'scheme' needs the method idl and rows of two features");
    }
    const gsl_matrix *target =
        with_classes(cx, dadl_target(&trial->problem)->unlabelled, trial->unlabelled_truth);
    dadl_put(cx, result, "source", with_classes(cx, source->x, source->y));
    dadl_put(cx, result, "target",
             dadl_beside(cx, target, dadl_get(cx, model->details, "selection")));
    dadl_put(cx, result, "atoms", dadl_columns(cx, ((const dadl_dlc *)model->state)->atoms, 0, 2));
}
