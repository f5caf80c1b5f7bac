/* Opening files for reading, and writing them so that a reader never sees half of one. */
#ifndef DADL_IO_FILE_H
#define DADL_IO_FILE_H

#include "core/context.h"

#include <stdio.h>

/* Open until the current scope ends. */
FILE *dadl_open(dadl_context *cx, const char *path);

/* The whole file, followed by a zero byte that `size` does not count. */
char *dadl_read_file(dadl_context *cx, const char *path, size_t *size);

/* Makes a folder and those above it. */
void dadl_make_folder(dadl_context *cx, const char *path);

/* Creates an empty file beside `path`, which is removed when its scope ends, and returns its name.
 */
const char *dadl_draft(dadl_context *cx, const char *path);

/* Writes atomically, through a draft.  That has no name until it is whole, where the file system
 * allows, so that nothing is left of it however the process ends.  A symbolic link is followed, and
 * a file that is replaced keeps its mode and, if possible, its owner. */
void dadl_write_file(dadl_context *cx, const char *path, const void *bytes, size_t size);

/* The same for what was made from other files, with the bits of the mode that any of them withholds
 * from its group or from others.  A pipe withholds none. */
void dadl_write_private(dadl_context *cx, const char *path, const void *bytes, size_t size,
                        unsigned withheld);
unsigned dadl_withheld_by(const char *path);

#endif
