/* A row's distance is measured from the columns' medians, each column in units of its median
 * distance from there among the values that differ.  A domain's *reach* is the distance of its
 * farthest ordinary row, where the rows that are not ordinary are those beyond a gap: at most a
 * tenth of all, and each DADL_FAR times as far as the next.  A heavy tail has long distances but no
 * such gap.  A row is an outlier if it is DADL_FAR times beyond the reach of every domain with its
 * features, so what is rare in one domain and usual in another is not.  Nor is any row, if the rows
 * beyond the gap make up most of a class.
 *
 * Sparse rows are not standardised.  Their medians are 0 and their columns have one unit, so their
 * distance is their length. */
#include "features/outliers.h"

#include "core/labels.h"
#include "core/simd.h"
#include "data/sentinels.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    SCALE_ROWS = 63,   /* that give the medians, which need only be right within a factor of two */
    LEAST_ROWS = 10,   /* of a domain that can say what is ordinary */
    LEAST_VARYING = 5, /* values off a column's median; with fewer it has no unit, and is ignored */
};

/* In reaches: new rows from the same population are hardly ever this far out. */
static const double FOREIGN = 2;

/* All the values of a dense row, or the entries of a sparse one. */
typedef struct {
    const double *values;
    size_t count;
} cells;

static cells cells_of(dadl_rowset x, size_t i)
{
    const dadl_sparse *a = x.sparse;
    return a ? (cells){a->values + a->starts[i], a->starts[i + 1] - a->starts[i]}
             : (cells){dadl_row(x.dense, i), x.dense->size2};
}

/* A robust scale is two rows: the medians, and the columns' factors, scaled so that the reach is 1.
 * For sparse rows it is one factor. */
static double distance(const gsl_matrix *scale, cells c)
{
    const double *row = c.values;
    if (scale->size1 == 1) {
        return sqrt(dadl_dot(row, row, c.count)) * *scale->data;
    }
    const double *factors = dadl_row(scale, 1);
    double sums[DADL_LANES] = {0}; /* kept apart, so that additions need not wait for each other */
    size_t j = 0;
    for (; j + DADL_LANES <= scale->size2; j += DADL_LANES) {
        for (size_t k = 0; k < DADL_LANES; k++) {
            const double away = (row[j + k] - scale->data[j + k]) * factors[j + k];
            sums[k] += away * away;
        }
    }
    double sum = 0;
    for (; j < scale->size2; j++) {
        const double away = (row[j] - scale->data[j]) * factors[j];
        sum += away * away;
    }
    for (size_t k = 0; k < DADL_LANES; k++) {
        sum += sums[k];
    }
    return sqrt(sum);
}

static cells row_at(const dadl_domain *domain, size_t i)
{
    const size_t labelled = domain->x->size1;
    return i < labelled ? cells_of(dadl_labelled_rows(domain), i)
                        : cells_of(dadl_unlabelled_rows(domain), i - labelled);
}

static void measure_columns(const dadl_domain *domain, gsl_matrix *scale)
{
    const size_t n = DADL_MIN(dadl_row_count(domain), SCALE_ROWS);
    const double *rows[SCALE_ROWS];
    for (size_t i = 0; i < n; i++) {
        rows[i] = row_at(domain, i * dadl_row_count(domain) / n).values;
    }
    for (size_t j = 0; j < scale->size2; j++) {
        double values[SCALE_ROWS];
        for (size_t i = 0; i < n; i++) {
            values[i] = rows[i][j];
        }
        const double median = scale->data[j] = gsl_stats_select(values, 1, n, n / 2);
        size_t varying = 0;
        for (size_t i = 0; i < n; i++) {
            values[varying] = fabs(values[i] - median);
            varying += values[varying] > 1e-12 * fabs(median); /* beyond rounding */
        }
        if (varying >= LEAST_VARYING) {
            DADL_AT(scale, 1, j) = 1 / gsl_stats_select(values, 1, varying, varying / 2);
        }
    }
}

/* NULL if the rows are too few, or too much alike, to tell. */
static gsl_matrix *robust_scale(dadl_context *cx, const dadl_domain *domain)
{
    const size_t rows = dadl_row_count(domain);
    if (rows < LEAST_ROWS) {
        return NULL;
    }
    gsl_matrix *scale =
        domain->sparse_x ? dadl_identity(cx, 1) : dadl_zeros(cx, 2, domain->x->size2);
    if (!domain->sparse_x) {
        measure_columns(domain, scale);
    }
    double *distances = DADL_NEW(cx, double, rows);
    for (size_t i = 0; i < rows; i++) {
        distances[i] = distance(scale, row_at(domain, i));
    }
    size_t last = rows - 1 - rows / 10; /* of the ordinary rows, by distance */
    gsl_stats_select(distances, 1, rows, last);
    gsl_sort(distances + last, 1, rows - last);
    while (last + 1 < rows &&
           (distances[last] == 0 || distances[last + 1] <= DADL_FAR * distances[last])) {
        last++;
    }
    if (!isnormal(distances[last])) {
        return NULL;
    }
    dadl_scale(dadl_rows(cx, scale, scale->size1 - 1, 1), 1 / distances[last]);
    return dadl_is_finite(scale) ? scale : NULL;
}

/* A domain's robust scale, if it has one for rows of this width. */
static const gsl_matrix *scale_for(const dadl_outlier_rule *rule, size_t domain, size_t width)
{
    const gsl_matrix *scale = rule->scales[domain];
    return scale && ((scale->size1 == 2 && scale->size2 == width) ||
                     (scale->size1 == 1 && scale->size2 == 1))
               ? scale
               : NULL;
}

bool dadl_all_foreign(const dadl_outlier_rule *rule, size_t domain, const gsl_matrix *x)
{
    const gsl_matrix *scale = scale_for(rule, domain, x->size2);
    for (size_t i = 0; scale && i < x->size1; i++) {
        if (distance(scale, cells_of(dadl_dense_rowset(x), i)) <= FOREIGN) {
            return false;
        }
    }
    return scale && x->size1 > 0;
}

static bool is_outlier(const dadl_outlier_rule *rule, cells row)
{
    bool far = false;
    for (size_t d = 0; rule->which != DADL_NO_FAR_ROWS && d < rule->domains; d++) {
        const gsl_matrix *scale = scale_for(rule, d, row.count);
        if (scale && distance(scale, row) <= DADL_FAR) {
            return false;
        }
        far = far || scale;
    }
    return far && (rule->which == DADL_ALL_FAR_ROWS || gsl_stats_min(row.values, 1, row.count) < 0);
}

bool *dadl_outliers(dadl_context *cx, const dadl_outlier_rule *rule, dadl_rowset x)
{
    bool *flags = DADL_NEW(cx, bool, x.dense->size1);
    const dadl_mark mark = dadl_enter(cx);
    for (size_t i = 0; i < x.dense->size1; i++, dadl_leave(cx, mark)) {
        const bool written_out = x.sparse && !rule->sparse;
        flags[i] = is_outlier(
            rule, written_out ? cells_of(dadl_dense_rowset(dadl_dense_rows(cx, x.sparse, i, 1)), 0)
                              : cells_of(x, i));
    }
    return flags;
}

bool **dadl_outliers_of(dadl_context *cx, const dadl_outlier_rule *rule,
                        const dadl_problem *problem)
{
    bool **flags = DADL_NEW(cx, bool *, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        const dadl_domain *domain = &problem->domains[d];
        flags[d] = DADL_NEW(cx, bool, dadl_row_count(domain));
        for (size_t i = 0; i < dadl_row_count(domain); i++) {
            flags[d][i] = is_outlier(rule, row_at(domain, i));
        }
    }
    return flags;
}

static size_t count_flags(const bool *flags, size_t count)
{
    size_t set = 0;
    for (size_t i = 0; i < count; i++) {
        set += flags[i];
    }
    return set;
}

/* Whether the far rows are a whole domain, which then has other units, or most of a class. */
static bool are_a_population(dadl_context *cx, const dadl_problem *problem, bool *const *flags)
{
    size_t *all = DADL_NEW(cx, size_t, problem->classes);
    size_t *far = DADL_NEW(cx, size_t, problem->classes);
    bool found = false;
    for (size_t d = 0; d <= problem->sources; d++) {
        const size_t rows = dadl_row_count(&problem->domains[d]);
        found |= rows > 0 && count_flags(flags[d], rows) == rows;
        for (size_t i = 0; i < problem->domains[d].x->size1; i++) {
            all[problem->domains[d].y[i]]++;
            far[problem->domains[d].y[i]] += flags[d][i];
        }
    }
    for (size_t c = 0; c < problem->classes; c++) {
        found |= far[c] > 1 && 2 * far[c] > all[c];
    }
    return found;
}

dadl_outlier_rule dadl_fit_outlier_rule(dadl_context *cx, const dadl_problem *problem,
                                        bool in_force)
{
    const size_t domains = problem->sources + 1;
    dadl_outlier_rule rule = {DADL_ALL_FAR_ROWS, domains, DADL_NEW(cx, const gsl_matrix *, domains),
                              problem->domains->sparse_x != NULL};
    for (size_t d = 0; d < domains; d++) {
        const dadl_mark mark = dadl_enter(cx);
        rule.scales[d] = dadl_keep(cx, mark, robust_scale(cx, &problem->domains[d]));
    }
    if (!in_force || are_a_population(cx, problem, dadl_outliers_of(cx, &rule, problem))) {
        rule.which = DADL_NO_FAR_ROWS;
    }
    return rule;
}

void dadl_archive_outlier_rule(const dadl_archive *a, dadl_outlier_rule *rule, size_t domains)
{
    if (dadl_archive_has(a, "wild_rule", rule->scales != NULL)) {
        dadl_archive_count(a, "wild_rule", &rule->which);
        rule->domains = domains;
        DADL_ARCHIVE_ROOM(a, rule->scales, domains);
    }
    for (size_t d = 0; rule->scales && d < rule->domains; d++) {
        const dadl_archive own = dadl_numbered_section(a, d);
        dadl_archive_optional(&own, "ordinary", &rule->scales[d]);
        rule->sparse |= rule->scales[d] && rule->scales[d]->size1 == 1;
    }
}

dadl_rowset dadl_ordinary_rows(dadl_context *cx, dadl_rowset x, const bool *flags)
{
    size_t *rows = DADL_NEW(cx, size_t, x.dense->size1);
    size_t count = 0;
    for (size_t i = 0; i < x.dense->size1; i++) {
        rows[count] = i;
        count += !flags[i];
    }
    return count < x.dense->size1 ? dadl_rowset_pick(cx, x, rows, count) : x;
}

dadl_problem dadl_without_outliers(dadl_context *cx, const dadl_problem *problem,
                                   bool *const *flags)
{
    dadl_problem rest = *problem;
    for (dadl_domain *d = dadl_own_domains(cx, &rest); d <= dadl_target(&rest); d++, flags++) {
        const size_t labelled = d->x->size1;
        if (count_flags(*flags, labelled)) {
            *d = dadl_flagged(cx, d, *flags, false);
        }
        if (count_flags(*flags + labelled, d->unlabelled->size1)) {
            dadl_set_unlabelled(d,
                                dadl_ordinary_rows(cx, dadl_unlabelled_rows(d), *flags + labelled));
        }
    }
    return rest;
}
