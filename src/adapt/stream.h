/* What lets a fitted ensemble follow a stream of its target's batches.  The ensemble never changes,
 * and rows are as it takes them. */
#ifndef DADL_ADAPT_STREAM_H
#define DADL_ADAPT_STREAM_H

#include "adapt/tracker.h"

typedef struct {
    dadl_tracker tracker; /* it has no atoms if the ensemble cannot follow a stream */
    dadl_source_summary source;
    double trust;         /* the atoms' weight beside the ensemble, from 0 to 1 */
    size_t known;         /* the ensemble's classes, */
    const size_t *places; /* and the number that each has now */
} dadl_stream;

typedef struct {
    const dadl_source_learners *source;
    dadl_alignment alignment; /* of the target */
    dadl_atoms atoms;         /* the source's, moved to it */
    size_t most;              /* atoms of a class */
    double caution;           /* see dadl_estimate_priors() */
} dadl_stream_start;

dadl_stream dadl_begin_stream(dadl_context *cx, gsl_rng *rng, const dadl_stream_start *start);

/* Moves it to a batch, with `classes` classes among which class c is now places[c].  It replaces
 * what `s` points to, and changes none of that.  Fewer than five rows move nothing. */
void dadl_follow(dadl_context *cx, gsl_rng *rng, dadl_stream *s, const dadl_ensemble *e,
                 const dadl_domain *batch, const size_t *places, size_t classes);

/* rows x C logits: the ensemble's, unless the rows are the target's and the atoms have moved. */
gsl_matrix *dadl_stream_logits(dadl_context *cx, const dadl_stream *s, const dadl_ensemble *e,
                               size_t domain, const gsl_matrix *x);

/* A domain's rows with the drift since the fit taken out; NULL if none has been followed. */
const gsl_matrix *dadl_undrifted(dadl_context *cx, const dadl_stream *s, const dadl_ensemble *e,
                                 size_t domain, const gsl_matrix *x);

/* The latest atoms as rows, each after its class. */
gsl_matrix *dadl_stream_atoms(dadl_context *cx, const dadl_stream *s);

/* Archives the ensemble too, since only the stream knows how many classes that has. */
void dadl_archive_stream(const dadl_archive *a, dadl_stream *s, dadl_ensemble *e, size_t domains,
                         size_t classes);

#endif
