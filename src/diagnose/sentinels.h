/* Values such as -999 that stand for gaps.  In a few rows they make wild rows, which spoil only
 * themselves (features/outliers.h).  In many they pass for data, and all that is left is to name
 * them. */
#ifndef DADL_DIAGNOSE_SENTINELS_H
#define DADL_DIAGNOSE_SENTINELS_H

#include "data/dataset.h"

/* A warning that names such a value, or NULL. */
const char *dadl_sentinel_warning(dadl_context *cx, const dadl_dataset *data);

#endif
