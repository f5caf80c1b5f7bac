/* SDDL as a step of other methods, and what its models offer beyond scores and embeddings.  Domains
 * are numbered as in the problem: the sources, then the target. */
#ifndef DADL_METHODS_DICTIONARY_SDDL_H
#define DADL_METHODS_DICTIONARY_SDDL_H

#include "features/map.h"
#include "model/method.h"

/* A domain's P_i, and the dictionary as that domain sees it: see dadl_sddl_score(). */
typedef struct {
    dadl_map map;
    double unit; /* by which its kernel is divided */
    const gsl_matrix *atoms;
} dadl_sddl_view;

typedef struct {
    const gsl_matrix *atoms;
    dadl_sddl_view *views; /* of each domain; empty for one that takes no part */
} dadl_sddl;

/* Learns from the labelled rows, in place of whatever the model had learned. */
void dadl_sddl_fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng);

/* The rest of the descriptor of a method whose state is a dadl_sddl. */
#define DADL_SDDL_METHOD                                                                           \
    .parameters = dadl_sddl_parameters, .preprocess_histograms = "sum",                            \
    .preprocess_others = "zscore", .state_size = sizeof(dadl_sddl), .archive = dadl_sddl_archive,  \
    .score = dadl_sddl_score, .embed = dadl_sddl_embed
extern const dadl_parameter dadl_sddl_parameters[];
void dadl_sddl_archive(const dadl_archive *a, dadl_model *model);
gsl_matrix *dadl_sddl_score(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x);
gsl_matrix *dadl_sddl_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                            const gsl_matrix *x);

/* The next two need the linear kernel, since other feature spaces hold points that are no row. */

/* The paper's P_i: dim x features, applied to preprocessed rows.  Its rows are orthonormal, or if
 * the domain's rank is below dim, P_i'P_i projects onto the span of the training rows. */
gsl_matrix *dadl_sddl_projection(dadl_context *cx, const dadl_model *model, size_t domain);

/* Codes raw rows of domain `from` on the shared dictionary, and projects their reconstructions
 * back into domain `to` (section 6.1.1).  The result is in that domain's preprocessed features. */
gsl_matrix *dadl_sddl_transfer(dadl_context *cx, const dadl_model *model, size_t from,
                               const gsl_matrix *x, size_t to);

#endif
