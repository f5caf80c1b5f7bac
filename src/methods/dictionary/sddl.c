/* SDDL: shared domain-adapted dictionary learning.
 *
 * Each domain gets its own projection into one small space, and there a single dictionary, with a
 * few atoms for each class, must explain the labelled rows of all domains.  To share the atoms the
 * domains have to line up, class by class.  They need no features in common.
 *
 * The problem, with samples as rows where the paper has columns:
 *
 *     minimise  |Z - X D|^2 + mu |Z - X_in D|^2 + nu |X_out D|^2      the dictionary fits      (5)
 *               - lambda |Z|^2                                        the projections keep     (2)
 *               + 2 l1 |X|_1                                          the codes are sparse
 *
 *     over G, D and X,  where Z = F G  and each G_i'G_i = I.                                  (13)
 *
 *     F_i  axes[i]    N_i x r_i  domain i in feature space, on its principal axes: V_i S_i^1/2
 *     S_i  .energy    r_i        the nonzero eigenvalues of its kernel matrix K_i = V_i S_i V_i'
 *     G_i  space.g    r_i x n    its projection; the paper's A_i is V_i S_i^-1/2 G_i          (12)
 *     F, S            N x R      block-diagonal in the F_i; R x R, in the S_i.  G stacks the G_i.
 *     Z    signals    N x n      all labelled rows in the shared space; n is `dim`
 *     D    atoms      K x n      `atoms` for each class
 *     X    codes      N x K      X_in: a row's entries on its own class; X_out: the others
 *
 * The kernel is spent in finding F (kernel_map.c), so one code serves sections 4 and 4.3.
 *
 * Algorithm 1:
 *     1. Start the projections                                               sddl_start.c
 *     2. With Z fixed, learn D and X                                         solvers/ddl.c
 *     3. With X fixed and D tied to the samples, lower trace(G'HG); go to 2  sddl_space.c
 * A new row is projected, coded by OMP, and given the class whose atoms leave the least error.
 *
 * Shekhar, Patel, Nguyen and Chellappa, "Generalized domain-adaptive dictionaries", CVPR 2013.
 * Its journal version is "Coupled projections for adaptation of dictionaries", IEEE Transactions on
 * Image Processing, 2015.  We follow the first.
 *
 * Departures.
 *   - The paper's experiments have n = 60 and 30 labelled target rows, so G_i'G_i = I cannot hold.
 *     A block with r_i < n has orthonormal rows instead.  For lambda >= 1 + mu this loses nothing:
 *     the objective is then concave in Z, and a best projection keeps all of such a domain.
 *   - Training codes carry an l1 penalty, as in FDDL, which the paper names as its solver.  The
 *     bound T0 on their size, `sparsity`, applies to new rows.
 *   - The paper gives no lambda, T0, penalty or number of rounds.  The defaults are ours.
 *   - The paper weighs all rows alike, and so do we until the sources have 16 times the target's.
 *     Beyond that the target's rows gain weight, so that the sources cannot swamp them.
 *   - The default start is ours; `start=paper` is that of Algorithm 1.
 *   - `coding=ridge error=relative` classifies as Zhang, Yang and Feng do in "Sparse representation
 *     or collaborative representation: which helps face recognition?", ICCV 2011.  It is for rows
 *     whose energy lies mostly in what the classes share, such as a face's lighting.  OMP then
 *     takes other classes' atoms first, and the plain error favours any class that was trained
 *     under the same light; see experiments/sddl-lighting.lua. */
#include "methods/dictionary/sddl.h"

#include "core/linalg.h"
#include "methods/dictionary/sddl_space.h"
#include "model/method.h"
#include "model/model.h"
#include "solvers/omp.h"

#include <math.h>
#include <string.h>

enum { DICTIONARY_SWEEPS = 3 }; /* a round; each round resumes from the last one's atoms */

/* The most that the sources' rows weigh together, in multiples of the target's.  Past it the atoms
 * follow the sources alone, and fit the target worse the more rows there are.  It is the least
 * power of two above the ratios of the paper's experiments; 1 and 4 did no better on Fashion-MNIST.
 */
static const double SOURCES_WEIGHT = 16;

/* The penalty of coding=ridge, for atoms of length at most 1.  Less lets nearly dependent atoms
 * amplify noise, and more spreads a code over the classes.  Best of 0.01, 0.1 and 1 on CMU PIE. */
static const double CODING_RIDGE = 0.1;

const dadl_parameter dadl_sddl_parameters[] = {
    DADL_KERNEL_PARAMETER,
    {"atoms", DADL_INTEGER, "auto", 1, 1000, NULL,
     "atoms for each class (K); the root of a class's rows, at most 8 and dim / 4"},
    {"dim", DADL_INTEGER, "auto", 1, 4000, NULL,
     "dimension of the shared space (n); 3 a class, at least 60, at most the largest rank"},
    {"mu", DADL_REAL, "4", 0, 1e6, NULL, "weight of the error left by a row's own class"},
    {"nu", DADL_REAL, "30", 0, 1e6, NULL, "weight of what other classes add to a row"},
    {"lambda", DADL_REAL, "auto", 0, 1e7, NULL,
     "weight of the energy that the projections keep; 4 (1 + mu)"},
    {"l1", DADL_REAL, "0.1", 0, 100, NULL, "penalty on training codes, beside half the errors"},
    {"sparsity", DADL_INTEGER, "auto", 1, 4000, NULL,
     "most atoms in the code of a new row (T0); half of all atoms or of dim, whichever is less"},
    {"rounds", DADL_INTEGER, "auto", 0, 1000, NULL,
     "updates of the projections; 3 from the aligned start, 8 from the paper's"},
    {"start", DADL_CHOICE, "aligned", 0, 0, "aligned|paper",
     "first projections: class means aligned, or each domain's principal axes"},
    {"rule", DADL_CHOICE, "feature", 0, 0, "feature|shared",
     "the space in which a class's error is measured"},
    {"coding", DADL_CHOICE, "omp", 0, 0, "omp|ridge",
     "how a new row is coded: greedily, as in the paper, or on all atoms by ridge regression"},
    {"error", DADL_CHOICE, "plain", 0, 0, "plain|relative",
     "a class's error as it is, as in the paper, or over the size of the class's part of the code"},
    {"sources", DADL_FLAG, "true", 0, 0, NULL, "false learns from the target alone, as a control"},
    DADL_LANDMARKS_PARAMETER,
    {0},
};

/* Learning */

/* The number of the first domain that takes part. */
static size_t first_domain(dadl_context *cx, const dadl_model *model)
{
    return dadl_flag(cx, model, "sources") ? 0 : model->sources;
}

void dadl_sddl_archive(const dadl_archive *a, dadl_model *model)
{
    dadl_sddl *s = model->state;
    dadl_archive_matrix(a, "atoms", &s->atoms);
    DADL_ARCHIVE_ROOM(a, s->views, model->sources + 1);
    for (size_t d = first_domain(a->cx, model); d <= model->sources; d++) {
        const dadl_archive own = dadl_numbered_section(a, d);
        dadl_archive_map(&own, &s->views[d].map);
        dadl_archive_number(&own, "unit", &s->views[d].unit);
        dadl_archive_optional(&own, "atoms", &s->views[d].atoms);
    }
}

/* The root of the weight of the last domain's rows, which are the target's.  The cost is
 * quadratic in a row, so a longer row is a heavier one. */
static double target_scale(const dadl_domain *domains, size_t count)
{
    size_t others = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        others += domains[i].x->size1;
    }
    return sqrt(fmax((double)others / (double)domains[count - 1].x->size1 / SOURCES_WEIGHT, 1));
}

static dadl_axes scaled(dadl_context *cx, dadl_axes axes, double factor)
{
    gsl_matrix *basis = dadl_copy(cx, axes.basis);
    gsl_matrix *energy = dadl_matrix_of(cx, 1, basis->size1, axes.energy);
    dadl_scale(basis, factor);
    dadl_scale(energy, factor * factor);
    return (dadl_axes){axes.lift, basis, energy->data};
}

/* Finds F and S, and leaves G zero. */
static dadl_space open_space(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                             gsl_rng *rng)
{
    const size_t first = first_domain(cx, model);
    const dadl_domain *domains = problem->domains + first;
    const size_t count = problem->sources + 1 - first;
    dadl_decide_kernel(cx, model, domains, count, problem->histograms);

    dadl_axes *axes = DADL_NEW(cx, dadl_axes, count);
    size_t total_rank = 0;
    size_t largest_rank = 0;
    for (size_t i = 0; i < count; i++) {
        axes[i] = dadl_principal_axes(cx, dadl_lift_in_blocks(cx, model, domains[i].x, rng));
        total_rank += axes[i].basis->size1;
        largest_rank = DADL_MAX(largest_rank, axes[i].basis->size1);
    }
    axes[count - 1] = scaled(cx, axes[count - 1], target_scale(domains, count));
    const size_t wanted = DADL_MAX(3 * problem->classes, 60);
    const size_t dim = dadl_decide_integer(cx, model, "dim", DADL_MIN(wanted, largest_rank));
    return (dadl_space){domains, axes, count, dadl_zeros(cx, total_rank, dim)};
}

/* Cost (5) for the rows as they now lie in the shared space. */
static dadl_ddl_problem dictionary_problem(dadl_context *cx, const dadl_model *model,
                                           const dadl_space *space)
{
    const gsl_matrix *z = dadl_space_rows(cx, space);
    size_t *y = DADL_NEW(cx, size_t, z->size1);
    for (size_t i = 0, next = 0; i < space->count; next += space->domains[i++].x->size1) {
        memcpy(y + next, space->domains[i].y, space->domains[i].x->size1 * sizeof(size_t));
    }
    return (dadl_ddl_problem){.signals = z,
                              .y = y,
                              .classes = model->classes,
                              .variant = DADL_DDL_SHEKHAR,
                              .mu = dadl_real(cx, model, "mu"),
                              .nu = dadl_real(cx, model, "nu"),
                              .l1 = dadl_real(cx, model, "l1")};
}

/* Settles `atoms` and `sparsity`, and returns the first. */
static size_t decide_sizes(dadl_context *cx, dadl_model *model, const dadl_ddl_problem *cost)
{
    const size_t dim = cost->signals->size2;
    const size_t root = (size_t)lround(sqrt((double)cost->signals->size1 / (double)cost->classes));
    const size_t most = DADL_MIN(dim / 4, 8);
    const size_t atoms = dadl_decide_integer(cx, model, "atoms", DADL_MIN(root, most));
    dadl_decide_integer(cx, model, "sparsity", DADL_MIN(atoms * cost->classes, dim) / 2);
    return atoms;
}

static void store(dadl_context *cx, dadl_model *model, const dadl_space *space,
                  const dadl_ddl_problem *cost, dadl_dictionary d)
{
    dadl_sddl_view *views = DADL_NEW(cx, dadl_sddl_view, model->sources + 1);
    *(dadl_sddl *)model->state = (dadl_sddl){d.atoms, views};
    for (size_t i = 0; i < space->count; i++) {
        const double scale = i + 1 < space->count ? 1 : target_scale(space->domains, space->count);
        const dadl_axes axes = scaled(cx, space->axes[i], 1 / scale);
        const gsl_matrix *g = dadl_space_block(cx, space, i);
        views[first_domain(cx, model) + i] = (dadl_sddl_view){
            dadl_map_of_lift(&axes.lift, dadl_mul_tn(cx, g, axes.basis)), /* (12) */
            axes.lift.unit, dadl_mul(cx, d.atoms, dadl_scatter(cx, g))};
        model->holds_rows |= axes.lift.anchors != NULL;
    }
    model->class_counts = dadl_count_labels(cx, cost->y, cost->signals->size1, cost->classes);
    if (dadl_norm2(d.codes) == 0) {
        dadl_note(cx, "codes", NULL, "every training code is zero; lower l1");
    }
}

// [sddl-fit]
void dadl_sddl_fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_space space = open_space(cx, model, problem, rng);
    const bool aligned = dadl_is(cx, model, "start", "aligned");
    if (aligned) { /* step 1 */
        dadl_start_aligned(cx, &space, problem->classes);
    } else {
        dadl_start_principal(cx, &space);
    }
    const size_t rounds = dadl_decide_integer(cx, model, "rounds", aligned ? 3 : 8);
    dadl_ddl_problem cost = dictionary_problem(cx, model, &space);
    const double lambda = dadl_decide_real(cx, model, "lambda", 4 * (1 + cost.mu));
    dadl_dictionary d = dadl_ddl_start(cx, &cost, decide_sizes(cx, model, &cost));

    for (size_t round = 0;; round++) {
        dadl_ddl(cx, &cost, d, DICTIONARY_SWEEPS); /* step 2 */
        dadl_record(cx, model, "objective",
                    dadl_ddl_cost(cx, &cost, d) - lambda * dadl_norm2(cost.signals));
        if (round == rounds) {
            break;
        }
        dadl_space_update(cx, &space, &cost, d, lambda); /* step 3 */
        cost.signals = dadl_space_rows(cx, &space);
    }
    store(cx, model, &space, &cost, d);
}
// [/sddl-fit]

/* Classifying (section 5) */

static const dadl_sddl_view *view_of(dadl_context *cx, const dadl_model *model, size_t domain)
{
    if (domain < first_domain(cx, model)) {
        dadl_fail(cx, "this sddl model has no projection for a source; fit it with sources=true");
    }
    return &((const dadl_sddl *)model->state)->views[domain];
}

gsl_matrix *dadl_sddl_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x)
{
    return dadl_apply_map(cx, &view_of(cx, model, domain)->map, x);
}

static gsl_matrix *code(dadl_context *cx, const dadl_model *model, const gsl_matrix *z)
{
    const gsl_matrix *atoms = ((const dadl_sddl *)model->state)->atoms;
    if (dadl_is(cx, model, "coding", "omp")) {
        return dadl_omp(cx, atoms, z, dadl_integer(cx, model, "sparsity"));
    }
    gsl_matrix *gram = dadl_gram(cx, atoms);
    dadl_add_diagonal(gram, CODING_RIDGE);
    return dadl_mul_nt(cx, z, dadl_solve_definite(cx, gram, atoms));
}

/* Replaces each class's squared error e by e / (e + |x_c|^2), which ranks as e / |x_c|^2 does. */
static void relate_to_codes(gsl_matrix *errors, const gsl_matrix *codes)
{
    const size_t own = codes->size2 / errors->size2;
    for (size_t i = 0; i < errors->size1; i++) {
        for (size_t c = 0; c < errors->size2; c++) {
            const double *x = &DADL_AT(codes, i, c * own);
            const double size = dadl_dot(x, x, own);
            const double error = fmax(DADL_AT(errors, i, c), 0);
            DADL_AT(errors, i, c) = size > 0 ? error / (error + size) : 1;
        }
    }
}

/* The paper has two rules.  One measures the error of a class's reconstruction r in the shared
 * space, |z - r|^2.  The other carries r back into the target's feature space, where the error is
 * |z - r G'G|^2 plus a term that is the same for every class.  So the rules agree unless the
 * target's block of G is wide, and then the second ignores what the target cannot reach. */
// [sddl-score]
gsl_matrix *dadl_sddl_score(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x)
{
    const dadl_sddl *s = model->state;
    const dadl_sddl_view *own =
        &s->views[domain < first_domain(cx, model) ? model->sources : domain];
    const gsl_matrix *z = dadl_apply_map(cx, &own->map, x);
    const bool carried = own->atoms && dadl_is(cx, model, "rule", "feature");
    const gsl_matrix *codes = code(cx, model, z);
    gsl_matrix *errors =
        dadl_class_residuals(cx, z, carried ? own->atoms : s->atoms, codes, model->classes);
    if (dadl_is(cx, model, "error", "relative")) {
        relate_to_codes(errors, codes);
    }
    dadl_scale(errors, -1);
    return errors;
}
// [/sddl-score]

/* Going back (section 6.1.1) */

/* P_i, and the length by which the domain's rows are divided before it is applied. */
static gsl_matrix *projection(dadl_context *cx, const dadl_model *model, size_t domain,
                              double *length)
{
    if (model->method->score != dadl_sddl_score || !dadl_is(cx, model, "kernel", "linear")) {
        dadl_fail(cx, "only sddl with kernel=linear can project back into a domain");
    }
    const dadl_sddl_view *own = view_of(cx, model, domain);
    *length = sqrt(own->unit);
    gsl_matrix *p = dadl_copy(cx, own->map.axes);
    dadl_scale(p, *length);
    return p;
}

gsl_matrix *dadl_sddl_projection(dadl_context *cx, const dadl_model *model, size_t domain)
{
    double length = 0;
    return projection(cx, model, domain, &length);
}

gsl_matrix *dadl_sddl_transfer(dadl_context *cx, const dadl_model *model, size_t from,
                               const gsl_matrix *x, size_t to)
{
    const dadl_mark mark = dadl_enter(cx);
    double length = 0;
    const gsl_matrix *p = projection(cx, model, to, &length);
    const gsl_matrix *codes = code(cx, model, dadl_embed_rows(cx, model, from, x));
    gsl_matrix *back =
        dadl_mul(cx, dadl_mul(cx, codes, ((const dadl_sddl *)model->state)->atoms), p);
    dadl_scale(back, length);
    return dadl_keep(cx, mark, back);
}

const dadl_method dadl_method_sddl = {
    .name = "sddl",
    .summary = "a projection for each domain and one shared, discriminative dictionary",
    .citation = "Shekhar, Patel, Nguyen and Chellappa, CVPR 2013",
    .needs = DADL_NEEDS_TARGET_LABELS,
    .fit = dadl_sddl_fit,
    DADL_SDDL_METHOD,
};
