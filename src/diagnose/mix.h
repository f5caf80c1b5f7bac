/* Estimates of a target's class shares. */
#ifndef DADL_DIAGNOSE_MIX_H
#define DADL_DIAGNOSE_MIX_H

#include "model/model.h"

/* Of the target's class shares.  The cautious one is the mean of the model's probabilities, which
 * understates a change.  The likeliest follows a change further, but can take a shift of the
 * features for one. */
typedef struct {
    const double *likeliest, *cautious;
} dadl_share_estimates;

/* Of the target's unlabelled rows.  Both are the labels' shares if it has none; and the shares of
 * the trained model's answers, unless it gives probabilities and keeps the `shares` that they
 * assume. */
dadl_share_estimates dadl_target_shares(dadl_context *cx, const dadl_model *model,
                                        const dadl_problem *problem);

/* The share of rows that would have to change class to turn one mix into the other. */
double dadl_mix_distance(const double *a, const double *b, size_t classes);

#endif
