/* How a model does on labelled rows. */
#include "api/advice.h"
#include "api/fitted.h"
#include "api/wild.h"
#include "core/labels.h"
#include "core/text.h"
#include "core/wording.h"
#include "eval/stats.h"

typedef struct {
    dadl_frame *frame;
    const dadl_evaluation **evaluation;
} request;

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

static const char *new_classes(dadl_context *cx, const dadl_vocabulary *known,
                               const dadl_vocabulary *all)
{
    const char **names = DADL_NEW(cx, const char *, all->count);
    size_t count = 0;
    for (size_t c = 0; c < all->count; c++) {
        if (dadl_class_of(known, all->names[c]) == known->count) {
            names[count++] = all->names[c];
        }
    }
    return count ? dadl_format(cx, "the model knows no class %s; those rows count as wrong",
                               dadl_listed(cx, names, count))
                 : NULL;
}

static const char *flattery(dadl_context *cx, size_t seen, size_t rows)
{
    return seen ? dadl_format(cx,
                              "the model was fitted on %zu of these %zu labelled rows, or on their "
                              "twins, which flatters it; score other rows, or use 'dadl compare'",
                              seen, rows)
                : NULL;
}

/* Fills in what follows from the confusion matrix and the count of rows. */
static void summarise(dadl_evaluation *e)
{
    double recalls = 0;
    double classes = 0;
    for (size_t c = 0; c < e->class_count; c++) {
        const size_t *taken_for = e->confusion + c * e->class_count;
        size_t rows = 0;
        for (size_t k = 0; k < e->class_count; k++) {
            rows += taken_for[k];
        }
        e->right += taken_for[c];
        recalls += rows ? (double)taken_for[c] / (double)rows : 0;
        classes += rows > 0;
    }
    const dadl_interval share = dadl_share_interval((double)e->right / (double)e->rows, e->rows);
    e->accuracy = share.mean;
    e->low = share.low;
    e->high = share.high;
    e->balanced_accuracy = recalls / classes;
}

static void evaluate(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const request *r = argument;
    dadl_require_argument(cx, r->evaluation, "evaluation");
    const dadl_model *model = dadl_model_of(cx, classifier);
    const dadl_table table = dadl_rows_for(cx, classifier, r->frame, dadl_sources(cx, model));
    const dadl_vocabulary known = {classifier->info->classes, classifier->info->class_count};
    const dadl_vocabulary all = all_classes(cx, &known, &table);

    size_t *confusion = DADL_NEW(cx, size_t, all.count * all.count);
    dadl_evaluation *e = DADL_NEW(cx, dadl_evaluation, 1);
    *e = (dadl_evaluation){.class_count = all.count, .classes = all.names, .confusion = confusion};
    const size_t *best = dadl_best(cx, dadl_scores_of(cx, classifier, &table, r->frame->passed));
    for (size_t i = 0; i < dadl_table_rows(&table); i++) {
        const size_t guess = dadl_class_of(&all, known.names[best[i]]);
        if (guess == all.count) {
            dadl_fail(cx, "the model has an empty label; fit it again");
        }
        if (dadl_is_labelled(&table, i)) {
            confusion[dadl_class_of(&all, table.labels[i]) * all.count + guess]++;
            e->rows++;
        }
    }
    if (e->rows == 0) {
        dadl_fail(cx,
                  "%s: has no labels to score against; point to them with --label or "
                  "--label-file, or use 'dadl predict'",
                  table.path);
    }
    e->unlabelled = dadl_table_rows(&table) - e->rows;
    summarise(e);
    dadl_add_warning(cx, classifier, flattery(cx, dadl_rows_known(cx, model, &table), e->rows));
    dadl_add_warning(cx, classifier, new_classes(cx, &known, &all));
    dadl_mind_drift(cx, classifier, r->frame, &table);
    *r->evaluation = e;
}

dadl_status dadl_evaluate(dadl_classifier *classifier, dadl_frame *frame,
                          const dadl_evaluation **evaluation)
{
    return dadl_perform(classifier, evaluate, &(request){frame, evaluation});
}
