/* Times a fit and an update on 10,000 rows of 30 features, and the first and last of a thousand
 * updates on 200, through dadl.h.  Prints a table of processor time, beside the accuracy on the
 * batch and the size of the model's file. */
#include "core/random.h"
#include "dadl.h"
#include "program.h"

#include <math.h>

enum { FEATURES = 30, CLASSES = 5, CLUSTERS = 10, LARGE = 10000, SMALL = 200, UPDATES = 1000 };
enum { AVERAGED = 20 }; /* of the small updates, for one line */

static const char *const NAMES[CLASSES] = {"0", "1", "2", "3", "4"};

typedef struct {
    dadl_classifier *classifier;
    gsl_rng *rng;
    gsl_matrix *centres;
    double seconds, right, rows, calls;
} stream;

static void release_frame(void *frame)
{
    dadl_frame_free(frame);
}

static void release_classifier(void *classifier)
{
    dadl_free(classifier);
}

static void check(dadl_context *cx, const stream *s, dadl_status status)
{
    if (status != DADL_OK) {
        dadl_fail(cx, "%s", dadl_error(s->classifier));
    }
}

/* Each centre takes a random step, on a leash.  Then a new batch is fitted to, or followed. */
static void step(dadl_context *cx, stream *s, size_t rows, bool fits)
{
    const dadl_mark mark = dadl_enter(cx);
    dadl_scale(s->centres, sqrt(0.995));
    dadl_add(cx, s->centres, sqrt(0.005), dadl_gaussian(cx, s->rng, CLUSTERS, FEATURES));
    gsl_matrix *x = dadl_gaussian(cx, s->rng, rows, FEATURES);
    const char **labels = DADL_NEW(cx, const char *, rows);
    for (size_t i = 0; i < rows; i++) {
        dadl_add(cx, dadl_rows(cx, x, i, 1), 1, dadl_rows(cx, s->centres, i % CLUSTERS, 1));
        labels[i] = fits ? NAMES[i % CLASSES] : "";
    }
    dadl_frame *frame = dadl_frame_new("batch", rows);
    dadl_defer(cx, release_frame, frame);
    dadl_frame_lend_numbers(frame, NULL, FEATURES, x->data);
    dadl_frame_set_labels(frame, labels);
    const timing start = now();
    check(cx, s,
          fits ? dadl_fit_frames(s->classifier, &frame, 1, NULL)
               : dadl_update(s->classifier, frame));
    s->seconds += since(start).cpu;
    size_t *found = DADL_NEW(cx, size_t, rows);
    check(cx, s, dadl_predict_frame(s->classifier, frame, found, NULL, NULL, NULL));
    for (size_t i = 0; i < rows; i++) {
        s->right += found[i] == i % CLASSES;
    }
    s->rows += (double)rows;
    s->calls++;
    dadl_leave(cx, mark);
}

/* Of the steps since the last line; a NULL name only forgets them. */
static void line(dadl_context *cx, stream *s, const char *name)
{
    const void *bytes = NULL;
    size_t size = 0;
    if (name) {
        check(cx, s, dadl_to_bytes(s->classifier, &bytes, &size));
        printf("| %s | %.0f | %.3f | %.1f | %zu |\n", name, s->rows / s->calls,
               s->seconds / s->calls, 100 * s->right / s->rows, size / 1000);
    }
    *s = (stream){s->classifier, s->rng, s->centres};
}

static void run(dadl_context *cx, __attribute__((unused)) void *argument)
{
    gsl_rng *rng = dadl_rng(cx, 1);
    stream s = {dadl_new(), rng, dadl_gaussian(cx, rng, CLUSTERS, FEATURES)};
    dadl_defer(cx, release_classifier, s.classifier);
    puts("| Call | Rows | CPU seconds | Accuracy | Model, kB |\n|---|---|---|---|---|");
    step(cx, &s, LARGE, true);
    line(cx, &s, "Fit");
    step(cx, &s, LARGE, false);
    line(cx, &s, "Update");
    for (size_t k = 1; k <= UPDATES; k++) {
        step(cx, &s, SMALL, false);
        if (k % AVERAGED == 0) {
            line(cx, &s, k == AVERAGED ? "First 20" : k == UPDATES ? "Last 20 of 1,000" : NULL);
        }
    }
}

int main(__attribute__((unused)) int count, char **arguments)
{
    return run_program(run, arguments);
}
