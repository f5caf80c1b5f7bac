/* Choosing parameters from a grid, without test labels. */
#ifndef DADL_EVAL_SEARCH_H
#define DADL_EVAL_SEARCH_H

#include "eval/metrics.h"
#include "eval/scorers.h"

/* A parameter and the values to try. */
typedef struct {
    const char *name;
    const char *const *values;
    size_t count;
} dadl_axis;

enum { DADL_MAX_GRID_POINTS = 10000 };

/* Sets the best point of the grid on an untrained model, and leaves a note "search" on what was
 * chosen and how.  Points are judged by the scorer, and by the criterion if that scorer has folds.
 * Of equal points, the one that ranks the true classes higher wins,
 * and then the one listed first.  A point at which training fails is passed over, unless all do.
 * With no axes it does nothing. */
void dadl_search(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                 const dadl_axis *axes, size_t count, dadl_criterion criterion, dadl_scorer scorer,
                 uint64_t seed);

#endif
