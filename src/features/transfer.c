/* With S and T the standards in the source and the target, each column's difference is regressed on
 * its window W of T, with a free intercept:
 *
 *     minimise  |S_j - T_j - offset - W b|^2 + penalty |W|^2 |b|^2
 *
 * So a large penalty leaves a plain offset, and a small one gives least squares.  One reach and one
 * penalty serve all columns: those of the least product of the columns' leave-one-out errors, which
 * no column's unit can sway. */
#include "features/transfer.h"

#include "core/linalg.h"
#include "core/message.h"
#include "core/wording.h"

#include <math.h>

static const size_t REACHES[] = {0, 2, 8};
static const double PENALTIES[] = {1e9, 10, 1, 0.1, 1e-2, 1e-3, 1e-4, 1e-6};

/* A wider window must cut the typical column's error to this share.  Neighbours undo a shift of the
 * wavelengths, but they also pass on noise, to which a calibration is more sensitive than the error
 * of the spectrum shows.  Chosen on the corn spectra. */
static const double CLEARLY = 0.7;

dadl_window dadl_window_at(size_t j, size_t reach, size_t width)
{
    const size_t first = j - DADL_MIN(j, reach);
    return (dadl_window){first, DADL_MIN(j + reach + 1, width) - first};
}

void dadl_set_transfer(gsl_matrix *transfer, size_t j, const double *coefficients,
                       dadl_standards standards)
{
    const dadl_window w = dadl_window_at(j, transfer->size2 / 2 - 1, transfer->size1);
    double *row = dadl_row(transfer, j);
    *row = 0;
    for (size_t i = 0; i < standards.source->size1; i++) {
        *row += DADL_AT(standards.source, i, j) -
                dadl_dot(coefficients, &DADL_AT(standards.target, i, w.first), w.count);
    }
    *row /= (double)standards.source->size1;
    for (size_t k = 0; k < w.count; k++) {
        row[k + 1] = coefficients[k];
    }
}

/* Fits column j of a transfer for each penalty, and adds the logarithm of its error to `errors`. */
static void fit_column(dadl_context *cx, dadl_standards standards, size_t j, size_t reach,
                       gsl_matrix *const *transfers, double *errors)
{
    const size_t n = standards.source->size1;
    const dadl_window w = dadl_window_at(j, reach, standards.source->size2);
    const gsl_matrix *x = dadl_centred(cx, dadl_columns(cx, standards.target, w.first, w.count));
    const gsl_matrix *y =
        dadl_centred(cx, dadl_difference(cx, dadl_columns(cx, standards.source, j, 1),
                                         dadl_columns(cx, standards.target, j, 1)));
    const dadl_singular svd = dadl_svd(cx, x);
    const double *along = dadl_mul(cx, svd.left, y)->data;
    for (size_t p = 0; p < DADL_COUNT(PENALTIES); p++) {
        double *b = DADL_NEW(cx, double, w.count);
        double *residuals = dadl_copy(cx, y)->data;
        double *leverages = DADL_NEW(cx, double, n);
        for (size_t k = 0; k < svd.rank; k++) {
            const double s = svd.values[k];
            const double kept = s * s / (s * s + PENALTIES[p] * dadl_norm2(x));
            for (size_t i = 0; i < n; i++) {
                residuals[i] -= kept * along[k] * DADL_AT(svd.left, k, i);
                leverages[i] += kept * pow(DADL_AT(svd.left, k, i), 2);
            }
            for (size_t m = 0; m < w.count; m++) {
                b[m] += kept / s * along[k] * DADL_AT(svd.right, k, m);
            }
        }
        double error = 1e-12 * dadl_norm2(y) + 1e-300;
        for (size_t i = 0; n > 2 && i < n; i++) { /* any line fits two */
            error += pow(residuals[i] / (1 - 1 / (double)n - leverages[i]), 2);
        }
        errors[p] += log(error) / (double)standards.source->size2;
        b[j - w.first] += 1;
        dadl_set_transfer(transfers[p], j, b, standards);
    }
}

gsl_matrix *dadl_fit_transfer(dadl_context *cx, dadl_standards standards)
{
    const size_t width = standards.source->size2;
    gsl_matrix *best = NULL;
    double least = INFINITY;
    for (size_t r = 0; r < DADL_COUNT(REACHES); r++) {
        gsl_matrix *transfers[DADL_COUNT(PENALTIES)];
        double errors[DADL_COUNT(PENALTIES)] = {0};
        for (size_t p = 0; p < DADL_COUNT(PENALTIES); p++) {
            transfers[p] = dadl_zeros(cx, width, 2 * REACHES[r] + 2);
        }
        const dadl_mark mark = dadl_enter(cx);
        for (size_t j = 0; j < width; j++, dadl_leave(cx, mark)) {
            fit_column(cx, standards, j, REACHES[r], transfers, errors);
        }
        const double bar = least + log(CLEARLY);
        for (size_t p = 0; p < DADL_COUNT(PENALTIES); p++) {
            if (!best || errors[p] < fmin(least, bar)) {
                best = transfers[p];
                least = errors[p];
            }
        }
    }
    dadl_note(cx, "pairs", NULL, "the target is mapped to the source by %s, each column from %s",
              dadl_counted(cx, standards.source->size1, "paired sample"),
              best->size2 > 2 ? "its neighbours" : "itself");
    return best;
}

gsl_matrix *dadl_transferred(dadl_context *cx, const gsl_matrix *transfer, const gsl_matrix *x)
{
    dadl_require_shape(cx, transfer, x->size2, DADL_MAX(transfer->size2 / 2 * 2, 2));
    gsl_matrix *y = dadl_zeros(cx, x->size1, x->size2);
    for (size_t i = 0; i < x->size1; i++) {
        for (size_t j = 0; j < x->size2; j++) {
            const dadl_window w = dadl_window_at(j, transfer->size2 / 2 - 1, x->size2);
            const double *b = dadl_row(transfer, j);
            DADL_AT(y, i, j) = *b + dadl_dot(b + 1, &DADL_AT(x, i, w.first), w.count);
        }
    }
    return y;
}
