/* Balancing is Sinkhorn's scaling with a soft constraint on the columns (Chizat et al., "Scaling
 * algorithms for unbalanced optimal transport problems", 2018). */
#include "solvers/shares.h"

#include <math.h>

enum { MOST_SCALINGS = 200 };
static const double SETTLED = 1e-5; /* the largest change of a class's share */
static const double TINY = 1e-100;

gsl_matrix *dadl_log_shares(dadl_context *cx, const gsl_matrix *shares)
{
    gsl_matrix *logs = dadl_copy(cx, shares);
    for (size_t c = 0; c < logs->size2; c++) {
        logs->data[c] = log(fmax(logs->data[c], TINY));
    }
    return logs;
}

double dadl_total_variation(const double *a, const double *b, size_t classes)
{
    double sum = 0;
    for (size_t c = 0; c < classes; c++) {
        sum += fabs(a[c] - b[c]);
    }
    return sum / 2;
}

/* The mean row of P with its columns multiplied by factors and its rows scaled to sum 1. */
static void mean_reweighted(const gsl_matrix *p, const double *weights, const double *factors,
                            double *mean)
{
    double total = 0;
    for (size_t i = 0; i < p->size1; i++) {
        total += weights ? weights[i] : 1;
    }
    for (size_t c = 0; c < p->size2; c++) {
        mean[c] = 0;
    }
    for (size_t i = 0; i < p->size1; i++) {
        const double *row = dadl_row(p, i);
        const double scale =
            (weights ? weights[i] : 1) / (dadl_dot(row, factors, p->size2) * total);
        for (size_t c = 0; c < p->size2; c++) {
            mean[c] += row[c] * factors[c] * scale;
        }
    }
}

gsl_matrix *dadl_balance(dadl_context *cx, gsl_matrix *p, const double *weights,
                         const gsl_matrix *shares, double strength)
{
    const size_t classes = p->size2;
    dadl_require_shape(cx, shares, 1, classes);
    gsl_matrix *logs = dadl_zeros(cx, 1, classes);
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *work = dadl_zeros(cx, 3, classes);
    gsl_matrix_set_all(work, 1);
    double *factors = dadl_row(work, 0);
    double *q = dadl_row(work, 1);
    double *before = dadl_row(work, 2);
    double change = 1;
    for (size_t step = 0; step < MOST_SCALINGS && change > SETTLED; step++) {
        mean_reweighted(p, weights, factors, q);
        change = 0;
        for (size_t c = 0; c < classes; c++) {
            const double wanted = fmax(shares->data[c], TINY) / fmax(q[c], TINY);
            factors[c] = fmin(fmax(pow(factors[c] * wanted, strength), TINY), 1 / TINY);
            logs->data[c] = log(factors[c]);
            change = fmax(change, fabs(q[c] - before[c]));
            before[c] = q[c];
        }
    }
    for (size_t i = 0; i < p->size1; i++) {
        double *row = dadl_row(p, i);
        const double scale = 1 / dadl_dot(row, factors, classes);
        for (size_t c = 0; c < classes; c++) {
            row[c] *= factors[c] * scale;
        }
    }
    dadl_leave(cx, mark);
    return logs;
}
