/* From typed columns to rows of finite numbers, in the same way for every domain and ever after.
 *
 * A numeric column stays one feature, and a column of categories becomes an indicator for each
 * value.  Gaps and sentinels are filled from the training tables.  Leaks, free text, and columns
 * that a domain lacks are left out.  docs/formats.md has the rules. */
#ifndef DADL_FEATURES_ENCODER_H
#define DADL_FEATURES_ENCODER_H

#include "core/archive.h"
#include "data/table.h"

typedef struct dadl_encoder dadl_encoder;

typedef struct {
    size_t sources;  /* of the tables; the rest are targets */
    const char *use; /* NULL, or a list of columns to take as they are, whatever they look like */
    bool sentinels;  /* whether to look for them */
} dadl_encoder_options;

/* Learns from the sources and then the targets, whose like columns must be in one order, as
 * dadl_reconcile() leaves them.  A target may have no rows.  Reads the sources' labels to find
 * leaks, and no target's.  Notes what it decides, and sums up in a note of code "columns" unless
 * all are plain numbers.  Fails on a column that mixes numbers and text.  The encoder holds no
 * pointer into the tables. */
const dadl_encoder *dadl_fit_encoder(dadl_context *cx, const dadl_table *tables, size_t count,
                                     dadl_encoder_options options);

/* A table of domain `domain`, from training or later, as finite numbers, with its labels and all
 * else that belongs to its rows.  Columns are found by name if both sides have names.  The result
 * shares the table's cells if there is nothing to change, and so a compressed table stays so.  It
 * warns, alike for every block of a file, of gaps and of each column with new values, and of
 * sentinels under the code "sentinels". A domain that was fitted on compressed rows takes only
 * finite numbers. */
dadl_table dadl_encode(dadl_context *cx, const dadl_encoder *encoder, size_t domain,
                       const dadl_table *table);

/* The columns that a later file of this domain needs: the `like` of dadl_read_options.  It is a
 * copy, since a reader may outlive the model. */
dadl_layout dadl_encoder_layout(dadl_context *cx, const dadl_encoder *encoder, size_t domain);

/* How many features a domain's column becomes, which follow those of the column before it; and all
 * their names, or NULL if its columns pass through without any. */
size_t dadl_features_of_column(const dadl_encoder *encoder, size_t domain, size_t column);
const char *const *dadl_feature_names(dadl_context *cx, const dadl_encoder *encoder, size_t domain);

/* Whether any feature of any domain indicates a category. */
bool dadl_has_categories(const dadl_encoder *encoder);

/* Reading fails if the entries disagree. */
void dadl_archive_encoder(const dadl_archive *a, const dadl_encoder **encoder, size_t domains);

#endif
