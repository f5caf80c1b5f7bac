/* A forest, kept in a model as `trees`.  Its scores are the logarithms of its votes. */
#ifndef DADL_LEARNERS_FOREST_H
#define DADL_LEARNERS_FOREST_H

#include "model/method.h"
#include "solvers/forest.h"

/* The most rows that a tree draws unless told otherwise.  A tree can need 48 bytes a row, so this
 * keeps 100 trees under 250 MB. */
enum { DADL_FOREST_DRAWS = 50000 };

/* Leaves a note if trees draw fewer rows than there are. */
void dadl_forest_store(dadl_context *cx, dadl_model *model, gsl_rng *rng, dadl_domain training,
                       dadl_forest_options options);
gsl_matrix *dadl_forest_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

#endif
