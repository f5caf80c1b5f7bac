/* Balancing is Sinkhorn's scaling with a soft constraint on the columns (Chizat et al., "Scaling
 * algorithms for unbalanced optimal transport problems", 2018).
 *
 * The test for a change of shares compares moments, the means of z and |z| in each column.  If only
 * the shares change, the change of moments is a combination of the classes' own moments.  So it is
 * regressed on them: they must explain most of it, and leave no more than sampling would. */
#include "solvers/shares.h"

#include "core/labels.h"
#include "core/linalg.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum { MOST_SCALINGS = 200 };
static const double SETTLED = 1e-7;          /* the largest change of a probability */
static const double MILDLY_UNEVEN = 0.08;    /* in nats from even shares; 2:1 is about 0.06 */
static const double LEAST_EXPLAINED = 0.7;   /* adjusted R^2 */
static const double MOST_LEFT_OVER = 3;      /* in units of the sampling variance */
static const double REGRESSION_RIDGE = 1e-3; /* the classes' centred moments are dependent */

gsl_matrix *dadl_expected_shares(dadl_context *cx, const gsl_matrix *counts)
{
    const size_t classes = counts->size2;
    gsl_matrix *shares = dadl_copy(cx, counts);
    double total = 0;
    for (size_t c = 0; c < classes; c++) {
        total += shares->data[c];
    }
    double unevenness = 0;
    for (size_t c = 0; c < classes; c++) {
        const double share = shares->data[c] /= total;
        unevenness += share > 0 ? share * log(share * (double)classes) : 0;
    }
    const double even = MILDLY_UNEVEN / fmax(unevenness, MILDLY_UNEVEN);
    for (size_t c = 0; c < classes; c++) {
        shares->data[c] += even * (1 / (double)classes - shares->data[c]);
    }
    return shares;
}

/* P_ic = start_ic factor_c, with rows scaled to sum 1.  Returns the largest change. */
static double reweight(gsl_matrix *p, const gsl_matrix *start, const double *factors)
{
    double change = 0;
    for (size_t i = 0; i < p->size1; i++) {
        const double scale = 1 / dadl_dot(dadl_row(start, i), factors, p->size2);
        for (size_t c = 0; c < p->size2; c++) {
            const double value = DADL_AT(start, i, c) * factors[c] * scale;
            change = DADL_MAX(change, fabs(value - DADL_AT(p, i, c)));
            DADL_AT(p, i, c) = value;
        }
    }
    return change;
}

void dadl_balance(dadl_context *cx, gsl_matrix *p, const gsl_matrix *shares, double strength)
{
    dadl_require_shape(cx, shares, 1, p->size2);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *start = dadl_copy(cx, p);
    double *factors = DADL_NEW(cx, double, p->size2);
    for (size_t step = 0; step < MOST_SCALINGS; step++) {
        const double *q = dadl_mean_row(cx, p)->data;
        for (size_t c = 0; c < p->size2; c++) {
            const double wanted = shares->data[c] / fmax(q[c], SETTLED);
            factors[c] = pow((step > 0 ? factors[c] : 1) * wanted, strength);
        }
        if (reweight(p, start, factors) < SETTLED) {
            break;
        }
    }
    dadl_leave(cx, mark);
}

double dadl_clarity(const gsl_matrix *scores)
{
    const double rows = (double)scores->size1;
    const double classes = (double)scores->size2;
    const double energy = dadl_norm2(scores);
    if (energy == 0 || classes < 2) {
        return 0;
    }
    double top = 0;
    for (size_t i = 0; i < scores->size1; i++) {
        double best = 0;
        for (size_t c = 0; c < scores->size2; c++) {
            best = fmax(best, DADL_AT(scores, i, c));
        }
        top += best / rows;
    }
    top /= sqrt(energy / (rows * classes));
    /* Blom's approximation to the expected largest of Gaussian values, which are then centred. */
    const double noise =
        gsl_cdf_ugaussian_Pinv((classes - 0.375) / (classes + 0.25)) / sqrt(1 - 1 / classes);
    return fmin(fmax((top - noise) / (sqrt(classes - 1) - noise), 0), 1);
}

/* The means of z and |z| in each class, or over all rows if there are no labels. */
static gsl_matrix *moments(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t classes,
                           const size_t *counts)
{
    gsl_matrix *m = dadl_zeros(cx, classes, 2 * x->size2);
    for (size_t i = 0; i < x->size1; i++) {
        const size_t c = y ? y[i] : 0;
        const double weight = 1 / (double)counts[c];
        for (size_t j = 0; j < x->size2; j++) {
            DADL_AT(m, c, 2 * j) += weight * DADL_AT(x, i, j);
            DADL_AT(m, c, 2 * j + 1) += weight * fabs(DADL_AT(x, i, j));
        }
    }
    return m;
}

bool dadl_only_shares_differ(dadl_context *cx, const gsl_matrix *x, const size_t *y, size_t classes,
                             const gsl_matrix *other)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t *counts = dadl_class_counts(cx, y, x->size1, classes);
    const gsl_matrix *overall = moments(cx, x, NULL, 1, &x->size1);
    const gsl_matrix *change =
        dadl_difference(cx, moments(cx, other, NULL, 1, &other->size1), overall);
    gsl_matrix *by_class = moments(cx, x, y, classes, counts);
    const double size = (double)overall->size2;
    double freedom = size + 1;
    double within = 2 * dadl_norm2(x); /* becomes the scatter of z and |z| within classes */
    for (size_t c = 0; c < classes; c++) {
        if (counts[c] > 0) {
            gsl_matrix *row = dadl_rows(cx, by_class, c, 1);
            within -= (double)counts[c] * dadl_norm2(row);
            dadl_add(cx, row, -1, overall);
            freedom -= 1;
        }
    }
    bool differ = false;
    gsl_matrix *system = dadl_gram(cx, by_class);
    if (freedom >= 1 && dadl_trace(system) > 0) {
        dadl_add_diagonal(system, REGRESSION_RIDGE * dadl_trace(system) / (double)classes);
        const gsl_matrix *moved =
            dadl_solve_definite(cx, system, dadl_mul_nt(cx, by_class, change));
        const double left =
            dadl_norm2(dadl_difference(cx, change, dadl_mul_tn(cx, moved, by_class))) / freedom;
        const double rows = (double)x->size1;
        const double sampling = within / (rows * size) * (1 / rows + 1 / (double)other->size1);
        differ = left < (1 - LEAST_EXPLAINED) * dadl_norm2(change) / size &&
                 left < MOST_LEFT_OVER * sampling;
    }
    dadl_leave(cx, mark);
    return differ;
}
