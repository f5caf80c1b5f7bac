/* How a model does on labelled rows. */
#include "core/text.h"
#include "core/wording.h"
#include "pipeline/advice.h"
#include "pipeline/seen.h"

#include <math.h>

/* The model's labels and the table's, in one vocabulary that outlasts the table. */
static dadl_vocabulary all_classes(dadl_context *cx, const dadl_vocabulary *known,
                                   const dadl_table *table)
{
    const dadl_table both[] = {
        {.x = dadl_zeros(cx, known->count, 0), .labels = (const char **)known->names}, *table};
    return dadl_own_vocabulary(cx, dadl_vocabulary_of(cx, both, 2));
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
        seen += dadl_rows_known(cx, b->adapted->digests, &b->rows);
        if (b->domain < routed->fitted->sources) {
            dadl_warn(cx, "seen", routed->table.path,
                      "has rows of a source, which say nothing of the target, and which the model "
                      "may have seen; pick the target's with " DADL_OPTION("to"));
        }
    }
    if (seen > 0) {
        dadl_warn(cx, "seen", NULL,
                  "the model was fitted on about %zu of these %zu labelled rows, or on their "
                  "twins, which flatters it; score other rows, or use 'dadl compare'",
                  seen, rows);
    }
}

size_t *dadl_numbered_texts(dadl_context *cx, const char *const *texts, size_t count,
                            dadl_texts *distinct)
{
    dadl_table column = {.x = dadl_zeros(cx, count, 1)};
    dadl_set_texts(cx, &column, 0, texts);
    *distinct = *column.levels;
    size_t *numbers = DADL_NEW(cx, size_t, count);
    for (size_t i = 0, alone = distinct->count; i < count; i++) {
        numbers[i] = isnan(column.x->data[i]) ? alone++ : (size_t)column.x->data[i];
    }
    return numbers;
}

static const double *picked(dadl_context *cx, const gsl_matrix *column, const size_t *rows,
                            size_t count)
{
    return dadl_pick_rows(cx, column, rows, count)->data;
}

/* The answers for the listed rows, with the model's classes in their places among all. */
static void take_classes(dadl_context *cx, const dadl_routed *routed, const dadl_answers *answers,
                         const dadl_vocabulary *all, const size_t *rows, dadl_outcomes *o)
{
    const dadl_vocabulary *known = &routed->fitted->classes;
    size_t *places = DADL_NEW(cx, size_t, known->count);
    for (size_t c = 0; c < known->count; c++) {
        places[c] = dadl_class_of(all, known->names[c]);
        if (places[c] == all->count) {
            dadl_fail(cx, "the model has an empty label; fit it again");
        }
    }
    size_t *truth = DADL_NEW(cx, size_t, o->rows);
    size_t *predicted = DADL_NEW(cx, size_t, o->rows);
    double *confidences = DADL_NEW(cx, double, o->rows);
    gsl_matrix *probabilities = dadl_zeros(cx, o->rows, all->count);
    for (size_t k = 0; k < o->rows; k++) {
        truth[k] = dadl_class_of(all, routed->table.labels[rows[k]]);
        predicted[k] = places[answers->classes[rows[k]]];
        for (size_t c = 0; c < known->count; c++) {
            DADL_AT(probabilities, k, places[c]) = DADL_AT(answers->probabilities, rows[k], c);
        }
        confidences[k] = DADL_AT(probabilities, k, predicted[k]);
    }
    o->criterion.decision.positive = places[o->criterion.decision.positive];
    o->classes = all->count;
    o->truth = truth;
    o->predicted = predicted;
    o->probabilities = probabilities;
    o->confidences = confidences;
}

dadl_outcomes dadl_outcomes_of(dadl_context *cx, const dadl_routed *routed,
                               dadl_vocabulary *classes)
{
    const dadl_table *table = &routed->table;
    const size_t total = dadl_table_rows(table);
    const bool regression = dadl_is_regression(routed->fitted->classes.count);
    const double *values = regression ? dadl_values_of(cx, table) : NULL;
    size_t *rows = DADL_NEW(cx, size_t, total);
    const char **groups = DADL_NEW(cx, const char *, total);
    dadl_outcomes o = {.criterion = routed->criterion};
    for (size_t i = 0; i < total; i++) {
        rows[o.rows] = i;
        groups[o.rows] = table->groups ? table->groups[i] : NULL;
        o.rows += dadl_is_labelled(table, i);
    }
    if (o.rows == 0) {
        dadl_fail(cx,
                  "%s: has no labels to score against; point to them with " DADL_OPTION(
                      "%s") " or " DADL_OPTION("label-file") ", or use 'dadl predict'",
                  table->path, regression ? "response" : "label");
    }
    o.groups = table->groups ? dadl_numbered_texts(cx, groups, o.rows, &(dadl_texts){0}) : NULL;
    const dadl_answers answers = dadl_answer(cx, routed);
    *classes = regression ? (dadl_vocabulary){0} : all_classes(cx, &routed->fitted->classes, table);
    if (regression) {
        o.values = picked(cx, dadl_matrix_of(cx, total, 1, values), rows, o.rows);
        o.estimates = picked(cx, answers.scores, rows, o.rows);
        o.lows = picked(cx, answers.lows, rows, o.rows);
        o.highs = picked(cx, answers.highs, rows, o.rows);
    } else {
        take_classes(cx, routed, &answers, classes, rows, &o);
    }
    return o;
}

const dadl_figure *dadl_figure_of(dadl_context *cx, const dadl_criterion *criterion,
                                  dadl_metric metric, dadl_interval found)
{
    const dadl_metric_info *info = &dadl_metrics[metric];
    const char *title =
        metric == DADL_RECALL_AT_SPECIFICITY
            ? dadl_format(cx, "recall at %g %% specificity", 100 * criterion->specificity)
            : info->title;
    const double size = fmax(fabs(found.mean), fmax(fabs(found.low), fabs(found.high)));
    const bool in_units = isinf(info->most) && size > 0 && isfinite(size);
    const int decimals = in_units ? (int)fmax(3 - floor(log10(size)), 0) : (info->percent ? 1 : 3);
    dadl_figure *figure = DADL_NEW(cx, dadl_figure, 1);
    *figure = (dadl_figure){info->name, title,         found.mean,      found.low,
                            found.high, info->percent, info->direction, decimals};
    return figure;
}

const dadl_figure *const *dadl_figures_of(dadl_context *cx, const dadl_criterion *criterion,
                                          const dadl_interval *found)
{
    const unsigned has = dadl_metrics[criterion->metric].needs == DADL_OF_VALUES
                             ? DADL_OF_VALUES | DADL_OF_INTERVALS
                             : DADL_OF_CLASSES | DADL_OF_PROBABILITIES | DADL_OF_CONFIDENCES |
                                   (criterion->decision.has_positive ? DADL_OF_POSITIVE : 0U);
    const dadl_figure **figures = DADL_NEW(cx, const dadl_figure *, DADL_METRICS + 1);
    size_t count = 0;
    for (dadl_metric m = 0; m < DADL_METRICS; m++) {
        if ((dadl_metrics[m].needs & ~has) == 0) {
            figures[count++] = dadl_figure_of(cx, criterion, m, found[m]);
        }
    }
    return figures;
}

const dadl_evaluation *dadl_evaluation_of(dadl_context *cx, const dadl_routed *routed)
{
    dadl_vocabulary all = {0};
    const dadl_outcomes o = dadl_outcomes_of(cx, routed, &all);
    const dadl_interval *found = dadl_measure_with_intervals(cx, &o);
    const dadl_decision *decision = &o.criterion.decision;
    size_t *confusion = DADL_NEW(cx, size_t, all.count * all.count);
    dadl_evaluation *e = DADL_NEW(cx, dadl_evaluation, 1);
    *e = (dadl_evaluation){
        .rows = o.rows,
        .unlabelled = dadl_table_rows(&routed->table) - o.rows,
        .accuracy = found[DADL_ACCURACY].mean,
        .low = found[DADL_ACCURACY].low,
        .high = found[DADL_ACCURACY].high,
        .balanced_accuracy = found[DADL_BALANCED_ACCURACY].mean,
        .class_count = all.count,
        .classes = all.names,
        .confusion = confusion,
        .rmse = found[DADL_RMSE].mean,
        .mae = found[DADL_MAE].mean,
        .bias = found[DADL_BIAS].mean,
        .r2 = found[DADL_R2].mean,
        .coverage = found[DADL_COVERAGE_OF_INTERVALS].mean,
        .width = found[DADL_WIDTH_OF_INTERVALS].mean,
        .truth = o.values,
        .predicted = o.estimates,
        .positive = all.names && decision->has_positive ? all.names[decision->positive] : NULL,
        .figures = dadl_figures_of(cx, &o.criterion, found)};
    for (size_t i = 0; o.truth && i < o.rows; i++) {
        confusion[o.truth[i] * all.count + o.predicted[i]]++;
        e->right += o.truth[i] == o.predicted[i];
    }
    warn_of_seen_rows(cx, routed, e->rows);
    warn_of_new_classes(cx, &routed->fitted->classes, &all);
    return e;
}
