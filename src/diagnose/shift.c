#include "diagnose/shift.h"

#include "core/labels.h"
#include "diagnose/draw.h"
#include "features/sketch.h"
#include "solvers/forest.h"
#include "solvers/pca.h"
#include "solvers/shares.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Rows of each side: the most give an interval of three points, and the least one of twenty. */
enum { MOST_ROWS = 500, LEAST_ROWS = 10 };

/* These only choose words.  A mix has changed if a tenth of the rows would have to change class,
 * and a separability below SLIGHT is no more than an error of the shares leaves. */
static const double CHANGED_MIX = 0.1;
static const double SLIGHT = 0.6;

/* As many labelled rows of the sources as that mix allows, at most `most`, in random order.  A
 * class that is short of its due by a few rows gives what it has. */
static dadl_rowset in_mix(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                          const double *shares, size_t most)
{
    dadl_domain *like = DADL_NEW(cx, dadl_domain, problem->sources);
    dadl_problem those = {like, 0, problem->classes};
    for (const dadl_domain *d = problem->domains; d < dadl_target(problem); d++) {
        if (d->x->size2 == dadl_target(problem)->x->size2) {
            like[those.sources++] = *d;
        }
    }
    const dadl_domain pool = dadl_pool_sources(cx, &those);
    const size_t *counts = dadl_class_counts(cx, pool.y, pool.x->size1, problem->classes);
    double total = (double)most;
    for (size_t c = 0; c < problem->classes; c++) {
        total =
            counts[c] && shares[c] > 0 ? fmin(total, (double)(counts[c] + 3) / shares[c]) : total;
    }
    double *taken = DADL_NEW(cx, double, problem->classes);
    size_t *rows = dadl_permutation(cx, rng, pool.x->size1);
    size_t count = 0;
    for (size_t i = 0; i < pool.x->size1; i++) {
        const size_t c = pool.y[rows[i]];
        if (taken[c]++ < round(shares[c] * total)) {
            rows[count++] = rows[i];
        }
    }
    dadl_domain mixed = dadl_pick_labelled(cx, &pool, rows, count);
    dadl_set_unlabelled(&mixed, dadl_rowset_block(cx, dadl_labelled_rows(&mixed), 0, 0));
    return dadl_draw_rows(cx, rng, &mixed, most);
}

static dadl_interval separability(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                                  const double *shares)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_rowset target = dadl_draw_rows(cx, rng, dadl_target(problem), MOST_ROWS);
    dadl_rowset source = dadl_draw_sources(cx, rng, problem, target.dense->size1);
    if (shares && source.dense->size1) {
        source = in_mix(cx, rng, problem, shares, target.dense->size1);
    }
    const size_t each = source.dense->size1;
    dadl_interval told = {NAN, NAN, NAN, NAN};
    if (each >= LEAST_ROWS) {
        const gsl_matrix *x = dadl_stack(cx, dadl_narrowed(cx, source),
                                         dadl_narrowed(cx, dadl_rowset_block(cx, target, 0, each)));
        size_t *side = DADL_NEW(cx, size_t, 2 * each);
        for (size_t i = each; i < 2 * each; i++) {
            side[i] = 1;
        }
        const dadl_forest forest =
            dadl_grow_forest(cx, rng, x, side, NULL, 2, (dadl_forest_options){.out_of_bag = true});
        const size_t *guess = dadl_best(cx, forest.out_of_bag);
        double right = 0;
        for (size_t i = 0; i < 2 * each; i++) {
            right += guess[i] == side[i];
        }
        told = dadl_share_interval(right / (double)(2 * each), 2 * each);
    }
    dadl_leave(cx, mark);
    return told;
}

/* The widest gap between the distribution functions of two sorted samples. */
static double widest_gap(const double *a, size_t m, const double *b, size_t n)
{
    double widest = 0;
    for (size_t i = 0, j = 0; i < m && j < n;) {
        const double next = fmin(a[i], b[j]);
        while (i < m && a[i] == next) {
            i++;
        }
        while (j < n && b[j] == next) {
            j++;
        }
        widest = fmax(widest, fabs((double)i / (double)m - (double)j / (double)n));
    }
    return widest;
}

static void sorted_column(const gsl_matrix *x, size_t column, double *values, double *mean,
                          double *sd)
{
    for (size_t i = 0; i < x->size1; i++) {
        values[i] = DADL_AT(x, i, column);
    }
    gsl_sort(values, 1, x->size1);
    *mean = gsl_stats_mean(values, 1, x->size1);
    *sd = gsl_stats_sd_with_fixed_mean(values, 1, x->size1, *mean);
}

/* Those columns of sparse rows that are most often filled, written out; the others are too rare to
 * move beyond chance.  `columns` receives their numbers. */
static gsl_matrix *commonest_columns(dadl_context *cx, const dadl_sparse *rows,
                                     const size_t **columns)
{
    double *filled = DADL_NEW(cx, double, rows->columns);
    for (size_t k = 0; k < rows->starts[rows->rows]; k++) {
        filled[rows->indices[k]]++;
    }
    *columns = dadl_argsort(cx, filled, rows->columns);
    size_t *places = DADL_NEW(cx, size_t, rows->columns);
    for (size_t j = 0; j < rows->columns; j++) {
        places[(*columns)[j]] = j;
    }
    gsl_matrix *x = dadl_zeros(cx, rows->rows, DADL_MIN(rows->columns, DADL_NARROW_WIDTH));
    for (size_t i = 0; i < rows->rows; i++) {
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            if (places[rows->indices[k]] < x->size2) {
                DADL_AT(x, i, places[rows->indices[k]]) = rows->values[k];
            }
        }
    }
    return x;
}

dadl_move *dadl_moved_columns(dadl_context *cx, dadl_rowset sources, dadl_rowset targets,
                              size_t *count)
{
    const gsl_matrix *source = sources.dense;
    const gsl_matrix *target = targets.dense;
    const size_t m = source->size1;
    const size_t n = target->size1;
    const size_t *columns = NULL;
    if (sources.sparse) {
        const gsl_matrix *both =
            commonest_columns(cx, dadl_sparse_stack(cx, sources.sparse, targets.sparse), &columns);
        source = dadl_rows(cx, both, 0, m);
        target = dadl_rows(cx, both, m, n);
    }
    const size_t width = m && n ? source->size2 : 0;
    dadl_move *all = DADL_NEW(cx, dadl_move, width);
    double *distances = DADL_NEW(cx, double, width);
    double *a = DADL_NEW(cx, double, m);
    double *b = DADL_NEW(cx, double, n);
    for (size_t j = 0; j < width; j++) {
        sorted_column(source, j, a, &all[j].source_mean, &all[j].source_sd);
        sorted_column(target, j, b, &all[j].target_mean, &all[j].target_sd);
        all[j].column = columns ? columns[j] : j;
        all[j].distance = distances[j] = widest_gap(a, m, b, n);
    }
    /* Smirnov's tail, 2 exp(-2 D^2 m n / (m + n)), with Bonferroni's correction. */
    const double least = sqrt(log(2 * (double)width / 0.05) / 2 * (1 / (double)m + 1 / (double)n));
    const size_t *order = dadl_argsort(cx, distances, width);
    dadl_move *moved = DADL_NEW(cx, dadl_move, width);
    for (*count = 0; *count < width && distances[order[*count]] > least; ++*count) {
        moved[*count] = all[order[*count]];
    }
    return moved;
}

static const char *kind_of(const dadl_shift *s, const double *shares, size_t classes)
{
    const bool mixed = dadl_total_variation(s->source_shares, shares, classes) >= CHANGED_MIX;
    if (s->separability.low <= 0.5) {
        return mixed ? "unknown" : "none";
    }
    if (!mixed) {
        return "features";
    }
    const bool mostly = s->residual.mean - 0.5 < (s->separability.mean - 0.5) / 2;
    return mostly && s->residual.mean < SLIGHT ? "mix" : "both";
}

dadl_shift dadl_shift_of(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                         const double *shares)
{
    dadl_shift s = {.source_shares = dadl_labelled_shares(cx, problem, 0, problem->sources)};
    s.separability = separability(cx, rng, problem, NULL);
    s.residual = separability(cx, rng, problem, shares);
    if (dadl_draw_sources(cx, rng, problem, 1).dense->size1 == 0) {
        s.kind = "unlike";
    } else {
        s.kind = isnan(s.separability.mean) ? "unknown" : kind_of(&s, shares, problem->classes);
    }
    return s;
}

gsl_matrix *dadl_flat_map(dadl_context *cx, const gsl_matrix *source, const gsl_matrix *target,
                          bool raw)
{
    const gsl_matrix *x = dadl_stack(cx, source, target);
    if (raw) {
        x = dadl_sketch(cx, dadl_column_scale(cx, &x, 1), x, DADL_SKETCH_WIDTH, true);
    }
    const gsl_matrix *points = dadl_mul_nt(cx, dadl_centred(cx, x), dadl_pca(cx, x, 2).vectors);
    return dadl_beside(cx, points, dadl_zeros(cx, x->size1, 2 - points->size2));
}
