/* Novelty under a shift.
 *
 * A classifier's confidence says which class is nearest, not whether any is near; and the plain
 * distance to the source grows for every row when the domain shifts.  So a row is judged by its
 * distance from the labelled rows in units of how far the target usually lies from them.
 *
 *     known   a sample of the labelled rows of every domain that has the target's features
 *     crowd   a sample of the target's rows, labelled or not
 *
 * 1. Sketch both, keep their leading axes, and whiten the spread within the classes.
 * 2. Move each source onto the crowd by the offset that best matches nearest rows.
 *    Then keep only atoms: means of five or more rows that are alike.  Below, a row of either set
 *    is such an atom.
 * 3. Give known row j a reach: its distance to its nearest rows of the crowd, drawn a little toward
 *    the median of those distances.  This is the local scaling of Zelnik-Manor and Perona (2004),
 *    across two sets.  A known row that has target rows close by vouches for no others.
 * 4. A row's remoteness is the mean of the least few |x - known_j| / reach_j.  It counts for more
 *    where the crowd is dense, since a new class comes as a cluster and a class's fringe does not.
 * 5. For the same reason, average it with the remoteness of the row's neighbours in the crowd.  The
 *    result r gives a novelty of r^2 / (r^2 + b^2), where the bar b stands clear of the usual r.
 *
 * The constants were chosen on the field suite, with one class removed. */
#include "diagnose/novelty.h"

#include "core/labels.h"
#include "core/linalg.h"
#include "core/parallel.h"
#include "data/sample.h"
#include "diagnose/draw.h"
#include "features/sketch.h"
#include "solvers/clusters.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    SAMPLE_ROWS = 600, /* of the crowd, and of a domain's known rows unless classes are many */
    CLASS_ROWS = 5,    /* known rows for each class; fewer make its rows look novel */
    MOST_KNOWN = 5000, /* but of very many classes, fewer each */
    LEAST_CROWD = 20,  /* a smaller target has no usual distance, and borrows source rows */
    REACH_ROWS = 5,    /* of the crowd that a reach covers, if there are as many as known rows */
    NEIGHBOURS = 10,   /* more smooth out noise, and blur a small new class */
    VOUCHERS = 3,      /* known rows that a row is measured from; one alone may be a stray */
    OFFSET_ROUNDS = 3,
    BLOCK = 256
};

static const double SHRINKAGE = 0.3;    /* of the within-class covariance, as a share of its mean */
static const double LEAST_REACH = 0.25; /* in class radii, for data with many equal rows */

/* The power of the median in a reach, and of the crowd's density in remoteness; and a row's own
 * weight beside its neighbours'.  Any from 0.2 to 0.5 give areas under the ROC curve
 * within two points. */
static const double POWER = 0.25;
static const double OWN_WEIGHT = 0.2;

/* The bar, in standard deviations of log r, and its bounds.  A lower one marks more rows of a new
 * class, and more of the old. */
static const double BAR_DEVIATIONS = 3;
static const double LEAST_BAR = 1.4;
static const double MOST_BAR = 3;

/* A gap in r is a rise by this factor within one row in so many, which a long tail does not make.
 */
static const double LEAP = 1.25;
enum { STRAY_SHARE = 25 };

static const double MOST_SPARSITY = 3; /* so that being alone does not excuse a wild row */
static const double MOST_LENT = 10; /* the remoteness that a wild row passes on to its neighbours */

/* ---- Distances ---- */

static gsl_matrix *distances(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    gsl_matrix *d = dadl_distances2(cx, a, b);
    for (size_t i = 0; i < d->size1 * d->size2; i++) {
        d->data[i] = sqrt(fmax(d->data[i], 0));
    }
    return d;
}

/* The `rank`-th smallest, from 0. */
static double order_statistic(dadl_context *cx, const double *values, size_t count, size_t rank)
{
    const dadl_mark mark = dadl_enter(cx);
    const double value =
        gsl_stats_select(dadl_matrix_of(cx, 1, count, values)->data, 1, count, rank);
    dadl_leave(cx, mark);
    return value;
}

/* The mean of `values` at the `nearest` smallest distances.  One distance of zero is passed over as
 * the row's own, so that a row seen in fitting is judged like a new one. */
static double mean_of_nearest(dadl_context *cx, const double *distance, const double *values,
                              size_t count, size_t nearest)
{
    const dadl_mark mark = dadl_enter(cx);
    size_t *best = DADL_NEW(cx, size_t, nearest + 1);
    size_t kept = 0;
    bool passed = count == 1;
    for (size_t i = 0; i < count; i++) {
        if (!passed && distance[i] < 1e-4) {
            passed = true;
            continue;
        }
        size_t at = kept;
        for (; at > 0 && distance[i] < distance[best[at - 1]]; at--) {
            best[at] = best[at - 1];
        }
        best[at] = i;
        kept += kept < nearest;
    }
    double sum = 0;
    for (size_t k = 0; k < kept; k++) {
        sum += values[best[k]];
    }
    dadl_leave(cx, mark);
    return sum / (double)kept;
}

/* For each row of distances, the mean of the `nearest` smallest, but at least `least`. */
static gsl_matrix *near_distances(dadl_context *cx, const gsl_matrix *d, size_t nearest,
                                  double least)
{
    gsl_matrix *near = dadl_zeros(cx, 1, d->size1);
    for (size_t i = 0; i < d->size1; i++) {
        const double *row = dadl_row(d, i);
        near->data[i] = fmax(mean_of_nearest(cx, row, row, d->size2, nearest), least);
    }
    return near;
}

static double median_of(dadl_context *cx, const gsl_matrix *row)
{
    return order_statistic(cx, row->data, row->size2, row->size2 / 2);
}

/* ---- Step 1: the space ---- */

/* The domains' known rows; the last is the target's.  A source of other features has none. */
static dadl_domain *known_rows(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem)
{
    dadl_domain *known = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    const size_t share =
        DADL_MAX(SAMPLE_ROWS / problem->sources + 1,
                 DADL_MIN(CLASS_ROWS * problem->classes, MOST_KNOWN / problem->sources));
    const size_t width = dadl_target(problem)->x->size2;
    for (size_t d = 0; d <= problem->sources; d++) {
        const dadl_domain *domain = &problem->domains[d];
        known[d] = domain->x->size2 == width
                       ? dadl_thinned_domain(cx, rng, domain, share)
                       : (dadl_domain){.x = dadl_zeros(cx, 0, width), .y = domain->y};
        known[d].x = dadl_narrowed(cx, dadl_labelled_rows(&known[d]));
    }
    return known;
}

static gsl_matrix *whitening(dadl_context *cx, const dadl_domain *known, size_t domains,
                             size_t classes, const gsl_matrix *axes)
{
    gsl_matrix *within = dadl_zeros(cx, axes->size1, axes->size1);
    size_t rows = 0;
    for (const dadl_domain *k = known; k < known + domains; k++) {
        const gsl_matrix *x = dadl_mul_nt(cx, k->x, axes);
        const gsl_matrix *means = dadl_class_means(cx, x, k->y, classes);
        const gsl_matrix *rest = dadl_difference(cx, x, dadl_pick_rows(cx, means, k->y, x->size1));
        dadl_add(cx, within, 1, dadl_scatter(cx, rest));
        rows += x->size1;
    }
    dadl_scale(within, 1 / (double)rows);
    const double mean = dadl_trace(within) / (double)axes->size1;
    dadl_add_diagonal(within, mean > 1e-9 ? SHRINKAGE * mean : 1);
    return dadl_power(cx, within, -0.5);
}

/* Finds the scale and the axes, and brings the known rows and the crowd there. */
static void enter_space(dadl_context *cx, dadl_novelty_summary *summary, dadl_domain *known,
                        size_t domains, size_t classes, const gsl_matrix **crowd)
{
    const gsl_matrix **groups = DADL_NEW(cx, const gsl_matrix *, domains + 1);
    for (size_t d = 0; d <= domains; d++) {
        groups[d] = d < domains ? known[d].x : *crowd;
    }
    const gsl_matrix *scale = dadl_column_scale(cx, groups, domains + 1);
    *crowd = dadl_sketch(cx, scale, *crowd, DADL_SKETCH_WIDTH, false);
    groups[0] = dadl_centred(cx, *crowd);
    for (size_t d = 0; d < domains; d++) {
        known[d].x = dadl_sketch(cx, scale, known[d].x, DADL_SKETCH_WIDTH, false);
        groups[d + 1] = dadl_centred(cx, known[d].x);
    }
    const gsl_matrix *axes =
        dadl_leading_axes(cx, dadl_stack_all(cx, groups, domains + 1), DADL_SKETCH_AXES);
    axes = dadl_mul(cx, whitening(cx, known, domains, classes, axes), axes);
    *crowd = dadl_mul_nt(cx, *crowd, axes);
    for (size_t d = 0; d < domains; d++) {
        known[d].x = dadl_mul_nt(cx, known[d].x, axes);
    }
    summary->scale = scale;
    summary->axes = axes;
}

/* ---- Step 2: the offset ---- */

/* Returns the distance within which a third of the crowd has the source.  With `moves`, then moves
 * the source by the mean gap of the nearest third, which a new class is not among. */
static double match(dadl_context *cx, gsl_matrix *source, const gsl_matrix *crowd, bool moves)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *nearness = dadl_distances2(cx, crowd, source);
    dadl_scale(nearness, -1);
    const size_t *nearest = dadl_best(cx, nearness);
    double *gaps = DADL_NEW(cx, double, crowd->size1);
    for (size_t i = 0; i < crowd->size1; i++) {
        gaps[i] = -DADL_AT(nearness, i, nearest[i]);
    }
    const double within = order_statistic(cx, gaps, crowd->size1, crowd->size1 / 3);
    gsl_matrix *offset = dadl_zeros(cx, 1, crowd->size2);
    double matched = 0;
    for (size_t i = 0; moves && i < crowd->size1; i++) {
        for (size_t j = 0; gaps[i] <= within && j < crowd->size2; j++) {
            offset->data[j] += DADL_AT(crowd, i, j) - DADL_AT(source, nearest[i], j);
        }
        matched += gaps[i] <= within;
    }
    dadl_add_row(cx, source, 1 / fmax(matched, 1), offset);
    dadl_leave(cx, mark);
    return within;
}

/* Trimmed iterative closest points, from two starts.  Matching the means is right if the features
 * have shifted, and leaving them is right if the class mix has. */
static const gsl_matrix *moved_onto(dadl_context *cx, const gsl_matrix *source,
                                    const gsl_matrix *crowd)
{
    gsl_matrix *starts[2] = {dadl_copy(cx, source), dadl_centred(cx, source)};
    dadl_add_row(cx, starts[1], 1, dadl_mean_row(cx, crowd));
    double gaps[2] = {0, 0};
    for (size_t s = 0; s < 2; s++) {
        for (size_t round = 0; round <= OFFSET_ROUNDS; round++) {
            gaps[s] = match(cx, starts[s], crowd, round < OFFSET_ROUNDS);
        }
    }
    return starts[gaps[1] < gaps[0]];
}

/* ---- Steps 3 to 5 ---- */

/* How many atoms stand for so many rows. */
static size_t in_atoms(const dadl_novelty_summary *summary, size_t rows)
{
    return (rows + summary->averaged - 1) / summary->averaged;
}

static double least_reach(const gsl_matrix *rows)
{
    return LEAST_REACH * sqrt((double)rows->size2);
}

static gsl_matrix *reaches(dadl_context *cx, const gsl_matrix *known, size_t known_rows,
                           const gsl_matrix *crowd)
{
    const size_t covered = DADL_MIN(REACH_ROWS * crowd->size1 / known_rows, crowd->size1 / 2);
    gsl_matrix *reach =
        near_distances(cx, distances(cx, known, crowd), DADL_MAX(covered, 1), least_reach(known));
    const double usual = median_of(cx, reach);
    for (size_t j = 0; j < known->size1; j++) {
        reach->data[j] *= pow(usual / reach->data[j], POWER);
    }
    return reach;
}

static gsl_matrix *remoteness(dadl_context *cx, const dadl_novelty_summary *summary,
                              const gsl_matrix *z, const gsl_matrix *to_crowd)
{
    gsl_matrix *d = distances(cx, z, summary->known);
    const gsl_matrix *reach = summary->reach;
    dadl_require_shape(cx, reach, 1, d->size2);
    for (size_t i = 0; i < d->size1; i++) {
        for (size_t j = 0; j < d->size2; j++) {
            DADL_AT(d, i, j) /= reach->data[j];
        }
    }
    gsl_matrix *remote = near_distances(cx, d, in_atoms(summary, VOUCHERS), 0);
    const gsl_matrix *spacing =
        near_distances(cx, to_crowd, in_atoms(summary, NEIGHBOURS), least_reach(z));
    const double usual = summary->spacing;
    for (size_t i = 0; i < z->size1; i++) {
        remote->data[i] /= pow(fmin(spacing->data[i] / usual, MOST_SPARSITY), POWER);
    }
    return remote;
}

static gsl_matrix *smoothed(dadl_context *cx, const dadl_novelty_summary *summary,
                            const gsl_matrix *own, const gsl_matrix *to_crowd)
{
    const gsl_matrix *lent = summary->remoteness;
    dadl_require_shape(cx, lent, 1, to_crowd->size2);
    gsl_matrix *r = dadl_copy(cx, own);
    for (size_t i = 0; i < r->size2; i++) {
        const double near = mean_of_nearest(cx, dadl_row(to_crowd, i), lent->data, lent->size2,
                                            in_atoms(summary, NEIGHBOURS));
        r->data[i] = OWN_WEIGHT * r->data[i] + (1 - OWN_WEIGHT) * near;
    }
    return r;
}

/* For the `usual` rows of least r.  The spread is read from their lower half.  In many dimensions
 * all distances are alike, and the bar is low. */
static double bar_above(dadl_context *cx, const gsl_matrix *r, size_t usual)
{
    const double median = order_statistic(cx, r->data, r->size2, usual / 2);
    const double low = order_statistic(cx, r->data, r->size2, usual / 6);
    return fmin(fmax(median * pow(median / low, BAR_DEVIATIONS), LEAST_BAR), MOST_BAR);
}

/* All rows count as usual, unless a third or more stand apart below the rest: the next row is then
 * a leap further out, and past their bar.  So new classes may be half of the target. */
static double bar_of(dadl_context *cx, const gsl_matrix *r)
{
    const size_t n = r->size2;
    const size_t *order = dadl_argsort(cx, r->data, n);
    const size_t strays = n / STRAY_SHARE;
    for (size_t usual = n / 3; usual + strays < n; usual++) {
        const double last = r->data[order[n - usual]];
        const double next = r->data[order[n - 1 - usual - strays]];
        if (next > LEAP * last && next > bar_above(cx, r, usual)) {
            return bar_above(cx, r, usual);
        }
    }
    return bar_above(cx, r, n);
}

static dadl_clusters atoms_of(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x)
{
    return dadl_find_clusters(cx, rng, x, NULL, 1, x->size1, DADL_LEAST_AVERAGED);
}

/* What is measured of the crowd is measured of its rows, as a later row will be. */
static void summarise(dadl_context *cx, gsl_rng *rng, dadl_novelty_summary *summary,
                      const gsl_matrix *known, const gsl_matrix *crowd)
{
    const dadl_clusters atoms = atoms_of(cx, rng, crowd);
    const gsl_matrix *among = distances(cx, crowd, atoms.means);
    summary->averaged = DADL_LEAST_AVERAGED;
    summary->known = atoms_of(cx, rng, known).means;
    summary->reach = reaches(cx, summary->known, known->size1, crowd);
    summary->crowd = atoms.means;
    summary->spacing =
        median_of(cx, near_distances(cx, among, in_atoms(summary, NEIGHBOURS), least_reach(crowd)));
    gsl_matrix *own = remoteness(cx, summary, crowd, among);
    for (size_t i = 0; i < own->size2; i++) {
        own->data[i] = fmin(own->data[i], MOST_LENT);
    }
    summary->remoteness = dadl_transpose(
        cx, dadl_class_means(cx, dadl_transpose(cx, own), atoms.of_row, atoms.count));
    summary->bar = bar_of(cx, smoothed(cx, summary, own, among));
}

/* Every other row of the sources' known ones, taken from them. */
static gsl_matrix *borrowed_rows(dadl_context *cx, dadl_domain *known, size_t sources)
{
    const gsl_matrix **borrowed = DADL_NEW(cx, const gsl_matrix *, sources);
    for (dadl_domain *k = known; k < known + sources; k++) {
        const size_t rows = k->x->size1;
        const size_t *order = dadl_argsort(cx, dadl_labels_to_matrix(cx, k->y, rows)->data, rows);
        size_t *halves[2] = {DADL_NEW(cx, size_t, rows), DADL_NEW(cx, size_t, rows)};
        size_t sizes[2] = {0, 0};
        size_t *y = DADL_NEW(cx, size_t, rows);
        for (size_t i = 0, half = 0; i < rows; i++) {
            half = i && k->y[order[i]] == k->y[order[i - 1]] ? !half : 0; /* a class stays known */
            y[sizes[0]] = k->y[order[i]];
            halves[half][sizes[half]++] = order[i];
        }
        borrowed[k - known] = dadl_pick_rows(cx, k->x, halves[1], sizes[1]);
        *k = (dadl_domain){.x = dadl_pick_rows(cx, k->x, halves[0], sizes[0]), .y = y};
    }
    return dadl_stack_all(cx, borrowed, sources);
}

dadl_novelty_summary dadl_fit_novelty(dadl_context *cx, const dadl_problem *problem, uint64_t seed)
{
    dadl_novelty_summary found = {0};
    dadl_novelty_summary *summary = &found;
    const size_t sources = problem->sources;
    gsl_rng *rng = dadl_rng(cx, seed);
    dadl_domain *known = known_rows(cx, rng, problem);
    const gsl_matrix *crowd =
        dadl_narrowed(cx, dadl_draw_rows(cx, rng, dadl_target(problem), SAMPLE_ROWS));
    const bool small = crowd->size1 < LEAST_CROWD;
    if (small) {
        crowd = dadl_stack(cx, crowd, borrowed_rows(cx, known, sources));
    }
    size_t known_count = 0;
    for (size_t d = 0; d <= sources; d++) {
        known_count += known[d].x->size1;
    }
    if (DADL_MIN(known_count, crowd->size1) >= DADL_LEAST_AVERAGED) {
        enter_space(cx, summary, known, sources + 1, problem->classes, &crowd);
        const gsl_matrix **all = DADL_NEW(cx, const gsl_matrix *, sources + 1);
        all[0] = known[sources].x;
        for (const dadl_domain *k = known; k < known + sources; k++) {
            all[k - known + 1] = small || !k->x->size1 ? k->x : moved_onto(cx, k->x, crowd);
        }
        summarise(cx, rng, summary, dadl_stack_all(cx, all, sources + 1), crowd);
    }
    return found;
}

void dadl_archive_novelty(const dadl_archive *a, dadl_novelty_summary *summary)
{
    if (dadl_archive_has(a, "novelty_known", summary->known)) {
        dadl_archive_matrix(a, "novelty_scale", &summary->scale);
        dadl_archive_matrix(a, "novelty_axes", &summary->axes);
        dadl_archive_matrix(a, "novelty_known", &summary->known);
        dadl_archive_matrix(a, "novelty_reach", &summary->reach);
        dadl_archive_matrix(a, "novelty_crowd", &summary->crowd);
        dadl_archive_matrix(a, "novelty_remoteness", &summary->remoteness);
        dadl_archive_number(a, "novelty_spacing", &summary->spacing);
        dadl_archive_number(a, "novelty_bar", &summary->bar);
        dadl_archive_count(a, "novelty_averaged", &summary->averaged);
        summary->averaged = DADL_MAX(summary->averaged, 1);
    }
}

typedef struct {
    const dadl_novelty_summary *summary;
    const gsl_matrix *x;
    double *novelty;
} judging;

static void judge_block(dadl_context *cx, size_t first, size_t count, void *argument)
{
    const judging *job = argument;
    const gsl_matrix *sketch = dadl_sketch(
        cx, job->summary->scale, dadl_rows(cx, job->x, first, count), DADL_SKETCH_WIDTH, false);
    const gsl_matrix *z = dadl_mul_nt(cx, sketch, job->summary->axes);
    const gsl_matrix *to_crowd = distances(cx, z, job->summary->crowd);
    const gsl_matrix *r =
        smoothed(cx, job->summary, remoteness(cx, job->summary, z, to_crowd), to_crowd);
    const double bar = job->summary->bar;
    for (size_t i = 0; i < count; i++) {
        job->novelty[first + i] = 1 - 1 / (1 + pow(r->data[i] / bar, 2));
        if (isnan(job->novelty[first + i])) {
            dadl_fail(cx, "the model's summary of its rows is damaged; fit it again");
        }
    }
}

double *dadl_novelty_of(dadl_context *cx, const dadl_novelty_summary *summary, const gsl_matrix *x)
{
    if (!summary->known) {
        dadl_fail(cx, "the model keeps no summary of its rows to judge novelty by, as it is of "
                      "format 1 or had under ten rows; fit it again");
    }
    judging job = {summary, x, DADL_NEW(cx, double, x->size1)};
    dadl_parallel(cx, x->size1, BLOCK, judge_block, &job);
    return job.novelty;
}
