#include "core/matrix.h"

#include <gsl/gsl_cblas.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* The values follow the header in one allocation, so that dadl_keep() can spare a matrix. */
enum { HEADER_DOUBLES = 8 };
_Static_assert(sizeof(gsl_matrix) <= HEADER_DOUBLES * sizeof(double), "the header must fit");

gsl_matrix *dadl_zeros(dadl_context *cx, size_t rows, size_t columns)
{
    if (rows > INT_MAX || columns > INT_MAX) {
        dadl_fail(cx, "a matrix of %zu x %zu is beyond what BLAS can address", rows, columns);
    }
    void *memory = dadl_alloc(cx, HEADER_DOUBLES + rows * columns, sizeof(double));
    gsl_matrix *a = memory;
    *a = (gsl_matrix){rows, columns, columns, (double *)memory + HEADER_DOUBLES, NULL, 0};
    return a;
}

gsl_matrix *dadl_identity(dadl_context *cx, size_t size)
{
    gsl_matrix *a = dadl_zeros(cx, size, size);
    dadl_add_diagonal(a, 1);
    return a;
}

gsl_matrix *dadl_matrix_of(dadl_context *cx, size_t rows, size_t columns, const double *values)
{
    gsl_matrix *a = dadl_zeros(cx, rows, columns);
    memcpy(a->data, values, rows * columns * sizeof(double));
    return a;
}

void dadl_require_shape(dadl_context *cx, const gsl_matrix *a, size_t rows, size_t columns)
{
    if (a->size1 != rows || a->size2 != columns) {
        dadl_fail(cx, "a matrix is %zu x %zu where %zu x %zu is needed", a->size1, a->size2, rows,
                  columns);
    }
}

void dadl_assign(dadl_context *cx, gsl_matrix *to, const gsl_matrix *from)
{
    dadl_require_shape(cx, from, to->size1, to->size2);
    for (size_t i = 0; i < to->size1; i++) {
        memmove(dadl_row(to, i), dadl_row(from, i), to->size2 * sizeof(double));
    }
}

gsl_matrix *dadl_copy(dadl_context *cx, const gsl_matrix *a)
{
    gsl_matrix *copy = dadl_zeros(cx, a->size1, a->size2);
    dadl_assign(cx, copy, a);
    return copy;
}

gsl_matrix *dadl_transpose(dadl_context *cx, const gsl_matrix *a)
{
    enum { STRIP = 16 }; /* rows at a time, so that writes fill whole cache lines */
    gsl_matrix *t = dadl_zeros(cx, a->size2, a->size1);
    for (size_t first = 0; first < a->size1; first += STRIP) {
        const size_t end = DADL_MIN(first + STRIP, a->size1);
        for (size_t j = 0; j < a->size2; j++) {
            for (size_t i = first; i < end; i++) {
                DADL_AT(t, j, i) = DADL_AT(a, i, j);
            }
        }
    }
    return t;
}

static void require_range(dadl_context *cx, size_t first, size_t count, size_t size)
{
    if (first > size || count > size - first) {
        dadl_fail(cx, "%zu rows or columns from %zu on are asked of a matrix that has %zu", count,
                  first, size);
    }
}

gsl_matrix *dadl_pick_rows(dadl_context *cx, const gsl_matrix *a, const size_t *rows, size_t count)
{
    gsl_matrix *picked = dadl_zeros(cx, count, a->size2);
    for (size_t i = 0; i < count; i++) {
        require_range(cx, rows[i], 1, a->size1);
        memcpy(dadl_row(picked, i), dadl_row(a, rows[i]), a->size2 * sizeof(double));
    }
    return picked;
}

gsl_matrix *dadl_rows(dadl_context *cx, const gsl_matrix *a, size_t first, size_t count)
{
    require_range(cx, first, count, a->size1);
    gsl_matrix *view = DADL_NEW(cx, gsl_matrix, 1);
    *view = (gsl_matrix){count, a->size2, a->tda, dadl_row(a, first), NULL, 0};
    return view;
}

gsl_matrix *dadl_columns(dadl_context *cx, const gsl_matrix *a, size_t first, size_t count)
{
    require_range(cx, first, count, a->size2);
    gsl_matrix *view = DADL_NEW(cx, gsl_matrix, 1);
    *view = (gsl_matrix){a->size1, count, a->tda, a->data + first, NULL, 0};
    return view;
}

gsl_matrix *dadl_stack_all(dadl_context *cx, const gsl_matrix *const *parts, size_t count)
{
    size_t rows = 0;
    for (size_t k = 0; k < count; k++) {
        rows += parts[k]->size1;
    }
    gsl_matrix *all = dadl_zeros(cx, rows, parts[0]->size2);
    for (size_t k = 0, first = 0; k < count; first += parts[k++]->size1) {
        dadl_assign(cx, dadl_rows(cx, all, first, parts[k]->size1), parts[k]);
    }
    return all;
}

gsl_matrix *dadl_stack(dadl_context *cx, const gsl_matrix *top, const gsl_matrix *bottom)
{
    return dadl_stack_all(cx, (const gsl_matrix *[]){top, bottom}, 2);
}

gsl_matrix *dadl_beside(dadl_context *cx, const gsl_matrix *left, const gsl_matrix *right)
{
    gsl_matrix *both = dadl_zeros(cx, left->size1, left->size2 + right->size2);
    dadl_assign(cx, dadl_columns(cx, both, 0, left->size2), left);
    dadl_assign(cx, dadl_columns(cx, both, left->size2, right->size2), right);
    return both;
}

/* BLAS wants a positive stride even for a matrix with no columns. */
static int stride(const gsl_matrix *a)
{
    return (int)DADL_MAX(a->tda, 1);
}

void dadl_gemm(dadl_context *cx, const char *form, double alpha, const gsl_matrix *a,
               const gsl_matrix *b, double beta, gsl_matrix *c)
{
    const bool ta = form[0] == 'T';
    const bool tb = form[1] == 'T';
    const size_t m = c->size1;
    const size_t n = c->size2;
    const size_t k = ta ? a->size1 : a->size2;
    dadl_require_shape(cx, a, ta ? k : m, ta ? m : k);
    dadl_require_shape(cx, b, tb ? n : k, tb ? k : n);
    cblas_dgemm(CblasRowMajor, ta ? CblasTrans : CblasNoTrans, tb ? CblasTrans : CblasNoTrans,
                (int)m, (int)n, (int)k, alpha, a->data, stride(a), b->data, stride(b), beta,
                c->data, stride(c));
}

static gsl_matrix *product(dadl_context *cx, const char *form, const gsl_matrix *a,
                           const gsl_matrix *b)
{
    gsl_matrix *c =
        dadl_zeros(cx, form[0] == 'T' ? a->size2 : a->size1, form[1] == 'T' ? b->size1 : b->size2);
    dadl_gemm(cx, form, 1, a, b, 1, c);
    return c;
}

gsl_matrix *dadl_mul(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    return product(cx, "NN", a, b);
}

gsl_matrix *dadl_mul_nt(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    return product(cx, "NT", a, b);
}

gsl_matrix *dadl_mul_tn(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    return product(cx, "TN", a, b);
}

static gsl_matrix *symmetric_product(dadl_context *cx, const gsl_matrix *a, bool of_rows)
{
    const size_t n = of_rows ? a->size1 : a->size2;
    const size_t k = of_rows ? a->size2 : a->size1;
    gsl_matrix *c = dadl_zeros(cx, n, n);
    cblas_dsyrk(CblasRowMajor, CblasUpper, of_rows ? CblasNoTrans : CblasTrans, (int)n, (int)k, 1,
                a->data, stride(a), 1, c->data, stride(c));
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            DADL_AT(c, i, j) = DADL_AT(c, j, i);
        }
    }
    return c;
}

gsl_matrix *dadl_gram(dadl_context *cx, const gsl_matrix *a)
{
    return symmetric_product(cx, a, true);
}

gsl_matrix *dadl_scatter(dadl_context *cx, const gsl_matrix *a)
{
    return symmetric_product(cx, a, false);
}

void dadl_add(dadl_context *cx, gsl_matrix *a, double alpha, const gsl_matrix *b)
{
    dadl_require_shape(cx, b, a->size1, a->size2);
    for (size_t i = 0; i < a->size1; i++) {
        cblas_daxpy((int)a->size2, alpha, dadl_row(b, i), 1, dadl_row(a, i), 1);
    }
}

void dadl_add_row(dadl_context *cx, gsl_matrix *a, double alpha, const gsl_matrix *row)
{
    dadl_require_shape(cx, row, 1, a->size2);
    const gsl_matrix repeated = {a->size1, a->size2, 0, row->data, NULL, 0};
    dadl_add(cx, a, alpha, &repeated);
}

void dadl_scale(gsl_matrix *a, double alpha)
{
    for (size_t i = 0; i < a->size1; i++) {
        cblas_dscal((int)a->size2, alpha, dadl_row(a, i), 1);
    }
}

void dadl_add_diagonal(gsl_matrix *a, double alpha)
{
    for (size_t i = 0; i < DADL_MIN(a->size1, a->size2); i++) {
        DADL_AT(a, i, i) += alpha;
    }
}

void dadl_scale_rows(gsl_matrix *a, const double *factors)
{
    for (size_t i = 0; i < a->size1; i++) {
        cblas_dscal((int)a->size2, factors[i], dadl_row(a, i), 1);
    }
}

void dadl_scale_columns(gsl_matrix *a, const double *factors)
{
    for (size_t i = 0; i < a->size1; i++) {
        double *row = dadl_row(a, i);
        for (size_t j = 0; j < a->size2; j++) {
            row[j] *= factors[j];
        }
    }
}

void dadl_unit_rows(gsl_matrix *a)
{
    for (size_t i = 0; i < a->size1; i++) {
        double *row = dadl_row(a, i);
        const double norm = sqrt(dadl_dot(row, row, a->size2));
        if (norm > 0) {
            cblas_dscal((int)a->size2, 1 / norm, row, 1);
        }
    }
}

gsl_matrix *dadl_difference(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    gsl_matrix *difference = dadl_copy(cx, a);
    dadl_add(cx, difference, -1, b);
    return difference;
}

double dadl_dot(const double *a, const double *b, size_t count)
{
    return cblas_ddot((int)count, a, 1, b, 1);
}

static double sum_of_products(const gsl_matrix *a, const gsl_matrix *b)
{
    double sum = 0;
    for (size_t i = 0; i < a->size1; i++) {
        sum += dadl_dot(dadl_row(a, i), dadl_row(b, i), a->size2);
    }
    return sum;
}

double dadl_inner(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    dadl_require_shape(cx, b, a->size1, a->size2);
    return sum_of_products(a, b);
}

double dadl_norm2(const gsl_matrix *a)
{
    return sum_of_products(a, a);
}

double dadl_sum(const gsl_matrix *a)
{
    double sum = 0;
    for (size_t i = 0; i < a->size1; i++) {
        for (size_t j = 0; j < a->size2; j++) {
            sum += DADL_AT(a, i, j);
        }
    }
    return sum;
}

double dadl_trace(const gsl_matrix *a)
{
    double sum = 0;
    for (size_t i = 0; i < DADL_MIN(a->size1, a->size2); i++) {
        sum += DADL_AT(a, i, i);
    }
    return sum;
}

bool dadl_is_finite(const gsl_matrix *a)
{
    for (size_t i = 0; i < a->size1; i++) {
        for (size_t j = 0; j < a->size2; j++) {
            if (!isfinite(DADL_AT(a, i, j))) {
                return false;
            }
        }
    }
    return true;
}

gsl_matrix *dadl_mean_row(dadl_context *cx, const gsl_matrix *a)
{
    gsl_matrix *mean = dadl_zeros(cx, 1, a->size2);
    for (size_t i = 0; i < a->size1; i++) {
        cblas_daxpy((int)a->size2, 1, dadl_row(a, i), 1, mean->data, 1);
    }
    dadl_scale(mean, 1 / (double)DADL_MAX(a->size1, 1));
    return mean;
}

gsl_matrix *dadl_weighted_mean_row(dadl_context *cx, const gsl_matrix *a, const double *weights)
{
    if (!weights) {
        return dadl_mean_row(cx, a);
    }
    gsl_matrix *mean = dadl_zeros(cx, 1, a->size2);
    double total = 0;
    for (size_t i = 0; i < a->size1; i++) {
        cblas_daxpy((int)a->size2, weights[i], dadl_row(a, i), 1, mean->data, 1);
        total += weights[i];
    }
    dadl_scale(mean, total > 0 ? 1 / total : 0);
    return mean;
}

gsl_matrix *dadl_centred(dadl_context *cx, const gsl_matrix *a)
{
    gsl_matrix *centred = dadl_copy(cx, a);
    dadl_add_row(cx, centred, -1, dadl_mean_row(cx, a));
    return centred;
}

gsl_matrix *dadl_distances2(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    gsl_matrix *d = a == b ? dadl_gram(cx, a) : dadl_mul_nt(cx, a, b);
    double *b_norm2 = DADL_NEW(cx, double, b->size1);
    for (size_t j = 0; j < b->size1; j++) {
        b_norm2[j] = dadl_dot(dadl_row(b, j), dadl_row(b, j), b->size2);
    }
    for (size_t i = 0; i < a->size1; i++) {
        const double a_norm2 = dadl_dot(dadl_row(a, i), dadl_row(a, i), a->size2);
        double *row = dadl_row(d, i);
        for (size_t j = 0; j < b->size1; j++) {
            const double distance2 = a_norm2 + b_norm2[j] - 2 * row[j];
            row[j] = distance2 < 0 ? 0 : distance2;
        }
    }
    return d;
}
