/* A row is weighted as in text retrieval: the root of each count, times the logarithm of how rare
 * its column is, at unit length (Salton and Buckley, 1988).  Its features are then
 *
 *   - the logits of a logistic regression, which keep what rare words say of the classes;
 *   - its coordinates on the leading singular vectors of the rows of all domains, which keep what
 *     the labels have not shown, for the target's own labels to use
 *     (Deerwester et al., "Indexing by latent semantic analysis", 1990).
 *
 * A regression on so many columns knows its own rows by heart.  So a labelled row gets its logits
 * from one that was fitted without its fold, and any other row gets the mean of the folds'. */
#include "features/tf_idf.h"

#include "core/limits.h"
#include "core/linalg.h"
#include "core/progress.h"
#include "data/sample.h"
#include "features/preprocess.h"
#include "solvers/logistic.h"

#include <math.h>

enum {
    FOLDS = 4,   /* more would cost time, and each regression already has three rows in four */
    TOPICS = 16, /* singular vectors; each adds a number for every column to the model */
    PASSES = 4,  /* of subspace iteration, which need only come near their span */
};

/* Rows of unit length need a weak penalty.  On the spam set, 5 gives the same accuracy within a
 * point. */
static const double COST = 30;

static gsl_matrix *rarities(dadl_context *cx, const dadl_sparse *x)
{
    gsl_matrix *rarity = dadl_zeros(cx, 1, x->columns);
    for (size_t k = 0; k < x->starts[x->rows]; k++) {
        rarity->data[x->indices[k]] += x->values[k] != 0;
    }
    for (size_t j = 0; j < x->columns; j++) {
        const double rows = rarity->data[j];
        rarity->data[j] = rows > 0 ? 1 + log((double)x->rows / rows) : 0;
    }
    return rarity;
}

static dadl_sparse *weighted(dadl_context *cx, const gsl_matrix *rarity, const dadl_sparse *counts)
{
    dadl_require_shape(cx, rarity, 1, counts->columns);
    dadl_sparse *x = dadl_sparse_rows(cx, counts, 0, counts->rows);
    dadl_preprocess_sparse(cx, "sqrt", x);
    for (size_t k = 0; k < x->starts[x->rows]; k++) {
        x->values[k] *= rarity->data[x->indices[k]];
    }
    dadl_preprocess_sparse(cx, "unit", x);
    return x;
}

/* Fills `axes`, columns x topics (Halko, Martinsson and Tropp, SIAM Review 2011, algorithm 4.4). */
static void find_topics(dadl_context *cx, gsl_rng *rng, const dadl_sparse *x, gsl_matrix *axes)
{
    const dadl_mark mark = dadl_enter(cx);
    gsl_matrix *scores = dadl_gaussian(cx, rng, x->rows, axes->size2);
    for (size_t pass = 0; pass < PASSES; pass++) {
        const gsl_matrix *basis = dadl_transpose(cx, dadl_svd(cx, scores).left);
        gsl_matrix_set_zero(axes);
        dadl_sparse_add_transposed(cx, axes, x, 0, basis);
        gsl_matrix_set_zero(scores);
        dadl_sparse_add_product(cx, scores, x, 0, axes);
    }
    dadl_leave(cx, mark);
}

/* Fills `mean` with the folds' mean coefficients, and the labelled rows of `logits`. */
static void cross_fit(dadl_context *cx, gsl_rng *rng, const dadl_sparse *x, const dadl_domain *all,
                      gsl_matrix *mean, gsl_matrix *logits)
{
    const uint64_t seed = gsl_rng_get(rng);
    bool *fitted = DADL_NEW(cx, bool, x->rows);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        dadl_advance(cx, "regressing on words", fold, FOLDS);
        const dadl_mark mark = dadl_enter(cx);
        dadl_domain rest = *all;
        const dadl_domain held = dadl_hold_out(cx, dadl_rng(cx, seed), &rest, FOLDS, fold);
        gsl_matrix *w = dadl_sparse_logistic(cx, rest.sparse_x, rest.y, rest.weights, mean->size2,
                                             (dadl_logistic_options){.cost = COST});
        gsl_matrix_set_zero(
            dadl_rows(cx, w, x->columns, 1)); /* the learners find their own biases */
        dadl_add(cx, mean, 1.0 / FOLDS, dadl_rows(cx, w, 0, x->columns));
        const gsl_matrix *found = dadl_sparse_logits(cx, w, held.sparse_x);
        for (size_t i = 0; i < found->size1; i++) {
            const size_t row = (size_t)DADL_AT(held.x, i, 0);
            dadl_assign(cx, dadl_rows(cx, logits, row, 1), dadl_rows(cx, found, i, 1));
            fitted[row] = true;
        }
        dadl_leave(cx, mark);
    }
    for (size_t row = 0; row < x->rows; row++) {
        if (!fitted[row]) {
            gsl_matrix one = {1, logits->size2, logits->tda, dadl_row(logits, row), NULL, 0};
            dadl_sparse_add_product(cx, &one, x, row, mean);
        }
    }
}

dadl_problem dadl_fit_tf_idf(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                             dadl_tf_idf *words)
{
    /* From here on the rows are numbered as they are pooled: the labelled ones first. */
    dadl_domain labelled = dadl_pool_all(cx, problem);
    const dadl_sparse *counts = dadl_domain_rows(cx, &labelled).sparse;
    const size_t classes = problem->classes;
    const size_t topics = DADL_MIN(TOPICS, counts->rows);
    dadl_require_copies(cx, "a table of coefficients", 3, counts->columns, classes + topics,
                        "use fewer features or classes");
    gsl_matrix *features = dadl_zeros(cx, counts->rows, classes + topics);
    gsl_matrix *map = dadl_zeros(cx, counts->columns, classes + topics);
    *words = (dadl_tf_idf){rarities(cx, counts), map};
    const dadl_mark mark = dadl_enter(cx);
    const dadl_sparse *x = weighted(cx, words->rarity, counts);
    gsl_matrix *axes = dadl_columns(cx, map, classes, topics);
    find_topics(cx, rng, x, axes);
    dadl_sparse_add_product(cx, dadl_columns(cx, features, classes, topics), x, 0, axes);
    gsl_matrix *numbers = dadl_zeros(cx, labelled.x->size1, 1);
    for (size_t i = 0; i < numbers->size1; i++) {
        numbers->data[i] = (double)i;
    }
    labelled.x = numbers;
    labelled.sparse_x = dadl_sparse_rows(cx, x, 0, numbers->size1);
    cross_fit(cx, rng, x, &labelled, dadl_columns(cx, map, 0, classes),
              dadl_columns(cx, features, 0, classes));
    size_t next[2] = {0, numbers->size1}; /* labelled row, and unlabelled one */
    dadl_leave(cx, mark);

    dadl_domain *domains = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    for (size_t d = 0; d <= problem->sources; d++) {
        domains[d] = problem->domains[d];
        domains[d].x = dadl_rows(cx, features, next[0], domains[d].x->size1);
        domains[d].unlabelled = dadl_rows(cx, features, next[1], domains[d].unlabelled->size1);
        domains[d].sparse_x = domains[d].sparse_unlabelled = NULL;
        next[0] += domains[d].x->size1;
        next[1] += domains[d].unlabelled->size1;
    }
    dadl_problem dense = *problem;
    dense.domains = domains;
    return dense;
}

gsl_matrix *dadl_tf_idf_features(dadl_context *cx, const dadl_tf_idf *words, const dadl_sparse *x)
{
    gsl_matrix *features = dadl_zeros(cx, x->rows, words->map->size2);
    dadl_sparse_add_product(cx, features, weighted(cx, words->rarity, x), 0, words->map);
    return features;
}

void dadl_archive_tf_idf(const dadl_archive *a, dadl_tf_idf *words)
{
    dadl_archive_matrix(a, "word_map", &words->map);
    dadl_archive_shaped(a, "word_rarity", &words->rarity, 1, words->map->size1);
}
