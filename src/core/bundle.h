/* Named matrices and named lists of texts: the form of a model, or of a trial's result, in a file.
 * Structs go in and out of one through core/archive.h.
 *
 * A bundle copies what it is given, so its entries outlive the scope that made them.  Names are
 * MATLAB identifiers.  Putting a name again replaces the entry, and ends pointers into it. */
#ifndef DADL_CORE_BUNDLE_H
#define DADL_CORE_BUNDLE_H

#include "core/matrix.h"

typedef struct {
    const char *name;
    const gsl_matrix *matrix; /* contiguous; NULL if this entry is a list of texts */
    const char *const *texts;
    size_t count; /* of texts */
} dadl_entry;

typedef struct {
    dadl_entry **entries; /* in the order they were first put */
    size_t count;
    void *index; /* of the entries by name, for tsearch() */
    void **room; /* the last block of dadl_bundle_alloc(), which starts with the one before */
} dadl_bundle;

dadl_bundle *dadl_bundle_new(dadl_context *cx);

/* Zeroed memory that lasts as long as the bundle. */
void *dadl_bundle_alloc(dadl_context *cx, dadl_bundle *bundle, size_t count, size_t size);

void dadl_put(dadl_context *cx, dadl_bundle *bundle, const char *name, const gsl_matrix *matrix);
void dadl_put_number(dadl_context *cx, dadl_bundle *bundle, const char *name, double value);
void dadl_put_text(dadl_context *cx, dadl_bundle *bundle, const char *name, const char *text);
void dadl_put_texts(dadl_context *cx, dadl_bundle *bundle, const char *name,
                    const char *const *texts, size_t count);
void dadl_put_entry(dadl_context *cx, dadl_bundle *bundle, const dadl_entry *entry);

/* Does nothing if there is no such entry. */
void dadl_remove(dadl_bundle *bundle, const char *name);

/* Adds rows below a matrix, which is made if need be. */
void dadl_append(dadl_context *cx, dadl_bundle *bundle, const char *name, const gsl_matrix *rows);

/* NULL if there is no such entry. */
const dadl_entry *dadl_find(const dadl_bundle *bundle, const char *name);

/* These fail if the entry is absent or of another kind. */
const gsl_matrix *dadl_get(dadl_context *cx, const dadl_bundle *bundle, const char *name);
double dadl_get_number(dadl_context *cx, const dadl_bundle *bundle, const char *name);
size_t dadl_get_count(dadl_context *cx, const dadl_bundle *bundle, const char *name);
const char *dadl_get_text(dadl_context *cx, const dadl_bundle *bundle, const char *name);

#endif
