/* A fitted Bridge: its experts, their weights, and the logits that they give. */
#ifndef DADL_METHODS_BRIDGE_POOL_H
#define DADL_METHODS_BRIDGE_POOL_H

#include "core/bundle.h"
#include "methods/bridge/experts.h"

typedef struct {
    dadl_bundle *parts;
} state;

/* A source's experts see a target row twice: as it is, and aligned. */
enum { DADL_AS_IT_IS, DADL_ALIGNED, DADL_VIEWS };

/* The experts of one domain.  Those of the target have only the first view, and as opinions their
 * scores plus offsets, since a few labels cannot calibrate them. */
typedef struct {
    bool present;
    const gsl_matrix *frames[DADL_VIEWS];
    dadl_experts experts;
    gsl_matrix *weights; /* DADL_VIEWS x DADL_EXPERTS */
} dadl_panel;

typedef struct {
    size_t sources;
    dadl_panel *panels;    /* of each source, then of the target; the last always has its frame */
    const size_t *leaders; /* see sources.h */
    const gsl_matrix *shares;
    dadl_kernel_function correction; /* what the rounds add; it may have no weights */
    double sharpness;                /* by which all logits are multiplied */
} dadl_bridge;

/* One expert's opinion of rows that are in one of its panel's frames. */
gsl_matrix *dadl_opinion_of(dadl_context *cx, const dadl_bridge *b, size_t domain, size_t expert,
                            const gsl_matrix *z);

/* The weighted sum of the opinions of target rows, and the correction. */
gsl_matrix *dadl_pooled_opinion(dadl_context *cx, const dadl_bridge *b, const gsl_matrix *x);

typedef struct {
    gsl_matrix *adapted, *plain;
} dadl_opinions;

/* That sum and, from the same opinions, one of the sources' experts alone on the rows as they are,
 * under the weights `plain`, which are sources x DADL_EXPERTS. */
dadl_opinions dadl_both_opinions(dadl_context *cx, const dadl_bridge *b, const gsl_matrix *plain,
                                 const gsl_matrix *x);

/* The mean opinion that a source's own experts have of rows like that source's. */
gsl_matrix *dadl_opinion_at_home(dadl_context *cx, const dadl_bridge *b, size_t source,
                                 const gsl_matrix *x);

/* Each row of opinions less its own mean, which no probability depends on. */
gsl_matrix *dadl_contrasts(dadl_context *cx, const gsl_matrix *f);

/* To and from a model's parts, of which the result holds views. */
void dadl_put_bridge(dadl_context *cx, dadl_bundle *parts, const dadl_bridge *b);
dadl_bridge dadl_get_bridge(dadl_context *cx, const dadl_bundle *parts, size_t sources,
                            size_t classes);

#endif
