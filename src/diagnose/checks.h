/* Signs that tables which can be read are still not what the user meant. */
#ifndef DADL_DIAGNOSE_CHECKS_H
#define DADL_DIAGNOSE_CHECKS_H

#include "data/dataset.h"

/* Of a table as it was read. */
void dadl_check_table(dadl_context *cx, const dadl_table *table);

/* Warns of each, for the sources and one target.  Unless the user has stated what marks an
 * unlabelled row, fails if a label that no source has covers most of the target. */
void dadl_check_dataset(dadl_context *cx, const dadl_dataset *data, bool marks_stated);

/* Fails if the classes look like the values of a measurement. */
void dadl_refuse_measurements(dadl_context *cx, const dadl_dataset *data);

#endif
