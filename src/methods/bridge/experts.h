/* Stage 2 of Bridge: three classifiers of one domain, and how good each is there. */
#ifndef DADL_METHODS_BRIDGE_EXPERTS_H
#define DADL_METHODS_BRIDGE_EXPERTS_H

#include "data/problem.h"
#include "methods/bridge/regression.h"
#include "solvers/graph.h"

/* An expert's scores estimate the one-hot label less the domain's class shares. */
typedef struct {
    const gsl_matrix *shares; /* 1 x C */
    double rows;              /* that it learned from */
    const gsl_matrix *linear;
    dadl_kernel_function kernel;
    const gsl_matrix *forest;
    gsl_matrix *slopes;  /* 1 x DADL_EXPERTS; probabilities are softmax(slope scores + offsets) */
    gsl_matrix *offsets; /* DADL_EXPERTS x C */

    /* Known only while fitting.  Skill is Brier's, on rows left out: 1 if perfect, 0 if no better
     * than the shares. */
    const gsl_matrix *left_out[DADL_EXPERTS];
    double penalty; /* of the linear expert */
    double skills[DADL_EXPERTS];
    double neighbours_skill; /* of the vote of a row's neighbours */
} dadl_experts;

/* Both take labelled rows in their frame.  The first leaves slopes of 1, no offsets and no skill.
 */
dadl_experts dadl_fit_experts(dadl_context *cx, gsl_rng *rng, const dadl_domain *domain,
                              size_t classes, const dadl_bridge_options *options);
void dadl_judge_experts(dadl_context *cx, gsl_rng *rng, dadl_experts *experts,
                        const dadl_domain *domain, const dadl_bridge_options *options);

/* One expert's scores of rows in its frame. */
gsl_matrix *dadl_expert_scores(dadl_context *cx, const dadl_experts *experts, size_t expert,
                               const gsl_matrix *z);

/* Its opinion: log((probability + 1 / rows) / share), and 0 for a class that it never saw.  No
 * sample can show that a class is rarer than one row in it, so no expert has a veto. */
gsl_matrix *dadl_expert_opinion(dadl_context *cx, const dadl_experts *experts, size_t expert,
                                const gsl_matrix *z);

/* exp(-selectivity (the best expert's skill - skill)), and at most 1. */
double dadl_standing(const dadl_experts *experts, double skill, double selectivity);

/* A graph of at most so many neighbours a row, for rows on the sphere. */
dadl_graph dadl_neighbours_of(dadl_context *cx, gsl_rng *rng, const gsl_matrix *rows,
                              size_t classes, size_t neighbours);

#endif
