/* Whether rows are histograms: counts whose total says nothing, so that it is best divided out. */
#ifndef DADL_MODEL_HISTOGRAMS_H
#define DADL_MODEL_HISTOGRAMS_H

#include "model/method.h"

/* Settles the parameter `histograms` from raw rows, and returns it.  Left at "auto" it is true only
 * if the rows could be histograms and a source's labels are predicted about as well when they are
 * taken so.  That test leaves a note. */
bool dadl_decide_histograms(dadl_context *cx, dadl_model *model, const dadl_problem *problem);

#endif
