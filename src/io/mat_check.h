/* matio trusts the sizes that a file states, so they are checked before it sees them. */
#ifndef DADL_IO_MAT_CHECK_H
#define DADL_IO_MAT_CHECK_H

#include "core/context.h"

enum { DADL_MAT_HEADER_BYTES = 128 };

/* Fails unless the file is a MAT file of version 7.3, which HDF5 checks, or one of version 5 to 7
 * whose parts nest properly and hold as many values as their dimensions say.  `plain` allows only
 * what a model holds: uncompressed real doubles, text, and cells of text. */
void dadl_check_mat(dadl_context *cx, const char *path, bool plain);

#endif
