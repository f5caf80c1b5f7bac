/* A graph of nearest neighbours, and smoothing over it, in time and memory linear in the rows. */
#ifndef DADL_SOLVERS_GRAPH_H
#define DADL_SOLVERS_GRAPH_H

#include "core/random.h"

/* Neighbours are sought within random groups of at most this many rows. */
enum { DADL_GRAPH_GROUP = 2500 };

/* Row i chose rows chosen[i * neighbours ...].  Each choice is an edge that acts both ways. */
typedef struct {
    size_t rows, neighbours;
    size_t *chosen;
    double *weights; /* of those edges */
    double *degrees; /* the weight of all edges at each row */
} dadl_graph;

/* For rows of unit length.  Takes fewer neighbours if there are too few rows; 0 is allowed. */
dadl_graph dadl_graph_new(dadl_context *cx, const gsl_matrix *x, size_t neighbours, gsl_rng *rng);

/* W F: for each row, the weighted mean of F at its neighbours.  With no neighbours, F itself. */
gsl_matrix *dadl_neighbour_mean(dadl_context *cx, const dadl_graph *graph, const gsl_matrix *f);

/* Z after `hops` steps of Z <- (1 - share) F + share W Z, from Z = F. */
gsl_matrix *dadl_diffuse(dadl_context *cx, const dadl_graph *graph, const gsl_matrix *f,
                         double share, size_t hops);

#endif
