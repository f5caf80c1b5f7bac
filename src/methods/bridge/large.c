/* A ridge regression needs only the sums L'L and Y'L over its rows, so its memory does not grow
 * with them, and its landmarks need never shrink. */
#include "methods/bridge/large.h"

#include "core/limits.h"
#include "core/progress.h"
#include "data/sample.h"
#include "methods/bridge/frame.h"

#include <string.h>

enum {
    HELD_ROWS = 20000,      /* lifted to 1000 landmarks, they take 160 MB */
    HELD_SCORES = 10000000, /* rows times classes, which is 80 MB, */
    SCORE_COPIES = 10,      /* and is held about so many times */
    CHUNK_ROWS = 32768,     /* put in the frame at a time: enough to keep eight threads busy, */
    CHUNK_VALUES = 1 << 22, /* unless they are more values than this, which is 32 MB */
};

size_t dadl_rows_held(size_t classes)
{
    return DADL_MAX(DADL_MIN(HELD_ROWS, HELD_SCORES / classes), 2 * classes);
}

void dadl_require_room_for_bridge(dadl_context *cx, const dadl_problem *problem)
{
    size_t rows = 0;
    for (size_t d = 0; d <= problem->sources; d++) {
        rows = DADL_MAX(rows, problem->domains[d].x->size1);
    }
    dadl_require_copies(cx, "a table of the experts' scores", SCORE_COPIES,
                        DADL_MIN(rows, dadl_rows_held(problem->classes)), problem->classes,
                        "use fewer classes, or logistic");
}

dadl_problem dadl_with_target_held(dadl_context *cx, gsl_rng *rng, const dadl_problem *problem)
{
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, problem->sources + 1);
    memcpy(domains, problem->domains, problem->sources * sizeof *domains);
    domains[problem->sources] =
        dadl_thinned_domain(cx, rng, dadl_target(problem), dadl_rows_held(problem->classes));
    dadl_problem held = *problem;
    held.domains = domains;
    return held;
}

static void add_sums(dadl_context *cx, dadl_lift_sums *total, dadl_lift lift, const size_t *y)
{
    lift.part_of_step = true;
    const dadl_lift_sums sums = dadl_sum_lift(cx, &lift, y, total->class_sums->size1, NULL);
    dadl_add(cx, total->scatter, 1, sums.scatter);
    dadl_add(cx, total->class_sums, 1, sums.class_sums);
}

static dadl_lift_sums no_sums(dadl_context *cx, const gsl_matrix *weights)
{
    dadl_require_copies(cx, "a covariance matrix", 4, weights->size2, weights->size2,
                        "use fewer features or landmarks");
    return (dadl_lift_sums){dadl_zeros(cx, weights->size2, weights->size2),
                            dadl_zeros(cx, weights->size1, weights->size2)};
}

/* The weights for one-hot labels less the shares. */
static gsl_matrix *solved(dadl_context *cx, dadl_lift_sums sums, const gsl_matrix *shares,
                          const gsl_matrix *among, double ridge)
{
    dadl_gemm(cx, "TN", -(double)shares->size2, shares, dadl_mean_row(cx, sums.class_sums), 1,
              sums.class_sums);
    return dadl_kernel_ridge_of_sums(cx, sums.scatter, sums.class_sums, among, ridge);
}

void dadl_refit_experts(dadl_context *cx, dadl_experts *experts, const gsl_matrix *frame,
                        const dadl_domain *all, const dadl_bridge_options *options)
{
    const size_t rows = all->x->size1;
    const size_t width = all->x->size2;
    dadl_kernel_function *f = &experts->kernel;
    gsl_matrix *linear_weights = dadl_copy(cx, experts->linear);
    gsl_matrix *kernel_weights = dadl_copy(cx, f->weights);
    const dadl_mark mark = dadl_enter(cx);
    dadl_lift_sums linear = no_sums(cx, linear_weights);
    dadl_lift_sums kernel = no_sums(cx, kernel_weights);
    const size_t chunk = DADL_MAX(DADL_MIN(CHUNK_ROWS, CHUNK_VALUES / width), 1);
    for (size_t first = 0; first < rows; first += chunk) {
        dadl_advance(cx, "learning from all rows", first / chunk, (rows + chunk - 1) / chunk);
        const dadl_mark each = dadl_enter(cx);
        const size_t count = DADL_MIN(chunk, rows - first);
        const gsl_matrix *z = dadl_in_frame(cx, frame, dadl_rows(cx, all->x, first, count));
        gsl_matrix *ones = dadl_zeros(cx, count, 1);
        gsl_matrix_set_all(ones, 1);
        const gsl_matrix *affine = dadl_beside(cx, z, ones);
        add_sums(cx, &linear, (dadl_lift){.rows = affine, .x = affine}, all->y + first);
        const gsl_matrix *x = dadl_on_sphere(cx, z);
        add_sums(cx, &kernel, (dadl_lift){f->kernel, f->anchors, f->anchors ? NULL : x, .x = x},
                 all->y + first);
        dadl_leave(cx, each);
    }
    gsl_matrix *slopes_only = dadl_identity(cx, width + 1);
    DADL_AT(slopes_only, width, width) = 0;
    dadl_assign(cx, linear_weights,
                solved(cx, linear, experts->shares, slopes_only, experts->penalty));
    const gsl_matrix *among = f->anchors ? dadl_kernel_matrix(cx, f->kernel, f->anchors, f->anchors)
                                         : dadl_identity(cx, kernel_weights->size2);
    dadl_assign(cx, kernel_weights, solved(cx, kernel, experts->shares, among, options->ridge));
    dadl_leave(cx, mark);
    experts->linear = linear_weights;
    f->weights = kernel_weights;
}

void dadl_explain_size(dadl_context *cx, const dadl_problem *whole, dadl_fitting *f)
{
    const size_t classes = whole->classes;
    if (f->sampled) {
        dadl_note(cx, "sources", NULL,
                  "the linear and kernel experts learn from all of a source's rows, and "
                  "the forest and the calibration from %zu of them",
                  dadl_rows_held(classes));
    }
    const size_t rows = dadl_target(whole)->x->size1 + dadl_target(whole)->unlabelled->size1;
    if (f->rows->size1 < rows) {
        f->guesses = NULL;
        dadl_note(cx, "target", NULL, "Bridge adapts to a sample of %zu of the target's %zu rows",
                  f->rows->size1, rows);
    }
    if (f->crowded) {
        dadl_note(cx, "rounds", NULL,
                  "left out, since %zu landmarks are too few for %zu classes; three "
                  "a class would do",
                  f->options->landmarks, classes);
    }
}
