/* Which method to use, judged by cross-validation.  A score is in the metric of the folds'
 * criterion. */
#ifndef DADL_EVAL_RANKING_H
#define DADL_EVAL_RANKING_H

#include "eval/folds.h"
#include "eval/stats.h"

/* Of a candidate that has answers.  Without folds, only `agreement` is set. */
typedef struct {
    const dadl_candidate *candidate;
    double agreement; /* the share of the baseline's answers that are its own too */
    dadl_interval score;
    dadl_interval metrics[DADL_METRICS]; /* only the score and the accuracy have bounds */
    dadl_interval gain;  /* over the baseline, and above 0 if it is better; p is one-sided, and
                            allows for all that were tried */
    const double *parts; /* independent measurements of its merit: by group of rows, or by source */
} dadl_ranked;

/* With every figure NAN. */
dadl_ranked dadl_unmeasured(const dadl_candidate *candidate);

typedef struct {
    dadl_ranked *ranked; /* best first; without folds, in the candidates' order */
    size_t count, parts;
    const dadl_ranked *baseline; /* the default, or else the best; NULL if count is 0 */
    const dadl_candidate *recommended;
    dadl_interval expected; /* its score, less the luck of being picked; NAN if not measured */
    size_t commonest;       /* the class of most judged rows, */
    double commonest_share; /* and so the accuracy of always answering it */

    /* Whether adapting helps.  Both are NULL unless both kinds were ranked. */
    const dadl_ranked *adapter; /* the recommended one, or else the best that adapts */
    const dadl_ranked *control; /* the best that does not */
    double adapting_chance;     /* of such a lead by luck, allowing for the choice of adapter */
} dadl_ranking;

/* A lead replaces the default if luck alone would give the best of the others one as clear less
 * often than this.  Of 0.05, 0.1, 0.2, 0.35 and 0.5, 0.2 gained most from 100 labels on the open
 * field sets, with other splits than the spec's.  Labels picked by class do not measure the
 * target's accuracy; there it lost half a point, and the strong level lost nothing.  Nor do sources
 * that stand in for the target, so that level holds for them too. */
#define DADL_REAL_EVIDENCE 0.2
#define DADL_STRONG_EVIDENCE 0.05

/* `preferred` is the candidate of the default method, or NULL.  It is recommended, even if it was
 * late, unless another beats it on real evidence and, if that is in accuracy, with no less balanced
 * accuracy.  A constant candidate is recommended only if there is no other.  Fails if no candidate
 * can take the problem.
 */
dadl_ranking dadl_rank(dadl_context *cx, const dadl_folds *cv, const dadl_candidate *candidates,
                       size_t count, const dadl_candidate *preferred);

#endif
