/* What the encoder makes of one column, from its cells in every domain that has it. */
#ifndef DADL_FEATURES_ENCODER_COLUMN_H
#define DADL_FEATURES_ENCODER_COLUMN_H

#include "data/sentinels.h"
#include "features/leaks.h"

typedef struct {
    bool as_it_is;        /* given: the user asked for it */
    const char *left_out; /* NULL, or why */
    const char *leak;     /* NULL, or why it may have to be left out */
    const char *notice;   /* NULL, or what else the user should know */
    dadl_texts values;    /* its categories, in the order of strcmp(); none if it is numeric */
    gsl_matrix *fills;    /* for each domain, the features of a gap */
    size_t gaps;
    double limits[DADL_LIMITS];
} dadl_column_plan;

/* Completes the plan of column j, whose cells it changes.  Fails if they mix numbers and text. */
void dadl_plan_column(dadl_context *cx, dadl_column *column, size_t j, bool sentinels,
                      dadl_column_plan *plan);

/* A cell that is no gap as a category, in which "1.0" and 1 are both "1". */
const char *dadl_category_of(const dadl_table *table, size_t j, double cell,
                             char text[DADL_NUMBER_SIZE]);

/* Column j as numbers, with NaN for a gap.  Fails at a text, and ends the message with `remedy`. */
double *dadl_numbers_of(dadl_context *cx, const dadl_table *table, size_t j, const char *remedy);

#endif
