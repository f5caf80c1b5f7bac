/* A bundle as one MAT file, with a variable for each entry.  docs/formats.md has the format. */
#ifndef DADL_IO_MODEL_FILE_H
#define DADL_IO_MODEL_FILE_H

#include "core/bundle.h"

/* Atomic; the same bundle gives the same bytes.  Texts must be UTF-8. */
void dadl_save_bundle(dadl_context *cx, const char *path, const dadl_bundle *bundle);

/* The entries as saved, in order.  Fails on a truncated, damaged, foreign or newer file. */
dadl_bundle *dadl_load_bundle(dadl_context *cx, const char *path);

/* Writes the version, size and checksum over the start of a MAT file's bytes (at least 128). */
void dadl_seal_model(char *bytes, size_t size);

#endif
