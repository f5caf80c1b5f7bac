/* All that a method may see: labelled and unlabelled rows of some sources and one target. */
#ifndef DADL_DATA_PROBLEM_H
#define DADL_DATA_PROBLEM_H

#include "core/sparse.h"

typedef struct {
    const gsl_matrix *x;          /* labelled rows; the target may have none */
    const size_t *y;              /* their classes, in any order */
    const gsl_matrix *unlabelled; /* may have no rows, but is never NULL */
    const double *weights;        /* of the labelled rows, none negative; NULL if all are 1 */
} dadl_domain;

typedef struct {
    const dadl_domain *domains; /* the sources, then the target */
    size_t sources;             /* at least 1 */
    size_t classes;             /* a domain need not have them all */
    bool histograms;            /* set by dadl_train(): whether the raw rows were histograms */
    const double *shares;       /* the target's class shares, which sum to 1; NULL if unknown */

    /* NULL for dense rows.  Otherwise all the rows of all the domains are here, and each `x` and
     * `unlabelled` is one column of row numbers, so that it is split and sampled in the same way.
     */
    const dadl_sparse *sparse;
} dadl_problem;

static inline const dadl_domain *dadl_target(const dadl_problem *problem)
{
    return &problem->domains[problem->sources];
}

/* The sources as one domain; the sources and the target as one.  Widths must be equal.  The
 * result may share memory with the problem. */
dadl_domain dadl_pool_sources(dadl_context *cx, const dadl_problem *problem);
dadl_domain dadl_pool_all(dadl_context *cx, const dadl_problem *problem);

/* A domain's labelled rows, then its unlabelled ones. */
gsl_matrix *dadl_all_rows(dadl_context *cx, const dadl_domain *domain);

/* A domain with only some of its labelled rows: those listed; those whose flag is `wanted`. */
dadl_domain dadl_pick_labelled(dadl_context *cx, const dadl_domain *domain, const size_t *rows,
                               size_t count);
dadl_domain dadl_flagged(dadl_context *cx, const dadl_domain *domain, const bool *flags,
                         bool wanted);
gsl_matrix *dadl_flagged_rows(dadl_context *cx, const gsl_matrix *x, const bool *flags,
                              bool wanted);

/* Takes the flagged rows out of a domain, and returns them. */
dadl_domain dadl_take_labelled(dadl_context *cx, dadl_domain *domain, const bool *flags);

/* Matches labelled rows across two domains: the k-th row of a class in `a` with the k-th row of
 * that class in `b`, while both last.  Rows that show the same thing in both domains therefore
 * pair up if they come in the same order.  Row i of pair[0] and of pair[1] are a pair. */
void dadl_pair_up(dadl_context *cx, const dadl_domain *a, const dadl_domain *b, size_t classes,
                  dadl_domain pair[2]);

/* The number of features of a domain, dense or sparse. */
size_t dadl_width(const dadl_problem *problem, size_t domain);

/* The rows of a sparse problem that a column of row numbers names. */
dadl_sparse *dadl_numbered_rows(dadl_context *cx, const dadl_sparse *all,
                                const gsl_matrix *numbers);

/* The problem with dense rows; itself if it has them.  Refuses one that would be too large. */
dadl_problem dadl_densified(dadl_context *cx, const dadl_problem *problem);

#endif
