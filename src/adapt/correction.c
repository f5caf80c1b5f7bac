/* With z a target's row under its aligned scaler, the corrected row is
 *
 *     z - code(z) movement
 *
 *     code      K            the row's probability of each atom, once those have moved
 *     movement  K x columns  an atom's mean row in the target, less that in the source
 *
 * A change of class priors changes the codes and not the movement, so it is kept.  The `misfit` of
 * some rows is how far their means under the unmoved atoms are from the source's, over what
 * sampling explains.  The steps:
 *
 *     1. Find the misfit of the rows as they are.  That says how real the shift is, from 0 to 1.
 *     2. Align the columns, under the priors of the classes that the rows are believed to have,
 *        or under others if those make the rows clearly likelier.
 *     3. Move the atoms, with each row confined to its likeliest class.
 *     4. Take each class's movement as far as the shift is real, and each atom's own as far as the
 *        misfit of the aligned rows is too.  Otherwise that would only add noise.
 *
 * Symphony corrects cells in this way, by clusters that have no classes.
 *
 * Kang and others, "Efficient and precise single-cell reference atlas mapping with Symphony",
 * Nature Communications, 2021. */
#include "adapt/correction.h"

#include "core/labels.h"
#include "data/sample.h"
#include "features/preprocess.h"
#include "solvers/clusters.h"
#include "solvers/pca.h"

#include <math.h>

enum {
    ROWS = 5000, /* of a domain that the map is learned from; more give more atoms, and cost time */
    STEPS = 3,   /* of moving the atoms; with the classes given, more change little */
    ROUNDS = 4,  /* of aligning by the atoms' priors, which settle that soon where they can */
    AXES = 30,   /* as many as a plot of neighbours is usually made from */
    SAMPLE = 500, /* rows of each side that give them, and that priors are sought by */
};

/* Reality rises from 0 to 1 as a misfit goes from here to one more.  On the field suite's open
 * sets, two halves of one domain give about 1.2, and two domains 2 to 160. */
static const double CHANCE = 1.25;

/* By how much other priors must lower the cost of a number.  On the field suite, 0.03 gains half a
 * point where the mix is unchanged, but on some tasks stretches a target of one class over all. */
static const double CLEARLY = 0.2;

/* Each atom's mean row, its weight, and that mean's variance for rows of variance 1. */
typedef struct {
    gsl_matrix *means;
    double *sizes, *noise;
} coded;

typedef struct {
    dadl_domain source; /* the sources together, scaled */
    dadl_moments moments;
    const gsl_matrix *rows; /* the target's, not scaled */
    dadl_atoms atoms;
    const gsl_matrix *codes; /* the source's, and its means under them */
    coded usual;
} finding;

static coded coded_means(dadl_context *cx, const gsl_matrix *codes, const gsl_matrix *z)
{
    const size_t count = codes->size2;
    const coded m = {dadl_mul_tn(cx, codes, z), DADL_NEW(cx, double, count),
                     DADL_NEW(cx, double, count)};
    for (size_t k = 0; k < count; k++) {
        const gsl_matrix *column = dadl_columns(cx, codes, k, 1);
        m.sizes[k] = dadl_sum(column) + 1e-9;
        m.noise[k] = dadl_norm2(column) / (m.sizes[k] * m.sizes[k]);
        dadl_scale(dadl_rows(cx, m.means, k, 1), 1 / m.sizes[k]);
    }
    return m;
}

static double misfit(dadl_context *cx, const finding *f, const gsl_matrix *scaler)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *z = dadl_scaled(cx, scaler, f->rows);
    const coded s = f->usual;
    const coded t = coded_means(cx, dadl_atom_codes(cx, &f->atoms, z), z);
    const gsl_matrix *gaps = dadl_difference(cx, t.means, s.means);
    double scatter = dadl_norm2(f->source.x);
    double found = 0;
    double expected = 0;
    for (size_t k = 0; k < f->atoms.count; k++) {
        scatter -= s.sizes[k] * dadl_norm2(dadl_rows(cx, s.means, k, 1));
        found += t.sizes[k] * dadl_norm2(dadl_rows(cx, gaps, k, 1));
        expected += t.sizes[k] * (s.noise[k] + t.noise[k]);
    }
    dadl_leave(cx, mark);
    return found / (expected * fmax(scatter / (double)f->source.x->size1, 1e-9));
}

static double reality_of(double ratio)
{
    return fmin(fmax(ratio - CHANCE, 0), 1);
}

/* The atoms, with their counts in proportion to these sizes of the classes, and one row more. */
static dadl_atoms reweighted(dadl_context *cx, const finding *f, dadl_atoms atoms,
                             const gsl_matrix *sizes)
{
    gsl_matrix *counts = dadl_copy(cx, atoms.counts);
    for (size_t k = 0; k < atoms.count; k++) {
        const size_t c = atoms.classes[k];
        counts->data[k] *= (sizes->data[c] + 1) / f->moments.counts->data[c];
    }
    atoms.counts = counts;
    return atoms;
}

/* The rows' probabilities of each class, by the unmoved atoms. */
static gsl_matrix *believed(dadl_context *cx, const finding *f, const gsl_matrix *sizes)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_atoms atoms = reweighted(cx, f, f->atoms, sizes);
    const gsl_matrix *scaler = dadl_aligned_scaler(cx, &f->moments, sizes, f->rows);
    const gsl_matrix *z = dadl_scaled(cx, scaler, f->rows);
    return dadl_keep(cx, mark, dadl_atom_probabilities(cx, &atoms, sizes->size2, z));
}

/* Aligns under some sizes of the classes, counts those again, and so on. */
static const gsl_matrix *settled(dadl_context *cx, const finding *f, const gsl_matrix *sizes)
{
    for (size_t round = 0; round < ROUNDS; round++) {
        gsl_matrix *found = dadl_mean_row(cx, believed(cx, f, sizes));
        dadl_scale(found, (double)f->rows->size1);
        sizes = found;
    }
    return sizes;
}

/* Minus the log-likelihood of a number, in its own units, if the aligned rows scatter about the
 * source's atoms in each column alone; but for a constant.  Unlike the misfit, it tells against
 * priors under which several classes are squeezed into one. */
static double cost_under(dadl_context *cx, const finding *f, const gsl_matrix *sizes)
{
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *scaler = dadl_aligned_scaler(cx, &f->moments, sizes, f->rows);
    gsl_matrix *z = dadl_scaled(cx, scaler, f->rows);
    const dadl_atoms atoms = reweighted(cx, f, f->atoms, sizes);
    const size_t *nearest = dadl_best(cx, dadl_atom_codes(cx, &atoms, z));
    dadl_add(cx, z, -1, dadl_pick_rows(cx, f->usual.means, nearest, z->size1));
    gsl_matrix_mul_elements(z, z);
    const double *variances = dadl_mean_row(cx, z)->data;
    double cost = 0;
    for (size_t j = 0; j < z->size2; j++) {
        const double factor = DADL_AT(scaler, 1, j);
        cost += factor > 0 ? log(variances[j] + 1e-6) / 2 - log(factor) : 0;
    }
    const double total = dadl_sum(atoms.counts);
    for (size_t i = 0; i < z->size1; i++) {
        cost -= log(atoms.counts->data[nearest[i]] / total) / (double)z->size1;
    }
    cost /= (double)z->size2;
    dadl_leave(cx, mark);
    return cost;
}

/* A large shift can pass for a change of priors.  So the atoms seek others, from these and from the
 * source's.  NULL if they find none that are clearly likelier. */
static const gsl_matrix *better_sizes(dadl_context *cx, gsl_rng *rng, finding f,
                                      const gsl_matrix *sizes)
{
    f.rows = dadl_sample_rows(cx, rng, f.rows, SAMPLE);
    const gsl_matrix *starts = dadl_stack(cx, sizes, f.moments.counts);
    const gsl_matrix *best = NULL;
    double least = cost_under(cx, &f, sizes) - CLEARLY;
    for (size_t k = 0; k < starts->size1; k++) {
        const gsl_matrix *found = settled(cx, &f, dadl_rows(cx, starts, k, 1));
        const double cost = cost_under(cx, &f, found);
        if (cost < least) {
            best = found;
            least = cost;
        }
    }
    return best;
}

/* Each row's code within the atoms of its class, if that has any. */
static gsl_matrix *confined(dadl_context *cx, const dadl_atoms *atoms, const size_t *y,
                            const gsl_matrix *unconfined)
{
    gsl_matrix *codes = dadl_copy(cx, unconfined);
    for (size_t i = 0; i < codes->size1; i++) {
        double *code = dadl_row(codes, i);
        double sum = 1e-300;
        for (size_t k = 0; k < atoms->count; k++) {
            code[k] = atoms->classes[k] == y[i] ? code[k] + 1e-200 : 0;
            sum += code[k];
        }
        dadl_scale(dadl_rows(cx, codes, i, 1), 1 / sum);
    }
    return codes;
}

/* Steps 3 and 4, under the realities of the shift and of what alignment leaves of it.  An atom's
 * old place counts as one row. */
static void move(dadl_context *cx, dadl_correction *c, const finding *f, const size_t *y,
                 double shift, double left)
{
    const size_t classes = f->moments.counts->size2;
    const size_t *of_atom = f->atoms.classes;
    const gsl_matrix *z = dadl_scaled(cx, c->scalers[c->target], f->rows);
    const gsl_matrix *sizes = dadl_class_weights(cx, y, NULL, z->size1, classes);
    const dadl_move_options options = {sizes, y, z->size1, STEPS};
    c->atoms = reweighted(cx, f, dadl_move_atoms(cx, &f->atoms, z, options), sizes);
    const coded s = coded_means(cx, confined(cx, &f->atoms, f->source.y, f->codes), f->source.x);
    const coded t = coded_means(cx, dadl_atom_codes(cx, &c->atoms, z), z);
    gsl_matrix *movement = dadl_difference(cx, t.means, s.means);
    const gsl_matrix *by_class = dadl_weighted_class_means(cx, movement, of_atom, t.sizes, classes);
    dadl_scale(movement, left);
    dadl_add(cx, movement, 1 - left, dadl_pick_rows(cx, by_class, of_atom, f->atoms.count));
    for (size_t k = 0; k < f->atoms.count; k++) {
        t.sizes[k] = shift * t.sizes[k] / (t.sizes[k] + 1);
    }
    dadl_scale_rows(movement, t.sizes);
    c->movement = movement;
}

static gsl_matrix *corrected(dadl_context *cx, const dadl_correction *c, size_t domain,
                             const gsl_matrix *x)
{
    gsl_matrix *z = dadl_scaled(cx, c->scalers[domain], x);
    if (domain == c->target && c->movement) {
        dadl_gemm(cx, "NN", -1, dadl_atom_codes(cx, &c->atoms, z), c->movement, 1, z);
    }
    return z;
}

static const gsl_matrix *axes_of(dadl_context *cx, gsl_rng *rng, const dadl_correction *c,
                                 const gsl_matrix *source, const dadl_domain *target)
{
    const gsl_matrix *some = dadl_sample_rows(cx, rng, dadl_all_rows(cx, target), SAMPLE);
    const gsl_matrix *z = dadl_stack(cx, dadl_sample_rows(cx, rng, source, SAMPLE),
                                     corrected(cx, c, c->target, some));
    return dadl_rough_pca(cx, rng, z, AXES);
}

/* `rows` are the target's, and `beliefs` each one's probability of each class. */
static dadl_correction find(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                            const gsl_matrix *rows, const gsl_matrix *beliefs)
{
    const size_t classes = problem->classes;
    dadl_correction c = {problem->sources,
                         .scalers = DADL_NEW(cx, const gsl_matrix *, problem->sources + 1)};
    const dadl_domain pool = dadl_pool_aligned(cx, problem, c.scalers);
    c.reference = c.scalers[c.target];
    finding f = {dadl_thinned_domain(cx, rng, &pool, ROWS),
                 dadl_class_moments(cx, c.reference, &pool, classes), rows};
    double shift = 0;
    if (rows->size1 >= DADL_LEAST_AVERAGED) {
        f.atoms = dadl_fit_atoms(cx, rng, &f.source, classes, NULL);
    }
    if (f.atoms.count > 0) {
        f.codes = dadl_atom_codes(cx, &f.atoms, f.source.x);
        f.usual = coded_means(cx, f.codes, f.source.x);
        shift = reality_of(misfit(cx, &f, c.reference));
    }

    /* Probabilities understate a change of priors, and the likeliest classes would invent one. */
    const size_t *y = dadl_best(cx, beliefs);
    gsl_matrix *sizes = dadl_class_weights(cx, y, NULL, rows->size1, classes);
    dadl_scale(sizes, shift);
    dadl_add(cx, sizes, (1 - shift) * (double)rows->size1, dadl_mean_row(cx, beliefs));
    const gsl_matrix *priors =
        problem->shares ? dadl_matrix_of(cx, 1, classes, problem->shares) : sizes;
    const bool anchored = problem->shares || dadl_target(problem)->x->size1 > 0;
    const gsl_matrix *better = shift == 1 && !anchored ? better_sizes(cx, rng, f, priors) : NULL;
    if (better) {
        priors = better;
        y = dadl_best(cx, believed(cx, &f, priors));
    }
    c.scalers[c.target] = dadl_aligned_scaler(cx, &f.moments, priors, rows);
    if (shift > 0) {
        move(cx, &c, &f, y, shift, reality_of(misfit(cx, &f, c.scalers[c.target])));
    }
    c.axes = axes_of(cx, rng, &c, f.source.x, dadl_target(problem));
    return c;
}

static const gsl_matrix *as_mapped(dadl_context *cx, bool roots, const gsl_matrix *x)
{
    if (!roots) {
        return x;
    }
    gsl_matrix *y = dadl_copy(cx, x);
    dadl_preprocess_fit(cx, "sqrt", y);
    return y;
}

/* Histograms are corrected by their roots, which keeps them positive.  Other rows are corrected as
 * they are, so that a change of offset or unit is undone exactly. */
dadl_correction dadl_find_correction(dadl_context *cx, const dadl_problem *problem,
                                     const dadl_domain *target, const dadl_ensemble *ensemble,
                                     bool rooted)
{
    const size_t sources = problem->sources;
    for (size_t d = 0; d < sources; d++) {
        if (dadl_width(problem, d) != dadl_width(problem, sources)) {
            return (dadl_correction){0};
        }
    }
    gsl_rng *rng = dadl_rng(cx, 1);
    const bool roots = rooted && problem->histograms;
    dadl_problem some = *problem;
    dadl_domain *domains = dadl_own_domains(cx, &some);
    for (dadl_domain *d = domains; d <= domains + sources; d++) {
        d->unlabelled =
            dadl_sample_rows(cx, rng, d->unlabelled, d < domains + sources ? 0 : SAMPLE);
        *d = dadl_thinned_domain(cx, rng, d, d < domains + sources ? ROWS : SAMPLE);
        d->x = as_mapped(cx, roots, d->x);
        d->unlabelled = as_mapped(cx, roots, d->unlabelled);
    }
    const dadl_domain seen = dadl_thinned_domain(cx, rng, target, ROWS);
    gsl_matrix *beliefs = dadl_ensemble_logits(cx, ensemble, sources, seen.unlabelled);
    dadl_softmax(beliefs, 1);
    beliefs = dadl_stack(cx, dadl_one_hot(cx, seen.y, seen.x->size1, problem->classes), beliefs);
    const gsl_matrix *rows = dadl_all_rows(cx, &seen);
    if (rooted && !roots) {
        rows = dadl_unpreprocessed(cx, "sqrt", NULL, rows, rows, NULL);
    }
    dadl_correction c = find(cx, rng, &some, rows, beliefs);
    c.roots = roots;
    return c;
}

gsl_matrix *dadl_corrected_rows(dadl_context *cx, const dadl_correction *c, size_t domain,
                                const gsl_matrix *x)
{
    const gsl_matrix *z = corrected(cx, c, domain, as_mapped(cx, c->roots, x));
    return dadl_unpreprocessed(cx, c->roots ? "sqrt,spread" : "spread", c->reference, z, x, NULL);
}

gsl_matrix *dadl_corrected_coordinates(dadl_context *cx, const dadl_correction *c, size_t domain,
                                       const gsl_matrix *x)
{
    return dadl_mul_nt(cx, corrected(cx, c, domain, as_mapped(cx, c->roots, x)), c->axes);
}

void dadl_archive_correction(const dadl_archive *whole, dadl_correction *c, size_t target,
                             size_t classes)
{
    const dadl_archive a = dadl_section(whole, "correction");
    dadl_archive_optional(&a, "reference", &c->reference);
    if (!c->reference) {
        return;
    }
    c->target = target;
    dadl_archive_marker(&a, "roots", &c->roots);
    DADL_ARCHIVE_ROOM(&a, c->scalers, target + 1);
    for (size_t d = 0; d <= target; d++) {
        const dadl_archive own = dadl_numbered_section(&a, d);
        dadl_archive_matrix(&own, "scaler", &c->scalers[d]);
    }
    dadl_archive_matrix(&a, "principal_axes", &c->axes);
    dadl_archive_optional(&a, "movement", &c->movement);
    if (c->movement) {
        dadl_archive_atoms(&a, &c->atoms, classes);
    }
}
