/* What the encoder makes of one column, from its cells in every domain that has it. */
#ifndef DADL_FEATURES_ENCODER_COLUMN_H
#define DADL_FEATURES_ENCODER_COLUMN_H

#include "data/table.h"

/* Dense tables with like columns. */
typedef struct {
    const dadl_table *tables;
    size_t count;
    bool with_target; /* the last is the target */
} dadl_like_tables;

typedef struct {
    const char *left_out; /* NULL, or why */
    const char *notice;   /* NULL, or what else the user should know */
    dadl_texts values;    /* its categories, in the order of strcmp(); none if it is numeric */
    gsl_matrix *fills;    /* for each domain, the features of a gap */
    size_t gaps;
} dadl_column_plan;

/* `gaps` has the column's number of gaps in each table.  Fails if it mixes numbers and text. */
dadl_column_plan dadl_plan_column(dadl_context *cx, const dadl_like_tables *like, size_t j,
                                  const size_t *gaps);

/* A cell that is no gap as a category, in which "1.0" and 1 are both "1". */
const char *dadl_category_of(const dadl_table *table, size_t j, double cell,
                             char text[DADL_NUMBER_SIZE]);

/* Column j as numbers, with NaN for a gap.  Fails at a text, and ends the message with `remedy`. */
double *dadl_numbers_of(dadl_context *cx, const dadl_table *table, size_t j, const char *remedy);

#endif
