#include "features/preprocess.h"

#include "core/labels.h"
#include "core/linalg.h"
#include "core/text.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_sort_ulong.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* Up to LOG they keep zeros, and from SNV they cannot be undone. */
typedef enum {
    NONE,
    SUM,
    CP10K,
    UNIT,
    SQRT,
    LOG,
    VARIABLE,
    AXES,
    CENTER,
    ZSCORE,
    SPREAD,
    SNV,
    SAVGOL0,
    SAVGOL1,
    SAVGOL2
} step;
static const char *const step_names[] = {"none",   "sum",      "cp10k",   "unit",    "sqrt",
                                         "log",    "variable", "axes",    "center",  "zscore",
                                         "spread", "snv",      "savgol0", "savgol1", "savgol2"};

enum { WINDOW = 11 }; /* the usual one for near-infrared spectra */

typedef struct {
    step *steps;
    size_t count;
    size_t learning; /* how many of them learn */
    step last;       /* of them, in the order above */
} recipe;

static bool learns(step s)
{
    return s == CENTER || s == ZSCORE || s == SPREAD;
}

static recipe parse(dadl_context *cx, const char *steps)
{
    recipe r = {0};
    const char **names = dadl_split(cx, steps, ',', &r.count);
    r.steps = DADL_NEW(cx, step, r.count);
    for (size_t i = 0; i < r.count; i++) {
        r.steps[i] = (step)dadl_lookup(cx, "preprocessing step", names[i], step_names,
                                       DADL_COUNT(step_names));
        r.learning += learns(r.steps[i]);
        r.last = DADL_MAX(r.last, r.steps[i]);
    }
    return r;
}

bool dadl_preprocess_learns(dadl_context *cx, const char *steps)
{
    return parse(cx, steps).learning > 0;
}

bool dadl_preprocess_keeps_zeros(dadl_context *cx, const char *steps)
{
    return parse(cx, steps).last <= LOG;
}

bool dadl_preprocess_reversible(dadl_context *cx, const char *steps)
{
    return parse(cx, steps).last < SNV;
}

bool dadl_preprocess_takes_axes(dadl_context *cx, const char *steps)
{
    const recipe r = parse(cx, steps);
    for (size_t k = 0; k + 1 < r.count; k++) {
        if (r.steps[k] == AXES) {
            dadl_fail(cx, "the step axes must come last");
        }
    }
    return r.steps[r.count - 1] == AXES;
}

static void learn(dadl_context *cx, step s, const gsl_matrix *x, double *offset, double *factor)
{
    const double *mean = dadl_mean_row(cx, x)->data;
    double *squares = DADL_NEW(cx, double, x->size2);
    double *below = DADL_NEW(cx, double, x->size2); /* the extremes, from the mean */
    double *above = DADL_NEW(cx, double, x->size2);
    for (size_t i = 0; i < x->size1; i++) {
        const double *row = dadl_row(x, i);
        for (size_t j = 0; j < x->size2; j++) {
            const double away = row[j] - mean[j];
            squares[j] += away * away;
            below[j] = DADL_MIN(below[j], away);
            above[j] = DADL_MAX(above[j], away);
        }
    }
    for (size_t j = 0; j < x->size2; j++) {
        const double deviation = sqrt(squares[j] / (double)x->size1);
        const bool varies = deviation > 1e-12 * fabs(mean[j]); /* beyond the mean's rounding */
        offset[j] = mean[j];
        const double size = s == SPREAD ? hypot(deviation, (above[j] - below[j]) / 10) : deviation;
        factor[j] = s == CENTER ? 1 : varies ? 1 / size : 0;
    }
}

/* What a step divides a row by. */
static double size_of(step s, const double *row, size_t n)
{
    const double size = s == UNIT ? sqrt(dadl_dot(row, row, n)) : cblas_dasum((int)n, row, 1);
    return size > 0 ? size / (s == CP10K ? 1e4 : 1) : 1;
}

static void apply_to_row(step s, const double *offset, const double *factor, double *row, size_t n)
{
    if (factor) {
        for (size_t j = 0; j < n; j++) {
            row[j] = (row[j] - offset[j]) * factor[j];
        }
    } else if (s == SQRT || s == LOG) {
        for (size_t j = 0; j < n; j++) {
            row[j] = copysign(s == SQRT ? sqrt(fabs(row[j])) : log1p(fabs(row[j])), row[j]);
        }
    } else if (s == SNV) {
        const double mean = gsl_stats_mean(row, 1, n);
        const double deviation = gsl_stats_sd_with_fixed_mean(row, 1, n, mean);
        for (size_t j = 0; j < n; j++) {
            row[j] = deviation > 0 ? (row[j] - mean) / deviation : 0;
        }
    } else if (s == SUM || s == CP10K || s == UNIT) {
        cblas_dscal((int)n, 1 / size_of(s, row, n), row, 1);
    }
}

/* Near either end the window stays in the row, and its parabola is read off its middle. */
static void savitzky_golay(dadl_context *cx, size_t order, gsl_matrix *x)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t n = DADL_MIN(WINDOW, x->size2);
    gsl_matrix *powers = dadl_zeros(cx, n, 3);
    gsl_matrix *derivatives = dadl_zeros(cx, n, 3);
    for (size_t k = 0; k < n; k++) {
        const double t = (double)k - (double)(n - 1) / 2;
        const double basis[][3] = {{1, t, t * t}, {0, 1, 2 * t}, {0, 0, 2}};
        memcpy(dadl_row(powers, k), basis[0], sizeof *basis);
        memcpy(dadl_row(derivatives, k), basis[order], sizeof *basis);
    }
    const gsl_matrix *weights = dadl_mul(cx, derivatives, dadl_pseudo_inverse(cx, powers));
    double *before = DADL_NEW(cx, double, x->size2);
    for (size_t i = 0; i < x->size1; i++) {
        memcpy(before, dadl_row(x, i), x->size2 * sizeof *before);
        for (size_t j = 0; j < x->size2; j++) {
            const size_t first = DADL_MIN(j - DADL_MIN(j, n / 2), x->size2 - n);
            DADL_AT(x, i, j) = dadl_dot(dadl_row(weights, j - first), before + first, n);
        }
    }
    dadl_leave(cx, mark);
}

static void run(dadl_context *cx, recipe r, const gsl_matrix *learned, bool fitting, gsl_matrix *x)
{
    double *offset = learned->data;
    for (size_t k = 0; k < r.count; k++) {
        const step s = r.steps[k];
        double *factor = learns(s) ? offset + learned->tda : NULL;
        if (factor && fitting) {
            learn(cx, s, x, offset, factor);
        }
        if (s >= SAVGOL0) {
            savitzky_golay(cx, s - SAVGOL0, x);
        }
        for (size_t i = 0; i < x->size1; i++) {
            apply_to_row(s, offset, factor, dadl_row(x, i), x->size2);
        }
        offset = factor ? factor + learned->tda : offset;
    }
}

gsl_matrix *dadl_preprocess_fit(dadl_context *cx, const char *steps, gsl_matrix *x)
{
    const recipe r = parse(cx, steps);
    gsl_matrix *learned = dadl_zeros(cx, 2 * r.learning, x->size2);
    run(cx, r, learned, true, x);
    return learned;
}

void dadl_preprocess(dadl_context *cx, const char *steps, const gsl_matrix *learned, gsl_matrix *x)
{
    const recipe r = parse(cx, steps);
    if (r.learning > 0) {
        dadl_require_shape(cx, learned, 2 * r.learning, x->size2);
    }
    run(cx, r, learned, false, x);
}

/* Undoes a step on a row, given the raw row as it was before that step. */
static void undo(step s, const double *offset, const double *factor, const double *before,
                 double *row, size_t n)
{
    const double size = s == SUM || s == CP10K || s == UNIT ? size_of(s, before, n) : 1;
    for (size_t j = 0; j < n; j++) {
        if (factor) {
            row[j] = factor[j] > 0 ? offset[j] + row[j] / factor[j] : before[j];
        } else if (s == SQRT || s == LOG) {
            const double value = before[j] < 0 ? row[j] : fmax(row[j], 0);
            row[j] = copysign(s == SQRT ? value * value : expm1(fabs(value)), value);
        } else {
            row[j] *= size;
        }
    }
}

gsl_matrix *dadl_unpreprocessed(dadl_context *cx, const char *steps, const gsl_matrix *learned,
                                const gsl_matrix *z, const gsl_matrix *raw,
                                const gsl_matrix *raw_learned)
{
    gsl_matrix *x = dadl_copy(cx, z);
    const dadl_mark mark = dadl_enter(cx);
    recipe r = parse(cx, steps);
    learned = learned ? learned : dadl_zeros(cx, 0, z->size2);
    raw_learned = raw_learned ? raw_learned : learned;
    dadl_require_shape(cx, raw, z->size1, z->size2);
    if (r.learning > 0) {
        dadl_require_shape(cx, learned, 2 * r.learning, z->size2);
        dadl_require_shape(cx, raw_learned, 2 * r.learning, z->size2);
    }
    while (r.count > 0) {
        const dadl_mark each = dadl_enter(cx);
        const step s = r.steps[--r.count];
        gsl_matrix *before = dadl_copy(cx, raw);
        run(cx, r, raw_learned, false, before);
        r.learning -= learns(s);
        const double *offset = learns(s) ? dadl_row(learned, 2 * r.learning) : NULL;
        for (size_t i = 0; i < x->size1; i++) {
            undo(s, offset, offset ? offset + learned->tda : NULL, dadl_row(before, i),
                 dadl_row(x, i), x->size2);
        }
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    return x;
}

size_t *dadl_most_variable(dadl_context *cx, gsl_matrix *const *sets, size_t count, size_t wanted)
{
    const size_t width = sets[0]->size2;
    double *variances = DADL_NEW(cx, double, width);
    for (gsl_matrix *const *x = sets; x < sets + count; x++) {
        dadl_require_shape(cx, *x, (*x)->size1, width);
        const double *mean = dadl_mean_row(cx, *x)->data;
        for (size_t i = 0; i < (*x)->size1; i++) {
            for (size_t j = 0; j < width; j++) {
                const double deviation = DADL_AT(*x, i, j) - mean[j];
                variances[j] += deviation * deviation / (double)(*x)->size1;
            }
        }
    }
    size_t *order = dadl_argsort(cx, variances, width);
    gsl_sort_ulong(order, 1, DADL_MIN(wanted, width));
    return order;
}

size_t *dadl_variable_columns(dadl_context *cx, const char *steps, gsl_matrix *const *sets,
                              size_t count)
{
    const recipe all = parse(cx, steps);
    recipe r = {all.steps};
    while (r.count < all.count && r.steps[r.count] != VARIABLE) {
        r.count++;
    }
    if (r.count == all.count || sets[0]->size2 <= DADL_VARIABLE_COLUMNS) {
        return NULL;
    }
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix **copies = DADL_NEW(cx, gsl_matrix *, count);
    for (size_t k = 0; k < count; k++) {
        copies[k] = dadl_copy(cx, sets[k]);
        run(cx, r, dadl_zeros(cx, 2 * all.learning, sets[k]->size2), true, copies[k]);
    }
    return dadl_keep(cx, mark, dadl_most_variable(cx, copies, count, DADL_VARIABLE_COLUMNS));
}

bool dadl_are_histograms(const gsl_matrix *x)
{
    enum { FEWEST_BINS = 32 };
    bool whole = true;
    bool equal_sums = true;
    double common_sum = 0;
    for (size_t i = 0; i < x->size1; i++) {
        double sum = 0;
        for (size_t j = 0; j < x->size2; j++) {
            const double value = DADL_AT(x, i, j);
            if (value < 0) {
                return false;
            }
            whole = whole && value == rint(value);
            sum += value;
        }
        common_sum = common_sum > 0 ? common_sum : sum;
        equal_sums = equal_sums && (sum == 0 || fabs(sum - common_sum) <= 1e-2 * common_sum);
    }
    return x->size2 >= FEWEST_BINS && (whole || equal_sums);
}

void dadl_preprocess_revive(gsl_matrix *learned, const gsl_matrix *other)
{
    for (size_t k = 1; k < learned->size1; k += 2) {
        double *factors = dadl_row(learned, k);
        double least = INFINITY;
        for (size_t j = 0; j < learned->size2; j++) {
            least = factors[j] > 0 ? DADL_MIN(least, factors[j]) : least;
        }
        const double fallback = isfinite(least) ? least : 1;
        for (size_t j = 0; j < learned->size2; j++) {
            factors[j] = factors[j] > 0 ? factors[j] : other ? DADL_AT(other, k, j) : fallback;
        }
    }
}

void dadl_preprocess_sparse(dadl_context *cx, const char *steps, dadl_sparse *x)
{
    const recipe r = parse(cx, steps);
    if (r.last > LOG) {
        dadl_fail(
            cx, "sparse rows cannot be centred; use only the steps sum, cp10k, unit, sqrt and log");
    }
    for (size_t k = 0; k < r.count; k++) {
        for (size_t i = 0; i < x->rows; i++) {
            apply_to_row(r.steps[k], NULL, NULL, x->values + x->starts[i],
                         x->starts[i + 1] - x->starts[i]);
        }
    }
}

bool dadl_preprocess_ignores_size(dadl_context *cx, const char *steps)
{
    const step first = parse(cx, steps).steps[0];
    return first == SUM || first == CP10K || first == UNIT;
}
