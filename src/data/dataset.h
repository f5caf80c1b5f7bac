/* From tables whose labels are text to a problem whose classes are numbers. */
#ifndef DADL_DATA_DATASET_H
#define DADL_DATA_DATASET_H

#include "data/problem.h"
#include "data/table.h"

/* Distinct labels: numbers by value, then other text by its bytes.  A class is a position here. */
typedef struct {
    const char *const *names;
    size_t count;
} dadl_vocabulary;

typedef struct {
    const dadl_table *tables; /* encoded: the sources, then the targets */
    dadl_vocabulary classes;
    dadl_problem problem;
} dadl_dataset;

/* The labels that occur in some tables. */
dadl_vocabulary dadl_vocabulary_of(dadl_context *cx, const dadl_table *tables, size_t count);

/* A copy, for a result that outlasts the tables. */
dadl_vocabulary dadl_own_vocabulary(dadl_context *cx, dadl_vocabulary vocabulary);

/* The vocabulary's count if it lacks the label. */
size_t dadl_class_of(const dadl_vocabulary *vocabulary, const char *label);

bool dadl_is_labelled(const dadl_table *table, size_t row);

/* A table's responses as numbers, with NaN for an unlabelled row.  Fails on a label that is none.
 */
double *dadl_values_of(dadl_context *cx, const dadl_table *table);

/* Gives labels that differ only in case, or in how their accents are encoded, the spelling that is
 * `known` or else comes first, with a note.  No label changes if one table has a single letter in
 * both cases, as the classes of an alphabet are. */
void dadl_respell_labels(dadl_context *cx, dadl_table *tables, size_t count, dadl_vocabulary known);

/* The rows of an encoded table. */
dadl_rowset dadl_table_rowset(dadl_context *cx, const dadl_table *table);

/* One encoded table, whose labels are all among the classes, as a domain without groups. */
dadl_domain dadl_domain_of(dadl_context *cx, const dadl_table *table,
                           const dadl_vocabulary *classes);

/* A domain has its table's labelled rows and its others, each in their order.  The problem is
 * sparse if a table is compressed and all have one width.  Fails if a source has no labels, or if
 * there are fewer than two classes.  If the tables have `values` it is a regression, and the one
 * entry of `classes` is the response's name. */
dadl_dataset dadl_dataset_of(dadl_context *cx, const dadl_table *tables, size_t sources,
                             size_t targets, dadl_vocabulary classes);

/* The sources and just one of the targets, counted from 0. */
dadl_dataset dadl_dataset_for(dadl_context *cx, const dadl_dataset *all, size_t target);

#endif
