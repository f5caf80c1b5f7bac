/* Files for tests, in a folder that goes when the current scope ends.  Each returns its path. */
#ifndef DADL_TESTS_FILES_H
#define DADL_TESTS_FILES_H

#include "core/context.h"

const char *scratch_path(dadl_context *cx, const char *name);
const char *bytes_file(dadl_context *cx, const char *name, const void *bytes, size_t size);
const char *text_file(dadl_context *cx, const char *name, const char *text);

/* `shape` is like "2, 3"; `order` is "True" for column-major items. */
const char *npy_file(dadl_context *cx, const char *descr, const char *order, const char *shape,
                     const void *items, size_t size);

#endif
