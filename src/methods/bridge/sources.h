/* Which sources get experts of their own. */
#ifndef DADL_METHODS_BRIDGE_SOURCES_H
#define DADL_METHODS_BRIDGE_SOURCES_H

#include "data/problem.h"

/* Each costs time at every prediction, and a weight to learn. */
enum { DADL_MOST_SEPARATE_SOURCES = 8 };

/* For each source, the one whose experts learn from its rows: itself, as a rule.  Experts cannot
 * speak against a class that they have not seen, so a source with the target's features is pooled
 * with the largest if it has fewer than two rows of a class that another has, or is not among the
 * largest few. */
size_t *dadl_source_leaders(dadl_context *cx, const dadl_problem *problem);

/* The rows of all the sources that have this leader. */
dadl_domain dadl_led_by(dadl_context *cx, const dadl_problem *problem, const size_t *leaders,
                        size_t leader);

static inline bool dadl_is_like_target(const dadl_problem *problem, size_t source)
{
    return dadl_width(problem, source) == dadl_width(problem, problem->sources);
}

#endif
