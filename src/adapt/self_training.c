/* With F_0 the log-likelihood ratios at the start and P the probabilities, a round finds
 *
 *     T = the first P, but one-hot for IDL's supportive samples: each class's surest, ever more
 *     V = each row's fit to T by kernel ridge, left out so that it cannot vote for itself
 *     F = (1 - vote) F_0 + vote V                 V is brought to the size of F_0
 *     G minimises (1 - smoothing) |G - F|^2 + smoothing (the roughness of G on the graph)
 *     P = softmax(G + log priors + b)             b balances the classes: solvers/shares.h
 *
 * The first round has no T.  F_0 enters every round, so that errors cannot feed on themselves.  In
 * the end the same regression is fitted to the change, so that a new row needs no other. */
#include "adapt/self_training.h"

#include "adapt/ensemble.h"
#include "core/labels.h"
#include "core/progress.h"
#include "data/sample.h"
#include "solvers/graph.h"
#include "solvers/pca.h"
#include "solvers/shares.h"

#include <math.h>

enum {
    NEIGHBOURS = 5,   /* 3 and 10 do as well */
    AXES_A_CLASS = 3, /* neighbours are sought on the leading principal axes, */
    FEWEST_AXES = 30, /* which leaves noise out, */
    AXES_ROWS = 1000, /* of this many rows; rough axes lose a point on images */
    REFITS = 3,       /* of the change, each to what the last left */
    HOPS = 8,         /* enough for the smoothing to settle */
};

static dadl_graph graph_of(dadl_context *cx, gsl_rng *rng, const gsl_matrix *z, size_t classes)
{
    const size_t count = DADL_MIN(NEIGHBOURS, z->size1 / (2 * classes));
    gsl_matrix *x = dadl_on_sphere(cx, z, 1);
    const size_t wanted = DADL_MAX(AXES_A_CLASS * classes, FEWEST_AXES);
    if (count > 0 && x->size2 > wanted) {
        const gsl_matrix *axes =
            dadl_pca(cx, dadl_sample_rows(cx, rng, x, AXES_ROWS), wanted).vectors;
        x = dadl_centred(cx, dadl_mul_nt(cx, x, axes));
        dadl_unit_rows(x);
    }
    return dadl_graph_new(cx, x, count, rng);
}

gsl_matrix *dadl_neighbour_votes(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                                 size_t classes)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_graph graph = graph_of(cx, rng, domain->x, classes);
    gsl_matrix *y = dadl_one_hot(cx, domain->y, domain->x->size1, classes);
    dadl_scale(y, graph.neighbours > 0);
    return dadl_keep(cx, mark, dadl_neighbour_mean(cx, &graph, y));
}

gsl_matrix *dadl_supportive(dadl_context *cx, const gsl_matrix *p, const gsl_matrix *rest,
                            double share)
{
    gsl_matrix *t = dadl_copy(cx, rest);
    const size_t *best = dadl_best(cx, p);
    const size_t *sizes = dadl_class_counts(cx, best, p->size1, p->size2);
    size_t *taken = DADL_NEW(cx, size_t, p->size2);
    double *sureness = DADL_NEW(cx, double, p->size1);
    for (size_t i = 0; i < p->size1; i++) {
        sureness[i] = (double)(float)DADL_AT(p, i, best[i]); /* so that equal rows tie */
    }
    const size_t *order = dadl_argsort(cx, sureness, p->size1);
    for (size_t k = 0; k < p->size1; k++) {
        const size_t i = order[k];
        if ((double)taken[best[i]]++ < share * (double)sizes[best[i]]) {
            for (size_t c = 0; c < p->size2; c++) {
                DADL_AT(t, i, c) = c == best[i];
            }
        }
    }
    return t;
}

static gsl_matrix *unlabelled(dadl_context *cx, const dadl_self_training *s, const gsl_matrix *f)
{
    return dadl_rows(cx, f, s->labelled, f->size1 - s->labelled);
}

/* Scales F in place so that the rows of its `part` have this mean squared length. */
static gsl_matrix *resized(gsl_matrix *f, const gsl_matrix *part, double size)
{
    const double energy = dadl_norm2(part);
    dadl_scale(f, energy > 0 ? sqrt(size * (double)part->size1 / energy) : 0);
    return f;
}

static gsl_matrix *probabilities(dadl_context *cx, const gsl_matrix *f, const gsl_matrix *priors)
{
    gsl_matrix *p = dadl_copy(cx, f);
    dadl_add_row(cx, p, 1, dadl_log_shares(cx, priors));
    dadl_softmax(p, 1);
    return p;
}

/* How far the priors may be imposed on probabilities P, from 0 to 1.  Imposing them moves some
 * share m of the rows to another class, and P itself expects a share e to be wrong.  If m exceeds
 * e, the priors are what is wrong, so this is 1 - (m / e)^2.  At most, they weigh as much as there
 * are free ones: C - 1 against the rows' 1. */
static double credible(dadl_context *cx, const gsl_matrix *p, const gsl_matrix *priors)
{
    const size_t *best = dadl_best(cx, p);
    double errors = 0;
    for (size_t i = 0; i < p->size1; i++) {
        errors += (1 - DADL_AT(p, i, best[i])) / (double)p->size1;
    }
    const double moves = dadl_total_variation(dadl_mean_row(cx, p)->data, priors->data, p->size2);
    return moves < errors ? (1 - pow(moves / errors, 2)) * (1 - 1 / (double)p->size2) : 0;
}

dadl_regression dadl_self_train(dadl_context *cx, gsl_rng *rng, const dadl_self_training *s)
{
    const size_t classes = s->start->size2;
    const dadl_graph graph = graph_of(cx, rng, s->z, classes);
    dadl_design design = dadl_kernel_design(cx, s->z, NULL, s->landmarks, s->penalty);
    const gsl_matrix *start = dadl_contrasts(cx, s->start);
    const double size = dadl_norm2(unlabelled(cx, s, start)) / (double)(start->size1 - s->labelled);
    const gsl_matrix *labels = dadl_one_hot(cx, s->y, s->labelled, classes);
    gsl_matrix *truth = dadl_contrasts(cx, labels);
    resized(truth, truth, size);
    gsl_matrix *end = dadl_ridge_left_out(cx, &design.ridge, start); /* finds the leverages */
    gsl_matrix *p = probabilities(cx, unlabelled(cx, s, start), s->priors);
    const gsl_matrix *first = dadl_copy(cx, p);
    const double balance = credible(cx, first, s->priors);
    // [bridge-rounds]
    for (size_t round = 0; round < s->rounds; round++) {
        dadl_advance(cx, "self-training", round, s->rounds);
        const dadl_mark mark = dadl_enter(cx);
        gsl_matrix *f = dadl_copy(cx, start);
        if (round > 0) {
            const double share = (double)round / (double)(s->rounds - 1);
            gsl_matrix *t = dadl_stack(cx, labels, dadl_supportive(cx, p, first, share));
            dadl_add_row(cx, t, -1, s->priors);
            gsl_matrix *v = dadl_ridge_left_out(cx, &design.ridge, t);
            dadl_scale(f, 1 - s->vote);
            dadl_add(cx, f, s->vote, resized(v, unlabelled(cx, s, v), size));
        }
        dadl_assign(cx, dadl_rows(cx, f, 0, s->labelled), truth);
        gsl_matrix *g = dadl_diffuse(cx, &graph, f, s->smoothing, HOPS);
        dadl_assign(cx, end, resized(g, unlabelled(cx, s, g), size));
        dadl_assign(cx, p, probabilities(cx, unlabelled(cx, s, end), s->priors));
        dadl_add_row(cx, end, 1, dadl_balance(cx, p, NULL, s->priors, balance));
        dadl_leave(cx, mark);
    }
    // [/bridge-rounds]

    /* Adding what a fit leaves, and fitting again, keeps closer to the change than one ridge would.
     */
    const gsl_matrix *change = dadl_contrasts(cx, dadl_difference(cx, end, start));
    gsl_matrix *asked = dadl_copy(cx, change);
    for (size_t k = 0; k < REFITS; k++) {
        dadl_add(cx, asked, -1, dadl_ridge_fitted(cx, &design.ridge, asked));
        dadl_add(cx, asked, 1, change);
    }
    return dadl_regress(cx, &design, asked);
}
