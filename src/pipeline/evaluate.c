/* How a model does on labelled rows. */
#include "core/text.h"
#include "core/wording.h"
#include "eval/metrics.h"
#include "eval/stats.h"
#include "pipeline/advice.h"

#include <math.h>

/* The model's labels and the table's, in one vocabulary that outlasts the table. */
static dadl_vocabulary all_classes(dadl_context *cx, const dadl_vocabulary *known,
                                   const dadl_table *table)
{
    const dadl_table both[] = {
        {.x = dadl_zeros(cx, known->count, 0), .labels = (const char **)known->names}, *table};
    const dadl_vocabulary all = dadl_vocabulary_of(cx, both, 2);
    const char **names = DADL_NEW(cx, const char *, all.count);
    for (size_t c = 0; c < all.count; c++) {
        names[c] = dadl_format(cx, "%s", all.names[c]);
    }
    return (dadl_vocabulary){names, all.count};
}

static void warn_of_new_classes(dadl_context *cx, const dadl_vocabulary *known,
                                const dadl_vocabulary *all)
{
    const char **names = DADL_NEW(cx, const char *, all->count);
    size_t count = 0;
    for (size_t c = 0; c < all->count; c++) {
        if (dadl_class_of(known, all->names[c]) == known->count) {
            names[count++] = all->names[c];
        }
    }
    if (count > 0) {
        dadl_warn(cx, "new_classes", NULL, "the model knows no class %s; those rows count as wrong",
                  dadl_listed(cx, names, count));
    }
}

static void warn_of_seen_rows(dadl_context *cx, const dadl_routed *routed, size_t rows)
{
    size_t seen = 0;
    for (const dadl_batch *b = routed->batches; b < routed->batches + routed->count; b++) {
        seen += dadl_rows_known(cx, b->adapted, &b->rows);
        if (b->domain < routed->fitted->sources) {
            dadl_warn(cx, "seen", routed->table.path,
                      "has rows of a source, which say nothing of the target, and which the model "
                      "may have seen; pick the target's with " DADL_OPTION("to"));
        }
    }
    if (seen > 0) {
        dadl_warn(cx, "seen", NULL,
                  "the model was fitted on %zu of these %zu labelled rows, or on their twins, "
                  "which flatters it; score other rows, or use 'dadl compare'",
                  seen, rows);
    }
}

static void require_rows(dadl_context *cx, const dadl_routed *routed, size_t rows)
{
    if (rows == 0) {
        dadl_fail(cx,
                  "%s: has no labels to score against; point to them with " DADL_OPTION(
                      "%s") " or " DADL_OPTION("label-file") ", or use 'dadl predict'",
                  routed->table.path, routed->fitted->reading.response ? "response" : "label");
    }
}

static const dadl_evaluation *of_values(dadl_context *cx, const dadl_routed *routed)
{
    const dadl_answers answers = dadl_answer(cx, routed);
    double *truth = dadl_values_of(cx, &routed->table);
    double *predicted = answers.scores->data;
    size_t rows = 0;
    double covered = 0;
    double width = 0;
    for (size_t i = 0; i < answers.scores->size1; i++) {
        if (!isnan(truth[i])) {
            covered += answers.lows->data[i] <= truth[i] && truth[i] <= answers.highs->data[i];
            width += answers.highs->data[i] - answers.lows->data[i];
            truth[rows] = truth[i];
            predicted[rows++] = predicted[i];
        }
    }
    require_rows(cx, routed, rows);
    const dadl_value_scores s = dadl_score_values(truth, predicted, rows);
    dadl_evaluation *e = DADL_NEW(cx, dadl_evaluation, 1);
    *e = (dadl_evaluation){.rows = rows,
                           .unlabelled = answers.scores->size1 - rows,
                           .rmse = s.rmse,
                           .mae = s.mae,
                           .bias = s.bias,
                           .r2 = s.r2,
                           .coverage = covered / (double)rows,
                           .width = width / (double)rows,
                           .truth = truth,
                           .predicted = predicted};
    warn_of_seen_rows(cx, routed, rows);
    return e;
}

const dadl_evaluation *dadl_evaluation_of(dadl_context *cx, const dadl_routed *routed)
{
    if (dadl_is_regression(routed->fitted->classes.count)) {
        return of_values(cx, routed);
    }
    const dadl_table *table = &routed->table;
    const dadl_vocabulary *known = &routed->fitted->classes;
    const dadl_vocabulary all = all_classes(cx, known, table);
    size_t *confusion = DADL_NEW(cx, size_t, all.count * all.count);
    size_t *truth = DADL_NEW(cx, size_t, dadl_table_rows(table));
    size_t *guesses = dadl_answer(cx, routed).classes;
    dadl_evaluation *e = DADL_NEW(cx, dadl_evaluation, 1);
    *e = (dadl_evaluation){.class_count = all.count, .classes = all.names, .confusion = confusion};
    for (size_t i = 0; i < dadl_table_rows(table); i++) {
        const size_t guess = dadl_class_of(&all, known->names[guesses[i]]);
        if (guess == all.count) {
            dadl_fail(cx, "the model has an empty label; fit it again");
        }
        if (dadl_is_labelled(table, i)) {
            truth[e->rows] = dadl_class_of(&all, table->labels[i]);
            confusion[truth[e->rows] * all.count + guess]++;
            e->right += truth[e->rows] == guess;
            guesses[e->rows++] = guess;
        }
    }
    require_rows(cx, routed, e->rows);
    const dadl_interval share = dadl_share_interval((double)e->right / (double)e->rows, e->rows);
    e->unlabelled = dadl_table_rows(table) - e->rows;
    e->accuracy = share.mean;
    e->low = share.low;
    e->high = share.high;
    e->balanced_accuracy =
        dadl_score_labels(cx, truth, guesses, e->rows, all.count).balanced_accuracy / 100;
    warn_of_seen_rows(cx, routed, e->rows);
    warn_of_new_classes(cx, known, &all);
    return e;
}
