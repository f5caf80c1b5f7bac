/* The linear and RBF kernels are matrix products.  The histogram kernels are computed as a tuned
 * product would be: a panel of B is transposed so that it stays in cache, and each feature of a row
 * of A meets that feature of the whole panel at once.  Empty bins of A add nothing and are skipped.
 * Every entry is summed in the order of the features, whatever the vector width. */
#include "features/kernel.h"

#include "core/exponential.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "core/simd.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { PANEL = 4 * DADL_LANES, GAMMA_ROWS = 256 };

dadl_kernel dadl_kernel_named(dadl_context *cx, const char *name, double gamma)
{
    const dadl_mark mark = dadl_enter(cx);
    size_t count = 0;
    const char **names = dadl_split(cx, DADL_KERNEL_NAMES, '|', &count);
    const size_t type = dadl_lookup(cx, "kernel", name, names, count);
    dadl_leave(cx, mark);
    return (dadl_kernel){(dadl_kernel_type)type, gamma};
}

const char *dadl_kernel_name(dadl_context *cx, dadl_kernel kernel)
{
    size_t count = 0;
    return dadl_split(cx, DADL_KERNEL_NAMES, '|', &count)[kernel.type];
}

static bool has_gamma(dadl_kernel_type type)
{
    return type == DADL_KERNEL_RBF || type == DADL_KERNEL_CHI2;
}

static void require_histograms(dadl_context *cx, const gsl_matrix *x)
{
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t f = 0; f < x->size2; f++) {
            if (DADL_AT(x, i, f) < 0) {
                dadl_fail(cx,
                          "the intersection and chi2 kernels need histograms, but feature %zu of a "
                          "sample is negative (%g); use kernel=rbf or kernel=linear, or do not "
                          "centre the features",
                          f + 1, DADL_AT(x, i, f));
            }
        }
    }
}

static double row_sum(const gsl_matrix *x, size_t i)
{
    double sum = 0;
    for (size_t f = 0; f < x->size2; f++) {
        sum += DADL_AT(x, i, f);
    }
    return sum;
}

typedef struct {
    size_t feature;
    double value;
} bin;

/* For each row, its bins that are not empty and then one that is. */
static const bin **find_filled_bins(dadl_context *cx, const gsl_matrix *x)
{
    size_t count = x->size1;
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t f = 0; f < x->size2; f++) {
            count += DADL_AT(x, i, f) > 0;
        }
    }
    const bin **rows = DADL_NEW(cx, const bin *, x->size1);
    bin *next = DADL_NEW(cx, bin, count);
    for (size_t i = 0; i < x->size1; i++) {
        rows[i] = next;
        for (size_t f = 0; f < x->size2; f++) {
            *next = (bin){f, DADL_AT(x, i, f)};
            next += next->value > 0;
        }
        *next++ = (bin){0, 0};
    }
    return rows;
}

/* sums[j] = the sum over the bins of min(x_f, y_f), or else of x_f y_f / (x_f + y_f), where y is
 * column j of the panel. */
DADL_VECTORISED
static void meet_panel(bool minimum, const bin *x, const double *panel, double *sums)
{
    double sum[PANEL] = {0};
    for (; minimum && x->value > 0; x++) {
        const double *y = panel + x->feature * PANEL;
        const double xf = x->value;
#pragma omp simd
        for (size_t j = 0; j < PANEL; j++) {
            sum[j] += DADL_MIN(xf, y[j]);
        }
    }
    for (; !minimum && x->value > 0; x++) {
        const double *y = panel + x->feature * PANEL;
        const double xf = x->value;
#pragma omp simd
        for (size_t j = 0; j < PANEL; j++) {
            sum[j] += xf * y[j] / (xf + y[j]);
        }
    }
    memcpy(sums, sum, sizeof sum);
}

typedef struct {
    bool minimum;
    const gsl_matrix *a, *b;
    const bin **filled; /* of a */
    gsl_matrix *sums;
} overlap_task;

static void overlap_panel(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const overlap_task *t = argument;
    gsl_matrix *panel = dadl_zeros(cx, t->b->size2, PANEL);
    for (size_t f = 0; f < panel->size1; f++) {
        for (size_t j = 0; j < count; j++) {
            DADL_AT(panel, f, j) = DADL_AT(t->b, first + j, f);
        }
    }
    const bool symmetric = t->a == t->b;
    for (size_t i = 0; i < (symmetric ? first + count : t->a->size1); i++) {
        double sums[PANEL];
        meet_panel(t->minimum, t->filled[i], panel->data, sums);
        memcpy(&DADL_AT(t->sums, i, first), sums, count * sizeof(double));
    }
    for (size_t strip = 0; symmetric && strip < first; strip += PANEL) {
        for (size_t j = first; j < first + count; j++) {
            for (size_t i = strip; i < strip + PANEL; i++) {
                DADL_AT(t->sums, j, i) = DADL_AT(t->sums, i, j);
            }
        }
    }
}

static gsl_matrix *overlaps(dadl_context *cx, bool minimum, const gsl_matrix *a,
                            const gsl_matrix *b)
{
    require_histograms(cx, a);
    if (b != a) {
        require_histograms(cx, b);
    }
    overlap_task task = {minimum, a, b, find_filled_bins(cx, a),
                         dadl_zeros(cx, a->size1, b->size1)};
    dadl_parallel(cx, b->size1, PANEL, overlap_panel, &task);
    return task.sums;
}

/* (x - y)^2 / (x + y) = x + y - 4 x y / (x + y). */
static gsl_matrix *chi2_distances(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    gsl_matrix *d = overlaps(cx, false, a, b);
    double *b_mass = DADL_NEW(cx, double, b->size1);
    for (size_t j = 0; j < b->size1; j++) {
        b_mass[j] = row_sum(b, j);
    }
    for (size_t i = 0; i < a->size1; i++) {
        const double a_mass = row_sum(a, i);
        for (size_t j = 0; j < b->size1; j++) {
            const double distance = a_mass + b_mass[j] - 4 * DADL_AT(d, i, j);
            DADL_AT(d, i, j) = DADL_MAX(distance, 0);
        }
    }
    return d;
}

/* The sum in each kernel's definition. */
static gsl_matrix *feature_sums(dadl_context *cx, dadl_kernel_type type, const gsl_matrix *a,
                                const gsl_matrix *b)
{
    switch (type) {
    case DADL_KERNEL_LINEAR:
        return a == b ? dadl_gram(cx, a) : dadl_mul_nt(cx, a, b);
    case DADL_KERNEL_INTERSECTION:
        return overlaps(cx, true, a, b);
    case DADL_KERNEL_RBF:
        return dadl_distances2(cx, a, b);
    case DADL_KERNEL_CHI2:
        return chi2_distances(cx, a, b);
    }
    dadl_fail(cx, "there is no kernel number %d", (int)type);
}

double dadl_kernel_gamma(dadl_context *cx, dadl_kernel_type type, const gsl_matrix *x)
{
    const size_t n = DADL_MIN(x->size1, GAMMA_ROWS);
    if (!has_gamma(type) || n < 2) {
        return 1;
    }
    const dadl_mark mark = dadl_enter(cx);
    size_t rows[GAMMA_ROWS];
    for (size_t i = 0; i < n; i++) {
        rows[i] = i * x->size1 / n;
    }
    const gsl_matrix *some = dadl_pick_rows(cx, x, rows, n);
    const gsl_matrix *distances = feature_sums(cx, type, some, some);
    double mean = 0;
    for (size_t i = 0; i < n; i++) {
        mean += row_sum(distances, i) / (double)(n * (n - 1));
    }
    const double size = type == DADL_KERNEL_CHI2 ? row_sum(some, 0) : dadl_norm2(some) / (double)n;
    dadl_leave(cx, mark);
    return mean > 1e-13 * size ? 1 / mean : 1; /* anything smaller is rounding */
}

gsl_matrix *dadl_kernel_matrix(dadl_context *cx, dadl_kernel kernel, const gsl_matrix *a,
                               const gsl_matrix *b)
{
    dadl_require_shape(cx, b, b->size1, a->size2);
    dadl_require_room(cx, "a kernel matrix", a->size1, b->size1,
                      "use fewer samples, or a linear method");
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *k = feature_sums(cx, kernel.type, a, b);
    for (size_t i = 0; has_gamma(kernel.type) && i < k->size1; i++) {
        dadl_exponentials(dadl_row(k, i), k->size2, -kernel.gamma);
    }
    return dadl_keep(cx, mark, k);
}

double *dadl_kernel_diagonal(dadl_context *cx, dadl_kernel kernel, const gsl_matrix *a)
{
    if (kernel.type == DADL_KERNEL_INTERSECTION || kernel.type == DADL_KERNEL_CHI2) {
        require_histograms(cx, a);
    }
    double *diagonal = DADL_NEW(cx, double, a->size1);
    for (size_t i = 0; i < a->size1; i++) {
        if (kernel.type == DADL_KERNEL_LINEAR) {
            diagonal[i] = dadl_dot(dadl_row(a, i), dadl_row(a, i), a->size2);
        } else {
            diagonal[i] = has_gamma(kernel.type) ? 1 : row_sum(a, i);
        }
    }
    return diagonal;
}
