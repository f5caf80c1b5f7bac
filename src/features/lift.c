#include "features/lift.h"

#include "core/labels.h"
#include "core/parallel.h"
#include "core/progress.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

enum {
    HELD_VALUES = 30000000, /* 240 MB; past this, time is traded for memory */
    BLOCK = 512,            /* rows lifted at a time: enough for BLAS's full speed */
    PARTS = 8,              /* sums kept apart for threads, and added in a fixed order */
    PART_BLOCKS = 8,        /* of a part between reports of progress */
};

static size_t width_of(const dadl_lift *lift)
{
    return lift->rows ? lift->rows->size2 : lift->anchors->size1;
}

dadl_lift dadl_lift_onto(dadl_context *cx, dadl_kernel kernel, const gsl_matrix *anchors,
                         const gsl_matrix *x)
{
    dadl_lift lift = {kernel, anchors, anchors ? NULL : x, anchors && anchors == x, .x = x};
    const double *diagonal = dadl_kernel_diagonal(cx, kernel, x);
    for (size_t i = 0; i < x->size1; i++) {
        lift.unit += diagonal[i] / (double)x->size1;
    }
    lift.unit = lift.unit > 0 ? lift.unit : 1;
    if (anchors && (lift.complete || x->size1 * anchors->size1 <= HELD_VALUES)) {
        lift.rows = dadl_kernel_matrix(cx, kernel, x, anchors);
    }
    return lift;
}

const gsl_matrix *dadl_lift_block(dadl_context *cx, const dadl_lift *lift, size_t first,
                                  size_t count)
{
    return lift->rows ? dadl_rows(cx, lift->rows, first, count)
                      : dadl_kernel_matrix(cx, lift->kernel, dadl_rows(cx, lift->x, first, count),
                                           lift->anchors);
}

/* One pass over L, which adds to `sums`: `scattered` rows of L'VL, then Y'VL for a Y that is given
 * as a matrix or as labels. */
typedef struct {
    const dadl_lift *lift;
    const double *weights;
    size_t scattered; /* m or 0 */
    const gsl_matrix *targets;
    const size_t *labels;
    size_t first; /* of the rows that the parts now share */
    gsl_matrix *sums[PARTS];
} pass;

static void add_block(dadl_context *cx, const pass *p, size_t first, size_t count, gsl_matrix *sums)
{
    const gsl_matrix *block = dadl_lift_block(cx, p->lift, first, count);
    const int m = (int)block->size2;
    gsl_matrix *moments = dadl_rows(cx, sums, p->scattered, sums->size1 - p->scattered);
    if (p->targets) {
        dadl_gemm(cx, "TN", 1, dadl_rows(cx, p->targets, first, count), block, 1, moments);
    }
    for (size_t i = 0; p->labels && i < count; i++) {
        cblas_daxpy(m, p->weights ? p->weights[first + i] : 1, dadl_row(block, i), 1,
                    dadl_row(moments, p->labels[first + i]), 1);
    }
    if (p->scattered && p->weights) {
        gsl_matrix *weighted = dadl_copy(cx, block);
        for (size_t i = 0; i < count; i++) {
            cblas_dscal(m, sqrt(p->weights[first + i]), dadl_row(weighted, i), 1);
        }
        block = weighted;
    }
    if (p->scattered) {
        cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, m, (int)count, 1, block->data,
                    (int)block->tda, 1, sums->data, m);
    }
}

static void add_part(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const pass *p = argument;
    for (size_t done = 0; done < count; done += BLOCK) {
        const dadl_mark mark = dadl_enter(cx);
        add_block(cx, p, p->first + first + done, DADL_MIN(BLOCK, count - done),
                  p->sums[first / BLOCK / PART_BLOCKS]);
        dadl_leave(cx, mark);
    }
}

static gsl_matrix *run_pass(dadl_context *cx, pass p, size_t moments)
{
    const size_t rows = p.lift->x->size1;
    const size_t m = width_of(p.lift);
    const size_t grain = (size_t)BLOCK * PART_BLOCKS;
    const size_t room = HELD_VALUES / DADL_MAX((p.scattered + moments) * m, 1);
    const size_t parts = DADL_MAX(DADL_MIN(DADL_MIN(room, PARTS), (rows + grain - 1) / grain), 1);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t k = 0; k < parts; k++) {
        p.sums[k] = dadl_zeros(cx, p.scattered + moments, m);
    }
    for (; p.first < rows; p.first += parts * grain) {
        if (p.lift->part_of_step) {
            dadl_advance_within(cx, p.first, rows);
        } else {
            dadl_advance(cx, "passing the rows through the kernel", p.first, rows);
        }
        dadl_parallel(cx, DADL_MIN(parts * grain, rows - p.first), grain, add_part, &p);
    }
    gsl_matrix *sums = p.sums[0];
    for (size_t k = 1; k < parts; k++) {
        dadl_add(cx, sums, 1, p.sums[k]);
    }
    for (size_t i = 0; i < p.scattered; i++) {
        for (size_t j = 0; j < i; j++) {
            DADL_AT(sums, i, j) = DADL_AT(sums, j, i);
        }
    }
    return dadl_keep(cx, mark, sums);
}

dadl_lift_sums dadl_sum_lift(dadl_context *cx, const dadl_lift *lift, const size_t *y,
                             size_t classes, const double *weights)
{
    const size_t m = width_of(lift);
    const gsl_matrix *sums = run_pass(cx, (pass){lift, weights, m, .labels = y}, classes);
    return (dadl_lift_sums){dadl_rows(cx, sums, 0, m), dadl_rows(cx, sums, m, classes)};
}

gsl_matrix *dadl_lift_correlate(dadl_context *cx, const dadl_lift *lift, const gsl_matrix *y)
{
    return lift->rows ? dadl_mul_tn(cx, y, lift->rows)
                      : run_pass(cx, (pass){lift, .targets = y}, y->size2);
}

gsl_matrix *dadl_lift_class_means(dadl_context *cx, const dadl_lift *lift, const size_t *y,
                                  size_t classes)
{
    if (lift->rows) {
        return dadl_class_means(cx, lift->rows, y, classes);
    }
    gsl_matrix *means = run_pass(cx, (pass){lift, .labels = y}, classes);
    const size_t *counts = dadl_class_counts(cx, y, lift->x->size1, classes);
    for (size_t c = 0; c < classes; c++) {
        dadl_scale(dadl_rows(cx, means, c, 1), 1 / (double)DADL_MAX(counts[c], 1));
    }
    return means;
}

typedef struct {
    const dadl_lift *lift;
    const gsl_matrix *g;
    gsl_matrix *result;
} product;

static void multiply_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const product *p = argument;
    dadl_gemm(cx, "NN", 1, dadl_lift_block(cx, p->lift, first, count), p->g, 1,
              dadl_rows(cx, p->result, first, count));
}

gsl_matrix *dadl_lift_times(dadl_context *cx, const dadl_lift *lift, const gsl_matrix *g)
{
    if (lift->rows) {
        return dadl_mul(cx, lift->rows, g);
    }
    product p = {lift, g, dadl_zeros(cx, lift->x->size1, g->size2)};
    dadl_parallel(cx, lift->x->size1, BLOCK, multiply_block, &p);
    return p.result;
}
