/* Groups: labelled rows that are not independent, being of one patient or sample, or copies of one
 * row.  A model that has seen one of them knows the others by heart, so they must never be on both
 * sides of a fold. */
#ifndef DADL_DATA_GROUPS_H
#define DADL_DATA_GROUPS_H

#include "data/problem.h"
#include "data/table.h"

/* For the rows of encoded tables, one table after another, a number that is the same within a
 * group. NULL if every labelled row stands alone.  Notes what it found. */
const size_t *dadl_find_groups(dadl_context *cx, const dadl_table *tables, size_t count);

/* A domain's groups, numbered from 0.  A row without one is its own. */
typedef struct {
    const size_t *of; /* each labelled row */
    size_t count;
} dadl_grouping;

dadl_grouping dadl_grouping_of(dadl_context *cx, const dadl_domain *domain);

/* For each class, how many groups have a row of it. */
size_t *dadl_groups_by_class(dadl_context *cx, const dadl_domain *domain, size_t classes);

/* Takes out of some domains the labelled rows that share a group with any in `held`, unless a
 * domain has no others. */
void dadl_drop_groups(dadl_context *cx, dadl_domain *domains, size_t count,
                      const dadl_domain *held);

#endif
