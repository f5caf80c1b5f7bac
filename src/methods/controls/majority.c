/* The control that ignores the features.  Every row gets the commonest class of the labelled rows,
 * source and target, and the classes' shares as its probabilities.  Where one class dominates, this
 * is the accuracy that a method must pass to have learned anything. */
#include "model/method.h"

#include <math.h>

typedef struct {
    const gsl_matrix *log_counts;
} state;

static void archive(const dadl_archive *a, dadl_model *model)
{
    dadl_archive_matrix(a, "log_counts", &((state *)model->state)->log_counts);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    (void)rng;
    gsl_matrix *scores = dadl_zeros(cx, 1, problem->classes);
    for (size_t d = 0; d <= problem->sources; d++) {
        const dadl_domain *domain = &problem->domains[d];
        for (size_t i = 0; i < domain->x->size1; i++) {
            scores->data[domain->y[i]] += domain->weights ? domain->weights[i] : 1;
        }
    }
    for (size_t c = 0; c < problem->classes; c++) {
        scores->data[c] = scores->data[c] > 0 ? log(scores->data[c]) : DADL_IMPOSSIBLE;
    }
    *(state *)model->state = (state){scores};
}

static gsl_matrix *score(dadl_context *cx, const dadl_model *model, size_t domain,
                         const gsl_matrix *x)
{
    (void)domain;
    gsl_matrix *scores = dadl_zeros(cx, x->size1, model->classes);
    dadl_add_row(cx, scores, 1, ((const state *)model->state)->log_counts);
    return scores;
}

const dadl_method dadl_method_majority = {
    .name = "majority",
    .summary = "the commonest class, whatever the row",
    .role = DADL_CONTROL,
    .needs = DADL_GIVES_PROBABILITIES | DADL_USES_WEIGHTS,
    .preprocess_histograms = "none",
    .preprocess_others = "none",
    .fit = fit,
    .score = score,
    .state_size = sizeof(state),
    .archive = archive,
};
