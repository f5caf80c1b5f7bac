#include "core/labels.h"

#include "core/exponential.h"

#include <math.h>
#include <stdlib.h>

size_t *dadl_class_counts(dadl_context *cx, const size_t *y, size_t rows, size_t classes)
{
    size_t *counts = DADL_NEW(cx, size_t, classes);
    for (size_t i = 0; i < rows; i++) {
        counts[y[i]]++;
    }
    return counts;
}

gsl_matrix *dadl_class_rows(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t label)
{
    const dadl_mark mark = dadl_enter(cx);
    size_t *rows = DADL_NEW(cx, size_t, x->size1);
    size_t count = 0;
    for (size_t i = 0; i < x->size1; i++) {
        if (y[i] == label) {
            rows[count++] = i;
        }
    }
    return dadl_keep(cx, mark, dadl_pick_rows(cx, x, rows, count));
}

gsl_matrix *dadl_one_hot(dadl_context *cx, const size_t *y, size_t rows, size_t classes)
{
    gsl_matrix *indicator = dadl_zeros(cx, rows, classes);
    for (size_t i = 0; i < rows; i++) {
        DADL_AT(indicator, i, y[i]) = 1;
    }
    return indicator;
}

gsl_matrix *dadl_class_weights(dadl_context *cx, const size_t *y, const double *weights,
                               size_t rows, size_t classes)
{
    gsl_matrix *totals = dadl_zeros(cx, 1, classes);
    for (size_t i = 0; i < rows; i++) {
        totals->data[y[i]] += weights ? weights[i] : 1;
    }
    return totals;
}

gsl_matrix *dadl_weighted_class_means(dadl_context *cx, const gsl_matrix *x, const size_t *y,
                                      const double *weights, size_t classes)
{
    gsl_matrix *means = dadl_zeros(cx, classes, x->size2);
    const double *totals = dadl_class_weights(cx, y, weights, x->size1, classes)->data;
    for (size_t i = 0; i < x->size1; i++) {
        const double share = totals[y[i]] > 0 ? (weights ? weights[i] : 1) / totals[y[i]] : 0;
        for (size_t j = 0; j < x->size2; j++) {
            DADL_AT(means, y[i], j) += share * DADL_AT(x, i, j);
        }
    }
    return means;
}

gsl_matrix *dadl_class_means(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t classes)
{
    return dadl_weighted_class_means(cx, x, y, NULL, classes);
}

static size_t highest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t j = 1; j < count; j++) {
        if (values[j] > values[best]) {
            best = j;
        }
    }
    return best;
}

size_t *dadl_best(dadl_context *cx, const gsl_matrix *scores)
{
    size_t *best = DADL_NEW(cx, size_t, scores->size1);
    for (size_t i = 0; i < scores->size1; i++) {
        best[i] = highest(dadl_row(scores, i), scores->size2);
    }
    return best;
}

static int by_falling_value(const void *left, const void *right, void *argument)
{
    const double *values = argument;
    const size_t a = *(const size_t *)left;
    const size_t b = *(const size_t *)right;
    const int order = (values[a] < values[b]) - (values[a] > values[b]);
    return order ? order : (a > b) - (a < b);
}

size_t *dadl_argsort(dadl_context *cx, const double *values, size_t count)
{
    size_t *order = DADL_NEW(cx, size_t, count);
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
    }
    qsort_r(order, count, sizeof *order, by_falling_value, (void *)values);
    return order;
}

gsl_matrix *dadl_labels_to_matrix(dadl_context *cx, const size_t *y, size_t rows)
{
    gsl_matrix *row = dadl_zeros(cx, 1, rows);
    for (size_t i = 0; i < rows; i++) {
        row->data[i] = (double)y[i];
    }
    return row;
}

size_t *dadl_labels_from_matrix(dadl_context *cx, const gsl_matrix *row, size_t classes)
{
    dadl_require_shape(cx, row, 1, row->size2);
    size_t *y = DADL_NEW(cx, size_t, row->size2);
    for (size_t i = 0; i < row->size2; i++) {
        const double label = row->data[i];
        if (!(label >= 0 && label < (double)classes && label == floor(label))) {
            dadl_fail(cx, "a stored number is %g, not one of 0 to %zu", label, classes - 1);
        }
        y[i] = (size_t)label;
    }
    return y;
}

void dadl_softmax(gsl_matrix *scores, double temperature)
{
    for (size_t i = 0; i < scores->size1; i++) {
        double *row = dadl_row(scores, i);
        const double top = row[highest(row, scores->size2)];
        for (size_t j = 0; j < scores->size2; j++) {
            row[j] = (row[j] - top) / temperature;
        }
        dadl_exponentials(row, scores->size2, 1);
        double sum = 0;
        for (size_t j = 0; j < scores->size2; j++) {
            sum += row[j];
        }
        for (size_t j = 0; j < scores->size2; j++) {
            row[j] /= sum;
        }
    }
}
