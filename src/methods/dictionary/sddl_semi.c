/* SDDL that also learns from the target's unlabelled rows, by one round of self-training.
 *
 *   1. Fit SDDL to the labelled rows, and classify the unlabelled target rows.
 *   2. Of the rows that each class wins, take the surest as labelled: IDL's supportive samples.
 *      A row is sure if its class's error is far below its mean error over the classes.
 *   3. Fit SDDL again, with the sizes that step 1 decided.
 *
 * The target's projection lies in the span of its training rows, so step 2 also raises its rank.
 *
 * Shekhar, Patel, Nguyen and Chellappa, "Generalized domain-adaptive dictionaries", CVPR 2013,
 * leave unlabelled rows to future work (sections 3.2 and 7).  The method here is ours.  It is not
 * the extension in their journal version (see sddl.c), which is for a target with no labels. */
#include "adapt/self_training.h"
#include "core/labels.h"
#include "methods/dictionary/sddl.h"

/* Unlabelled rows that take part, at most; the second fit takes time cubic in them. */
enum { ROWS = 500, ROWS_A_CLASS = 20 };

/* The share of them that joins.  More adds errors, and less adds little.  On four tasks of Table
 * 2(a), 0.4 was a point worse, and neither a second round nor smoothing over a graph gained one. */
static const double SUPPORTIVE = 0.75;

/* The target, with its supportive samples among the labelled rows. */
static dadl_domain supported(dadl_context *cx, const dadl_model *model, dadl_domain target)
{
    const size_t known = target.x->size1;
    const gsl_matrix *x = dadl_all_rows(cx, &target);
    gsl_matrix *fits = dadl_sddl_score(cx, model, model->sources, target.unlabelled);
    fits = dadl_transpose(cx, dadl_centred(cx, dadl_transpose(cx, fits)));
    dadl_rule_out_unseen(cx, model->class_counts, fits);
    const gsl_matrix *labels =
        dadl_stack(cx, dadl_one_hot(cx, target.y, known, model->classes),
                   dadl_supportive(cx, fits, dadl_zeros(cx, fits->size1, fits->size2), SUPPORTIVE));
    const size_t *y = dadl_best(cx, labels);
    bool *labelled = DADL_NEW(cx, bool, x->size1);
    for (size_t i = 0; i < x->size1; i++) {
        labelled[i] = DADL_AT(labels, i, y[i]) > 0;
    }
    return dadl_flagged(cx, &(dadl_domain){x, y, target.unlabelled}, labelled, true);
}

static void fit(dadl_context *cx, dadl_model *model, const dadl_problem *problem, gsl_rng *rng)
{
    dadl_sddl_fit(cx, model, problem, rng); /* step 1 */
    dadl_problem grown = *problem;
    dadl_domain *target = &dadl_own_domains(cx, &grown)[problem->sources];
    const size_t most = DADL_MAX(ROWS, ROWS_A_CLASS * problem->classes);
    if (target->unlabelled->size1 > most) {
        target->unlabelled = dadl_sample_rows(cx, rng, target->unlabelled, most);
    }
    if (target->unlabelled->size1 > 0) {
        *target = supported(cx, model, *target); /* step 2 */
        dadl_sddl_fit(cx, model, &grown, rng);   /* step 3 */
    }
}

const dadl_method dadl_method_sddl_semi = {
    .name = "sddl-semi",
    .summary = "sddl that also learns from the target's unlabelled rows, by self-training",
    .citation = "ours, on Shekhar, Patel, Nguyen and Chellappa, CVPR 2013",
    .needs = DADL_NEEDS_TARGET_LABELS | DADL_USES_UNLABELLED,
    .fit = fit,
    DADL_SDDL_METHOD,
};
