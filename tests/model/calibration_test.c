#include "core/labels.h"
#include "methods/registry.h"
#include "model/calibration.h"
#include "support/support.h"

#include <math.h>

CASE(calibration, recovers_a_planted_temperature)
{
    gsl_matrix *scores = dadl_gaussian(cx, rng, 4000, 3);
    dadl_scale(scores, 500);
    gsl_matrix *p = dadl_copy(cx, scores);
    dadl_softmax(p, 250);
    size_t *y = DADL_NEW(cx, size_t, p->size1);
    for (size_t i = 0; i < p->size1; i++) {
        const double u = gsl_rng_uniform(rng);
        y[i] = (size_t)(u > DADL_AT(p, i, 0)) + (size_t)(u > 1 - DADL_AT(p, i, 2));
    }
    cr_expect(fabs(dadl_fit_calibration(cx, scores, y, NULL, NULL).slope * 250 - 1) < 0.07);
}

CASE(calibration, rows_that_are_all_right_follow_the_rule_of_succession)
{
    gsl_matrix *scores =
        MATRIX(3, 3, 1, 0, DADL_IMPOSSIBLE, 0, 1, DADL_IMPOSSIBLE, 1, 0, DADL_IMPOSSIBLE);
    dadl_softmax(scores,
                 1 / dadl_fit_calibration(cx, scores, (size_t[]){0, 1, 0}, NULL, NULL).slope);
    cr_expect(fabs(scores->data[0] - 0.8) < 1e-4);
}

static double mean_confidence(dadl_context *cx, const dadl_model *model, const gsl_matrix *x)
{
    const gsl_matrix *p = dadl_calibrated(cx, model, dadl_score(cx, model, x));
    const size_t *best = dadl_best(cx, p);
    double mean = 0;
    for (size_t i = 0; i < p->size1; i++) {
        mean += DADL_AT(p, i, best[i]) / (double)p->size1;
    }
    return mean;
}

CASE(calibration, confidence_is_near_accuracy_from_source_or_target_rows)
{
    toy_shape shape = easy_shape();
    shape.noise = 3;
    shape.shift = 0;
    shape.source_rows = shape.test_rows = 120;
    const char *names[] = {"pooled", "svm", "nn", "logistic", "forest"};
    for (size_t labels = 0; labels <= 60; labels += 60) {
        shape.target_labels = labels;
        const toy t = make_toy(cx, rng, shape);
        for (size_t k = 0; k < DADL_COUNT(names); k++) {
            dadl_model *model = trained(cx, names[k], "", &t.problem);
            const dadl_log *log = listening(cx);
            dadl_calibrate(cx, model, &t.problem, 1);
            const double excess = mean_confidence(cx, model, t.test) - accuracy(cx, model, &t);
            cr_expect(fabs(excess) < 0.1, "%s: %g", names[k], excess);
            cr_expect(says(log, labels ? "target rows" : "source rows"));
        }
    }
}

CASE(calibration, works_for_every_method_and_says_when_nothing_can_be_held_out)
{
    toy_shape shape = easy_shape();
    shape.target_labels = 1;
    for (size_t rows = 1; rows <= 12; rows += 11) {
        shape.source_rows = rows;
        const toy t = make_toy(cx, rng, shape);
        const dadl_method *m = NULL;
        for (size_t i = 0; (m = dadl_method_at(i)); i++) {
            dadl_model *model = trained(cx, m->name, "", &t.problem);
            const dadl_log *log = listening(cx);
            dadl_calibrate(cx, model, &t.problem, 1);
            cr_expect(isfinite(mean_confidence(cx, model, t.test)), "%s", m->name);
            if (!(m->needs & DADL_GIVES_PROBABILITIES)) {

                cr_expect(says(log, "not calibrated") == (rows == 1), "%s", m->name);
            }
        }
    }
}
