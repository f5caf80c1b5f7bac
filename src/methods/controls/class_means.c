/* Self-trained class means: what self-training is worth without a dictionary.
 *
 *   1. Find each class's mean from the labelled rows, source and target.
 *   2. Give each unlabelled target row the class whose mean is nearest by angle.
 *   3. Find the means again, with those rows too, and return to 2 until no guess changes.
 *
 * This is spherical k-means in which the labelled rows keep their classes.  It has no confidences,
 * no selection and no class balance.  With `rounds` 0 it does not adapt.
 *
 * Basu, Banerjee and Mooney, "Semi-supervised clustering by seeding", ICML 2002. */
#include "core/labels.h"
#include "learners/mapped.h"

#include <string.h>

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    const dadl_domain labelled = dadl_pool_all(cx, problem);
    const gsl_matrix *unlabelled = dadl_target(problem)->unlabelled;
    const size_t known = labelled.x->size1;
    const gsl_matrix *x = dadl_stack(cx, labelled.x, unlabelled);
    size_t *y = DADL_NEW(cx, size_t, x->size1);
    memcpy(y, labelled.y, known * sizeof *y);

    gsl_matrix *means = dadl_class_means(cx, labelled.x, y, problem->classes);
    dadl_unit_rows(means);
    bool moving = unlabelled->size1 > 0;
    for (size_t round = 0; round < dadl_integer(cx, model, "rounds") && moving; round++) {
        const dadl_mark mark = dadl_enter(cx);
        const size_t *guesses = dadl_best(
            cx, dadl_rule_out_unseen(cx, model->class_counts, dadl_mul_nt(cx, unlabelled, means)));
        moving = round == 0 || memcmp(y + known, guesses, unlabelled->size1 * sizeof *y) != 0;
        memcpy(y + known, guesses, unlabelled->size1 * sizeof *y);
        dadl_assign(cx, means, dadl_class_means(cx, x, y, problem->classes));
        dadl_unit_rows(means);
        dadl_leave(cx, mark);
    }

    /* The nearest of the unit means is the nearest by angle. */
    size_t *seen = DADL_NEW(cx, size_t, problem->classes);
    size_t count = 0;
    for (size_t c = 0; c < problem->classes; c++) {
        seen[count] = c;
        count += model->class_counts->data[c] > 0;
    }
    const dadl_domain gallery = {dadl_pick_rows(cx, means, seen, count), seen};
    dadl_end_with_learner(model, dadl_fit_learner(cx, model, rng, gallery));
}

static const dadl_parameter parameters[] = {
    {"rounds", DADL_INTEGER, "20", 0, 1000, NULL, "most rounds of guessing and averaging"},
    {0},
};

const dadl_method dadl_method_class_means = {
    .name = "class-means",
    .summary = "the nearest class mean, self-trained on the target: idl without dictionaries",
    .citation = "Basu, Banerjee and Mooney, ICML 2002",
    .needs = DADL_NEEDS_EQUAL_WIDTHS | DADL_USES_UNLABELLED,
    .parameters = parameters,
    .preprocess_histograms = "sum,zscore,unit",
    .preprocess_others = "zscore",
    .fit = fit,
    DADL_LEARNER_METHOD,
};
