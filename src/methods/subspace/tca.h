/* What tca shares with tjm, which repeats it with other penalties. */
#ifndef DADL_METHODS_SUBSPACE_TCA_H
#define DADL_METHODS_SUBSPACE_TCA_H

#include "learners/mapped.h"

/* Rows for the method's table of parameters. */
#define DADL_TCA_PARAMETERS                                                                        \
    {"dim", DADL_INTEGER, "20", 1, 10000, NULL, "most components kept"},                           \
        {"kernel",                                                                                 \
         DADL_CHOICE,                                                                              \
         "linear",                                                                                 \
         0,                                                                                        \
         0,                                                                                        \
         "linear|rbf",                                                                             \
         "between rows; the width of rbf is the mean squared distance"},                           \
        {"whiten",                                                                                 \
         DADL_FLAG,                                                                                \
         "false",                                                                                  \
         0,                                                                                        \
         0,                                                                                        \
         NULL,                                                                                     \
         "give components equal variance, not equal length; for faces under varied light"},        \
        {"lambda", DADL_REAL, "1", 1e-6, 1e6, NULL, "weight of the penalty on the components"},    \
    {                                                                                              \
        "landmarks", DADL_INTEGER, "1500", 1, 1e7, NULL,                                           \
            "most rows of the sources, and of the target, from which components are learned"       \
    }

typedef struct {
    const gsl_matrix *rows; /* m x features: the source's, then the target's */
    size_t source_rows;
    const gsl_matrix *factor; /* F, with F'F the leading part of K H K */
    const gsl_matrix *gaps;   /* E, with E'E = K M K */
    double *penalties;        /* of each row; lambda at first */
    dadl_kernel kernel;
} dadl_tca_problem;

dadl_tca_problem dadl_tca_pose(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                               gsl_rng *rng);

/* Keeps components, of shape dim x m, and trains the classifier on all labelled rows. */
void dadl_tca_finish(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng,
                     const dadl_tca_problem *p, gsl_matrix *components);

#endif
