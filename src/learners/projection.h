/* The ending of the subspace baselines: an affine map for the sources and one for the target lead
 * into a shared space, where a row takes the class of the nearest labelled row.  A method
 * with DADL_CLASSIFIER_PARAMETER ends in the classifier that it names. */
#ifndef DADL_LEARNERS_PROJECTION_H
#define DADL_LEARNERS_PROJECTION_H

#include "learners/final.h"

/* x -> (x - origin) axes'. */
typedef struct {
    const gsl_matrix *origin; /* 1 x D */
    const gsl_matrix *axes;   /* k x D */
} dadl_projection;

gsl_matrix *dadl_project(dadl_context *cx, dadl_projection map, const gsl_matrix *x);

/* Nearest by distance, or by angle.  On a line there are no angles, and distance is used. */
typedef enum { DADL_BY_DISTANCE, DADL_BY_ANGLE } dadl_matching;

/* A method that ends this way has this parameter, with its authors' choice as the default. */
#define DADL_GALLERY_PARAMETER(preset)                                                             \
    {                                                                                              \
        "gallery", DADL_CHOICE, preset, 0, 0, "source|all",                                        \
            "the labelled rows that a target row is matched against"                               \
    }

/* Keeps the two maps and the gallery in the model. */
void dadl_projection_store(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                           dadl_projection source, dadl_projection target, dadl_matching matching);

/* The `embed` and `score` of such a method. */
gsl_matrix *dadl_projection_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                                  const gsl_matrix *x);
gsl_matrix *dadl_projection_score(dadl_context *cx, const dadl_model *model, const gsl_matrix *x);

/* Leaves a note if the data allowed fewer dimensions than the parameter `dim` asks for. */
void dadl_note_dimension(dadl_context *cx, dadl_model *model, size_t reached);

#endif
