/* Outliers, which the manual calls wild rows: those far beyond all the others.  One would flatten a
 * standardised column and with it every other row, so they are kept out of training and get no
 * answer.  An outlier that is only a sentinel in a cell is a gap by then; see data/sentinels.h. */
#ifndef DADL_FEATURES_OUTLIERS_H
#define DADL_FEATURES_OUTLIERS_H

#include "core/archive.h"
#include "data/problem.h"

typedef enum { DADL_NO_FAR_ROWS, DADL_NEGATIVE_FAR_ROWS, DADL_ALL_FAR_ROWS } dadl_far_rows;

typedef struct {
    size_t which; /* of the far rows are outliers: a dadl_far_rows */
    size_t domains;
    const gsl_matrix **scales; /* each domain's robust scale, or NULL */
    bool sparse;               /* they are of rows that were kept sparse */
} dadl_outlier_rule;

/* Learns what ordinary rows are like.  Unless `in_force`, no row is an outlier. */
dadl_outlier_rule dadl_fit_outlier_rule(dadl_context *cx, const dadl_problem *problem,
                                        bool in_force);
void dadl_archive_outlier_rule(const dadl_archive *a, dadl_outlier_rule *rule, size_t domains);

/* A flag for each raw row; for each domain, a flag for each labelled and then each unlabelled one.
 */
bool *dadl_outliers(dadl_context *cx, const dadl_outlier_rule *rule, dadl_rowset x);
bool **dadl_outliers_of(dadl_context *cx, const dadl_outlier_rule *rule,
                        const dadl_problem *problem);

/* Some rows, or a problem, without those that are flagged; what has none is shared. */
dadl_rowset dadl_ordinary_rows(dadl_context *cx, dadl_rowset x, const bool *flags);
dadl_problem dadl_without_outliers(dadl_context *cx, const dadl_problem *problem,
                                   bool *const *flags);

/* Whether every one of some raw rows lies well outside a domain, as rows in other units would. */
bool dadl_all_foreign(const dadl_outlier_rule *rule, size_t domain, const gsl_matrix *x);

#endif
