#include "data/quantiles.h"

#include "solvers/clusters.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { MOST_EDGES = 9, WINDOW = DADL_LEAST_AVERAGED };

/* A value on an edge counts as below it for the upper edges only, so that a column of one value
 * shows a move either way. */
static gsl_matrix *shares_below(dadl_context *cx, const gsl_matrix *edges, const gsl_matrix *x)
{
    dadl_require_shape(cx, x, x->size1, edges->size2);
    gsl_matrix *below = dadl_zeros(cx, edges->size1, edges->size2);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t k = 0; k < edges->size1; k++) {
            const bool upper = 2 * k + 1 >= edges->size1;
            for (size_t j = 0; j < x->size2; j++) {
                const double past = DADL_AT(x, i, j) - DADL_AT(edges, k, j);
                DADL_AT(below, k, j) += past < 0 || (upper && past == 0);
            }
        }
    }
    dadl_scale(below, 1 / (double)DADL_MAX(x->size1, 1));
    return below;
}

dadl_quantiles dadl_quantiles_of(dadl_context *cx, const gsl_matrix *x)
{
    const size_t n = x->size1;
    const size_t count = DADL_MIN(n / WINDOW, MOST_EDGES);
    gsl_matrix *edges = dadl_zeros(cx, count, x->size2);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *columns = dadl_transpose(cx, x);
    for (size_t j = 0; j < x->size2; j++) {
        double *values = dadl_row(columns, j);
        gsl_sort(values, 1, n);
        for (size_t k = 0; k < count; k++) { /* the windows do not overlap */
            const double *window = values + (2 * k + 1) * n / (2 * count) - WINDOW / 2;
            double above = 0;
            for (size_t i = 1; i < WINDOW; i++) {
                above += window[i] - window[0];
            }
            DADL_AT(edges, k, j) = window[0] + above / WINDOW;
        }
    }
    dadl_leave(cx, mark);
    return (dadl_quantiles){edges, shares_below(cx, edges, x), n};
}

double *dadl_quantile_distances(dadl_context *cx, const dadl_quantiles *q, const gsl_matrix *x)
{
    const gsl_matrix *gaps = dadl_difference(cx, shares_below(cx, q->edges, x), q->below);
    double *distances = DADL_NEW(cx, double, gaps->size2);
    for (size_t k = 0; k < gaps->size1; k++) {
        for (size_t j = 0; j < gaps->size2; j++) {
            distances[j] = fmax(distances[j], fabs(DADL_AT(gaps, k, j)));
        }
    }
    return distances;
}

void dadl_archive_quantiles(const dadl_archive *a, dadl_quantiles *q)
{
    dadl_archive_matrix(a, "edges", &q->edges);
    dadl_archive_matrix(a, "below", &q->below);
    dadl_archive_count(a, "count", &q->rows);
}
