/* Discriminative dictionary learning: a dictionary for each class, which reconstructs its own
 * class well and is of little use to the others.  The cost is written out in ddl.c. */
#ifndef DADL_SOLVERS_DDL_H
#define DADL_SOLVERS_DDL_H

#include "core/matrix.h"

typedef enum { DADL_DDL_SHEKHAR, DADL_DDL_YANG } dadl_ddl_variant;

typedef struct {
    const gsl_matrix *signals; /* N x n */
    const size_t *y;           /* in any order; a class may have no signals */
    size_t classes;
    dadl_ddl_variant variant;
    double mu, nu, l1, fisher; /* none negative */
} dadl_ddl_problem;

/* Classes own equal numbers of consecutive atoms.  Atoms that a class has too few signals for are
 * zero. */
typedef struct {
    gsl_matrix *atoms; /* K x n */
    gsl_matrix *codes; /* N x K */
} dadl_dictionary;

/* With the codes fixed, the cost's three squared errors are
 * (1 + mu) |Z|^2 - 2 trace(Z' V D) + trace(D' W D). */
typedef struct {
    gsl_matrix *v;  /* N x K */
    gsl_matrix *vz; /* K x n: V'Z */
    gsl_matrix *w;  /* K x K */
} dadl_ddl_moments;

/* The leading principal directions of each class, and zero codes. */
dadl_dictionary dadl_ddl_start(dadl_context *cx, const dadl_ddl_problem *problem, size_t per_class);

/* Improves the codes and then the atoms, `sweeps` times, in place.  The cost never rises once the
 * atoms meet their constraint, which they do from the start or after one sweep. */
void dadl_ddl(dadl_context *cx, const dadl_ddl_problem *problem, dadl_dictionary d, size_t sweeps);

/* The first half of a sweep.  Without the Fisher term it gives the best codes for the atoms. */
void dadl_ddl_code(dadl_context *cx, const dadl_ddl_problem *problem, dadl_dictionary d);

dadl_ddl_moments dadl_ddl_moments_of(dadl_context *cx, const dadl_ddl_problem *problem,
                                     const gsl_matrix *codes);
double dadl_ddl_cost(dadl_context *cx, const dadl_ddl_problem *problem, dadl_dictionary d);

/* rows x classes: the squared error of each signal as rebuilt by one class's share of its code. */
gsl_matrix *dadl_class_residuals(dadl_context *cx, const gsl_matrix *signals,
                                 const gsl_matrix *atoms, const gsl_matrix *codes, size_t classes);

#endif
