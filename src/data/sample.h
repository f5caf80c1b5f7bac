/* Parts of a problem, drawn so that each class keeps its share. */
#ifndef DADL_DATA_SAMPLE_H
#define DADL_DATA_SAMPLE_H

#include "core/random.h"
#include "data/problem.h"

/* The fold of each labelled row: groups are dealt whole, class by class.  Unless `all`, a group
 * that is alone in a class gets none, which is `folds`. */
size_t *dadl_deal_folds(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain, size_t folds,
                        bool all);

/* Takes one such fold out of a domain, and returns it; what is alone in its class stays. Generators
 * in the same state give parts that do not overlap. */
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
