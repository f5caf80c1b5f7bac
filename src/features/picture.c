/* Every filter here but turning is separable, so it is a pair of small matrices: picture <- down
 * picture across'. */
#include "features/picture.h"

#include "core/labels.h"

#include <gsl/gsl_randist.h>
#include <math.h>

static size_t height_of(dadl_context *cx, const gsl_matrix *x, size_t width)
{
    if (width == 0 || x->size2 % width != 0) {
        dadl_fail(cx, "rows of %zu values are not images %zu wide", x->size2, width);
    }
    return x->size2 / width;
}

static gsl_matrix picture_at(const gsl_matrix *x, size_t i, size_t width)
{
    return (gsl_matrix){x->size2 / width, width, width, dadl_row(x, i), NULL, 0};
}

void dadl_transpose_pictures(dadl_context *cx, gsl_matrix *x, size_t width)
{
    const size_t height = height_of(cx, x, width);
    for (size_t i = 0; i < x->size1; i++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix before = picture_at(x, i, width);
        gsl_matrix after = picture_at(x, i, height);
        dadl_assign(cx, &after, dadl_transpose(cx, &before));
        dadl_leave(cx, mark);
    }
}

void dadl_turn(dadl_context *cx, gsl_matrix *x, size_t width, double degrees)
{
    const size_t height = height_of(cx, x, width);
    const double cosine = cos(degrees * M_PI / 180);
    const double sine = sin(degrees * M_PI / 180);
    const double middle[] = {((double)width - 1) / 2, ((double)height - 1) / 2};
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *before = dadl_copy(cx, x);
    for (size_t p = 0; p < x->size2; p++) {
        const size_t line = p / width;
        const double right = (double)(p % width) - middle[0];
        const double down = (double)line - middle[1];
        const double a = fmin(fmax(middle[0] + cosine * right - sine * down, 0), 2 * middle[0]);
        const double b = fmin(fmax(middle[1] + sine * right + cosine * down, 0), 2 * middle[1]);
        const size_t across = (size_t)ceil(a) - (size_t)a;
        const size_t below = ((size_t)ceil(b) - (size_t)b) * width;
        const double s = a - floor(a);
        const double t = b - floor(b);
        for (size_t i = 0; i < x->size1; i++) {
            const double *v = dadl_row(before, i) + (size_t)b * width + (size_t)a;
            DADL_AT(x, i, p) = (1 - t) * ((1 - s) * v[0] + s * v[across]) +
                               t * ((1 - s) * v[below] + s * v[below + across]);
        }
    }
    dadl_leave(cx, mark);
}

static void filter(dadl_context *cx, gsl_matrix *x, const gsl_matrix *down,
                   const gsl_matrix *across)
{
    gsl_matrix *half = dadl_zeros(cx, down->size1, across->size1);
    for (size_t i = 0; i < x->size1; i++) {
        gsl_matrix picture = picture_at(x, i, across->size1);
        dadl_gemm(cx, "NN", 1, down, &picture, 0, half);
        dadl_gemm(cx, "NT", 1, half, across, 0, &picture);
    }
}

static double overlap(double from, double to, double other_from, double other_to)
{
    return fmax(0, fmin(to, other_to) - fmax(from, other_from));
}

static double bell(double offset, double sigma)
{
    return offset == 0 ? 1 : exp(-offset * offset / (2 * sigma * sigma));
}

static double box(double offset, double length)
{
    return overlap(offset - 0.5, offset + 0.5, -fmax(length, 1) / 2, fmax(length, 1) / 2);
}

/* Convolution with a profile along a line of `size` pixels; each row of weights sums to 1. */
static gsl_matrix *convolution(dadl_context *cx, size_t size, double (*profile)(double, double),
                               double scale)
{
    gsl_matrix *weights = dadl_zeros(cx, size, size);
    const long reach = lround(ceil(4 * scale));
    double total = 0;
    for (long offset = -reach; offset <= reach; offset++) {
        const double weight = profile((double)offset, scale);
        total += weight;
        for (long i = 0; i < (long)size; i++) {
            DADL_AT(weights, i, DADL_MIN(DADL_MAX(i + offset, 0), (long)size - 1)) += weight;
        }
    }
    dadl_scale(weights, 1 / total);
    return weights;
}

void dadl_blur(dadl_context *cx, gsl_matrix *x, size_t width, double sigma)
{
    filter(cx, x, convolution(cx, height_of(cx, x, width), bell, sigma),
           convolution(cx, width, bell, sigma));
}

void dadl_motion_blur(dadl_context *cx, gsl_matrix *x, size_t width, double length)
{
    filter(cx, x, dadl_identity(cx, height_of(cx, x, width)), convolution(cx, width, box, length));
}

/* Resampling by area from `from` pixels to `to`. */
static gsl_matrix *resampling(dadl_context *cx, size_t to, size_t from)
{
    gsl_matrix *weights = dadl_zeros(cx, to, from);
    const double span = (double)from / (double)to;
    for (size_t i = 0; i < to; i++) {
        for (size_t j = 0; j < from; j++) {
            const double start = (double)i * span;
            DADL_AT(weights, i, j) = overlap(start, start + span, (double)j, (double)j + 1) / span;
        }
    }
    return weights;
}

static gsl_matrix *coarsening(dadl_context *cx, size_t size, double factor)
{
    const size_t coarse = (size_t)fmax(1, round((double)size / factor));
    return dadl_mul(cx, resampling(cx, size, coarse), resampling(cx, coarse, size));
}

void dadl_shrink(dadl_context *cx, gsl_matrix *x, size_t width, double factor)
{
    filter(cx, x, coarsening(cx, height_of(cx, x, width), factor), coarsening(cx, width, factor));
}

void dadl_equalize(dadl_context *cx, gsl_matrix *x)
{
    const size_t n = x->size2;
    for (size_t i = 0; i < x->size1; i++) {
        const dadl_mark mark = dadl_enter(cx);
        double *row = dadl_row(x, i);
        const size_t *order = dadl_argsort(cx, row, n);
        for (size_t first = 0, end = 0; first < n; first = end) {
            while (end < n && row[order[end]] == row[order[first]]) {
                end++;
            }
            for (size_t k = first; k < end; k++) { /* equal values share their mean rank */
                row[order[k]] = 1 - (double)(first + end) / (double)(2 * n);
            }
        }
        dadl_leave(cx, mark);
    }
}

void dadl_normalise_locally(dadl_context *cx, gsl_matrix *x, size_t width)
{
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            DADL_AT(x, i, j) = log(fmax(DADL_AT(x, i, j), 0) + 0.02);
        }
    }
    gsl_matrix *surround = dadl_copy(cx, x);
    dadl_blur(cx, x, width, (double)width / 48);
    dadl_blur(cx, surround, width, (double)width / 8);
    dadl_add(cx, x, -1, surround);
    for (size_t i = 0; i < x->size1; i++) {
        double *row = dadl_row(x, i);
        double contrast = 1e-6;
        for (size_t j = 0; j < x->size2; j++) {
            contrast += 2 * fabs(row[j]) / (double)x->size2;
        }
        for (size_t j = 0; j < x->size2; j++) {
            row[j] = (1 + tanh(row[j] / contrast)) / 2;
        }
    }
}

void dadl_add_noise(gsl_rng *rng, gsl_matrix *x, double share)
{
    if (x->size1 == 0 || x->size2 == 0) {
        return;
    }
    double least = 0;
    double most = 0;
    gsl_matrix_minmax(x, &least, &most);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            const double noise = gsl_ran_gaussian_ziggurat(rng, share * (most - least));
            DADL_AT(x, i, j) = fmin(fmax(DADL_AT(x, i, j) + noise, least), most);
        }
    }
}

void dadl_drop_values(gsl_rng *rng, gsl_matrix *x, double share)
{
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            if (gsl_rng_uniform(rng) < share) {
                DADL_AT(x, i, j) = 0;
            }
        }
    }
}

void dadl_scramble(dadl_context *cx, gsl_rng *rng, gsl_matrix *x)
{
    for (size_t j = 0; j < x->size2; j++) {
        const dadl_mark mark = dadl_enter(cx);
        gsl_matrix *column = dadl_columns(cx, x, j, 1);
        const size_t *order = dadl_permutation(cx, rng, x->size1);
        dadl_assign(cx, column, dadl_pick_rows(cx, column, order, x->size1));
        dadl_leave(cx, mark);
    }
}
