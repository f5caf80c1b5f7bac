/* The prior of the weights depends on e, the error that the sources' experts expect to make on the
 * target's labels at their first weights.  The worse they do, the more is open:
 *
 *     a source's expert    mean as at first, variance e mean, so that their sum is 1 +- sqrt(e)
 *     the target's experts  a sum of reliance n^2 log C, give or take as much
 *
 * The need n is e, or if that is more, the part of e that the sources do not make at home, which is
 * the part that labels can mend.  So a few labels cannot spoil a source that is as right as the
 * classes' overlap allows.  The target's experts are judged by labelled rows that were left out. */
#include "methods/bridge/trust.h"

#include "core/labels.h"
#include "methods/bridge/frame.h"
#include "solvers/pooling.h"

#include <float.h>
#include <math.h>

gsl_matrix *dadl_prior_weights(dadl_context *cx, const dadl_experts *experts, double trust,
                               const dadl_bridge_options *options)
{
    gsl_matrix *weights = dadl_zeros(cx, DADL_VIEWS, DADL_EXPERTS);
    double total = 0;
    for (size_t e = 0; e < DADL_EXPERTS; e++) {
        const double standing = e == options->without ? 0
                                                      : dadl_standing(experts, experts->skills[e],
                                                                      options->selectivity);
        DADL_AT(weights, DADL_AS_IT_IS, e) = standing * options->unaligned;
        DADL_AT(weights, DADL_ALIGNED, e) = standing * (1 - options->unaligned);
        total += standing;
    }
    dadl_scale(weights, trust / total);
    return weights;
}

/* An expert of a few labels favours some classes on all rows alike, by chance.  So its mean score
 * is taken off, and the shares alone say which classes are common. */
static void fit_own_panel(dadl_context *cx, gsl_rng *rng, dadl_panel *panel,
                          const dadl_domain *target, size_t classes,
                          const dadl_bridge_options *options)
{
    const gsl_matrix *frame = panel->frames[DADL_AS_IT_IS];
    const dadl_domain labelled = {dadl_in_frame(cx, frame, target->x), target->y};
    panel->present = true;
    panel->experts = dadl_fit_experts(cx, rng, &labelled, classes, options);
    panel->weights = dadl_zeros(cx, DADL_VIEWS, DADL_EXPERTS);
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *z =
        dadl_in_frame(cx, frame, dadl_sample_rows(cx, rng, target->unlabelled, DADL_BRIDGE_SAMPLE));
    /* Few unlabelled rows have a mean that is chance too. */
    const double known = (double)z->size1 / (double)(z->size1 + target->x->size1);
    for (size_t e = 0; e < DADL_EXPERTS && z->size1 > 0; e++) {
        dadl_add(cx, dadl_rows(cx, panel->experts.offsets, e, 1), -known,
                 dadl_mean_row(cx, dadl_expert_scores(cx, &panel->experts, e, z)));
    }
    dadl_leave(cx, mark);
}

/* Leaving a row out makes its own class rarer among the rest, by 1 / (N - 1).  With few labels that
 * would outweigh what a weak expert knows, so it is put back. */
static gsl_matrix *left_out_opinion(dadl_context *cx, const dadl_experts *experts, size_t expert,
                                    const size_t *y)
{
    gsl_matrix *scores = dadl_copy(cx, experts->left_out[expert]);
    const double lost = 1 / fmax((double)scores->size1 - 1, 1);
    dadl_add(cx, scores, lost, dadl_one_hot(cx, y, scores->size1, scores->size2));
    dadl_add_row(cx, scores, -lost, experts->shares);
    dadl_add_row(cx, scores, 1, dadl_rows(cx, experts->offsets, expert, 1));
    return scores;
}

/* At the prior's means; 1 if there is no opinion. */
static double expected_error(dadl_context *cx, const dadl_pool *pool)
{
    if (pool->count == 0) {
        return 1;
    }
    gsl_matrix *p = dadl_pool_logits(cx, pool, pool->means);
    dadl_softmax(p, 1);
    double error = 0;
    for (size_t i = 0; i < p->size1; i++) {
        error += (1 - DADL_AT(p, i, pool->y[i])) / (double)p->size1;
    }
    return error;
}

/* What that error would be with no shift.  For calibrated probabilities it is the Brier score. */
static double error_at_home(dadl_context *cx, const dadl_bridge *b, const gsl_matrix *offset)
{
    gsl_matrix *shares = dadl_copy(cx, offset);
    dadl_softmax(shares, 1);
    double skill = 0;
    for (const dadl_panel *panel = b->panels; panel < b->panels + b->sources; panel++) {
        for (size_t view = 0; panel->present && view < DADL_VIEWS; view++) {
            skill += dadl_dot(dadl_row(panel->weights, view), panel->experts.skills, DADL_EXPERTS);
        }
    }
    return (1 - skill) * (1 - dadl_norm2(shares));
}

void dadl_learn_trust(dadl_context *cx, gsl_rng *rng, dadl_bridge *b, const dadl_domain *target,
                      const gsl_matrix *offset, const dadl_bridge_options *options)
{
    const size_t classes = offset->size2;
    dadl_panel *own = &b->panels[b->sources];
    fit_own_panel(cx, rng, own, target, classes, options);

    const dadl_mark mark = dadl_enter(cx);
    const size_t most = (b->sources + 1) * DADL_VIEWS * DADL_EXPERTS;
    const gsl_matrix **opinions = DADL_NEW(cx, const gsl_matrix *, most);
    double **places = DADL_NEW(cx, double *, most);
    double *means = DADL_NEW(cx, double, most);
    double *variances = DADL_NEW(cx, double, most);
    size_t count = 0;
    for (size_t s = 0; s < b->sources; s++) {
        const dadl_panel *panel = &b->panels[s];
        for (size_t view = 0; panel->present && view < DADL_VIEWS; view++) {
            const gsl_matrix *z = NULL;
            for (size_t e = 0; e < DADL_EXPERTS; e++) {
                if (DADL_AT(panel->weights, view, e) > 0) {
                    z = z ? z : dadl_in_frame(cx, panel->frames[view], target->x);
                    opinions[count] = dadl_opinion_of(cx, b, s, e, z);
                    places[count] = &DADL_AT(panel->weights, view, e);
                    means[count++] = DADL_AT(panel->weights, view, e);
                }
            }
        }
    }
    const double error =
        expected_error(cx, &(dadl_pool){opinions, count, offset, target->y, means});
    for (size_t k = 0; k < count && options->learn_trust; k++) {
        variances[k] = error * means[k];
    }
    const double need = fmax(error, 1 - error_at_home(cx, b, offset) / fmax(error, DBL_MIN));
    const double usual = options->reliance * need * need * log((double)classes);
    for (size_t e = 0; e < DADL_EXPERTS; e++) {
        if (e != options->without) {
            opinions[count] = left_out_opinion(cx, &own->experts, e, target->y);
            places[count] = &DADL_AT(own->weights, DADL_AS_IT_IS, e);
            means[count] = usual / DADL_EXPERTS;
            variances[count++] = usual * usual / DADL_EXPERTS;
        }
    }
    const dadl_pool pool = {opinions, count, offset, target->y, means, variances};
    const double *weights = dadl_pool_weights(cx, &pool);
    for (size_t k = 0; k < count; k++) {
        *places[k] = weights[k];
    }
    dadl_leave(cx, mark);
}
