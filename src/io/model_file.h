/* A bundle as one MAT file, with a variable for each entry.  pipeline/store.c lists a model's.
 * The header's text gives the format's version, the size, and an XXH64 of the bytes after 116.
 *
 * Format 3 is written, and the earlier ones are read through io/migrations.h. */
#ifndef DADL_IO_MODEL_FILE_H
#define DADL_IO_MODEL_FILE_H

#include "core/bundle.h"

/* The same bundle gives the same bytes.  Texts must be UTF-8.    `name` stands for the bytes in
 * messages. */
char *dadl_bundle_to_bytes(dadl_context *cx, const char *name, const dadl_bundle *bundle,
                           size_t *size);

/* The entries as saved, in order.  Fails on truncated, damaged, foreign or newer bytes. */
dadl_bundle *dadl_bundle_from_bytes(dadl_context *cx, const char *name, const void *bytes,
                                    size_t size);

/* The same through a file, which is written as by dadl_write_private(). */
void dadl_save_bundle(dadl_context *cx, const char *path, const dadl_bundle *bundle,
                      unsigned withheld);
dadl_bundle *dadl_load_bundle(dadl_context *cx, const char *path);

/* Writes the version, size and checksum over the start of a MAT file's bytes (at least 128). */
void dadl_seal_model(char *bytes, size_t size);

#endif
