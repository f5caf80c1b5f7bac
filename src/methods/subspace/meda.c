/* Manifold embedded distribution alignment: a kernel classifier whose scores have like means in
 * the two domains, and vary little between neighbours.
 *
 *     minimise  |R (Y - K B)|^2 + eta trace(B' K B) + trace(B' K (lambda M + rho L) K B).
 *
 *   K  n x n        exp(-|z - z'|^2 / 2), for rows z mapped by the geodesic flow, of unit length
 *   Y  n x classes  one-hot labels; R keeps the labelled rows
 *   L  n x n        the normalised Laplacian of the graph of nearest neighbours, by cosine
 *   M  n x n        the discrepancy matrix of solvers/discrepancy.h, with the weight mu on the
 *                   classes and (1 - mu) classes on the whole
 *   B  n x classes  the solution of ((R + lambda M + rho L) K + eta I) B = R Y
 *
 * 1. Guess the target's classes by the nearest labelled row.
 * 2. Set mu = dc / (dc + d).  Here d = 2 (1 - 2 error) for a linear classifier that tells the
 *    domains apart, and dc is its mean over the classes.
 * 3. Solve for B, guess anew from K B, and return to 2.
 *
 * Only M changes, and it has rank classes + 1.  So the rest of the system is factorised once, and
 * a round is a correction by Woodbury's identity.
 *
 * Departures from the paper, where we follow the authors' program (MEDA.m and estimate_mu.m in
 * github.com/jindongwang/transferlearning, commit 5e58316).
 *   - The whole domains weigh (1 - mu) classes, and M is scaled to unit Frobenius norm.
 *   - dc is the mean over the classes, and not their sum.
 *
 * Departures from that program.
 *   - It compares each source class with the target rows guessed to be of the first class.  We
 *     compare like classes, as the paper says, and skip a class that either domain lacks.
 *   - It tells the domains apart by a support vector machine, before the rows are brought to unit
 *     length.  We use least squares, after.  A negative distance counts as 0.
 *   - Its lambda is 1 unless given.  Ours is the 10 that its comments name.
 *   - A negative cosine is no edge of the graph.
 *   - The rounds end once the guesses repeat.
 *   - Labelled target rows keep their labels, and several sources are pooled.
 *
 * Wang, Feng, Chen, Yu, Huang and Yu, "Visual domain adaptation with manifold embedded distribution
 * alignment", ACM Multimedia, 2018. */
#include "core/labels.h"
#include "core/limits.h"
#include "core/linalg.h"
#include "core/progress.h"
#include "features/kernel.h"
#include "learners/mapped.h"
#include "solvers/discrepancy.h"
#include "solvers/grassmann.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

enum { USUAL_DIM = 20 }; /* the authors' */

/* The customary penalty of 1 / n beside the mean loss, for rows of unit length. */
#define DOMAIN_RIDGE 1.0

static const dadl_kernel gaussian = {DADL_KERNEL_RBF, 0.5};

/* All rows: the source's, the target's labelled ones, then the rest. */
typedef struct {
    const gsl_matrix *z;
    size_t *y; /* known or guessed */
    size_t source_rows, labelled_rows, classes;
} sample;

/* Edge weights, scaled by the roots of the degrees at both ends, so that L = I - W. */
static gsl_matrix *affinities(dadl_context *cx, const gsl_matrix *z, size_t neighbours)
{
    const size_t n = z->size1;
    gsl_matrix *w = dadl_zeros(cx, n, n);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *cosines = dadl_gram(cx, z);
    neighbours = DADL_MIN(neighbours, n - 1);
    size_t *nearest = DADL_NEW(cx, size_t, neighbours);
    for (size_t i = 0; i < n; i++) {
        DADL_AT(cosines, i, i) = -INFINITY;
        gsl_sort_largest_index(nearest, neighbours, dadl_row(cosines, i), 1, n);
        for (size_t k = 0; k < neighbours; k++) {
            const size_t j = nearest[k];
            DADL_AT(w, i, j) = DADL_AT(w, j, i) = fmax(DADL_AT(cosines, i, j), 0);
        }
    }
    double *factors = DADL_NEW(cx, double, n);
    for (size_t i = 0; i < n; i++) {
        const double degree = cblas_dasum((int)n, dadl_row(w, i), 1);
        factors[i] = degree > 0 ? 1 / sqrt(degree) : 0;
    }
    dadl_scale_rows(w, factors);
    dadl_scale_columns(w, factors);
    dadl_leave(cx, mark);
    return w;
}

/* (R + rho L) K + eta I.  W is sparse, so its product is taken an edge at a time. */
static gsl_matrix *fixed_part(dadl_context *cx, const dadl_model *model, const sample *s,
                              const gsl_matrix *k)
{
    const dadl_mark mark = dadl_enter(cx);
    const size_t n = k->size1;
    const double rho = dadl_real(cx, model, "rho");
    const gsl_matrix *w = affinities(cx, s->z, dadl_integer(cx, model, "neighbours"));
    gsl_matrix *system = dadl_copy(cx, k);
    for (size_t i = 0; i < n; i++) {
        cblas_dscal((int)n, rho + (i < s->labelled_rows), dadl_row(system, i), 1);
        for (size_t j = 0; j < n; j++) {
            if (DADL_AT(w, i, j) > 0) {
                cblas_daxpy((int)n, -rho * DADL_AT(w, i, j), dadl_row(k, j), 1, dadl_row(system, i),
                            1);
            }
        }
    }
    dadl_add_diagonal(system, dadl_real(cx, model, "eta"));
    return dadl_keep(cx, mark, system);
}

/* The proxy A-distance between two sets of rows, from 0 to 2. */
static double distance(dadl_context *cx, const gsl_matrix *a, const gsl_matrix *b)
{
    const gsl_matrix *x = dadl_centred(cx, dadl_stack(cx, a, b));
    gsl_matrix *side = dadl_zeros(cx, x->size1, 1);
    for (size_t i = 0; i < x->size1; i++) {
        side->data[i] = i < a->size1 ? 1 : -1;
    }
    gsl_matrix *scatter = dadl_scatter(cx, x);
    dadl_add_diagonal(scatter, DOMAIN_RIDGE);
    gsl_matrix *fitted =
        dadl_mul(cx, x, dadl_solve_definite(cx, scatter, dadl_mul_tn(cx, x, side)));
    dadl_add_row(cx, fitted, 1, dadl_mean_row(cx, side));
    double errors = 0;
    for (size_t i = 0; i < x->size1; i++) {
        errors += fitted->data[i] * side->data[i] <= 0;
    }
    return fmax(2 - 4 * errors / (double)x->size1, 0);
}

static double choose_mu(dadl_context *cx, const sample *s)
{
    const gsl_matrix *source = dadl_rows(cx, s->z, 0, s->source_rows);
    const gsl_matrix *target = dadl_rows(cx, s->z, s->source_rows, s->z->size1 - s->source_rows);
    double sum = 0;
    double shared = 0;
    for (size_t c = 0; c < s->classes; c++) {
        const dadl_mark mark = dadl_enter(cx);
        const gsl_matrix *a = dadl_class_rows(cx, source, s->y, c);
        const gsl_matrix *b = dadl_class_rows(cx, target, s->y + s->source_rows, c);
        if (a->size1 > 0 && b->size1 > 0) {
            sum += distance(cx, a, b);
            shared++;
        }
        dadl_leave(cx, mark);
    }
    return sum > 0 ? sum / (sum + shared * distance(cx, source, target)) : 0;
}

/* Takes the unlabelled rows' best classes as their guesses, and says whether any changed. */
static bool guess(dadl_context *cx, const sample *s, const gsl_matrix *scores)
{
    const size_t *y = dadl_best(cx, scores);
    const bool changed = memcmp(s->y + s->labelled_rows, y, scores->size1 * sizeof *y) != 0;
    memcpy(s->y + s->labelled_rows, y, scores->size1 * sizeof *y);
    return changed;
}

static const gsl_matrix *learn(dadl_context *cx, dadl_model *model, const sample *s)
{
    const size_t n = s->z->size1;
    const gsl_matrix *k = dadl_kernel_matrix(cx, gaussian, s->z, s->z);
    const dadl_lu fixed = dadl_lu_of(cx, fixed_part(cx, model, s, k));
    const gsl_matrix *identity = dadl_identity(cx, n);
    gsl_matrix *labels = dadl_one_hot(cx, s->y, n, s->classes);
    dadl_scale(dadl_rows(cx, labels, s->labelled_rows, n - s->labelled_rows), 0);
    const gsl_matrix *unaligned = dadl_lu_solve(cx, fixed, labels);
    const size_t rounds = dadl_integer(cx, model, "rounds");
    gsl_matrix *weights = dadl_copy(cx, unaligned);
    bool moving = true;
    for (size_t round = 0; round < rounds && moving; round++) {
        dadl_advance(cx, "aligning", round, rounds);
        const dadl_mark mark = dadl_enter(cx);
        const double mu = choose_mu(cx, s);
        const dadl_discrepancy m = {s->source_rows, (1 - mu) * (double)s->classes, mu, s->y,
                                    s->classes};
        gsl_matrix *e = dadl_mean_gaps(cx, &m, identity); /* lambda M = E'E */
        dadl_scale(e, sqrt(dadl_real(cx, model, "lambda")));
        const gsl_matrix *ek = dadl_mul(cx, e, k);
        const gsl_matrix *solved = dadl_lu_solve(cx, fixed, dadl_transpose(cx, e));
        gsl_matrix *inner = dadl_mul(cx, ek, solved);
        dadl_add_diagonal(inner, 1);
        gsl_matrix *b = dadl_copy(cx, unaligned);
        dadl_gemm(cx, "NN", -1, solved, dadl_solve(cx, inner, dadl_mul(cx, ek, unaligned)), 1, b);
        dadl_assign(cx, weights, b);
        dadl_record(cx, model, "mu", mu);
        const gsl_matrix *unknown = dadl_rows(cx, k, s->labelled_rows, n - s->labelled_rows);
        moving =
            guess(cx, s, dadl_rule_out_unseen(cx, model->class_counts, dadl_mul(cx, unknown, b)));
        dadl_leave(cx, mark);
    }
    return dadl_transpose(cx, weights);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const gsl_matrix *unlabelled = dadl_target(problem)->unlabelled;
    const size_t known = labelled.x->size1;
    const size_t n = known + unlabelled->size1;
    dadl_require_copies(cx, "a kernel matrix", 4, n, n, "use fewer rows, or jda");
    const gsl_matrix *x = dadl_stack(cx, labelled.x, unlabelled);
    const size_t ns = known - dadl_target(problem)->x->size1;
    const size_t dim = dadl_decide_integer(cx, model, "dim", DADL_MIN(USUAL_DIM, x->size2));
    dadl_map *flow = DADL_NEW(cx, dadl_map, 1);
    *flow = (dadl_map){
        .axes = dadl_flow_between(cx, dadl_rows(cx, x, 0, ns), dadl_rows(cx, x, ns, n - ns), dim),
        .unit_length = true};
    const sample s = {dadl_apply_map(cx, flow, x), DADL_NEW(cx, size_t, n), ns, known,
                      problem->classes};
    memcpy(s.y, labelled.y, known * sizeof *s.y);
    guess(cx, &s,
          dadl_nearest(cx, dadl_rows(cx, s.z, 0, known), s.y, s.classes,
                       dadl_rows(cx, s.z, known, n - known)));
    const dadl_map function = {.axes = learn(cx, model, &s), .anchors = s.z, .kernel = gaussian};
    dadl_end_with(model, (dadl_mapped){flow, 1, .learner.ridge = function});
}

static const dadl_parameter parameters[] = {
    {"dim", DADL_INTEGER, "auto", 1, 10000, NULL,
     "dimension of the subspaces that the flow joins; auto: the features, at most 20"},
    {"lambda", DADL_REAL, "10", 0, 1e6, NULL, "weight of the discrepancy between the domains"},
    {"rho", DADL_REAL, "1", 0, 1e6, NULL, "weight of the differences between neighbours"},
    {"eta", DADL_REAL, "0.1", 1e-6, 1e6, NULL, "weight of the classifier's squared norm"},
    {"neighbours", DADL_INTEGER, "10", 1, 1000, NULL, "of each row in the graph"},
    {"rounds", DADL_INTEGER, "10", 1, 1000, NULL, "most rounds of solving and guessing"},
    {0},
};

const dadl_method dadl_method_meda = {
    .name = "meda",
    .summary =
        "a kernel classifier on the geodesic flow, aligned in its means and smooth on a graph",
    .citation = "Wang, Feng, Chen, Yu, Huang and Yu, ACM Multimedia 2018",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_MAPPED_METHOD,
};
