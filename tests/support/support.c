#include "support/support.h"

#include "core/labels.h"
#include "core/message.h"
#include "core/text.h"
#include "methods/registry.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    void (*body)(dadl_context *, gsl_rng *);
} test_case;

static void enter(dadl_context *cx, void *argument)
{
    ((test_case *)argument)->body(cx, dadl_rng(cx, 2013));
}

void run_case(void (*body)(dadl_context *, gsl_rng *), const char *refusal)
{
    dadl_context *cx = dadl_context_new();
    const bool done = dadl_try(cx, enter, &(test_case){body});
    char message[DADL_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s",
             done ? "(no failure)"
                  : dadl_spell(dadl_failure_text(cx), (char[DADL_MESSAGE_SIZE]){0}));
    dadl_context_free(cx);
    if (refusal) {
        cr_assert(!done && strstr(message, refusal), "expected '%s', got: %s", refusal, message);
    } else {
        cr_assert(done, "%s", message);
    }
}

dadl_log *listening(dadl_context *cx)
{
    dadl_log *log = dadl_log_new(cx);
    dadl_listen(cx, log);
    return log;
}

bool says(const dadl_log *log, const char *text)
{
    for (size_t k = 0; k < log->count; k++) {
        if (strstr(dadl_spell(log->messages[k]->text, (char[DADL_MESSAGE_SIZE]){0}), text)) {
            return true;
        }
    }
    return false;
}

const char *spelt_failure(dadl_context *cx)
{
    return dadl_spell(dadl_failure_text(cx), DADL_NEW(cx, char, DADL_MESSAGE_SIZE));
}

double gap(const gsl_matrix *a, const gsl_matrix *b)
{
    if (a->size1 != b->size1 || a->size2 != b->size2 || !dadl_is_finite(a) || !dadl_is_finite(b)) {
        return HUGE_VAL;
    }
    double largest = 0;
    for (size_t i = 0; i < a->size1; i++) {
        for (size_t j = 0; j < a->size2; j++) {
            largest = fmax(largest, fabs(DADL_AT(a, i, j) - DADL_AT(b, i, j)));
        }
    }
    return largest;
}

toy_shape easy_shape(void)
{
    return (toy_shape){.classes = 3,
                       .sources = 1,
                       .width = 12,
                       .source_rows = 15,
                       .target_labels = 4,
                       .test_rows = 20,
                       .shift = 0.3,
                       .noise = 0.3};
}

static dadl_domain draw(dadl_context *cx, gsl_rng *rng, const toy_shape *shape,
                        const gsl_matrix *centres, size_t per_class)
{
    const size_t rows = per_class * shape->classes;
    size_t *y = dadl_permutation(cx, rng, rows);
    for (size_t i = 0; i < rows; i++) {
        y[i] %= shape->classes;
    }
    gsl_matrix *x = dadl_pick_rows(cx, centres, y, rows);
    dadl_add(cx, x, shape->noise, dadl_gaussian(cx, rng, rows, x->size2));
    for (size_t i = 0; shape->histograms && i < rows * x->size2; i++) {
        x->data[i] = floor(5 * exp(x->data[i]));
    }
    return (dadl_domain){x, y, dadl_zeros(cx, 0, x->size2)};
}

toy make_toy(dadl_context *cx, gsl_rng *rng, toy_shape shape)
{
    const gsl_matrix *centres = dadl_gaussian(cx, rng, shape.classes, shape.width);
    dadl_domain *domains = DADL_NEW(cx, dadl_domain, shape.sources + 1);
    gsl_matrix *moved = NULL;
    for (size_t d = 0; d <= shape.sources; d++) {
        const bool target = d == shape.sources;
        moved = dadl_copy(cx, centres);
        dadl_add(cx, moved, shape.shift, dadl_gaussian(cx, rng, shape.classes, shape.width));
        if (target && shape.target_width) {
            moved = dadl_mul(cx, moved, dadl_gaussian(cx, rng, shape.width, shape.target_width));
            dadl_scale(moved, 1 / sqrt((double)shape.width));
        }
        domains[d] = draw(cx, rng, &shape, moved, target ? shape.target_labels : shape.source_rows);
    }
    const dadl_domain test = draw(cx, rng, &shape, moved, shape.test_rows);
    domains[shape.sources].unlabelled = test.x;
    return (toy){{domains, shape.sources, shape.classes, false}, test.x, test.y};
}

dadl_model *trained(dadl_context *cx, const char *method, const char *settings,
                    const dadl_problem *problem)
{
    dadl_model *model = dadl_model_new(cx, dadl_method_named(cx, method));
    size_t count = 0;
    const char **pairs = dadl_split(cx, settings, ' ', &count);
    for (size_t i = 0; *settings && i < count; i++) {
        size_t sides = 0;
        const char **pair = dadl_split(cx, pairs[i], '=', &sides);
        dadl_set(cx, model, pair[0], sides == 2 ? pair[1] : "");
    }
    dadl_log *log = dadl_log_new(cx);
    dadl_log *outer = dadl_listen(cx, log);
    dadl_train(cx, model, problem, 1);
    dadl_listen(cx, outer);
    for (size_t k = 0; k < log->count; k++) {
        const dadl_message *m = log->messages[k];
        const char *name =
            dadl_format(cx, "%s_%s", m->level == DADL_NOTE ? "note" : "warning", m->code);
        dadl_put_text(cx, model->memory, name, m->text);
    }
    return model;
}

dadl_bundle *parts_of(dadl_context *cx, const dadl_model *model)
{
    dadl_bundle *parts = dadl_bundle_new(cx);
    for (size_t k = 0; k < model->memory->count; k++) {
        dadl_put_entry(cx, parts, model->memory->entries[k]);
    }
    for (size_t k = 0; k < model->guesses->count; k++) {
        const dadl_entry *e = model->guesses->entries[k];
        dadl_put(cx, parts, dadl_format(cx, "guess_%s", e->name), e->matrix);
    }
    dadl_archive_model(&(dadl_archive){cx, parts, .reading = false}, (dadl_model *)model);
    return parts;
}

double accuracy(dadl_context *cx, const dadl_model *model, const toy *t)
{
    const size_t *predicted = dadl_best(cx, dadl_score(cx, model, t->test));
    size_t right = 0;
    for (size_t i = 0; i < t->test->size1; i++) {
        right += predicted[i] == t->truth[i];
    }
    return (double)right / (double)t->test->size1;
}
