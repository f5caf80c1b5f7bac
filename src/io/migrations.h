/* Each rewrites the entries of a model of one released format as those of the next, so that nothing
 * else knows of an old format.  They take the entries on trust: reading the model checks them. */
#ifndef DADL_IO_MIGRATIONS_H
#define DADL_IO_MIGRATIONS_H

#include "core/bundle.h"

void dadl_migrate_format1(dadl_context *cx, dadl_bundle *model);
void dadl_migrate_format2(dadl_context *cx, dadl_bundle *model);
void dadl_migrate_bridge(dadl_context *cx, dadl_bundle *model); /* a part of that */

#endif
