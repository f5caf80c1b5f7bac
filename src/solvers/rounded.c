/* Every row is scaled to length 32767 and rounded.  By Cauchy and Schwarz, no partial sum of a
 * product then exceeds about 2^30, so 32-bit sums are exact in any order. */
#include "solvers/rounded.h"

#include "core/parallel.h"
#include "solvers/vector.h"

#include <float.h>

enum {
    SHORTS = 32, /* in the widest vector */
    TILE = 4,    /* 4 x 4 sums and their 8 rows fill the vector registers */
    BLOCK = 32   /* rows that a thread takes at a time */
};

typedef struct {
    const gsl_matrix *from;
    int16_t *values;
    dadl_rounded to;
} rounding;

DADL_VECTORISED
static void round_row(const rounding *job, size_t i)
{
    const size_t d = job->from->size2;
    const double *x = dadl_row(job->from, i);
    int16_t *rounded = job->values + i * job->to.width;
    const double length2 = dadl_sum_products(x, x, d);
    job->to.rows[i] = rounded;
    job->to.errors[i] = 1;
    if (!(length2 >= DBL_MIN / DBL_EPSILON && length2 <= DBL_MAX)) {
        return;
    }
    const double scale = INT16_MAX / sqrt(length2);
    uint32_t moved = 0; /* the sum of the squared moves, each rounded up to whole sixteenths */
    for (size_t f = 0; f < d; f++) {
        /* A cast truncates, so it is made on a positive number. */
        const int32_t sixteenths = (int32_t)(x[f] * (16 * scale) + 16 * 32768.5);
        const int32_t move = DADL_MAX((sixteenths & 15) - 7, 8 - (sixteenths & 15));
        rounded[f] = (int16_t)((sixteenths >> 4) - 32768);
        moved += (uint32_t)(move * move);
    }
    job->to.steps[i] = 1 / scale;
    job->to.errors[i] = sqrt(moved) / 16 / INT16_MAX;
}

static void round_block(__attribute__((unused)) dadl_context *cx, size_t first, size_t count,
                        void *argument)
{
    for (size_t i = first; i < first + count; i++) {
        round_row(argument, i);
    }
}

static dadl_rounded with_room_for(dadl_context *cx, size_t count, size_t width)
{
    return (dadl_rounded){count, width, DADL_NEW(cx, const int16_t *, count),
                          DADL_NEW(cx, double, count), DADL_NEW(cx, double, count)};
}

dadl_rounded dadl_round_rows(dadl_context *cx, const gsl_matrix *a)
{
    const size_t width = (a->size2 + SHORTS - 1) / SHORTS * SHORTS;
    rounding job = {a, DADL_NEW(cx, int16_t, a->size1 * width), with_room_for(cx, a->size1, width)};
    dadl_parallel(cx, a->size1, BLOCK, round_block, &job);
    return job.to;
}

dadl_rounded dadl_pick_rounded(dadl_context *cx, dadl_rounded a, const size_t *rows, size_t count)
{
    const dadl_rounded picked = with_room_for(cx, count, a.width);
    for (size_t i = 0; i < count; i++) {
        picked.rows[i] = a.rows[rows[i]];
        picked.steps[i] = a.steps[rows[i]];
        picked.errors[i] = a.errors[rows[i]];
    }
    return picked;
}

typedef struct {
    dadl_rounded a, b;
    bool lower; /* only the tiles that touch the lower triangle */
    gsl_matrix *products;
} multiplication;

/* The tile whose corner is (i, j).  Past an edge, the last row stands in. */
DADL_INLINE void multiply_tile(const multiplication *job, size_t i, size_t j)
{
    const int16_t *a[TILE];
    const int16_t *b[TILE];
    for (size_t t = 0; t < TILE; t++) {
        a[t] = job->a.rows[DADL_MIN(i + t, job->a.count - 1)];
        b[t] = job->b.rows[DADL_MIN(j + t, job->b.count - 1)];
    }
    int32_t sums[TILE][TILE] = {0};
    for (size_t f = 0; f < job->a.width / SHORTS * SHORTS; f++) {
        for (size_t s = 0; s < TILE; s++) {
            for (size_t t = 0; t < TILE; t++) {
                sums[s][t] += a[s][f] * b[t][f];
            }
        }
    }
    for (size_t s = 0; s < TILE && i + s < job->a.count; s++) {
        for (size_t t = 0; t < TILE && j + t < job->b.count; t++) {
            DADL_AT(job->products, i + s, j + t) =
                sums[s][t] * (job->a.steps[i + s] * job->b.steps[j + t]);
        }
    }
}

DADL_INLINE void multiply_tiles(const multiplication *job, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i += TILE) {
        for (size_t j = 0; j < (job->lower ? i + 1 : job->b.count); j += TILE) {
            multiply_tile(job, i, j);
        }
    }
}

DADL_VECTORISED
static void multiply_rows(const multiplication *job, size_t first, size_t count)
{
    multiply_tiles(job, first, count);
}

#ifdef __x86_64__
/* The instruction for these sums is in an extension that DADL_VECTORISED cannot name. */
__attribute__((target("avx512bw,avx512vnni"))) static void
multiply_rows_wide(const multiplication *job, size_t first, size_t count)
{
    multiply_tiles(job, first, count);
}
#endif

static void multiply_block(__attribute__((unused)) dadl_context *cx, size_t first, size_t count,
                           void *argument)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vnni")) {
        multiply_rows_wide(argument, first, count);
        return;
    }
#endif
    multiply_rows(argument, first, count);
}

gsl_matrix *dadl_rounded_products(dadl_context *cx, dadl_rounded a, dadl_rounded b)
{
    multiplication job = {a, b, false, dadl_zeros(cx, a.count, b.count)};
    dadl_parallel(cx, a.count, BLOCK, multiply_block, &job);
    return job.products;
}

gsl_matrix *dadl_rounded_gram(dadl_context *cx, dadl_rounded a)
{
    multiplication job = {a, a, true, dadl_zeros(cx, a.count, a.count)};
    dadl_parallel(cx, a.count, BLOCK, multiply_block, &job);
    for (size_t i = 0; i < a.count; i++) {
        for (size_t j = 0; j < i; j++) {
            DADL_AT(job.products, j, i) = DADL_AT(job.products, i, j);
        }
    }
    return job.products;
}

/* Rows that are summed in single precision before the sum joins the doubles. */
enum { TERMS = 64 };

DADL_INLINE void add_terms(double *y, size_t width, const int16_t **rows, const float *weights,
                           size_t count, double unit)
{
    for (size_t first = 0; first < width; first += SHORTS) {
        float sums[2][SHORTS] = {0}; /* of alternate rows, which need not wait for each other */
        for (size_t i = 0; i < count; i += 2) {
            for (size_t v = 0; v < 2; v++) {
#pragma omp simd
                for (size_t j = 0; j < SHORTS; j++) {
                    sums[v][j] += weights[i + v] * (float)rows[i + v][first + j];
                }
            }
        }
#pragma omp simd
        for (size_t j = 0; j < SHORTS; j++) {
            y[first + j] += unit * (sums[0][j] + sums[1][j]);
        }
    }
}

DADL_VECTORISED
static void add_rows(double *y, const dadl_rounded *a, const size_t *rows, const double *weights,
                     size_t count)
{
    double exact[TERMS];
    const int16_t *picked[TERMS];
    for (size_t i = 0; i < TERMS; i++) {
        exact[i] = i < count ? weights[i] * a->steps[rows[i]] : 0;
        picked[i] = a->rows[rows[i < count ? i : 0]];
    }
    const double unit = fmax(dadl_peak(exact, TERMS), DBL_MIN); /* keeps floats in their range */
    float rough[TERMS];
    for (size_t i = 0; i < TERMS; i++) {
        rough[i] = (float)(exact[i] * (1 / unit));
    }
    add_terms(y, a->width, picked, rough, count, unit);
}

void dadl_add_rounded_rows(double *y, dadl_rounded a, const size_t *rows, const double *weights,
                           size_t count)
{
    for (size_t first = 0; first < count; first += TERMS) {
        add_rows(y, &a, rows + first, weights + first, DADL_MIN(TERMS, count - first));
    }
}
