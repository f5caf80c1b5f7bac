/* A class-wise dictionary that can follow a stream of batches.  It holds no rows, and its size is
 * fixed but for new classes.  tracking.h moves it. */
#ifndef DADL_ADAPT_TRACKER_H
#define DADL_ADAPT_TRACKER_H

#include "adapt/atoms.h"
#include "adapt/realignment.h"

/* The dictionary as one batch left it. */
typedef struct {
    dadl_alignment alignment;             /* of that batch with the source */
    const gsl_matrix *scaler;             /* of rows, on their way to the atoms' coordinates */
    const gsl_matrix *means, *covariance; /* K x k, k x k */
    const gsl_matrix *priors;             /* 1 x C */
    double footing;                       /* from 0 to 1: see stream.c */
} dadl_snapshot;

enum { DADL_FITTED, DADL_LATEST, DADL_PREVIOUS, DADL_SNAPSHOTS };

typedef struct {
    size_t count;             /* K */
    const size_t *classes;    /* of each atom */
    const gsl_matrix *shares; /* 1 x K: of each atom within its class */
    const gsl_matrix *axes;   /* as in dadl_atoms, like the next */
    double reach;
    dadl_snapshot snapshots[DADL_SNAPSHOTS];
    bool moved; /* until then they are all the same */
} dadl_tracker;

/* From atoms of rows under an alignment's scaler.  They are merged to at most `most` a class. */
dadl_tracker dadl_tracker_of(dadl_context *cx, const dadl_atoms *atoms, size_t most,
                             dadl_alignment alignment);

/* K x C, with a 1 for each atom's class. */
gsl_matrix *dadl_membership(dadl_context *cx, const dadl_tracker *t);

/* Makes room for `classes` classes, among which class c is now places[c]. */
void dadl_renumber_tracker(dadl_context *cx, dadl_tracker *t, const size_t *places, size_t classes);

/* Gives a class an atom in every snapshot: the mean of its labelled rows or, of fewer than five,
 * of the five rows that are nearest to that.  `aligned` is the batch's aligned scaler. */
void dadl_add_atom(dadl_context *cx, dadl_tracker *t, const dadl_domain *batch,
                   const gsl_matrix *aligned, size_t c);

/* K x columns: the rows that lie on a snapshot's atoms. */
gsl_matrix *dadl_atoms_as_rows(dadl_context *cx, const dadl_tracker *t, const dadl_snapshot *s);

void dadl_archive_tracker(const dadl_archive *a, dadl_tracker *t, size_t columns, size_t classes);

#endif
