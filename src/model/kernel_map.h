/* Linear maps out of a kernel's feature space: what SDDL and the ridge controls have in common.
 *
 * A row is first *lifted* to its kernel values against some anchors, and a map is a matrix of
 * weights on those values.  The anchors are the training rows or, past `landmarks` rows, a random
 * sample of them.  The linear kernel needs none: a row is its own lift. */
#ifndef DADL_MODEL_KERNEL_MAP_H
#define DADL_MODEL_KERNEL_MAP_H

#include "features/lift.h"
#include "features/map.h"
#include "model/method.h"

/* Rows for a method's table of parameters. */
#define DADL_KERNEL_PARAMETER                                                                      \
    {                                                                                              \
        "kernel", DADL_CHOICE, "auto", 0, 0, DADL_KERNEL_NAMES,                                    \
            "intersection for histograms, otherwise rbf, whose width is the mean squared distance" \
    }
#define DADL_LANDMARKS_PARAMETER                                                                   \
    {                                                                                              \
        "landmarks", DADL_INTEGER, "auto", 1, 1e7, NULL,                                           \
            "most rows that span a kernel's feature space; all up to 2000, then 1000"              \
    }

/* The principal axes of the training rows in feature space.  The rows' coordinates on them are
 * F = L basis', and F'F = diag(energy).  F itself need never be held. */
typedef struct {
    dadl_lift lift;
    const gsl_matrix *basis; /* rank x m */
    const double *energy;    /* descending, and above zero */
} dadl_axes;

/* Settles `kernel` and `landmarks` for the `count` domains that will be lifted. */
void dadl_decide_kernel(dadl_context *cx, dadl_model *model, const dadl_domain *domains,
                        size_t count, bool histograms);

/* How many of so many rows are anchors when `landmarks` is "auto". */
size_t dadl_usual_landmarks(size_t rows);

/* Lifts training rows: with this kernel and at most so many anchors; as the model's settings say.
 * The result may share memory with x. */
dadl_lift dadl_lift_with(dadl_context *cx, dadl_kernel_type type, size_t landmarks,
                         const gsl_matrix *x, gsl_rng *rng);
dadl_lift dadl_lift_in_blocks(dadl_context *cx, const dadl_model *model, const gsl_matrix *x,
                              gsl_rng *rng);

dadl_axes dadl_principal_axes(dadl_context *cx, dadl_lift lift);

/* F G, for G of shape rank x n; and Y'F, for Y of shape N x n. */
gsl_matrix *dadl_axes_project(dadl_context *cx, const dadl_axes *axes, const gsl_matrix *g);
gsl_matrix *dadl_axes_correlate(dadl_context *cx, const dadl_axes *axes, const gsl_matrix *y);

/* The map whose weights on the lifted rows are these, of shape n x m. */
dadl_map dadl_map_of_lift(const dadl_lift *lift, const gsl_matrix *weights);

#endif
