/* Random forests and extremely randomised trees, for classes or numbers, with weighted rows. */
#ifndef DADL_SOLVERS_FOREST_H
#define DADL_SOLVERS_FOREST_H

#include "core/random.h"
#include "solvers/trees.h"

/* A zero means the default, which is scikit-learn's. */
typedef struct {
    size_t trees;         /* 100 */
    size_t tries;         /* columns tried at a split; the root of their number */
    size_t leaf;          /* fewest distinct rows in a leaf; 1 */
    size_t draws;         /* rows drawn, with replacement, for a tree; as many as there are */
    const double *values; /* in regression, whose rows are all of class 0: their responses */
    bool extreme;         /* one random threshold a column, in place of the best */
    bool all_rows;        /* no drawing: each tree gets every row, so that none is out of bag */
    bool out_of_bag;      /* whether to compute the result's `out_of_bag` */

    /* NULL, or unlabelled rows, which put in order any columns that the labelled ones do not. */
    const gsl_matrix *others;
} dadl_forest_options;

typedef struct {
    /* All the trees, as one matrix of three columns; trees.h gives the layout. */
    gsl_matrix *nodes;
    /* If asked for, rows x classes: each training row's probabilities from the trees that did not
     * draw it.  A row that every tree drew gets the classes' shares. */
    gsl_matrix *out_of_bag;
} dadl_forest;

/* `weights` may be NULL. */
dadl_forest dadl_grow_forest(dadl_context *cx, gsl_rng *rng, const gsl_matrix *x, const size_t *y,
                             const double *weights, size_t classes, dadl_forest_options options);

#endif
