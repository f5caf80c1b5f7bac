/* A few labels do two jobs: they show the class shares, and they mend what the model gets wrong.
 * Labels on doubted rows alone fail at the first, and a fit then takes them for picked ones.  So
 * choose a set S that is a better sample than a drawn one, and leans only a little toward doubt:
 *
 *     minimise  2 mean_{s in S} sum_i w_i d(s, i) - mean_{s, r in S} d(s, r)
 *
 *     w_i      LEAST_WEIGHT plus the model's doubt of row i, scaled to sum 1
 *     z_i      a row's sketch beside its class probabilities, with equal spread in both
 *     d(s, i)  |z_s - z_i|^(1/2); the root keeps a stray row from gaining by its distance
 *
 * Up to a constant this is the energy distance from S to the weighted rows, whose minimisers are
 * support points (Mak and Joseph, Annals of Statistics, 2018).  S starts as the rows that have
 * labels and grows by the best row at a time, as in kernel herding (Chen, Welling and Smola, UAI
 * 2010), so any first part of the list is a good list too. */
#include "diagnose/suggest.h"

#include "data/problem.h"
#include "features/sketch.h"
#include "solvers/vector.h"

#include <math.h>

/* Chosen on draws of the open field sets, where 0.2, and no weighting, did about as well. */
static const double LEAST_WEIGHT = 0.5;

/* One less the lead of the likeliest class over the next. */
static double doubt(const double *probabilities, size_t classes)
{
    double first = 0;
    double second = 0;
    for (size_t c = 0; c < classes; c++) {
        second = fmax(second, fmin(first, probabilities[c]));
        first = fmax(first, probabilities[c]);
    }
    return dadl_is_regression(classes) ? 0 : 1 - (first - second);
}

/* Centred, with a mean square length of 1; or 0 if the rows are all alike. */
static gsl_matrix *of_unit_spread(dadl_context *cx, const gsl_matrix *x)
{
    gsl_matrix *centred = dadl_centred(cx, x);
    const double squares = dadl_norm2(centred) / (double)x->size1;
    dadl_scale(centred,
               squares > (x->size2 > 1 ? 1e-12 : 1e-24 * dadl_norm2(x)) ? 1 / sqrt(squares) : 0);
    return centred;
}

static gsl_matrix *weights_of(dadl_context *cx, const gsl_matrix *probabilities, size_t rows)
{
    gsl_matrix *weights = dadl_zeros(cx, 1, rows);
    for (size_t i = 0; i < rows; i++) {
        weights->data[i] = LEAST_WEIGHT + doubt(dadl_row(probabilities, i), probabilities->size2);
    }
    dadl_scale(weights, 1 / dadl_norm1(weights));
    return weights;
}

size_t *dadl_rows_to_label(dadl_context *cx, const gsl_matrix *x, const gsl_matrix *probabilities,
                           size_t labelled, size_t count)
{
    size_t *chosen = DADL_NEW(cx, size_t, count);
    const dadl_mark mark = dadl_enter(cx);
    const size_t open = x->size1 - labelled;
    const gsl_matrix *z = dadl_beside(cx, of_unit_spread(cx, dadl_condensed(cx, x)),
                                      of_unit_spread(cx, probabilities));
    gsl_matrix *d = dadl_distances2(cx, z, dadl_rows(cx, z, 0, open));
    for (size_t k = 0; k < d->size1 * open; k++) {
        d->data[k] = sqrt(sqrt(fmax(d->data[k], 0)));
    }
    const double *to_all = dadl_mul(cx, weights_of(cx, probabilities, x->size1), d)->data;
    gsl_matrix *to_set = dadl_zeros(cx, 1, open); /* the sum of d over S */
    for (size_t s = open; s < x->size1; s++) {
        dadl_add(cx, to_set, 1, dadl_rows(cx, d, s, 1));
    }
    bool *taken = DADL_NEW(cx, bool, open);
    for (size_t k = 0; k < count; k++) {
        double least = INFINITY;
        for (size_t s = 0; s < open; s++) {
            const double cost = (double)(labelled + k + 1) * to_all[s] - to_set->data[s];
            if (!taken[s] && cost < least) {
                least = cost;
                chosen[k] = s;
            }
        }
        taken[chosen[k]] = true;
        dadl_add(cx, to_set, 1, dadl_rows(cx, d, chosen[k], 1));
    }
    dadl_leave(cx, mark);
    return chosen;
}
