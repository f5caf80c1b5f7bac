/* Fits and calibrates one method on one workload, as `dadl fit` does, predicts the target, and
 * prints a line of CSV.
 *
 *     scaling WORKLOAD SIZE METHOD [KEY=VALUE...] */
#include "core/labels.h"
#include "core/text.h"
#include "methods/registry.h"
#include "model/calibration.h"
#include "program.h"
#include "workloads.h"

#include <stdlib.h>
#include <sys/resource.h>

static dadl_model *configure(dadl_context *cx, bool regression, const char *method, char **settings)
{
    dadl_model *model = dadl_model_new(cx, dadl_method_for(cx, regression, method));
    for (; *settings; settings++) {
        size_t sides = 0;
        const char **pair = dadl_split(cx, *settings, '=', &sides);
        dadl_set(cx, model, pair[0], sides == 2 ? pair[1] : "");
    }
    return model;
}

static double megabytes_of(const dadl_bundle *parts)
{
    size_t values = 0;
    for (size_t k = 0; k < parts->count; k++) {
        const gsl_matrix *m = parts->entries[k]->matrix;
        values += m ? m->size1 * m->size2 : 0;
    }
    return (double)(values * sizeof(double)) / 1e6;
}

/* The rows that are right; in regression, all rows times their R squared. */
static double credit(dadl_context *cx, const gsl_matrix *scores, const size_t *truth)
{
    const size_t *predicted = dadl_best(cx, scores);
    gsl_matrix *y = dadl_zeros(cx, scores->size1, 1);
    double right = 0;
    for (size_t i = 0; i < scores->size1; i++) {
        right += predicted[i] == truth[i];
        y->data[i] = (double)truth[i];
    }
    return dadl_is_regression(scores->size2)
               ? (double)y->size1 * (1 - dadl_norm2(dadl_difference(cx, y, scores)) /
                                             dadl_norm2(dadl_centred(cx, y)))
               : right;
}

static void run(dadl_context *cx, void *argument)
{
    char **arguments = argument;
    const size_t size =
        arguments[0] && arguments[1] && arguments[2] ? strtoul(arguments[1], NULL, 10) : 0;
    if (size == 0) {
        dadl_fail(cx, "usage: scaling WORKLOAD SIZE METHOD [KEY=VALUE...]");
    }
    const workload w = make_workload(cx, arguments[0], size);
    dadl_model *model = configure(cx, dadl_is_regression(w.classes), arguments[2], arguments + 3);
    const dadl_problem problem = {w.domains, 1, w.classes};
    const dadl_domain *target = dadl_target(&problem);

    const timing start = now();
    dadl_train(cx, model, &problem, 1);
    dadl_calibrate(cx, model, &problem, 1);
    const gsl_matrix *scores = dadl_score_rows(cx, model, 1, dadl_unlabelled_rows(target));
    const timing spent = since(start);

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);

    double right = credit(cx, scores, w.truth);
    const size_t later = w.later.x ? w.later.x->size1 : 0;
    if (later > 0) {
        right += credit(cx, dadl_score(cx, model, w.later.x), w.later.y);
    }
    printf("%s,%zu,%zu,%zu,%.2f,%.2f,%.0f,%.1f,%.1f,%s,%s\n", arguments[2], w.domains[0].x->size1,
           target->x->size1 + scores->size1, target->x->size1, spent.wall, spent.cpu,
           (double)usage.ru_maxrss * 1024 / 1e6, 100 * right / (double)(scores->size1 + later),
           megabytes_of(model->memory), arguments[0], w.shape);
}

int main(__attribute__((unused)) int count, char **arguments)
{
    return run_program(run, arguments);
}
