/* Following a stream of batches, without the rows that came before:
 *
 *     routed rows -> classes, new ones too -> the method's update -> summaries -> history */
#ifndef DADL_PIPELINE_UPDATE_H
#define DADL_PIPELINE_UPDATE_H

#include "dadl.h"
#include "pipeline/predict.h"

/* The model, moved to a batch.  The old one is as it was, and must outlast the new.  Fails if the
 * model cannot be updated.  Only `summarise` renews what advice needs. */
dadl_fitted dadl_update_fitted(dadl_context *cx, const dadl_routed *routed, uint64_t seed,
                               bool summarise);

/* The model's latest updates, oldest first and ended by NULL. */
const dadl_update_info *const *dadl_updates_of(dadl_context *cx, const dadl_fitted *fitted);

/* For the rows of one target.  dadl.h describes the result. */
const dadl_drift *dadl_drift_of(dadl_context *cx, const dadl_routed *routed, uint64_t seed);

#endif
