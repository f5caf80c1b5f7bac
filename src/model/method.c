#include "model/method.h"

#include "core/labels.h"

gsl_matrix *dadl_count_labels(dadl_context *cx, const size_t *y, size_t rows, size_t classes)
{
    return dadl_labels_to_matrix(cx, dadl_class_counts(cx, y, rows, classes), classes);
}

gsl_matrix *dadl_rule_out_unseen(dadl_context *cx, const gsl_matrix *counts, gsl_matrix *scores)
{
    if (!counts) {
        return scores;
    }
    dadl_require_shape(cx, counts, 1, scores->size2);
    for (size_t c = 0; c < scores->size2; c++) {
        for (size_t i = 0; counts->data[c] == 0 && i < scores->size1; i++) {
            DADL_AT(scores, i, c) = DADL_IMPOSSIBLE;
        }
    }
    return scores;
}

void dadl_record(dadl_context *cx, dadl_model *model, const char *name, double value)
{
    dadl_append(cx, model->traces, name, dadl_matrix_of(cx, 1, 1, &value));
}

void dadl_record_guesses(dadl_context *cx, dadl_model *model, const char *name,
                         const gsl_matrix *guesses)
{
    dadl_append(cx, model->guesses, name, guesses);
}

void dadl_record_detail(dadl_context *cx, dadl_model *model, const char *name,
                        const gsl_matrix *detail)
{
    dadl_put(cx, model->details, name, detail);
}

void dadl_require_map(dadl_context *cx, const void *map)
{
    if (!map) {
        dadl_fail(
            cx,
            "this model holds no map of its rows to the source's; fit it again with dadl correct");
    }
}
