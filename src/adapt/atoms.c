/* A dictionary whose codes are nearly one-hot is a Gaussian mixture.  With u = asinh(z) axes',
 * which tames heavy tails and leaves noise out,
 *
 *     p(u) = sum_k pi_k N(u | m_k, S)  +  the density that an atom has at the squared distance r
 *
 *     m   K x k   the atoms; each belongs to one class, and is the mean of five rows or more
 *     pi  K       a class's prior, divided among its atoms by their counts
 *     S   k x k   one covariance for all, shrunk toward a sphere (Ledoit and Wolf, 2004)
 *     r   reach   the last term is the outlier component, which rows of a new class fall to
 *
 * To move atoms m0 with covariance S0 to a batch of N rows, maximise over m, S and a shift d
 *
 *     sum_i log p(u_i)  -  INERTIA / 2 sum_k |m_k - m0_k - d|^2  -  N / 2 (log |S| + trace(S0 / S))
 *
 * with lengths in the metric of S.  So the atoms move together freely, and apart as far as their
 * own rows pull them, and S goes halfway to the batch's.  Expectation-maximisation does it: the
 * codes are the atoms' posteriors, which a label confines to its class, and given the codes each of
 * d, m and S has a closed form.
 *
 * A dictionary for each class, shared by the domains, is SDDL's idea, and adapting it by the
 * target's own rows is IDL's. */
#include "adapt/atoms.h"

#include "core/exponential.h"
#include "core/labels.h"
#include "solvers/clusters.h"
#include "solvers/pca.h"
#include "solvers/ridge.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum {
    AXES = 60, /* more keep finer differences between classes, and make S noisier and slower */
    STEPS = 10,
    TRIMMINGS = 3,
    NOVEL_ROWS = 1000,  /* among which novel clusters are sought, ... */
    NOVEL_CLUSTER = 20, /* ... of about this many rows each */
};

/* The rows that an atom's old place counts as.  Less follows a class further, and lets an atom
 * slide onto another class sooner. */
static const double INERTIA = 10;

/* The reach is MARGIN times the squared distance that this share of the known rows are within. */
static const double KNOWN = 0.99;
static const double MARGIN = 2;

gsl_matrix *dadl_atom_coordinates(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *u = dadl_copy(cx, z);
    dadl_inverse_sinhs(u->data, u->size1 * u->size2);
    return dadl_keep(cx, mark, atoms->axes ? dadl_mul_nt(cx, u, atoms->axes) : u);
}

/* Squared Mahalanobis distances from each row to each atom. */
static gsl_matrix *distances(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *u)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *both = dadl_stack(cx, u, atoms->means);
    dadl_whiten(cx, both, atoms->covariance);
    return dadl_keep(cx, mark,
                     dadl_distances2(cx, dadl_rows(cx, both, 0, u->size1),
                                     dadl_rows(cx, both, u->size1, atoms->means->size1)));
}

static double *nearest(dadl_context *cx, const gsl_matrix *d)
{
    double *least = DADL_NEW(cx, double, d->size1);
    for (size_t i = 0; i < d->size1; i++) {
        gsl_sort_smallest(&least[i], 1, dadl_row(d, i), 1, d->size2);
    }
    return least;
}

/* Sorts the values. */
static double quantile(double *values, size_t count, double share)
{
    gsl_sort(values, 1, count);
    return count ? values[(size_t)(share * (double)(count - 1))] : 0;
}

/* Replaces distances by log pi_k - distance / 2. */
static gsl_matrix *log_joint(dadl_context *cx, const gsl_matrix *weights, gsl_matrix *d)
{
    gsl_matrix *logs = dadl_copy(cx, weights);
    const double total = dadl_sum(weights);
    for (size_t k = 0; k < logs->size2; k++) {
        logs->data[k] = log(fmax(logs->data[k] / total, 1e-300));
    }
    dadl_scale(d, -0.5);
    dadl_add_row(cx, d, 1, logs);
    return d;
}

static gsl_matrix *by_class(dadl_context *cx, const dadl_atoms *atoms, size_t classes,
                            const gsl_matrix *codes)
{
    gsl_matrix *p = dadl_zeros(cx, codes->size1, classes);
    for (size_t i = 0; i < p->size1; i++) {
        for (size_t k = 0; k < atoms->count; k++) {
            DADL_AT(p, i, atoms->classes[k]) += DADL_AT(codes, i, k);
        }
    }
    return p;
}

gsl_matrix *dadl_atom_codes(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *codes =
        log_joint(cx, atoms->counts, distances(cx, atoms, dadl_atom_coordinates(cx, atoms, z)));
    dadl_softmax(codes, 1);
    return dadl_keep(cx, mark, codes);
}

gsl_matrix *dadl_atom_probabilities(dadl_context *cx, const dadl_atoms *atoms, size_t classes,
                                    const gsl_matrix *z)
{
    const dadl_mark mark = dadl_enter(cx);
    return dadl_keep(cx, mark, by_class(cx, atoms, classes, dadl_atom_codes(cx, atoms, z)));
}

double *dadl_outlier_probabilities(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *u = dadl_atom_coordinates(cx, atoms, z);
    const dadl_atoms novel = {.means = atoms->novel, .covariance = atoms->covariance};
    const double *other = atoms->novel ? nearest(cx, distances(cx, &novel, u)) : NULL;
    double *p = nearest(cx, distances(cx, atoms, u));
    for (size_t i = 0; i < z->size1; i++) {
        p[i] = 1 / (1 + exp((fmin(atoms->reach, other ? other[i] : INFINITY) - p[i]) / 2));
    }
    return dadl_keep(cx, mark, p);
}

/* The share of the atoms' weight whose classes are the nearest to under a third of the rows that
 * their weight would give them. */
static double unclaimed(dadl_context *cx, const dadl_atoms *atoms, const size_t *closest,
                        const bool *counted, size_t rows)
{
    size_t classes = 0;
    for (size_t k = 0; k < atoms->count; k++) {
        classes = DADL_MAX(classes, atoms->classes[k] + 1);
    }
    gsl_matrix *due = by_class(cx, atoms, classes, atoms->counts);
    dadl_scale(due, 1 / dadl_sum(due));
    gsl_matrix *claims = dadl_zeros(cx, 1, classes);
    for (size_t i = 0; i < rows; i++) {
        claims->data[atoms->classes[closest[i]]] += counted[i];
    }
    const double total = dadl_sum(claims);
    double share = 0;
    for (size_t c = 0; c < classes; c++) {
        share += 3 * claims->data[c] < total * due->data[c] ? due->data[c] : 0;
    }
    return share;
}

/* A new class can be too near for one row to show it, but its rows miss their nearest atoms all in
 * one direction.  A cluster is novel if it has no label, and its squared mean miss is both more
 * than the source's rows differ in their distances, and twice that of most clusters'.  But it may
 * be a known class that moved alone, unless the other rows account for all of those. */
static gsl_matrix *novel_clusters(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *u,
                                  size_t labelled)
{
    gsl_rng *rng = dadl_rng(cx, 1);
    const gsl_matrix *rest = dadl_rows(cx, u, labelled, u->size1 - labelled);
    u = dadl_stack(cx, dadl_sample_rows(cx, rng, rest, NOVEL_ROWS),
                   dadl_sample_rows(cx, rng, dadl_rows(cx, u, 0, labelled), NOVEL_ROWS));
    const dadl_clusters found =
        dadl_find_clusters(cx, rng, u, NULL, 1, u->size1 / NOVEL_CLUSTER, DADL_LEAST_AVERAGED);
    gsl_matrix *d = distances(cx, atoms, u);
    dadl_scale(d, -1);
    const size_t *closest = dadl_best(cx, d);
    const gsl_matrix *rows_misses =
        dadl_difference(cx, u, dadl_pick_rows(cx, atoms->means, closest, u->size1));
    gsl_matrix *misses = dadl_class_means(cx, rows_misses, found.of_row, found.count + 1);
    dadl_whiten(cx, misses, atoms->covariance);
    const size_t *sizes = dadl_class_counts(cx, found.of_row, u->size1, found.count + 1);
    double *lengths = DADL_NEW(cx, double, found.count + 1);
    double *by_row = DADL_NEW(cx, double, u->size1);
    for (size_t k = 0; k < found.count; k++) { /* less what chance gives so many rows */
        lengths[k] = dadl_norm2(dadl_rows(cx, misses, k, 1)) - (double)u->size2 / (double)sizes[k];
    }
    for (size_t i = 0; i < u->size1; i++) {
        by_row[i] = lengths[found.of_row[i]];
    }
    const double far =
        fmax(atoms->reach / MARGIN - atoms->quartile, 2 * quantile(by_row, u->size1, 0.25));
    for (size_t i = DADL_MIN(rest->size1, NOVEL_ROWS); i < u->size1; i++) {
        lengths[found.of_row[i]] = 0;
    }
    bool *known = DADL_NEW(cx, bool, u->size1);
    for (size_t i = 0; i < u->size1; i++) {
        known[i] = lengths[found.of_row[i]] <= far;
    }
    const bool all_there = unclaimed(cx, atoms, closest, known, u->size1) < 0.05;
    bool *novel = DADL_NEW(cx, bool, found.count);
    for (size_t k = 0; k < found.count; k++) {
        novel[k] = all_there && lengths[k] > far;
    }
    return dadl_flagged_rows(cx, found.means, novel, true);
}

/* A shift takes all rows further from the atoms, and so widens the reach. */
dadl_atoms dadl_atoms_reaching(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z,
                               size_t labelled)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *u = dadl_atom_coordinates(cx, atoms, z);
    double *d = nearest(cx, distances(cx, atoms, u));
    dadl_atoms wider = *atoms;
    const double known = MARGIN * quantile(d, labelled, KNOWN);
    wider.quartile = quantile(d, z->size1, 0.25);
    /* The one keeps the ratio sound where many rows lie on their atoms, as categories do. */
    wider.reach = fmax(known, atoms->reach * fmax((wider.quartile + 1) / (atoms->quartile + 1), 1));
    const gsl_matrix *novel =
        dadl_keep(cx, mark, dadl_copy(cx, novel_clusters(cx, atoms, u, labelled)));
    wider.novel = novel->size1 ? novel : NULL;
    return wider;
}

/* Outliers drag an alignment, and a shift makes outliers of all rows.  So the rows are judged as
 * they are or aligned, whichever brings them nearer the atoms, and those that are left align anew.
 */
const gsl_matrix *dadl_inliers(dadl_context *cx, const dadl_atoms *atoms,
                               const dadl_moments *source, const gsl_matrix *priors,
                               const gsl_matrix *x, size_t labelled)
{
    if (atoms->count == 0) {
        return x;
    }
    bool *outlying = DADL_NEW(cx, bool, x->size1);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *plain = dadl_scaled(cx, source->scaler, x);
    const dadl_atoms unaligned = dadl_atoms_reaching(cx, atoms, plain, labelled);
    bool changed = true;
    for (size_t pass = 0; pass < TRIMMINGS && changed; pass++) {
        const gsl_matrix *rest = dadl_flagged_rows(cx, x, outlying, false);
        const gsl_matrix *z = dadl_scaled(cx, dadl_aligned_scaler(cx, source, priors, rest), x);
        const dadl_atoms aligned = dadl_atoms_reaching(cx, atoms, z, labelled);
        const double *p = aligned.quartile < unaligned.quartile
                              ? dadl_outlier_probabilities(cx, &aligned, z)
                              : dadl_outlier_probabilities(cx, &unaligned, plain);
        changed = false;
        for (size_t i = labelled; i < x->size1; i++) {
            changed = changed || outlying[i] != (p[i] > 0.5);
            outlying[i] = p[i] > 0.5;
        }
    }
    dadl_leave(cx, mark);
    return dadl_flagged_rows(cx, x, outlying, false);
}

/* Of residuals that have this many degrees of freedom. */
static gsl_matrix *shrunk_covariance(dadl_context *cx, const gsl_matrix *residuals, double freedom)
{
    const double n = (double)residuals->size1;
    const double width = (double)residuals->size2;
    gsl_matrix *s = dadl_scatter(cx, residuals);
    dadl_scale(s, 1 / n);
    const double sphere = dadl_trace(s) / width;
    double noise = -dadl_norm2(s) / n;
    for (size_t i = 0; i < residuals->size1; i++) {
        const double *r = dadl_row(residuals, i);
        noise += pow(dadl_dot(r, r, residuals->size2) / n, 2);
    }
    const double signal = dadl_norm2(s) - width * sphere * sphere;
    const double share = signal > noise ? fmax(noise / signal, 0) : 1;
    dadl_scale(s, 1 - share);
    dadl_add_diagonal(s, share * sphere + 1e-6); /* of scaled rows, whose variance is about 1 */
    dadl_scale(s, n / freedom);
    return s;
}

dadl_atoms dadl_fit_atoms(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t classes,
                          const gsl_matrix **left_out)
{
    const size_t n = domain->x->size1;
    dadl_atoms atoms = {0};
    const gsl_matrix *u = dadl_atom_coordinates(cx, &atoms, domain->x);
    atoms.axes = dadl_rough_axes(cx, rng, u, AXES);
    u = atoms.axes ? dadl_mul_nt(cx, u, atoms.axes) : u;

    /* A class of 100 rows gets three atoms, and one of 1000 ten. */
    const size_t *sizes = dadl_class_counts(cx, domain->y, n, classes);
    size_t wanted = 0;
    for (size_t c = 0; c < classes; c++) {
        wanted += (size_t)(sqrt((double)sizes[c]) / 3);
    }
    const dadl_clusters found =
        dadl_find_clusters(cx, rng, u, domain->y, classes, wanted, DADL_LEAST_AVERAGED);
    const size_t count = found.count;
    if (count == 0 || u->size2 == 0) {
        return (dadl_atoms){0};
    }
    atoms.count = count;
    atoms.classes = found.classes;
    atoms.means = dadl_rows(
        cx, dadl_weighted_class_means(cx, u, found.of_row, domain->weights, count + 1), 0, count);
    atoms.counts = dadl_columns(
        cx, dadl_class_weights(cx, found.of_row, domain->weights, n, count + 1), 0, count);

    const size_t *members = dadl_class_counts(cx, found.of_row, n, count + 1);
    gsl_matrix *residuals = dadl_zeros(cx, n - members[count], u->size2);
    const double mean_weight = dadl_sum(atoms.counts) / (double)residuals->size1;
    for (size_t i = 0, at = 0; i < n; i++) {
        const double root = domain->weights ? sqrt(domain->weights[i] / mean_weight) : 1;
        for (size_t j = 0; j < u->size2 && found.of_row[i] < count; j++) {
            DADL_AT(residuals, at, j) =
                root * (DADL_AT(u, i, j) - DADL_AT(atoms.means, found.of_row[i], j));
        }
        at += found.of_row[i] < count;
    }
    atoms.covariance = shrunk_covariance(cx, residuals, (double)(residuals->size1 - count));

    gsl_matrix *d = distances(cx, &atoms, u);
    for (size_t i = 0; i < n; i++) {
        const size_t k = found.of_row[i];
        if (k < count) {
            DADL_AT(d, i, k) *= pow((double)members[k] / (double)(members[k] - 1), 2);
        }
    }
    double *least = nearest(cx, d);
    atoms.quartile = quantile(least, n, 0.25);
    atoms.reach = MARGIN * fmax(quantile(least, n, KNOWN), (double)u->size2 + 10);
    if (left_out) {
        dadl_softmax(log_joint(cx, atoms.counts, d), 1);
        *left_out = by_class(cx, &atoms, classes, d);
    }
    return atoms;
}

/* The expectation step: codes whose rows sum to the probability of being no outlier.  Adds the
 * rows' log-likelihood, but for its constants and its determinant, to `sum`. */
static gsl_matrix *expected_codes(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *u,
                                  const gsl_matrix *weights, const dadl_move_options *options,
                                  double *sum)
{
    const size_t count = atoms->count;
    gsl_matrix *joint = dadl_beside(cx, log_joint(cx, weights, distances(cx, atoms, u)),
                                    dadl_zeros(cx, u->size1, 1));
    for (size_t i = 0; i < u->size1; i++) {
        DADL_AT(joint, i, count) = -atoms->reach / 2;
        for (size_t k = 0; i < options->labelled && k < count; k++) {
            DADL_AT(joint, i, k) += atoms->classes[k] == options->y[i] ? 0 : -1e300;
        }
    }
    gsl_matrix *codes = dadl_copy(cx, joint);
    dadl_softmax(codes, 1);
    const size_t *best = dadl_best(cx, codes);
    for (size_t i = 0; i < u->size1; i++) {
        *sum += DADL_AT(joint, i, best[i]) - log(DADL_AT(codes, i, best[i]));
    }
    return dadl_columns(cx, codes, 0, count);
}

/* The maximisation step.  `pull` receives the rows m_k - m0_k - d. */
static void maximise(dadl_context *cx, const dadl_atoms *old, const gsl_matrix *u,
                     const gsl_matrix *codes, gsl_matrix *means, gsl_matrix *pull, gsl_matrix *s)
{
    const size_t count = old->count;
    gsl_matrix *sizes = dadl_mean_row(cx, codes);
    dadl_scale(sizes, (double)u->size1);
    const gsl_matrix *sums = dadl_mul_tn(cx, codes, u);
    double *shares = DADL_NEW(cx, double, count);
    for (size_t k = 0; k < count; k++) {
        const double size = sizes->data[k];
        shares[k] = size / (size + INERTIA);
        for (size_t j = 0; j < u->size2; j++) {
            DADL_AT(pull, k, j) =
                size > 1e-100 ? DADL_AT(sums, k, j) / size - DADL_AT(old->means, k, j) : 0;
        }
    }
    const gsl_matrix *shift = dadl_weighted_mean_row(cx, pull, shares);
    dadl_add_row(cx, pull, -1, shift);
    dadl_scale_rows(pull, shares);
    dadl_assign(cx, means, old->means);
    dadl_add_row(cx, means, 1, shift);
    dadl_add(cx, means, 1, pull);

    /* sum_ik code_ik (u_i - m_k)' (u_i - m_k), from sums over rows and over atoms. */
    gsl_matrix *rooted = dadl_copy(cx, u);
    for (size_t i = 0; i < u->size1; i++) {
        gsl_matrix row = {1, count, count, dadl_row(codes, i)};
        dadl_scale(&(gsl_matrix){1, u->size2, u->size2, dadl_row(rooted, i)}, sqrt(dadl_sum(&row)));
    }
    gsl_matrix *weighted = dadl_copy(cx, means);
    dadl_scale_rows(weighted, sizes->data);
    dadl_add(cx, weighted, -1, sums);
    dadl_assign(cx, s, dadl_scatter(cx, rooted));
    dadl_gemm(cx, "TN", 1, weighted, means, 1, s);
    dadl_gemm(cx, "TN", -1, means, sums, 1, s);
    dadl_gemm(cx, "TN", INERTIA, pull, pull, 1, s);
    dadl_scale(s, 0.5 / (double)u->size1);
    dadl_add(cx, s, 0.5, old->covariance);
}

/* The rest of the objective. */
static double log_prior(dadl_context *cx, const dadl_atoms *old, const gsl_matrix *pull,
                        const gsl_matrix *s, double rows)
{
    gsl_matrix *inverse_root = dadl_identity(cx, s->size1);
    const double log_determinant = dadl_whiten(cx, inverse_root, s);
    return -INERTIA / 2 * dadl_norm2(dadl_mul(cx, pull, inverse_root)) - rows * log_determinant -
           rows / 2 * dadl_inner(cx, old->covariance, dadl_gram(cx, inverse_root));
}

dadl_atoms dadl_move_atoms(dadl_context *cx, const dadl_atoms *atoms, const gsl_matrix *z,
                           dadl_move_options options)
{
    if (atoms->count == 0 || z->size1 < DADL_LEAST_AVERAGED) {
        return *atoms;
    }
    gsl_matrix *means = dadl_copy(cx, atoms->means);
    gsl_matrix *s = dadl_copy(cx, atoms->covariance);
    dadl_atoms moved = *atoms;
    moved.means = means;
    moved.novel = NULL;
    moved.covariance = s;
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *u = dadl_atom_coordinates(cx, atoms, z);
    gsl_matrix *pull = dadl_zeros(cx, atoms->count, u->size2);
    gsl_matrix *weights = dadl_copy(cx, atoms->counts);
    if (options.priors) {
        const gsl_matrix *totals = by_class(cx, atoms, options.priors->size2, atoms->counts);
        for (size_t k = 0; k < atoms->count; k++) {
            const size_t c = atoms->classes[k];
            weights->data[k] *= fmax(options.priors->data[c], 1e-100) / totals->data[c];
        }
    }
    for (size_t step = 0; step < (options.steps ? options.steps : STEPS); step++) {
        const dadl_mark each = dadl_enter(cx);
        double sum = 0;
        const gsl_matrix *codes = expected_codes(cx, &moved, u, weights, &options, &sum);
        if (options.objective) {
            options.objective[step] = sum + log_prior(cx, atoms, pull, s, (double)u->size1);
        }
        maximise(cx, atoms, u, codes, means, pull, s);
        dadl_leave(cx, each);
    }
    dadl_leave(cx, mark);
    return moved;
}

void dadl_archive_atoms(const dadl_archive *a, dadl_atoms *atoms, size_t classes)
{
    dadl_archive_indices(a, "classes", &atoms->classes, &atoms->count, classes);
    dadl_archive_optional(a, "axes", &atoms->axes);
    dadl_archive_matrix(a, "covariance", &atoms->covariance);
    dadl_archive_shaped(a, "means", &atoms->means, atoms->count, atoms->covariance->size1);
    dadl_archive_shaped(a, "counts", &atoms->counts, 1, atoms->count);
    dadl_archive_optional(a, "novel", &atoms->novel);
    dadl_archive_number(a, "quartile", &atoms->quartile);
    dadl_archive_number(a, "reach", &atoms->reach);
    if (atoms->count == 0 || atoms->covariance->size1 == 0) {
        dadl_fail(a->cx, "the model's atoms are damaged; fit it again");
    }
}
