/* What the command says of later batches. */
#ifndef DADL_CLI_DRIFT_H
#define DADL_CLI_DRIFT_H

#include "cli/session.h"

/* dadl diagnose MODEL FILE. */
void dadl_diagnose_batch(dadl_context *cx, dadl_call *call);

/* "200 rows, 5 labelled, a gap of 31, 12 % of their answers changed". */
const char *dadl_update_in_words(dadl_context *cx, const dadl_update_info *update);

#endif
