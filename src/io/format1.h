/* The migration of a model from format 1 to format 2. */
#ifndef DADL_IO_FORMAT1_H
#define DADL_IO_FORMAT1_H

#include "core/bundle.h"

/* Adds the entries that a model lacks.  It goes by the entries and not by the seal, because a model
 * of format 1 that was loaded and saved again has the seal of format 2. */
void dadl_migrate_format1(dadl_context *cx, dadl_bundle *model);

#endif
