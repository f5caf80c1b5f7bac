/* The rows of a file that are worth labelling next. */
#include "diagnose/suggest.h"

#include "core/wording.h"
#include "features/sketch.h"
#include "model/calibration.h"
#include "pipeline/advice.h"

/* Appends to `pool` a random choice of the table's labelled rows, or of its others. */
static size_t fill_pool(const dadl_table *table, const size_t *order, bool labelled, size_t *pool)
{
    size_t count = 0;
    for (size_t i = 0; i < dadl_table_rows(table) && count < DADL_SUGGESTION_POOL; i++) {
        if (dadl_is_labelled(table, order[i]) == labelled) {
            pool[count++] = order[i];
        }
    }
    return count;
}

size_t *dadl_suggestions_of(dadl_context *cx, const dadl_routed *routed, size_t *count)
{
    if (*count > DADL_MOST_SUGGESTED) {
        dadl_fail(cx, "at most %d rows are suggested at once; label those, fit, and ask again",
                  DADL_MOST_SUGGESTED);
    }
    const dadl_batch *batch = dadl_target_batch(cx, routed);
    const dadl_table *table = &batch->rows;
    const size_t *order = dadl_permutation(cx, dadl_rng(cx, 1), dadl_table_rows(table));
    size_t *pool = DADL_NEW(cx, size_t, 2 * (size_t)DADL_SUGGESTION_POOL);
    const size_t open = fill_pool(table, order, false, pool);
    const size_t labelled = fill_pool(table, order, true, pool + open);
    if (open == 0) {
        dadl_fail(cx,
                  "%s has no unlabelled row to suggest; leave the label empty where it is wanted",
                  dadl_shown(cx, table->path));
    }
    const dadl_model *model = batch->adapted->model;
    const dadl_rowset x = dadl_rowset_pick(cx, dadl_table_rowset(cx, table), pool, open + labelled);
    const gsl_matrix *scores = dadl_score_rows(cx, model, batch->within, x);
    const gsl_matrix *probabilities =
        dadl_is_regression(model->classes) ? scores : dadl_calibrated(cx, model, scores);
    *count = DADL_MIN(*count, open);
    size_t *rows = dadl_rows_to_label(cx, dadl_narrowed(cx, x), probabilities, labelled, *count);
    for (size_t k = 0; k < *count; k++) {
        rows[k] = batch->places[pool[rows[k]]];
    }
    return rows;
}
