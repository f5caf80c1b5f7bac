/* What kind of rows these are, and so how to preprocess them: histograms, whose total says nothing
 * and is best divided out; counts of genes; spectra; or none of those. */
#ifndef DADL_MODEL_HISTOGRAMS_H
#define DADL_MODEL_HISTOGRAMS_H

#include "model/method.h"

/* Settles the parameters `histograms` and `preprocess` from raw rows.  Left at "auto", they take
 * the rows for one of those kinds only if they look so, and a source's labels are then predicted
 * better.  That test leaves a note.  Returns whether the rows are counts, of either kind. */
bool dadl_decide_preprocess(dadl_context *cx, dadl_model *model, const dadl_problem *problem);

/* The test's rows, from the largest source; and its measure, the mean squared error of a row's
 * scores after some steps, when it is left out. */
dadl_domain dadl_evidence_sample(dadl_context *cx, const dadl_problem *problem);
double dadl_left_out_error(dadl_context *cx, const dadl_domain *sample, size_t classes,
                           const char *steps);

#endif
