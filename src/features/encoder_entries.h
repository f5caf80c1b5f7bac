/* The encoder's fields, for its own files.  A model holds each as encoder_FIELD_DOMAIN. */
#ifndef DADL_FEATURES_ENCODER_ENTRIES_H
#define DADL_FEATURES_ENCODER_ENTRIES_H

#include "data/sentinels.h"
#include "features/encoder.h"

enum { DADL_LEFT_OUT = -1, DADL_NUMERIC = 0 };

/* How one domain's columns become features.  Without `kinds`, its numbers pass through. */
typedef struct {
    dadl_layout layout;
    const gsl_matrix *kinds; /* for each column, one of the above or its number of categories */
    const gsl_matrix *fills; /* for each feature, its value at a gap */
    const gsl_matrix
        *limits; /* NULL, or those of data/sentinels.h: a row for each column, or one for all */
    dadl_texts values; /* the categories of one column after another */
} dadl_recipe;

struct dadl_encoder {
    dadl_recipe *recipes;
    size_t count;
};

#endif
