/* Without labels, a changed mix and a shift of the features can each pass for the other.  A model
 * that has adapted has taken part of a changed mix for a shift, and so understates it.  One that
 * has not sees all of the change, and takes any shift for more.  So the estimate starts from the
 * first, and moves toward the second as far as the first confirms its change.  On the open field
 * sets that lowers the error by 1.2 points where the mix has changed, and raises it by 0.9 where it
 * has not. */
#include "diagnose/mix.h"

#include "core/labels.h"
#include "data/sample.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The weight trades finding a changed mix against inventing one: on the open field sets, 0.01 to
 * 0.2 give errors of 35 to 36 % where it has changed, and 21 to 18 % where it has not. */
static const double ANCHOR_WEIGHT = 0.05;
enum { SHARE_ROWS = 2000, SHARE_ROUNDS = 100 };

/* The shares under which the rows are likeliest (Saerens, Latinne and Decaestecker, 2002), given
 * their probabilities under the shares `assumed`, and drawn a little toward their mean. */
static double *likeliest_shares(dadl_context *cx, const gsl_matrix *probabilities,
                                const double *assumed)
{
    const gsl_matrix *anchor = dadl_mean_row(cx, probabilities);
    const size_t classes = probabilities->size2;
    gsl_matrix *shares = dadl_matrix_of(cx, 1, classes, assumed);
    double *ratios = DADL_NEW(cx, double, classes);
    for (size_t round = 0; round < SHARE_ROUNDS; round++) {
        for (size_t c = 0; c < classes; c++) {
            ratios[c] = assumed[c] > 0 ? shares->data[c] / assumed[c] : 1;
            shares->data[c] = ANCHOR_WEIGHT * anchor->data[c];
        }
        for (size_t i = 0; i < probabilities->size1; i++) {
            const double *row = dadl_row(probabilities, i);
            const double weight = (1 - ANCHOR_WEIGHT) / (double)probabilities->size1 /
                                  fmax(dadl_dot(row, ratios, classes), DBL_MIN);
            for (size_t c = 0; c < classes; c++) {
                shares->data[c] += row[c] * ratios[c] * weight;
            }
        }
    }
    return shares->data;
}

/* The probabilities before a method's `humility` flattened them.  Flattened ones favour the rare
 * classes on every row, which would be read as a change of the shares, and grow with each round. */
static gsl_matrix *unflattened(dadl_context *cx, const dadl_model *model, const gsl_matrix *scores)
{
    gsl_matrix *probabilities = dadl_copy(cx, scores);
    const bool humble = dadl_has_parameter(model->method, "humility");
    dadl_softmax(probabilities, humble ? 1 - dadl_real(cx, model, "humility") : 1);
    return probabilities;
}

/* The same estimate, from a model that has not seen the target. */
static const double *unadapted_shares(dadl_context *cx, const dadl_model *model,
                                      const dadl_problem *problem, dadl_rowset rows)
{
    dadl_problem sources = dadl_thinned(cx, dadl_rng(cx, 1), problem, SHARE_ROWS);
    dadl_set_unlabelled(&dadl_own_domains(cx, &sources)[sources.sources],
                        dadl_rowset_block(cx, rows, 0, 0));
    const dadl_model *twin = dadl_trained_like(cx, model, &sources, 1);
    gsl_matrix *probabilities = dadl_score_rows(cx, twin, twin->sources, rows);
    dadl_softmax(probabilities, 1);
    return likeliest_shares(cx, probabilities, twin->shares->data);
}

/* The projection of the cautious change on the unadapted one, as a share of that. */
static double confirmed(const double *source, const double *cautious, const double *unadapted,
                        size_t classes)
{
    double along = 0;
    double length = 0;
    for (size_t c = 0; c < classes; c++) {
        along += (cautious[c] - source[c]) * (unadapted[c] - source[c]);
        length += (unadapted[c] - source[c]) * (unadapted[c] - source[c]);
    }
    return length > 0 ? fmin(fmax(along / length, 0), 1) : 0;
}

dadl_share_estimates dadl_target_shares(dadl_context *cx, const dadl_model *model,
                                        const dadl_problem *problem)
{
    dadl_rowset rows = dadl_unlabelled_rows(dadl_target(problem));
    if (rows.dense->size1 == 0) {
        const double *own =
            dadl_labelled_shares(cx, problem, problem->sources, problem->sources + 1);
        return (dadl_share_estimates){own, own};
    }
    rows = dadl_rowset_sample(cx, dadl_rng(cx, 1), rows, SHARE_ROWS);
    gsl_matrix *scores = dadl_score_rows(cx, model, model->sources, rows);
    if (!(model->method->needs & DADL_GIVES_PROBABILITIES) || !model->shares) {
        const gsl_matrix *answers =
            dadl_one_hot(cx, dadl_best(cx, scores), rows.dense->size1, scores->size2);
        const double *counted = dadl_mean_row(cx, answers)->data;
        return (dadl_share_estimates){counted, counted};
    }
    const gsl_matrix *probabilities = unflattened(cx, model, scores);
    dadl_softmax(scores, 1);
    const double *cautious = dadl_mean_row(cx, scores)->data;
    if (problem->shares) {
        return (dadl_share_estimates){problem->shares, cautious};
    }
    double *likeliest = likeliest_shares(cx, probabilities, model->shares->data);
    if (dadl_target(problem)->x->size1 == 0 && model->method->needs & DADL_USES_UNLABELLED) {
        const double *unadapted = unadapted_shares(cx, model, problem, rows);
        const double weight = confirmed(dadl_labelled_shares(cx, problem, 0, problem->sources),
                                        cautious, unadapted, problem->classes);
        for (size_t c = 0; c < problem->classes; c++) {
            likeliest[c] += weight * (unadapted[c] - likeliest[c]);
        }
    }
    return (dadl_share_estimates){likeliest, cautious};
}

double dadl_mix_distance(const double *a, const double *b, size_t classes)
{
    double sum = 0;
    for (size_t c = 0; c < classes; c++) {
        sum += fabs(a[c] - b[c]);
    }
    return sum / 2;
}
