/* All that a method may see: labelled and unlabelled rows of source and target domains. */
#ifndef DADL_DATA_PROBLEM_H
#define DADL_DATA_PROBLEM_H

#include "data/rowset.h"

typedef struct {
    const gsl_matrix *x;          /* labelled rows; a target may have none */
    const size_t *y;              /* their classes, in any order */
    const gsl_matrix *unlabelled; /* may have no rows, but is never NULL */

    /* Of the labelled rows.  Each may be NULL. */
    const double *weights; /* none is negative; the usual one is 1 */
    const double *values;  /* the responses, where they are numbers */
    const size_t *groups;  /* rows with one number are of one patient or unit, in any domain */

    /* NULL, or the two sets of rows in sparse form, as in a dadl_rowset. */
    const dadl_sparse *sparse_x, *sparse_unlabelled;
} dadl_domain;

/* Samples that were measured in both domains: row i of each is one sample.  They are never
 * preprocessed. */
typedef struct {
    const gsl_matrix *source, *target;
} dadl_standards;

typedef struct {
    const dadl_domain *domains; /* the sources, then the targets; all dense, or all sparse */
    size_t sources;             /* at least 1 */
    size_t classes;             /* a domain need not have them all; 1 in regression */
    bool histograms;            /* set by dadl_train(): whether the raw rows were histograms */
    const double *shares;       /* the target's class priors, which sum to 1; NULL if unknown */
    bool categories;            /* whether some features indicate categories */
    size_t more_targets;        /* after the first; a method is given one at a time */
    const dadl_standards *standards; /* NULL, or for each target */
    bool reversible;                 /* whether to choose only preprocessing that can be undone */
} dadl_problem;

/* In regression all labelled rows are of one class, and have `values`.  So whatever draws, holds
 * out or pools rows serves both kinds of problem, and scores have one column: the predicted value.
 */
static inline bool dadl_is_regression(size_t classes)
{
    return classes == 1;
}

static inline const dadl_domain *dadl_target(const dadl_problem *problem)
{
    return &problem->domains[problem->sources];
}

static inline dadl_rowset dadl_labelled_rows(const dadl_domain *domain)
{
    return (dadl_rowset){domain->x, domain->sparse_x};
}

static inline dadl_rowset dadl_unlabelled_rows(const dadl_domain *domain)
{
    return (dadl_rowset){domain->unlabelled, domain->sparse_unlabelled};
}

static inline void dadl_set_unlabelled(dadl_domain *domain, dadl_rowset rows)
{
    domain->unlabelled = rows.dense;
    domain->sparse_unlabelled = rows.sparse;
}

static inline size_t dadl_row_count(const dadl_domain *domain)
{
    return domain->x->size1 + domain->unlabelled->size1;
}

/* The number of features of a domain. */
static inline size_t dadl_width(const dadl_problem *problem, size_t domain)
{
    return dadl_rowset_width(dadl_labelled_rows(&problem->domains[domain]));
}

/* Gives a problem its own copy of its list of domains, and returns that for the caller to change.
 */
dadl_domain *dadl_own_domains(dadl_context *cx, dadl_problem *problem);

/* The problem with the sources and just one of its targets, counted from 0. */
dadl_problem dadl_with_target(dadl_context *cx, const dadl_problem *problem, size_t target);

/* The class proportions of the labelled rows of domains first .. end - 1, which must have some. */
double *dadl_labelled_shares(dadl_context *cx, const dadl_problem *problem, size_t first,
                             size_t end);

/* What a least-squares learner fits, rows x classes: the labels one-hot, or the values. */
gsl_matrix *dadl_responses(dadl_context *cx, const dadl_domain *domain, size_t classes);

/* The sources as one domain; the sources and the target as one.  Widths must be equal.  The
 * result may share memory with the problem. */
dadl_domain dadl_pool_sources(dadl_context *cx, const dadl_problem *problem);

/* Of a regression: those of all the sources, as one column. */
gsl_matrix *dadl_source_responses(dadl_context *cx, const dadl_problem *problem);
dadl_domain dadl_pool_all(dadl_context *cx, const dadl_problem *problem);

/* A domain's labelled rows, then its unlabelled ones: if they are dense; in either form. */
gsl_matrix *dadl_all_rows(dadl_context *cx, const dadl_domain *domain);
dadl_rowset dadl_domain_rows(dadl_context *cx, const dadl_domain *domain);

/* Adds the labelled rows of `from` to a domain's unlabelled ones. */
void dadl_add_unlabelled(dadl_context *cx, dadl_domain *domain, const dadl_domain *from);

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

/* The problem with dense rows; itself if it has them.  Refuses one that would be too large. */
dadl_problem dadl_densified(dadl_context *cx, const dadl_problem *problem);

#endif
