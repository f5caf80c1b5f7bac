/* Whether a file as a whole is unlike the target that a model was fitted to. */
#ifndef DADL_DIAGNOSE_DRIFT_H
#define DADL_DIAGNOSE_DRIFT_H

#include "model/model.h"

/* A file drawn like the target is called drifted this often, whatever its size. */
#define DADL_DRIFT_LEVEL 0.01

enum { DADL_DRIFT_ROWS = 256, DADL_DRIFT_WIDTH = 64 };

/* A random sample of the rows seen so far, sketched.  Starts zeroed. */
typedef struct dadl_drift_sample {
    size_t seen;
    double rows[DADL_DRIFT_ROWS][DADL_DRIFT_WIDTH];
} dadl_drift_sample;

/* Of bounded size.  All is NULL if there were too few rows. */
typedef struct {
    const gsl_matrix *scale, *rows;
} dadl_drift_summary;

/* Of the target.  If it has no rows, the sources stand for it. */
dadl_drift_summary dadl_fit_drift(dadl_context *cx, const dadl_problem *problem, uint64_t seed);
void dadl_archive_drift(const dadl_archive *a, dadl_drift_summary *summary);

/* Shows the sample more target rows, as dadl_narrowed() gives them.  How they are cut into blocks
 * changes nothing. */
void dadl_watch_drift(dadl_context *cx, const dadl_drift_summary *summary,
                      dadl_drift_sample *sample, const gsl_matrix *x);

/* False too if the summary is empty, or if either side has too few rows to tell. */
bool dadl_has_drifted(dadl_context *cx, const dadl_drift_summary *summary,
                      const dadl_drift_sample *sample);

#endif
