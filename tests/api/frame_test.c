/* Frames and options of the public interface. */
#include "api/calls.h"
#include "io/file.h"
#include "support/files.h"

#include <math.h>

static void release_frame(void *frame)
{
    dadl_frame_free(frame);
}

static dadl_frame *owned(dadl_context *cx, dadl_frame *frame)
{
    dadl_defer(cx, release_frame, frame);
    return frame;
}

static const char *const FRUIT[] = {"plum", "lime", "plum", "lime", "plum", "lime"};

/* Only the colour tells the fruit. */
static dadl_frame *orchard(dadl_context *cx)
{
    dadl_frame *frame = owned(cx, dadl_frame_new("orchard", 6));
    dadl_frame_add_numbers(frame, (const char *[]){"mass"}, 1, (double[]){5, 5, NAN, 6, 6, 5});
    dadl_frame_add_texts(frame, "colour",
                         (const char *[]){"red", "green", "red", "green", "red", "green"}, 1);
    dadl_frame_set_labels(frame, FRUIT);
    return frame;
}

static dadl_classifier *fitted(dadl_context *cx, const char *method, dadl_frame *source)
{
    dadl_classifier *c = fresh(cx);
    EXPECT_OK(c, dadl_set_option(c, "method", method));
    EXPECT_OK(c, dadl_fit_frames(c, &source, 1, NULL));
    return c;
}

CASE(frames, categories_and_gaps_are_found_by_name)
{
    dadl_classifier *c = fitted(cx, "logistic", orchard(cx));
    dadl_frame *rows = owned(cx, dadl_frame_new("rows", 3));
    dadl_frame_add_texts(rows, "colour", (const char *[]){"green", "red", "blue"}, 0);
    dadl_frame_add_numbers(rows, (const char *[]){"spare", "mass"}, 2,
                           (double[]){0, 5, 0, 6, 0, 5});
    size_t classes[3];
    double confidences[3];
    double p[3][2];
    EXPECT_OK(c, dadl_predict_frame(c, rows, classes, confidences, *p, NULL));
    cr_expect(classes[0] == 0 && classes[1] == 1);
    cr_expect(strstr(dadl_warning_at(c, 0), "'colour' has values"));
    for (size_t i = 0; i < 3; i++) {
        cr_expect(fabs(p[i][0] + p[i][1] - 1) < 1e-12 && confidences[i] == fmax(p[i][0], p[i][1]));
    }
}

/* The same rows as people type them, with an id beside them; or clean. */
static dadl_frame *typed(dadl_context *cx, bool clean)
{
    dadl_frame *frame = owned(cx, dadl_frame_new("typed", 6));
    if (clean) {
        dadl_frame_add_numbers(frame, NULL, 2,
                               (double[]){1200.5, 1, 30, NAN, NAN, 2, 45, 7, 1900, NAN, NAN, 8});
    } else {
        dadl_frame_add_numbers(frame, NULL, 1, (double[]){3, 1, 4, 1, 5, 9});
        dadl_frame_add_texts(frame, NULL,
                             (const char *[]){"1,200.5", " 30 ", "NA", "45", "1,900", "lost"}, 0);
        dadl_frame_add_numbers(frame, NULL, 1, (double[]){1, 45, 2, 7, 45, 8});
    }
    dadl_frame_set_labels(frame, FRUIT);
    return frame;
}

CASE(frames, cells_are_read_as_a_files_and_the_model_remembers_how)
{
    double expected[6][2];
    double found[6][2];
    dadl_classifier *c = fitted(cx, "logistic", typed(cx, true));
    EXPECT_OK(c, dadl_predict_frame(c, typed(cx, true), NULL, NULL, *expected, NULL));
    dadl_frame *frame = typed(cx, false);
    EXPECT_FAILURE(c, dadl_fit_frames(c, &frame, 1, NULL), "'lost' is not a number");
    EXPECT_OK(c, dadl_set_option(c, "ignore", "1"));
    EXPECT_OK(c, dadl_set_option(c, "missing", "lost,3=45"));
    EXPECT_OK(c, dadl_fit_frames(c, &frame, 1, NULL));
    EXPECT_OK(c, dadl_set_option(c, "ignore", NULL));
    EXPECT_OK(c, dadl_set_option(c, "missing", NULL));
    EXPECT_OK(c, dadl_predict_frame(c, frame, NULL, NULL, *found, NULL));
    cr_expect_arr_eq(found, expected, sizeof found);
    EXPECT_OK(c, dadl_set_option(c, "ignore", "4"));
    EXPECT_FAILURE(c, dadl_fit_frames(c, &frame, 1, NULL), "'4'");
}

CASE(frames, sparse_rows_score_as_dense_ones_do)
{
    dadl_frame *both[] = {owned(cx, dadl_frame_new("a", 6)), owned(cx, dadl_frame_new("b", 6))};
    dadl_frame_add_numbers(both[0], NULL, 2, (double[]){1, 0, 0, 2, 3, 0, 0, 0, 2, 1, 0, 3});
    dadl_frame_add_sparse(both[1], NULL, 2, (size_t[]){0, 1, 2, 3, 3, 5, 6},
                          (size_t[]){0, 1, 0, 0, 1, 1}, (double[]){1, 2, 3, 2, 1, 3});
    double scores[2][12];
    for (size_t k = 0; k < 2; k++) {
        dadl_frame_set_labels(both[k], FRUIT);
        dadl_classifier *c = fitted(cx, "logistic", both[k]);
        EXPECT_OK(c, dadl_predict_frame(c, both[k], NULL, NULL, NULL, scores[k]));
    }
    for (size_t i = 0; i < 12; i++) {
        cr_expect(scores[0][i] != 0 && fabs(scores[0][i] - scores[1][i]) < 1e-9);
    }
}

CASE(frames, weights_count)
{
    for (size_t heavy = 0; heavy < 2; heavy++) {
        dadl_frame *frame = orchard(cx);
        double weights[] = {1, 1, 1, 1, 1, 1};
        weights[heavy] = 3;
        dadl_frame_set_weights(frame, weights);
        dadl_classifier *c = fitted(cx, "majority", frame);
        size_t classes[6];
        EXPECT_OK(c, dadl_predict_frame(c, frame, classes, NULL, NULL, NULL));
        cr_expect_str_eq(dadl_describe_model(c)->classes[classes[0]], FRUIT[heavy]);
    }
}

CASE(frames, a_fault_in_making_one_is_told_by_the_call_that_uses_it)
{
    dadl_classifier *c = fresh(cx);
    dadl_frame *frames[] = {orchard(cx),
                            orchard(cx),
                            orchard(cx),
                            owned(cx, dadl_frame_new("a", 1)),
                            owned(cx, dadl_frame_new("b", 1)),
                            NULL};
    dadl_frame_add_numbers(frames[0], NULL, 1, (double[6]){0});
    dadl_frame_add_numbers(frames[1], (const char *[]){"z"}, 1, (double[6]){0, INFINITY});
    dadl_frame_set_weights(frames[2], (double[6]){0});
    dadl_frame_add_sparse(frames[3], NULL, 3, (size_t[]){0, 2}, (size_t[]){2, 1}, (double[]){1, 1});
    dadl_frame_set_labels(NULL, FRUIT);
    const char *const faults[] = {
        "name all or none", "row 2, column 3 is infinite", "is zero",
        "must rise",        "1 rows of 0 columns",         "a frame is NULL"};
    for (size_t k = 0; k < DADL_COUNT(frames); k++) {
        EXPECT_FAILURE(c, dadl_fit_frames(c, &frames[k], 1, NULL), faults[k]);
    }
}

CASE(frames, a_refused_option_leaves_the_others)
{
    dadl_classifier *c = fresh(cx);
    EXPECT_FAILURE(c, dadl_set_option(c, "metod", "nn"), "did you mean 'method'");
    EXPECT_OK(c, dadl_set_option(c, "method", "sa"));
    EXPECT_OK(c, dadl_set_option(c, "set", "dim=1"));
    EXPECT_FAILURE(c, dadl_set_option(c, "method", "none"), "unknown method");
    EXPECT_FAILURE(c, dadl_set_option(c, "search", "dim=1,2"), "given twice");
    EXPECT_OK(c, dadl_set_option(c, "set", NULL));
    EXPECT_OK(c, dadl_set_option(c, "search", "dim=1,2"));
    EXPECT_OK(c, dadl_set_option(c, "method", "nn")); /* which has no dim */
    EXPECT_FAILURE(c, dadl_set_option(c, "shares", "a=0.5,b"), "has 'b'");
    EXPECT_FAILURE(c, dadl_set_option(c, "shares", "a=90,b=10"), "sum to 100");
    EXPECT_OK(c, dadl_set_option(c, "shares", "<=50K=0.33,a, b=0.33,c=0.33"));
}

CASE(frames, a_file_is_read_in_blocks_even_after_the_model_is_replaced)
{
    const char *path = scratch_path(cx, "rows.csv");
    const char text[] = "id,colour,mass,label\nx,red,5,plum\ny,green,,\nz,green,6,plum\n";
    dadl_write_file(cx, path, text, sizeof text - 1);
    dadl_frame *source = orchard(cx);
    dadl_classifier *c = fitted(cx, "logistic", source);
    dadl_frame *file = owned(cx, dadl_frame_open(path, NULL));
    const dadl_evaluation *e = NULL;
    EXPECT_OK(c, dadl_evaluate(c, file, &e));
    cr_expect(e->rows == 2 && e->right == 1 && e->unlabelled == 1 && e->confusion[2] == 1);

    size_t classes[2];
    EXPECT_FAILURE(c, dadl_predict_frame(c, file, classes, NULL, NULL, NULL), "dadl_read_rows");
    EXPECT_OK(c, dadl_set_option(c, "keep", "id"));
    EXPECT_OK(c, dadl_read_rows(c, file, 1, 2));
    cr_expect(dadl_frame_rows(file) == 2 && !strcmp(dadl_frame_label(file, 0), "plum"));
    EXPECT_OK(c, dadl_fit_frames(c, &source, 1, NULL));
    EXPECT_OK(c, dadl_read_rows(c, file, 1, 2));
    EXPECT_OK(c, dadl_predict_frame(c, file, classes, NULL, NULL, NULL));
    cr_expect(classes[0] == 0 && !strcmp(dadl_frame_kept(file, 0, 0), "z"));
    EXPECT_OK(c, dadl_read_rows(c, file, 1, 2));
    cr_expect(dadl_frame_rows(file) == 0 && !dadl_frame_kept(file, 0, 0));
    EXPECT_FAILURE(c, dadl_read_rows(c, file, 2, 2), "no domain 2");
}
