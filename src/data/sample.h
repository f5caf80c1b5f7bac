/* Parts of a problem, drawn so that each class keeps its share. */
#ifndef DADL_DATA_SAMPLE_H
#define DADL_DATA_SAMPLE_H

#include "core/random.h"
#include "data/problem.h"

/* Takes one of `folds` stratified parts out of a domain's labelled rows, and returns it.  A row
 * that is alone in its class stays.  Generators in the same state give parts that do not overlap.
 */
dadl_domain dadl_hold_out(dadl_context *cx, gsl_rng *rng, dadl_domain *domain, size_t folds,
                          size_t fold);

/* `most` rows drawn without replacement, in their order; all rows if there are no more. */
dadl_rowset dadl_rowset_sample(dadl_context *cx, gsl_rng *rng, dadl_rowset x, size_t most);

/* A domain, or each domain of a problem, with about `most` labelled rows at most, and as many
 * unlabelled ones.  A class keeps two rows if it has them.  What is small enough is not copied. */
dadl_domain dadl_thinned_domain(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                                size_t most);
dadl_problem dadl_thinned(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem, size_t most);

/* For a learner that takes no weights: as many labelled rows, drawn in proportion to theirs. */
dadl_domain dadl_unweighted(dadl_context *cx, gsl_rng *rng, dadl_domain domain);

#endif
