/* Sparse coding and dictionary learning on the caller's arrays. */
#include "api/frame.h"
#include "core/limits.h"
#include "core/text.h"
#include "solvers/lasso.h"
#include "solvers/odl.h"
#include "solvers/omp.h"

#include <math.h>
#include <string.h>

typedef struct {
    const dadl_data *atoms, *signals;
    bool greedy;
    size_t sparsity, atom_count;
    dadl_odl_options learning; /* its lambda is the lasso's too */
    unsigned long seed;
    double *result;
} request;

static void require_lambda(dadl_context *cx, double lambda)
{
    if (!isfinite(lambda) || lambda < 0) {
        dadl_fail(cx, "lambda is %g, but must be a finite number, 0 or more", lambda);
    }
}

static void deliver(dadl_context *cx, double *result, const gsl_matrix *x)
{
    if (!dadl_is_finite(x)) {
        dadl_fail(cx, "the result is not finite; bring the values to a moderate scale");
    }
    memcpy(result, x->data, x->size1 * x->size2 * sizeof *result);
}

static void code(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    (void)classifier;
    const request *r = argument;
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *atoms = dadl_view_data(cx, r->atoms, "atoms");
    const gsl_matrix *signals = dadl_view_data(cx, r->signals, "signals");
    dadl_require_argument(cx, r->result, "codes");
    if (atoms->size2 != signals->size2) {
        dadl_fail(cx, "the atoms have %zu columns and the signals %zu; give one of either a row",
                  atoms->size2, signals->size2);
    }
    require_lambda(cx, r->learning.lambda);
    dadl_require_room(cx, "the atoms' Gram matrix", atoms->size1, atoms->size1, "use fewer atoms");
    deliver(cx, r->result,
            r->greedy ? dadl_omp(cx, atoms, signals, r->sparsity)
                      : dadl_lasso(cx, atoms, signals, r->learning.lambda));
    dadl_leave(cx, mark);
}

dadl_status dadl_omp_codes(dadl_classifier *classifier, const dadl_data *atoms,
                           const dadl_data *signals, size_t sparsity, double *codes)
{
    return dadl_perform(
        classifier, code,
        &(request){atoms, signals, .greedy = true, .sparsity = sparsity, .result = codes});
}

dadl_status dadl_lasso_codes(dadl_classifier *classifier, const dadl_data *atoms,
                             const dadl_data *signals, double lambda, double *codes)
{
    return dadl_perform(classifier, code,
                        &(request){atoms, signals, .learning.lambda = lambda, .result = codes});
}

static void learn(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    (void)classifier;
    const request *r = argument;
    const dadl_mark mark = dadl_enter(cx);
    const gsl_matrix *signals = dadl_view_data(cx, r->signals, "signals");
    dadl_require_argument(cx, r->result, "atoms");
    require_lambda(cx, r->learning.lambda);
    if (r->atom_count == 0 || r->learning.epochs == 0 || r->learning.batch == 0) {
        dadl_fail(cx, "the atoms, the epochs and the batch must each number 1 or more");
    }
    dadl_require_room(cx, "the atoms' Gram matrix", r->atom_count, r->atom_count,
                      "use fewer atoms");
    gsl_rng *rng = dadl_rng(cx, r->seed);
    gsl_matrix *atoms = dadl_odl_start(cx, rng, signals, r->atom_count);
    const dadl_odl_report report = dadl_odl(cx, rng, atoms, signals, r->learning);
    if (report.all_zero) {
        dadl_warn(cx, "codes", NULL, "every code was zero, so nothing was learned; lower lambda");
    }
    deliver(cx, r->result, atoms);
    dadl_leave(cx, mark);
}

dadl_status dadl_learn_dictionary(dadl_classifier *classifier, const dadl_data *signals,
                                  size_t atom_count, double lambda, size_t epochs, size_t batch,
                                  unsigned long seed, double *atoms)
{
    return dadl_perform(classifier, learn,
                        &(request){.signals = signals,
                                   .atom_count = atom_count,
                                   .learning = {.lambda = lambda, .batch = batch, .epochs = epochs},
                                   .seed = seed,
                                   .result = atoms});
}
