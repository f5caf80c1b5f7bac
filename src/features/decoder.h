/* The way back from the encoder's features to a table's columns of numbers. */
#ifndef DADL_FEATURES_DECODER_H
#define DADL_FEATURES_DECODER_H

#include "features/encoder.h"

/* For each column of a table of this domain, the feature that is its number; DADL_NOWHERE for
 * categories, and for what is left out.  Only the table's width and names are read. */
size_t *dadl_numeric_features(dadl_context *cx, const dadl_encoder *encoder, size_t domain,
                              const dadl_table *table);

#endif
