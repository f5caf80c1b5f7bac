/* What the Criterion suites share. */
#ifndef DADL_TESTS_SUPPORT_H
#define DADL_TESTS_SUPPORT_H

#include "core/message.h"
#include "model/model.h"

#include <criterion/criterion.h>
#include <string.h>

/* CASE(suite, name) { ... } is a test whose body has a context `cx` and a seeded `rng`.  A
 * dadl_fail() fails it.  REFUSAL(suite, name, "text") { ... } passes only if its body fails with
 * a message that holds the text. */
#define CASE(suite, name) REFUSAL(suite, name, NULL)
#define REFUSAL(suite, name, text)                                                                 \
    static void suite##_##name##_body(dadl_context *cx, gsl_rng *rng);                             \
    Test(suite, name)                                                                              \
    {                                                                                              \
        run_case(suite##_##name##_body, text);                                                     \
    }                                                                                              \
    static void suite##_##name##_body(__attribute__((unused)) dadl_context *cx,                    \
                                      __attribute__((unused)) gsl_rng *rng)
void run_case(void (*body)(dadl_context *, gsl_rng *), const char *refusal);

/* A log of all later messages; whether one of them, as the command spells it, holds a text; and the
 * last failure, so spelt. */
dadl_log *listening(dadl_context *cx);
bool says(const dadl_log *log, const char *text);
const char *spelt_failure(dadl_context *cx);

/* A matrix from its values, row by row. */
#define MATRIX(rows, columns, ...) dadl_matrix_of(cx, rows, columns, (const double[]){__VA_ARGS__})

/* The largest difference between entries; infinite if shapes differ or an entry is NaN. */
double gap(const gsl_matrix *a, const gsl_matrix *b);
#define ASSERT_CLOSE(a, b, tolerance)                                                              \
    do {                                                                                           \
        const double found_gap = gap(a, b);                                                        \
        cr_assert(found_gap <= (tolerance), "%s and %s differ by %g", #a, #b, found_gap);          \
    } while (0)

/* A generated adaptation problem: Gaussian classes around common centres, which each domain moves
 * by `shift`.  Counts are per class, and rows are in no order of class. */
typedef struct {
    size_t classes, sources, width;
    size_t source_rows, target_labels, test_rows;
    double shift, noise; /* beside centres whose entries have unit variance */
    size_t target_width; /* if not 0, the target is also mapped linearly to this many features */
    bool histograms;     /* turn the rows into whole counts */
} toy_shape;

typedef struct {
    dadl_problem problem; /* the test rows are the target's unlabelled rows */
    const gsl_matrix *test;
    const size_t *truth;
} toy;

/* Three well-separated classes in 12 features, one source, a mild shift. */
toy_shape easy_shape(void);
toy make_toy(dadl_context *cx, gsl_rng *rng, toy_shape shape);

/* Trains a registered method; `settings` is "" or like "atoms=4 kernel=rbf". */
dadl_model *trained(dadl_context *cx, const char *method, const char *settings,
                    const dadl_problem *problem);

/* The entries of a trained model's file, with its guesses as guess_NAME and what trained() heard as
 * note_CODE and warning_CODE. */
dadl_bundle *parts_of(dadl_context *cx, const dadl_model *model);

/* The share of the toy's test rows that the model gets right, from 0 to 1. */
double accuracy(dadl_context *cx, const dadl_model *model, const toy *t);

#endif
