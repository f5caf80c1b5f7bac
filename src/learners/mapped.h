/* The form of most methods: a map for each domain leads into a shared space, where one learner
 * classifies.  Such a method's `fit` finds the maps and ends in one of the functions here, and its
 * descriptor takes the rest from DADL_MAPPED_METHOD. */
#ifndef DADL_LEARNERS_MAPPED_H
#define DADL_LEARNERS_MAPPED_H

#include "learners/learner.h"

typedef struct {
    /* None, if rows are taken as they are; one for all domains; one for the sources and one for the
     * target; or one for each domain. */
    const dadl_map *maps;
    size_t count;
    bool by_angle; /* whether mapped rows are brought to unit length for the learner */
    dadl_learner learner;
} dadl_mapped;

/* The labelled rows that the learner is given.  Without this parameter it has them all. */
#define DADL_GALLERY_PARAMETER(preset)                                                             \
    {                                                                                              \
        "gallery", DADL_CHOICE, preset, 0, 0, "source|all",                                        \
            "the labelled rows that a target row is matched against"                               \
    }

/* Nearest by distance, or by angle.  On a line there are no angles, and distance is used. */
typedef enum { DADL_BY_DISTANCE, DADL_BY_ANGLE } dadl_matching;

/* Maps the problem's labelled rows, and gives them to dadl_fit_learner(). */
dadl_mapped dadl_fit_mapped(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                            gsl_rng *rng, const dadl_map *maps, size_t count,
                            dadl_matching matching);

gsl_matrix *dadl_mapped_rows(dadl_context *cx, const dadl_model *model, const dadl_mapped *mapped,
                             size_t domain, const gsl_matrix *x);
gsl_matrix *dadl_mapped_scores(dadl_context *cx, const dadl_model *model, const dadl_mapped *mapped,
                               size_t domain, const gsl_matrix *x);
void dadl_archive_mapped(const dadl_archive *a, const dadl_model *model, dadl_mapped *mapped);

/* Endings of `fit`, which set the model's state: to this; to the result of dadl_fit_mapped(); to a
 * learner of rows as they are. */
void dadl_end_with(dadl_model *model, dadl_mapped mapped);
void dadl_end_with_maps(dadl_context *cx, dadl_model *model, const dadl_problem *problem,
                        gsl_rng *rng, const dadl_map *maps, size_t count, dadl_matching matching);
void dadl_end_with_learner(dadl_model *model, dadl_learner learner);

/* The rest of the descriptor, for a method without maps and for one with them. */
#define DADL_LEARNER_METHOD                                                                        \
    .state_size = sizeof(dadl_mapped), .archive = dadl_mapped_archive, .score = dadl_mapped_score
#define DADL_MAPPED_METHOD DADL_LEARNER_METHOD, .embed = dadl_mapped_embed

void dadl_mapped_archive(const dadl_archive *a, dadl_model *model);
gsl_matrix *dadl_mapped_score(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x);
gsl_matrix *dadl_mapped_embed(dadl_context *cx, const dadl_model *model, size_t domain,
                              const gsl_matrix *x);

/* Leaves a note if the data allowed fewer dimensions than the parameter `dim` asks for. */
void dadl_note_dimension(dadl_context *cx, dadl_model *model, size_t reached);

#endif
