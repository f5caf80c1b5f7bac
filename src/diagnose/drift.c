/* A permutation test of the energy distance (Szekely and Rizzo, 2004) between a sample of the
 * target, kept in the model, and a sample of the file.
 *
 * The test is exact for files of any size, because nothing that it uses tells the two samples
 * apart: the sketch's scale is learned from other rows, and each column is then replaced by its
 * ranks in both samples together, which also disarms wild values.  Neither sample grows past
 * DADL_DRIFT_ROWS, so a difference too slight to show in that many rows is not reported in a
 * million. */
#include "diagnose/drift.h"

#include "core/labels.h"
#include "diagnose/draw.h"
#include "diagnose/sketch.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* With fewer rows on a side the test could hardly fire, and is not worth its time. */
enum { LEAST_ROWS = 8 };

/* Of a domain: those that are kept, and as many for the scale. */
enum { DRAWN = 2 * DADL_DRIFT_ROWS };

/* Shuffles come in batches, so that the usual file is cleared after the first. */
enum { BATCH = 50, BATCHES = 8 };

dadl_drift_summary dadl_fit_drift(dadl_context *cx, const dadl_problem *problem, uint64_t seed)
{
    gsl_rng *rng = dadl_rng(cx, seed);
    const dadl_rowset target = dadl_draw_rows(cx, rng, dadl_target(problem), DRAWN);
    const dadl_rowset source = dadl_draw_sources(cx, rng, problem, DRAWN);
    const gsl_matrix *rows = dadl_narrowed(cx, target.dense->size1 ? target : source);
    const gsl_matrix *others = dadl_narrowed(cx, target.dense->size1 ? source : target);
    const size_t kept = DADL_MIN(others->size1 ? rows->size1 : rows->size1 / 2, DADL_DRIFT_ROWS);
    if (kept < LEAST_ROWS) {
        return (dadl_drift_summary){0};
    }
    const gsl_matrix *groups[] = {others, dadl_rows(cx, rows, kept, rows->size1 - kept)};
    const gsl_matrix *scale = dadl_column_scale(cx, groups, DADL_COUNT(groups));
    return (dadl_drift_summary){
        scale, dadl_sketch(cx, scale, dadl_rows(cx, rows, 0, kept), DADL_DRIFT_WIDTH, true)};
}

void dadl_archive_drift(const dadl_archive *a, dadl_drift_summary *summary)
{
    if (dadl_archive_has(a, "drift_rows", summary->rows)) {
        dadl_archive_matrix(a, "drift_scale", &summary->scale);
        dadl_archive_matrix(a, "drift_rows", &summary->rows);
    }
}

/* Reservoir sampling, with a hash of the row's number for the random draw. */
void dadl_watch_drift(dadl_context *cx, const dadl_drift_summary *summary,
                      dadl_drift_sample *sample, const gsl_matrix *x)
{
    if (!summary->rows) {
        return;
    }
    for (size_t i = 0; i < x->size1; i++) {
        const uint64_t seen = sample->seen++;
        const size_t place =
            seen < DADL_DRIFT_ROWS ? seen : XXH3_64bits(&seen, sizeof seen) % (seen + 1);
        if (place < DADL_DRIFT_ROWS) {
            const dadl_mark mark = dadl_enter(cx);
            const gsl_matrix *row =
                dadl_sketch(cx, summary->scale, dadl_rows(cx, x, i, 1), DADL_DRIFT_WIDTH, true);
            memcpy(sample->rows[place], row->data, row->size2 * sizeof(double));
            dadl_leave(cx, mark);
        }
    }
}

/* Replaces each column by its ranks; equal values share theirs. */
static gsl_matrix *ranked(dadl_context *cx, const gsl_matrix *x)
{
    const gsl_matrix *columns = dadl_transpose(cx, x);
    gsl_matrix *ranks = dadl_zeros(cx, x->size1, x->size2);
    for (size_t j = 0; j < x->size2; j++) {
        const double *values = dadl_row(columns, j);
        const size_t *order = dadl_argsort(cx, values, x->size1);
        for (size_t first = 0, end = 1; first < x->size1; first = end++) {
            while (end < x->size1 && values[order[end]] == values[order[first]]) {
                end++;
            }
            for (size_t i = first; i < end; i++) {
                DADL_AT(ranks, order[i], j) = (double)(first + end);
            }
        }
    }
    return ranks;
}

/* The energy distance, -w'Dw, for each row w of weights: 1/m on one sample and -1/n on the other.
 */
static double *energies(dadl_context *cx, const gsl_matrix *distances, const gsl_matrix *weights)
{
    const gsl_matrix *pulled = dadl_mul(cx, weights, distances);
    double *energy = DADL_NEW(cx, double, weights->size1);
    for (size_t k = 0; k < weights->size1; k++) {
        energy[k] = -dadl_dot(dadl_row(pulled, k), dadl_row(weights, k), weights->size2);
    }
    return energy;
}

static bool differ(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    const gsl_matrix *ranks = ranked(cx, dadl_stack(cx, a, b));
    const size_t rows = ranks->size1;
    gsl_matrix *distances = dadl_distances2(cx, ranks, ranks);
    for (size_t i = 0; i < rows * rows; i++) {
        distances->data[i] = sqrt(fmax(distances->data[i], 0));
    }
    gsl_matrix *sides = dadl_zeros(cx, 1, rows);
    for (size_t i = 0; i < rows; i++) {
        sides->data[i] = i < a->size1 ? 1 / (double)a->size1 : -1 / (double)b->size1;
    }
    const double seen = *energies(cx, distances, sides);
    gsl_rng *rng = dadl_rng(cx, 1);
    gsl_matrix *shuffled = dadl_zeros(cx, BATCH, rows);
    double as_large = 1; /* the samples as they are count as one shuffle */
    const double allowed = DADL_DRIFT_LEVEL * (BATCH * BATCHES + 1);
    for (size_t batch = 0; batch < BATCHES && as_large <= allowed; batch++) {
        for (size_t k = 0; k < BATCH; k++) {
            const size_t *order = dadl_permutation(cx, rng, rows);
            for (size_t i = 0; i < rows; i++) {
                DADL_AT(shuffled, k, i) = sides->data[order[i]];
            }
        }
        const double *energy = energies(cx, distances, shuffled);
        for (size_t k = 0; k < BATCH; k++) {
            as_large += energy[k] >= seen - 1e-9;
        }
    }
    return as_large <= allowed;
}

bool dadl_has_drifted(dadl_context *cx, const dadl_drift_summary *summary,
                      const dadl_drift_sample *sample)
{
    if (sample->seen < LEAST_ROWS || !summary->rows) {
        return false;
    }
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *kept = summary->rows;
    if (kept->size1 < LEAST_ROWS || kept->size1 > DADL_DRIFT_ROWS ||
        kept->size2 > DADL_DRIFT_WIDTH) {
        dadl_fail(cx, "the model's summary of its target is damaged; fit it again");
    }
    const gsl_matrix *drawn = dadl_matrix_of(cx, DADL_MIN(sample->seen, DADL_DRIFT_ROWS),
                                             DADL_DRIFT_WIDTH, (const double *)sample->rows);
    const bool drifted = differ(cx, kept, dadl_columns(cx, drawn, 0, kept->size2));
    dadl_leave(cx, mark);
    return drifted;
}
