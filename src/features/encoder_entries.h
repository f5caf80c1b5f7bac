/* The encoder as entries of a model's bundle.  docs/formats.md lists them. */
#ifndef DADL_FEATURES_ENCODER_ENTRIES_H
#define DADL_FEATURES_ENCODER_ENTRIES_H

#include "core/bundle.h"
#include "data/table.h"

enum { DADL_LEFT_OUT = -1, DADL_NUMERIC = 0 };

/* How one domain's columns become features. */
typedef struct {
    const gsl_matrix *kinds; /* for each column, one of the above or its number of categories */
    const gsl_matrix *fills; /* for each feature, its value at a gap */
    dadl_texts values;       /* the categories of one column after another */
} dadl_recipe;

void dadl_put_layouts(dadl_context *cx, dadl_bundle *parts, const dadl_table *tables, size_t count);
void dadl_put_recipe(dadl_context *cx, dadl_bundle *parts, size_t domain,
                     const dadl_recipe *recipe);

/* All zero if the domain's numbers pass through.  Fails if the entries disagree. */
dadl_recipe dadl_get_recipe(dadl_context *cx, const dadl_bundle *parts, size_t domain);

#endif
