/* What a model relies on, and what has moved.
 *
 * A column's importance is how far the answers move when a row takes that column from another row:
 *
 *     mean over pairs (a, b) of  1/2 sum_c | p(c | a) - p(c | a with b's value) |
 *
 * or in regression the mean change of the value, in spreads of the response.  This is permutation
 * importance with the model's own answers in place of labels, so it needs none, and asks nothing of
 * the method.  A column's indicators move together.  Columns that carry the same information share
 * their importance, or hide one another's.
 *
 * Breiman, "Random forests", Machine Learning, 2001.
 * Fisher, Rudin and Dominici, "All models are wrong, but many are useful", JMLR, 2019. */
#include "core/labels.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/wording.h"
#include "data/sample.h"
#include "features/sketch.h"
#include "model/calibration.h"
#include "pipeline/advice.h"

#include <math.h>
#include <string.h>

/* A thousand pairs give an importance to within a few percent of itself.  The work grows with the
 * square of the width, so wide rows get as many pairs as fill a number of cells. */
enum { MOST_PAIRS = 1000, LEAST_PAIRS = 16, MOST_CELLS = 500000000, PROFILED_ROWS = 5000 };

/* A shift is worth naming from this distance on, which half a standard deviation gives. */
static const double NOTABLE_SHIFT = 0.2;

/* Among thousands of idle columns, half exceed the mean.  One that matters also has this share of
 * the highest importance. */
static const double NOTABLE_SHARE = 0.1;

static gsl_matrix *answers_to(dadl_context *cx, const dadl_batch *batch, const gsl_matrix *x)
{
    const dadl_model *model = batch->adapted->model;
    gsl_matrix *scores = dadl_score_rows(cx, model, batch->within, dadl_dense_rowset(x));
    if (dadl_is_regression(model->classes)) {
        dadl_scale(scores, 2 / model->spread);
        return scores;
    }
    return dadl_calibrated(cx, model, scores);
}

/* Of features first .. end - 1.  Only the pairs that differ in them are scored. */
static double importance(dadl_context *cx, const dadl_batch *batch, const gsl_matrix *x,
                         const gsl_matrix *donors, const gsl_matrix *before, size_t first,
                         size_t end)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t bytes = (end - first) * sizeof(double);
    size_t *rows = DADL_NEW(cx, size_t, x->size1);
    size_t count = 0;
    for (size_t i = 0; i < x->size1; i++) {
        rows[count] = i;
        count += memcmp(dadl_row(x, i) + first, dadl_row(donors, i) + first, bytes) != 0;
    }
    gsl_matrix *mixed = dadl_pick_rows(cx, x, rows, count);
    for (size_t k = 0; k < count; k++) {
        memcpy(dadl_row(mixed, k) + first, dadl_row(donors, rows[k]) + first, bytes);
    }
    const gsl_matrix *after = count ? answers_to(cx, batch, mixed) : NULL;
    double moved = 0;
    for (size_t k = 0; k < count; k++) {
        for (size_t c = 0; c < after->size2; c++) {
            moved += fabs(DADL_AT(after, k, c) - DADL_AT(before, rows[k], c));
        }
    }
    dadl_leave(cx, mark);
    return moved / 2 / (double)x->size1;
}

static const gsl_matrix *drawn(dadl_context *cx, gsl_rng *rng, dadl_rowset x, size_t count)
{
    const size_t *order = dadl_permutation(cx, rng, x.dense->size1);
    size_t *rows = DADL_NEW(cx, size_t, count);
    for (size_t k = 0; k < count; k++) {
        rows[k] = order[k < x.dense->size1 ? k : gsl_rng_uniform_int(rng, x.dense->size1)];
    }
    return dadl_as_dense(cx, dadl_rowset_pick(cx, x, rows, count));
}

static size_t pairs_for(dadl_context *cx, dadl_rowset x)
{
    const size_t width = dadl_rowset_width(x);
    const size_t changed = /* sparse rows differ only where one of the two is filled */
        x.sparse ? 2 * x.sparse->starts[x.sparse->rows] / x.sparse->rows + 64 : width;
    const size_t pairs = DADL_MIN(DADL_MAX(MOST_CELLS / width / changed, LEAST_PAIRS), MOST_PAIRS);
    if (pairs < MOST_PAIRS) {
        dadl_note(cx, "sample", NULL, "the rows are wide, so importance rests on %zu pairs of them",
                  pairs);
    }
    return pairs;
}

const dadl_column_effect *const *dadl_explanation_of(dadl_context *cx, const dadl_routed *routed)
{
    const dadl_batch *batch = dadl_target_batch(cx, routed);
    const dadl_rowset all = dadl_table_rowset(cx, &batch->rows);
    const size_t width = dadl_rowset_width(all);
    if (all.dense->size1 < 2) {
        dadl_fail(cx,
                  "%s: has only one row, and importance is found by exchanging values; give more",
                  routed->table.path);
    }
    gsl_rng *rng = dadl_rng(cx, 1);
    const dadl_profile_gap gap =
        width > DADL_NARROW_WIDTH
            ? (dadl_profile_gap){0}
            : dadl_gap_from_profile(
                  cx, &batch->adapted->source_profile,
                  dadl_narrowed(cx, dadl_rowset_sample(cx, rng, all, PROFILED_ROWS)));
    if (gap.count != width) {
        dadl_warn(
            cx, "shift", NULL,
            "no shift can be given: the model has no summary of its sources in these columns, "
            "as when it is of an old format, or they had few rows or over %d features",
            DADL_NARROW_WIDTH);
    }
    const size_t pairs = pairs_for(cx, all);
    const gsl_matrix *x = drawn(cx, rng, all, pairs);
    const gsl_matrix *donors = drawn(cx, rng, all, pairs);
    const gsl_matrix *before = answers_to(cx, batch, x);

    const dadl_layout layout = dadl_encoder_layout(cx, routed->fitted->encoder, batch->domain);
    dadl_column_effect *effects = DADL_NEW(cx, dadl_column_effect, layout.width);
    double *importances = DADL_NEW(cx, double, layout.width);
    double total = 0;
    for (size_t j = 0, first = 0, end = 0; j < layout.width; j++, first = end) {
        dadl_advance(cx, "exchanging each column", j, layout.width);
        end += dadl_features_of_column(routed->fitted->encoder, batch->domain, j);
        total += importances[j] = importance(cx, batch, x, donors, before, first, end);
        const size_t place = (layout.positions ? layout.positions[j] : j) + 1;
        effects[j] =
            (dadl_column_effect){layout.columns ? layout.columns[j] : dadl_format(cx, "%zu", place),
                                 importances[j], NAN};
        for (size_t k = first; gap.count == width && k < end; k++) {
            effects[j].shift = fmax(effects[j].shift, gap.distances[k]);
        }
    }
    const size_t *order = dadl_argsort(cx, importances, layout.width);
    const dadl_column_effect **list = DADL_NEW(cx, const dadl_column_effect *, layout.width + 1);
    for (size_t k = 0; k < layout.width; k++) {
        dadl_column_effect *e = &effects[order[k]];
        e->matters = e->importance > 0 &&
                     e->importance >=
                         fmax(total / (double)layout.width, NOTABLE_SHARE * importances[*order]);
        e->moved = e->shift > gap.chance && e->shift >= NOTABLE_SHIFT;
        list[k] = e;
    }
    return list;
}

/* ---- Coefficients ----
 *
 * They are read off the scores, so they hold for the features as given, whatever scaling and maps
 * lie between: at zero, at each unit vector, and to check, at random rows of several sizes. */

static gsl_matrix *contrasts(dadl_context *cx, const dadl_model *model, dadl_rowset x)
{
    const gsl_matrix *scores = dadl_score_rows(cx, model, model->sources, x);
    gsl_matrix *by_class = dadl_transpose(cx, scores);
    if (model->classes == 2) {
        return dadl_difference(cx, dadl_rows(cx, by_class, 1, 1), dadl_rows(cx, by_class, 0, 1));
    }
    return model->classes > 2 ? dadl_centred(cx, by_class) : by_class;
}

gsl_matrix *dadl_coefficients_of(dadl_context *cx, const dadl_model *fitted)
{
    enum { CHECKS = 8 };
    dadl_model model = *fitted;
    model.outliers = (dadl_outlier_rule){0};
    const size_t width = model.widths[model.sources];
    dadl_sparse *units = dadl_sparse_new(cx, width + 1, width, width);
    for (size_t j = 0; j < width; j++) {
        units->indices[j] = (uint32_t)j;
        units->values[j] = 1;
        units->starts[j + 1] = j + 1;
    }
    units->starts[width + 1] = width;
    gsl_matrix *coefficients = contrasts(cx, &model, dadl_sparse_rowset(cx, units));
    gsl_matrix *probes = dadl_gaussian(cx, dadl_rng(cx, 1), CHECKS, width);
    dadl_scale_rows(probes, (const double[CHECKS]){1, 1, 3, 10, 30, 100, 1e3, 1e4});
    const gsl_matrix *found = contrasts(cx, &model, dadl_dense_rowset(probes));
    bool linear = true;
    bool flat = true;
    for (size_t c = 0; c < coefficients->size1; c++) {
        double *row = dadl_row(coefficients, c);
        for (size_t j = 0; j < width; j++) {
            row[j] -= row[width];
            flat &= row[j] == 0;
        }
        for (size_t k = 0; k < CHECKS; k++) {
            const double change = dadl_dot(row, dadl_row(probes, k), width);
            linear &= fabs(row[width] + change - DADL_AT(found, c, k)) <=
                      1e-6 * fabs(change) + 1e-9 * fabs(row[width]);
        }
    }
    if (!linear || flat) {
        dadl_fail(cx,
                  "the scores of this %s model are not linear in the features, so it has no "
                  "coefficients; explain it instead",
                  model.method->name);
    }
    return coefficients;
}
