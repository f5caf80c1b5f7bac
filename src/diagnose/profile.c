/* Drift is found by Kolmogorov and Smirnov's test of each column, with Bonferroni's correction. The
 * chance that m and n rows of one distribution are D apart is at most about
 *
 *     2 exp(-2 D^2 m n / (m + n)),
 *
 * whatever the distribution, and less if only some points are looked at.  A shift that is spread
 * thinly over many columns shows in none, so a row's place on the leading principal axes, and its
 * distance from them, are tested too.  Those axes come from other rows than the quantiles do, or
 * fresh rows would all be further from them. */
#include "diagnose/profile.h"

#include "diagnose/draw.h"
#include "features/sketch.h"
#include "solvers/pca.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum {
    LEAST_ROWS = 8, /* with fewer on a side the test could hardly fire */
    PROFILED_ROWS = 2 * DADL_DRIFT_ROWS,
    AXES = 4 /* more find more, and raise the bar for each */
};

/* Rows like the profile's are called drifted at most this often, by each of the two tests. */
static const double LEVEL = 0.01;

static gsl_matrix *joint_of(dadl_context *cx, const gsl_matrix *axes, const gsl_matrix *z)
{
    const gsl_matrix *along = dadl_mul_nt(cx, z, axes);
    gsl_matrix *off = dadl_zeros(cx, z->size1, 1);
    for (size_t i = 0; i < z->size1; i++) {
        off->data[i] = dadl_dot(dadl_row(z, i), dadl_row(z, i), z->size2) -
                       dadl_dot(dadl_row(along, i), dadl_row(along, i), along->size2);
    }
    return dadl_beside(cx, along, off);
}

static gsl_matrix *sketched(dadl_context *cx, const gsl_matrix *scale, const gsl_matrix *x)
{
    return dadl_sketch(cx, scale, x, x->size2, true);
}

dadl_profile dadl_profile_of_sources(dadl_context *cx, const dadl_problem *problem, uint64_t seed)
{
    const gsl_matrix *x =
        dadl_narrowed(cx, dadl_draw_sources(cx, dadl_rng(cx, seed), problem, PROFILED_ROWS));
    if (x->size1 < LEAST_ROWS) {
        return (dadl_profile){0};
    }
    const gsl_matrix *scale = dadl_column_scale(cx, &x, 1);
    return (dadl_profile){scale, .columns = dadl_quantiles_of(cx, sketched(cx, scale, x))};
}

dadl_profile dadl_profile_of_target(dadl_context *cx, const dadl_problem *problem, uint64_t seed)
{
    gsl_rng *rng = dadl_rng(cx, seed);
    const dadl_rowset target =
        dadl_draw_rows(cx, rng, dadl_target(problem), PROFILED_ROWS + DADL_DRIFT_ROWS);
    const dadl_rowset source = dadl_draw_sources(
        cx, rng, problem, target.dense->size1 ? DADL_DRIFT_ROWS : PROFILED_ROWS + DADL_DRIFT_ROWS);
    const gsl_matrix *rows = dadl_narrowed(cx, target.dense->size1 ? target : source);
    const gsl_matrix *others = dadl_narrowed(cx, target.dense->size1 ? source : target);
    const size_t kept = DADL_MIN(others->size1 ? rows->size1 : rows->size1 / 2, PROFILED_ROWS);
    if (kept < LEAST_ROWS) {
        return (dadl_profile){0};
    }
    others = dadl_stack(cx, others, dadl_rows(cx, rows, kept, rows->size1 - kept));
    dadl_profile profile = {dadl_column_scale(cx, &others, 1)};
    const gsl_matrix *z = sketched(cx, profile.scale, dadl_rows(cx, rows, 0, kept));
    profile.columns = dadl_quantiles_of(cx, z);
    if (z->size2 > AXES && others->size1 > 2 * (size_t)LEAST_ROWS) {
        profile.axes = dadl_pca(cx, sketched(cx, profile.scale, others), AXES).vectors;
        profile.joint = dadl_quantiles_of(cx, joint_of(cx, profile.axes, z));
    }
    return profile;
}

/* Returns the distance of chance. */
static double test(dadl_context *cx, const dadl_quantiles *q, const gsl_matrix *x,
                   dadl_profile_gap *gap)
{
    const double noise = 1 / (double)DADL_MIN(x->size1, DADL_DRIFT_ROWS) + 1 / (double)q->rows;
    const double chance = sqrt(log(2 * (double)x->size2 / LEVEL) / 2 * noise);
    gap->distances = dadl_quantile_distances(cx, q, x);
    for (size_t j = 0; j < x->size2; j++) {
        gap->furthest = fmax(gap->furthest, gap->distances[j]);
        gap->drifted |= x->size1 >= LEAST_ROWS && gap->distances[j] > chance;
    }
    return chance;
}

dadl_profile_gap dadl_gap_from_profile(dadl_context *cx, const dadl_profile *profile,
                                       const gsl_matrix *x)
{
    dadl_profile_gap gap = {0};
    if (!profile->scale || x->size1 == 0) {
        return gap;
    }
    const size_t width = DADL_MAX(profile->columns.edges->size2, 1);
    const gsl_matrix *z = dadl_sketch(cx, profile->scale, x, width, true);
    if (profile->axes) {
        test(cx, &profile->joint, joint_of(cx, profile->axes, z), &gap);
    }
    gap.chance = test(cx, &profile->columns, z, &gap);
    gap.count = width == x->size2 ? width : 0;
    return gap;
}

void dadl_archive_profile(const dadl_archive *a, dadl_profile *profile)
{
    dadl_archive_optional(a, "scale", &profile->scale);
    dadl_archive_optional(a, "axes", &profile->axes);
    if (profile->scale) {
        dadl_archive_quantiles(a, &profile->columns);
    }
    if (profile->axes) {
        const dadl_archive joint = dadl_section(a, "joint");
        dadl_archive_quantiles(&joint, &profile->joint);
    }
}

dadl_drift_sample dadl_drift_sample_for(dadl_context *cx, const dadl_profile *profile)
{
    return (dadl_drift_sample){
        0, profile->scale ? dadl_zeros(cx, DADL_DRIFT_ROWS, profile->scale->size2) : NULL};
}

/* Reservoir sampling, with a hash of the row's number for the random draw. */
void dadl_watch_drift(dadl_context *cx, dadl_drift_sample *sample, const gsl_matrix *x)
{
    for (size_t i = 0; sample->rows && i < x->size1; i++) {
        dadl_require_shape(cx, sample->rows, DADL_DRIFT_ROWS, x->size2);
        const uint64_t seen = sample->seen++;
        const size_t place =
            seen < DADL_DRIFT_ROWS ? seen : XXH3_64bits(&seen, sizeof seen) % (seen + 1);
        if (place < DADL_DRIFT_ROWS) {
            memcpy(dadl_row(sample->rows, place), dadl_row(x, i), x->size2 * sizeof(double));
        }
    }
}

const gsl_matrix *dadl_sampled_rows(dadl_context *cx, const dadl_drift_sample *sample)
{
    return sample->rows ? dadl_rows(cx, sample->rows, 0, DADL_MIN(sample->seen, DADL_DRIFT_ROWS))
                        : dadl_zeros(cx, 0, 0);
}
