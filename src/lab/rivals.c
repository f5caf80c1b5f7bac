#include "lab/rivals.h"

#include "core/labels.h"
#include "methods/registry.h"

dadl_candidate *dadl_candidates_of(dadl_context *cx, const dadl_model *model,
                                   const dadl_trial *trial)
{
    if (!model) {
        dadl_fail(cx, "this probe needs a method; name one in `methods`");
    }
    dadl_candidate *candidates = DADL_NEW(cx, dadl_candidate, trial->word_count + 1);
    candidates[0].model = dadl_model_new(cx, model->method);
    for (size_t k = 0; k < trial->word_count; k++) {
        candidates[k + 1].model = dadl_model_new(cx, dadl_method_named(cx, trial->words[k]));
    }
    return candidates;
}

double dadl_percent_right(dadl_context *cx, const dadl_model *model, const dadl_domain *test)
{
    const size_t *answers = dadl_best(cx, dadl_score(cx, model, test->x));
    double right = 0;
    for (size_t i = 0; i < test->x->size1; i++) {
        right += answers[i] == test->y[i];
    }
    return 100 * right / (double)test->x->size1;
}
