/* From typed columns to rows of finite numbers, in the same way for every domain and ever after.
 *
 * A numeric column stays one feature, and a column of categories becomes an indicator for each
 * value.  Gaps are filled from the training tables.  Identifiers, free text, and columns that a
 * domain lacks are left out.  docs/formats.md has the rules and the bundle's entries. */
#ifndef DADL_FEATURES_ENCODER_H
#define DADL_FEATURES_ENCODER_H

#include "core/bundle.h"
#include "data/table.h"

typedef struct {
    const char *summary; /* one line on what the columns became; NULL if all are plain numbers */
} dadl_encoding;

/* Learns from the sources and then the target, whose like columns must be in one order, as
 * dadl_reconcile() leaves them.  The target may have no rows.  Reads no label.  Puts `columns_D`,
 * `zero_based` and entries named `encoder_...` into `parts`.  Fails on a column that mixes numbers
 * and text. */
dadl_encoding dadl_fit_encoder(dadl_context *cx, dadl_bundle *parts, const dadl_table *tables,
                               size_t count);

/* A table of domain `domain`, from training or later, as finite numbers, with its labels and all
 * else that belongs to its rows.  Columns are found by name if both sides have names.  The result
 * shares the table's cells if there is nothing to change, and so a compressed table stays so.  It
 * warns, alike for every block of a file, of gaps and of each column with new values.
 * If `parts` has no `encoder_` entries, as in format 1, numbers pass through, and a gap or a text
 * is a failure. */
dadl_table dadl_encode(dadl_context *cx, const dadl_bundle *parts, size_t domain,
                       const dadl_table *table);

/* The columns that a later file of this domain needs: the `like` of dadl_read_options.  Fails if
 * the entries are damaged.  For format 1 the width comes from the entry `widths`. */
dadl_layout dadl_encoder_layout(dadl_context *cx, const dadl_bundle *parts, size_t domain);

/* For each encoded feature of a domain, whether it indicates a category; NULL if none does. */
const bool *dadl_indicators(dadl_context *cx, const dadl_bundle *parts, size_t domain);

#endif
