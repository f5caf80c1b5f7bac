/* Advice on a model's rows: which to doubt, which to label, and whether all have drifted. */
#include "api/advice.h"
#include "core/labels.h"
#include "core/text.h"
#include "core/wording.h"
#include "diagnose/drift.h"
#include "diagnose/novelty.h"
#include "diagnose/sketch.h"
#include "diagnose/suggest.h"
#include "model/calibration.h"

#include <string.h>

/* Rows written out at a time, which bounds the memory for wide ones. */
enum { BLOCK = 1024 };

typedef struct {
    dadl_frame *frame;
    double *novelty;
    size_t most;
    const size_t **rows;
    size_t *count;
} request;

dadl_inputs dadl_gather_both(dadl_context *cx, dadl_classifier *classifier,
                             dadl_frame *const *sources, size_t source_count, dadl_frame *target,
                             dadl_bundle *parts)
{
    const dadl_inputs inputs = dadl_gather(cx, classifier, sources, source_count, target, parts);
    if (dadl_table_rows(&inputs.tables[inputs.problem.sources]) == 0) {
        dadl_fail(cx, "there are no target rows; give a target, or --domain and --to");
    }
    return inputs;
}

void dadl_summarise_rows(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                         uint64_t seed)
{
    dadl_learn_novelty(cx, model->parts, problem, seed);
    dadl_learn_drift(cx, model->parts, problem, seed);
}

static const gsl_matrix *narrowed(dadl_context *cx, const dadl_table *table, const size_t *rows,
                                  size_t count)
{
    return dadl_narrowed(cx, table->compressed,
                         table->compressed
                             ? dadl_transpose(cx, dadl_labels_to_matrix(cx, rows, count))
                             : dadl_pick_rows(cx, table->x, rows, count));
}

static const gsl_matrix *narrowed_block(dadl_context *cx, const dadl_table *table, size_t first)
{
    const size_t count = DADL_MIN(dadl_table_rows(table) - first, BLOCK);
    size_t *rows = DADL_NEW(cx, size_t, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = first + i;
    }
    return narrowed(cx, table, rows, count);
}

static void warn_of_drift(dadl_context *cx, dadl_classifier *classifier,
                          const dadl_drift_sample *sample, const char *name)
{
    if (dadl_has_drifted(cx, classifier->model->parts, sample)) {
        dadl_add_warning(cx, classifier,
                         dadl_format(cx,
                                     "%s as a whole is unlike the rows that the model was fitted "
                                     "for, in its features or its class mix, so the answers may be "
                                     "worse than their confidence says; fit again with it as the "
                                     "target",
                                     dadl_shown(cx, name)));
    }
}

void dadl_mind_drift(dadl_context *cx, dadl_classifier *classifier, dadl_frame *frame,
                     const dadl_table *rows)
{
    const bool in_blocks = frame && frame->drift;
    if (in_blocks && frame->watched > frame->passed) { /* this block was noted before */
        return;
    }
    const dadl_mark mark = dadl_enter(cx);
    dadl_drift_sample *sample = in_blocks ? frame->drift : DADL_NEW(cx, dadl_drift_sample, 1);
    for (size_t first = 0; first < dadl_table_rows(rows); first += BLOCK) {
        const dadl_mark block = dadl_enter(cx);
        dadl_watch_drift(cx, classifier->model->parts, sample, narrowed_block(cx, rows, first));
        dadl_leave(cx, block);
    }
    if (in_blocks) {
        frame->watched = frame->passed + frame->rows;
    } else {
        warn_of_drift(cx, classifier, sample, rows->path);
    }
    dadl_leave(cx, mark);
}

void dadl_begin_blocks(dadl_frame *frame)
{
    frame->drift = DADL_NEW(frame->cx, dadl_drift_sample, 1);
}

void dadl_end_of_blocks(dadl_context *cx, dadl_classifier *classifier, dadl_frame *frame)
{
    warn_of_drift(cx, classifier, frame->drift, frame->name);
    frame->drift->seen = 0;
}

static void judge_novelty(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    const dadl_model *model = dadl_model_of(cx, classifier);
    if (!dadl_holds_rows(cx, r->frame)) {
        return;
    }
    dadl_require_argument(cx, r->novelty, "novelty");
    const dadl_mark mark = dadl_enter(cx);
    const dadl_table rows = dadl_rows_for(cx, classifier, r->frame, dadl_sources(cx, model));
    for (size_t first = 0; first < dadl_table_rows(&rows); first += BLOCK) {
        const dadl_mark block = dadl_enter(cx);
        const gsl_matrix *x = narrowed_block(cx, &rows, first);
        memcpy(r->novelty + first, dadl_novelty_of(cx, model->parts, x), x->size1 * sizeof(double));
        dadl_leave(cx, block);
    }
    dadl_leave(cx, mark);
}

dadl_status dadl_novelty(dadl_classifier *classifier, dadl_frame *frame, double *novelty)
{
    return dadl_perform(classifier, judge_novelty, &(request){frame, novelty});
}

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

static void suggest(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->rows, "rows");
    dadl_require_argument(cx, r->count, "count");
    if (r->most > DADL_MOST_SUGGESTED) {
        dadl_fail(cx, "at most %d rows are suggested at once; label those, fit, and ask again",
                  DADL_MOST_SUGGESTED);
    }
    const dadl_model *model = dadl_model_of(cx, classifier);
    dadl_require_frame(cx, r->frame);
    const size_t *picked = NULL;
    dadl_frame telling = *r->frame;
    telling.picked = &picked;
    const dadl_table table = dadl_rows_for(cx, classifier, telling.reader ? r->frame : &telling,
                                           dadl_sources(cx, model));
    const size_t *order = dadl_permutation(cx, dadl_rng(cx, 1), dadl_table_rows(&table));
    size_t *pool = DADL_NEW(cx, size_t, 2 * (size_t)DADL_SUGGESTION_POOL);
    const size_t open = fill_pool(&table, order, false, pool);
    const size_t labelled = fill_pool(&table, order, true, pool + open);
    if (open == 0) {
        dadl_fail(cx,
                  "%s has no unlabelled row to suggest; leave the label empty where it is wanted",
                  dadl_shown(cx, table.path));
    }
    const dadl_table weighed = dadl_table_pick_rows(cx, &table, pool, open + labelled);
    const gsl_matrix *probabilities =
        dadl_calibrated(cx, model,
                        weighed.compressed ? dadl_score_sparse(cx, model, weighed.compressed)
                                           : dadl_score(cx, model, weighed.x));
    const gsl_matrix *x = narrowed(cx, &table, pool, open + labelled);
    *r->count = DADL_MIN(r->most, open);
    size_t *rows = dadl_rows_to_label(cx, x, probabilities, labelled, *r->count);
    for (size_t k = 0; k < *r->count; k++) {
        rows[k] = picked ? picked[pool[rows[k]]] : pool[rows[k]];
    }
    *r->rows = rows;
}

dadl_status dadl_suggest_rows(dadl_classifier *classifier, dadl_frame *frame, size_t most,
                              const size_t **rows, size_t *count)
{
    return dadl_perform(classifier, suggest, &(request){frame, NULL, most, rows, count});
}
