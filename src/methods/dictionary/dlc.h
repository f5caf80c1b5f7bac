/* A dictionary for each class: all of `dlc`, and the classifier that `idl` adapts. */
#ifndef DADL_METHODS_DICTIONARY_DLC_H
#define DADL_METHODS_DICTIONARY_DLC_H

#include "model/method.h"

/* clang-format off */
#define DADL_DLC_PARAMETERS                                                                        \
    {"atoms", DADL_INTEGER, "auto", 1, 1000, NULL,                                                 \
     "atoms of each class; auto: features / classes, from 1 to 20"},                               \
    {"lambda", DADL_REAL, "0.1", 1e-6, 1e6, NULL,                                                  \
     "weight of a code's l1 norm, beside the whole squared error"},                                \
    {"epochs", DADL_INTEGER, "8", 1, 1000, NULL,                                                   \
     "passes over a class's rows to learn its dictionary; half as many to update it"},             \
    {"offset", DADL_REAL, "auto", 0, 100, NULL,                                                    \
     "a constant feature that tells x from -x; auto: the root mean square length of a row"}
/* clang-format on */

typedef struct {
    const gsl_matrix **rows; /* each class's training rows, lifted */
    const gsl_matrix *atoms; /* the dictionaries, one below another */
    size_t classes;
} dadl_dlc;

/* Preprocessed rows with the constant feature last, at unit length: what the functions below take.
 */
const gsl_matrix *dadl_dlc_lift(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

/* Decides the parameters and learns from all labelled rows. */
dadl_dlc dadl_dlc_start(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                        gsl_rng *rng);

/* Improves a class's dictionary, from where it stands, on its own rows and `more`. */
void dadl_dlc_learn(dadl_context *cx, dadl_model *model, gsl_rng *rng, const dadl_dlc *dlc,
                    size_t label, const gsl_matrix *more);

/* rows x classes: minus the squared residual of each lifted row on each dictionary. */
gsl_matrix *dadl_dlc_fits(dadl_context *cx, const dadl_model *model, const dadl_dlc *dlc,
                          const gsl_matrix *x);

/* The rest of the descriptor of a method whose state is a dadl_dlc.  Only its atoms are kept. */
#define DADL_DLC_METHOD                                                                            \
    .state_size = sizeof(dadl_dlc), .archive = dadl_dlc_archive, .score = dadl_dlc_score
void dadl_dlc_archive(const dadl_archive *a, dadl_model *model);
gsl_matrix *dadl_dlc_score(dadl_context *cx, const dadl_model *model, size_t domain,
                           const gsl_matrix *x);

#endif
