/* Logistic regression, with scikit-learn's objective divided by the total weight:
 *
 *     minimise  sum_i v_i (log sum_c exp z_ic - z_iy) + |W|^2 / (2 C),   z_i = x_i W + b
 *
 *     x_i  1 x D        a row, of class y and weight v_i
 *     W    D x classes  the coefficients; the biases b are not penalised
 *
 * With two classes scikit-learn fits one vector w.  Here W = (-w, w) / 2, so the penalty is doubled
 * to give the same answer.
 *
 * L-BFGS works on the coefficients of centred columns of about unit spread.  That change of
 * variables leaves the minimum where it is, and reaches it in as few steps for raw columns as for
 * standardised ones.  The rows themselves are never changed or copied.  Columns that move together,
 * as pixels do, make a few directions far steeper than the rest, so the search is told of those.
 *
 * Hastie, Tibshirani and Friedman, "The Elements of Statistical Learning", 2009, section 4.4. */
#include "solvers/logistic.h"

#include "core/exponential.h"
#include "core/limits.h"
#include "core/linalg.h"
#include "core/parallel.h"
#include "core/random.h"
#include "solvers/lbfgs.h"

#include <math.h>
#include <string.h>

enum {
    COPIES = 20,            /* of the coefficients that the search holds */
    BLOCK = 256,            /* rows whose logits are held at a time, so that they stay in cache */
    PARTS = 4,              /* of a large problem, for threads; each has its own gradient */
    LARGE_PRODUCT = 1 << 24 /* multiplications, below which threads cost more than they save */
};

/* The steep directions are sought in a sample, by a few steps of the power method.  With fewer
 * classes, or hardly more columns, that costs more steps' time than it saves. */
enum { STEEP = 16, STEEP_ROWS = 512, STEEP_STEPS = 2, STEEP_CLASSES = 8, STEEP_WIDTH = 4 * STEEP };

/* The typical p (1 - p) of a fitted model.  It only guides the change of variables. */
static const double CURVATURE = 0.05;

/* exp() of less than this is lost when added to 1. */
static const double NEGLIGIBLE = -37;

static const double ABSENT = -1e30;

typedef struct {
    const gsl_matrix *x;       /* the rows, if they are dense */
    const dadl_sparse *sparse; /* or else */
    size_t rows, width;
    const size_t *y;
    double *weights;       /* which sum to 1 */
    double *class_weights; /* likewise */
    double penalty;
    double *mean, *unit; /* of each column; W_j = unit_j V_j */
    size_t part_rows;

    /* Of one evaluation */
    const gsl_matrix *coefficients;
    gsl_matrix *gradients[PARTS];
    double losses[PARTS];
} regression;

gsl_matrix *dadl_logits(dadl_context *cx, const gsl_matrix *coefficients, const gsl_matrix *x)
{
    dadl_require_shape(cx, coefficients, x->size2 + 1, coefficients->size2);
    gsl_matrix *z = dadl_mul(cx, x, dadl_rows(cx, coefficients, 0, x->size2));
    dadl_add_row(cx, z, 1, dadl_rows(cx, coefficients, x->size2, 1));
    return z;
}

static gsl_matrix *sparse_logits(dadl_context *cx, const gsl_matrix *coefficients,
                                 const dadl_sparse *x, size_t first, size_t count)
{
    dadl_require_shape(cx, coefficients, x->columns + 1, coefficients->size2);
    gsl_matrix *z = dadl_zeros(cx, count, coefficients->size2);
    dadl_sparse_add_product(cx, z, x, first, dadl_rows(cx, coefficients, 0, x->columns));
    dadl_add_row(cx, z, 1, dadl_rows(cx, coefficients, x->columns, 1));
    return z;
}

gsl_matrix *dadl_sparse_logits(dadl_context *cx, const gsl_matrix *coefficients,
                               const dadl_sparse *x)
{
    return sparse_logits(cx, coefficients, x, 0, x->rows);
}

/* Replaces a row's logits by the derivative of its weighted loss, and returns that loss. */
static double differentiate(double *z, size_t classes, size_t label, double weight)
{
    double top = z[0];
    for (size_t c = 1; c < classes; c++) {
        top = DADL_MAX(top, z[c]);
    }
    const double deficit = top - z[label];
    for (size_t c = 0; c < classes; c++) {
        z[c] = z[c] - top < NEGLIGIBLE ? -INFINITY : z[c] - top;
    }
    dadl_exponentials(z, classes, 1);
    double sum = 0;
    for (size_t c = 0; c < classes; c++) {
        sum += z[c];
    }
    const double factor = weight / sum;
    for (size_t c = 0; c < classes; c++) {
        z[c] *= factor;
    }
    z[label] -= weight;
    return weight * (log(sum) + deficit);
}

static void sum_part(dadl_context *cx, size_t first, size_t count, void *argument)
{
    regression *r = argument;
    const size_t part = first / r->part_rows;
    gsl_matrix *slopes = dadl_rows(cx, r->gradients[part], 0, r->width);
    double *biases = dadl_row(r->gradients[part], r->width);
    double loss = 0;
    for (size_t start = first; start < first + count; start += BLOCK) {
        const dadl_mark mark = dadl_enter(cx);
        const size_t rows = DADL_MIN(BLOCK, first + count - start);
        gsl_matrix *z = r->x ? dadl_logits(cx, r->coefficients, dadl_rows(cx, r->x, start, rows))
                             : sparse_logits(cx, r->coefficients, r->sparse, start, rows);
        for (size_t i = 0; i < z->size1; i++) {
            loss += differentiate(dadl_row(z, i), z->size2, r->y[start + i], r->weights[start + i]);
            for (size_t c = 0; c < z->size2; c++) {
                biases[c] += DADL_AT(z, i, c);
            }
        }
        if (r->x) {
            dadl_gemm(cx, "TN", 1, dadl_rows(cx, r->x, start, rows), z, 1, slopes);
        } else {
            dadl_sparse_add_transposed(cx, slopes, r->sparse, start, z);
        }
        dadl_leave(cx, mark);
    }
    r->losses[part] = loss;
}

/* From the variables of the search to W and b, and back. */
static gsl_matrix *coefficients_of(dadl_context *cx, const regression *r, const gsl_matrix *point)
{
    gsl_matrix *w = dadl_copy(cx, point);
    double *biases = dadl_row(w, w->size1 - 1);
    for (size_t j = 0; j + 1 < w->size1; j++) {
        for (size_t c = 0; c < w->size2; c++) {
            DADL_AT(w, j, c) *= r->unit[j];
            biases[c] -= r->mean[j] * DADL_AT(w, j, c);
        }
    }
    for (size_t c = 0; c < w->size2; c++) {
        biases[c] = r->class_weights[c] > 0 ? biases[c] : ABSENT;
    }
    return w;
}

static void start_from(const regression *r, const gsl_matrix *w, gsl_matrix *point)
{
    const size_t width = w->size1 - 1;
    for (size_t c = 0; c < w->size2; c++) {
        if (r->class_weights[c] > 0 && DADL_AT(w, width, c) > ABSENT) {
            DADL_AT(point, width, c) = DADL_AT(w, width, c);
            for (size_t j = 0; j < width; j++) {
                DADL_AT(point, j, c) = DADL_AT(w, j, c) / r->unit[j];
                DADL_AT(point, width, c) += r->mean[j] * DADL_AT(w, j, c);
            }
        }
    }
}

static double objective(dadl_context *cx, const gsl_matrix *point, gsl_matrix *gradient,
                        void *argument)
{
    regression *r = argument;
    const gsl_matrix *w = r->coefficients = coefficients_of(cx, r, point);
    const size_t parts = (r->rows + r->part_rows - 1) / r->part_rows;
    gsl_matrix_set_zero(gradient);
    for (size_t p = 0; p < parts; p++) {
        r->gradients[p] = p == 0 ? gradient : dadl_zeros(cx, w->size1, w->size2);
    }
    if (parts == 1) {
        sum_part(cx, 0, r->rows, r);
    } else {
        dadl_parallel(cx, r->rows, r->part_rows, sum_part, r);
    }
    double value = r->losses[0];
    for (size_t p = 1; p < parts; p++) {
        dadl_add(cx, gradient, 1, r->gradients[p]);
        value += r->losses[p];
    }
    const double *biases = dadl_row(gradient, w->size1 - 1);
    double squares = 0;
    for (size_t j = 0; j + 1 < w->size1; j++) {
        double *g = dadl_row(gradient, j);
        for (size_t c = 0; c < w->size2; c++) {
            const double coefficient = DADL_AT(w, j, c);
            squares += coefficient * coefficient;
            g[c] = r->unit[j] * (g[c] + r->penalty * coefficient - r->mean[j] * biases[c]);
        }
    }
    return value + r->penalty * squares / 2;
}

static void weigh(dadl_context *cx, regression *r, const double *weights, size_t classes,
                  double cost)
{
    const size_t rows = r->rows;
    double total = 0;
    for (size_t i = 0; i < rows; i++) {
        total += weights ? weights[i] : 1;
    }
    if (!(total > 0)) {
        dadl_fail(cx, "logistic regression has no labelled row of any weight to learn from");
    }
    r->weights = DADL_NEW(cx, double, rows);
    r->class_weights = DADL_NEW(cx, double, classes);
    for (size_t i = 0; i < rows; i++) {
        r->weights[i] = (weights ? weights[i] : 1) / total;
        r->class_weights[r->y[i]] += r->weights[i];
    }
    size_t present = 0;
    for (size_t c = 0; c < classes; c++) {
        present += r->class_weights[c] > 0;
    }
    r->penalty = (present == 2 ? 2 : 1) / (cost * total);
}

static void measure_columns(dadl_context *cx, regression *r)
{
    r->mean = DADL_NEW(cx, double, r->width);
    r->unit = DADL_NEW(cx, double, r->width);
    for (size_t i = 0; i < r->rows; i++) {
        const size_t start = r->x ? 0 : r->sparse->starts[i];
        const size_t end = r->x ? r->width : r->sparse->starts[i + 1];
        const double *values = r->x ? dadl_row(r->x, i) : r->sparse->values;
        for (size_t k = start; k < end; k++) {
            const size_t j = r->x ? k : r->sparse->indices[k];
            r->mean[j] += r->weights[i] * values[k];
            r->unit[j] += r->weights[i] * values[k] * values[k];
        }
    }
    for (size_t j = 0; j < r->width; j++) {
        if (!isfinite(r->unit[j])) {
            dadl_fail(cx, "the rows' products overflow; bring the features to a moderate scale");
        }
        const double variance = fmax(r->unit[j] - r->mean[j] * r->mean[j], 0);
        r->unit[j] = 1 / sqrt(variance + r->penalty / CURVATURE);
    }
}

/* A, such that I - A'A brings the variance along each leading axis down to that of the last. */
static gsl_matrix *steep_directions(dadl_context *cx, const regression *r, size_t classes)
{
    const bool pays = r->x && r->width >= STEEP_WIDTH && classes >= STEEP_CLASSES;
    gsl_matrix *a = dadl_zeros(cx, pays ? STEEP : 0, r->width + 1);
    if (!pays) {
        return a;
    }
    const dadl_mark mark = dadl_enter(cx);
    gsl_rng *rng = dadl_rng(cx, 1);
    gsl_matrix *z = dadl_sample_rows(cx, rng, r->x, STEEP_ROWS);
    dadl_add_row(cx, z, -1, dadl_matrix_of(cx, 1, r->width, r->mean));
    dadl_scale_columns(z, r->unit);
    const gsl_matrix *basis = dadl_gaussian(cx, rng, STEEP, r->width);
    for (size_t step = 0; step < STEEP_STEPS; step++) {
        basis = dadl_orthonormal_rows(cx, dadl_mul(cx, dadl_mul_nt(cx, basis, z), z));
    }
    const dadl_spectrum s = dadl_eigen(cx, dadl_gram(cx, dadl_mul_nt(cx, basis, z)));
    const double level = fmax(s.values[STEEP - 1], (double)z->size1);
    for (size_t k = 0; k < STEEP; k++) {
        s.values[k] = sqrt(1 - level / fmax(s.values[k], level));
    }
    dadl_scale_rows(s.vectors, s.values);
    dadl_gemm(cx, "NN", 1, s.vectors, basis, 0, dadl_columns(cx, a, 0, r->width));
    dadl_leave(cx, mark);
    return a;
}

static gsl_matrix *solve(dadl_context *cx, regression r, const double *weights, size_t classes,
                         dadl_logistic_options options)
{
    const size_t width = r.width;
    dadl_require_copies(cx, "a table of coefficients", COPIES, width + 1, classes,
                        "use fewer features or classes");
    const dadl_mark mark = dadl_enter(cx);
    weigh(cx, &r, weights, classes, options.cost > 0 ? options.cost : 1);
    measure_columns(cx, &r);
    const bool large = r.x && r.rows * width * classes >= LARGE_PRODUCT;
    r.part_rows = large ? (r.rows + PARTS - 1) / PARTS : r.rows;

    gsl_matrix *point = dadl_zeros(cx, width + 1, classes);
    for (size_t c = 0; c < classes; c++) {
        DADL_AT(point, width, c) = r.class_weights[c] > 0 ? log(r.class_weights[c]) : 0;
    }
    if (options.start) {
        dadl_require_shape(cx, options.start, width + 1, classes);
        start_from(&r, options.start, point);
    }
    dadl_lbfgs(cx, objective, &r, point, steep_directions(cx, &r, classes),
               options.tolerance > 0 ? options.tolerance : 1e-4,
               options.iterations ? options.iterations : 300);
    return dadl_keep(cx, mark, coefficients_of(cx, &r, point));
}

gsl_matrix *dadl_logistic(dadl_context *cx, const gsl_matrix *x, const size_t *y,
                          const double *weights, size_t classes, dadl_logistic_options options)
{
    return solve(cx, (regression){x, NULL, x->size1, x->size2, y}, weights, classes, options);
}

/* A column with no entry has coefficients of zero, so the search is made without it. */
gsl_matrix *dadl_sparse_logistic(dadl_context *cx, const dadl_sparse *x, const size_t *y,
                                 const double *weights, size_t classes,
                                 dadl_logistic_options options)
{
    dadl_require_room(cx, "a table of coefficients", x->columns + 1, classes,
                      "use fewer features or classes");
    const dadl_mark mark = dadl_enter(cx);
    size_t *used = NULL;
    const dadl_sparse *narrow = dadl_sparse_narrowed(cx, x, &used);
    const size_t width = narrow->columns;
    used[width] = x->columns; /* the biases */
    if (options.start) {
        options.start = dadl_pick_rows(cx, options.start, used, width + 1);
    }
    const gsl_matrix *found =
        solve(cx, (regression){NULL, narrow, x->rows, width, y}, weights, classes, options);
    gsl_matrix *coefficients = dadl_zeros(cx, x->columns + 1, classes);
    for (size_t j = 0; j <= width; j++) {
        memcpy(dadl_row(coefficients, used[j]), dadl_row(found, j), classes * sizeof(double));
    }
    return dadl_keep(cx, mark, coefficients);
}
