/* What grown trees say of rows.
 *
 * The nodes are rows of three numbers, each tree in preorder:
 *
 *     a tree's head    its number of rows, the head included; 0; 0
 *     a split          column; threshold; how many rows further on its right child is
 *     a leaf's class   -1 - class; its share; 1 if the next row belongs to this leaf too, else 0
 *
 * In regression there is one class, whose share is the mean response.  The left child, for values
 * up to the threshold, follows its parent. */
#ifndef DADL_SOLVERS_TREES_H
#define DADL_SOLVERS_TREES_H

#include "core/matrix.h"

/* For each of the listed rows of x, adds the shares of its leaf in one tree to its row of `sums`.
 */
void dadl_add_leaves(dadl_context *cx, const gsl_matrix *tree, const gsl_matrix *x,
                     const size_t *rows, size_t count, gsl_matrix *sums);

/* rows x classes: the mean over the trees of the class shares in a row's leaf; some are 0.  The
 * nodes may come from a file: each is checked before it is used, and a bad one is a failure. */
gsl_matrix *dadl_forest_probabilities(dadl_context *cx, const gsl_matrix *nodes, size_t classes,
                                      const gsl_matrix *x);

#endif
