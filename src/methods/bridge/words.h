/* Bridge on wide sparse rows, such as word counts: a linear map to a few dense features, on which
 * all the stages then run as usual. */
#ifndef DADL_METHODS_BRIDGE_WORDS_H
#define DADL_METHODS_BRIDGE_WORDS_H

#include "core/bundle.h"
#include "core/random.h"
#include "data/problem.h"

/* Learns the map from a sparse problem, keeps it in `parts`, and returns the dense problem. */
dadl_problem dadl_condense_words(dadl_context *cx, gsl_rng *rng, dadl_bundle *parts,
                                 const dadl_problem *problem);

/* The features of later rows. */
gsl_matrix *dadl_word_features(dadl_context *cx, const dadl_bundle *parts, const dadl_sparse *x);

#endif
