/* Rows drawn from a problem, so that advice costs the same however large the files are. */
#ifndef DADL_DIAGNOSE_DRAW_H
#define DADL_DIAGNOSE_DRAW_H

#include "core/random.h"
#include "data/problem.h"

/* At most `most` rows, labelled or not, in random order: of a domain; and of the sources that have
 * the target's features, which may be none. */
dadl_rowset dadl_draw_rows(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t most);
dadl_rowset dadl_draw_sources(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem,
                              size_t most);

#endif
