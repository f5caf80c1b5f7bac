/* Updating through the public interface: what it follows, and what it must survive. */
#include "api/calls.h"
#include "core/labels.h"

#include <math.h>

enum { WIDTH = 5, CLASSES = 4 };

static const char *const NAMES[] = {"b", "c", "d", "a"}; /* the last one sorts first */
static const char *const COLUMNS[] = {"u", "v", "w", "x", "y"};

/* Three classes of unit noise at unequal distances from the origin of the first two columns, and a
 * fourth above them. */
typedef struct {
    size_t counts[CLASSES];
    double turn;   /* about the origin, in degrees */
    double offset; /* of every column */
    double radius; /* of the first class; 4 by default */
    size_t labels; /* of each class */
    size_t width;  /* WIDTH by default */
} shape;

static const shape USUAL = {{50, 50, 50}};

typedef struct {
    dadl_frame *frame;
    gsl_matrix *x;
    size_t *y;
} batch;

static void release_frame(void *frame)
{
    dadl_frame_free(frame);
}

static dadl_frame *frame_of(dadl_context *cx, const gsl_matrix *x, const char *const *labels)
{
    dadl_frame *frame = dadl_frame_new("batch", x->size1);
    dadl_defer(cx, release_frame, frame);
    dadl_frame_add_numbers(frame, COLUMNS, x->size2, x->data);
    if (labels) {
        dadl_frame_set_labels(frame, labels);
    }
    return frame;
}

static batch drawn(dadl_context *cx, gsl_rng *rng, shape s)
{
    const size_t rows = s.counts[0] + s.counts[1] + s.counts[2] + s.counts[3];
    batch b = {NULL, dadl_gaussian(cx, rng, rows, s.width ? s.width : WIDTH),
               DADL_NEW(cx, size_t, rows)};
    const char **labels = DADL_NEW(cx, const char *, rows);
    for (size_t c = 0, i = 0; c < CLASSES; c++) {
        const double angle = (s.turn + 120 * (double)c) * M_PI / 180;
        const double radius = (s.radius > 0 ? s.radius : 4) * (1 + 0.4 * (double)c);
        for (size_t k = 0; k < s.counts[c]; k++, i++) {
            DADL_AT(b.x, i, 0) += c < 3 ? radius * cos(angle) : 0;
            DADL_AT(b.x, i, 1) += c < 3 ? radius * sin(angle) : 11;
            b.y[i] = c;
            labels[i] = k < s.labels ? NAMES[c] : "";
        }
    }
    gsl_matrix_add_constant(b.x, s.offset);
    b.frame = frame_of(cx, b.x, s.labels ? labels : NULL);
    return b;
}

static dadl_classifier *fitted(dadl_context *cx, gsl_rng *rng, shape s)
{
    s.labels = SIZE_MAX;
    dadl_frame *source = drawn(cx, rng, s).frame;
    dadl_classifier *c = fresh(cx);
    EXPECT_OK(c, dadl_fit_frames(c, &source, 1, NULL));
    return c;
}

static void update(dadl_context *cx, gsl_rng *rng, dadl_classifier *c, shape s)
{
    EXPECT_OK(c, dadl_update(c, drawn(cx, rng, s).frame));
}

/* The share that is right, of new rows of a shape. */
static double right(dadl_context *cx, gsl_rng *rng, dadl_classifier *c, shape s)
{
    const batch b = drawn(cx, rng, s);
    size_t *found = DADL_NEW(cx, size_t, b.x->size1);
    EXPECT_OK(c, dadl_predict_frame(c, b.frame, found, NULL, NULL, NULL));
    double count = 0;
    for (size_t i = 0; i < b.x->size1; i++) {
        count += strcmp(dadl_describe_model(c)->classes[found[i]], NAMES[b.y[i]]) == 0;
    }
    return count / (double)b.x->size1;
}

static shape turned(double degrees)
{
    return (shape){{50, 50, 50}, degrees};
}

/* A model that has followed a turn by which each class takes the next one's direction. */
static const double TURN = 120;
static dadl_classifier *followed(dadl_context *cx, gsl_rng *rng)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    for (size_t k = 1; k <= 6; k++) {
        update(cx, rng, c, turned(TURN * (double)k / 6));
    }
    return c;
}

static const void *bytes_of(dadl_context *cx, dadl_classifier *c, size_t *size)
{
    const void *bytes = NULL;
    EXPECT_OK(c, dadl_to_bytes(c, &bytes, size));
    return memcpy(dadl_alloc(cx, *size, 1), bytes, *size);
}

static size_t numbers_in(const dadl_classifier *c)
{
    size_t count = 0;
    for (const dadl_part_info *const *p = dadl_describe_model(c)->parts; *p; p++) {
        count += (*p)->rows * (*p)->columns;
    }
    return count;
}

CASE(update, follows_a_drift_that_defeats_the_frozen_model)
{
    cr_expect_lt(right(cx, rng, fitted(cx, rng, USUAL), turned(TURN)), 0.05);
    cr_expect_gt(right(cx, rng, followed(cx, rng), turned(TURN)), 0.97);
}

CASE(update, a_batch_of_one_class_loses_no_other)
{
    for (size_t labels = 0; labels <= 100; labels += 100) {
        dadl_classifier *c = followed(cx, rng);
        const shape one = {{0, 100, 0}, TURN, .labels = labels};
        update(cx, rng, c, one);
        cr_expect_gt(right(cx, rng, c, one), 0.97);
        cr_expect_gt(right(cx, rng, c, turned(TURN)), 0.95);
        update(cx, rng, c, turned(TURN + 20));
        cr_expect_gt(right(cx, rng, c, turned(TURN + 20)), 0.97);
    }
}

CASE(update, follows_a_drift_under_changing_shares_and_absent_classes)
{
    static const shape BATCHES[] = {{{130, 10, 10}, 15, 0.5}, {{0, 75, 75}, 30, 1},
                                    {{10, 20, 120}, 45, 1.5}, {{100, 50, 0}, 60, 2},
                                    {{10, 130, 10}, 75, 2.5}, {{50, 50, 50}, 90, 3}};
    dadl_classifier *c = fitted(cx, rng, USUAL);
    for (size_t k = 0; k < DADL_COUNT(BATCHES); k++) {
        update(cx, rng, c, BATCHES[k]);
        cr_expect_gt(right(cx, rng, c, BATCHES[k]), 0.96, "batch %zu", k);
    }
}

/* At best 71 % are right under even shares, and 91 % under the others. */
CASE(update, where_classes_overlap_it_keeps_up_with_the_frozen_model_and_learns_the_shares)
{
    const shape even = {{400, 400}, .radius = 0.53};
    const shape test = {{2000, 2000}, .radius = 0.53};
    dadl_classifier *c = fitted(cx, rng, even);
    const double frozen = right(cx, rng, c, test);
    for (size_t k = 0; k < 4; k++) {
        update(cx, rng, c, even);
    }
    cr_expect_gt(right(cx, rng, c, test), frozen - 0.025);
    update(cx, rng, c, (shape){{720, 80}, .radius = 0.53});
    cr_expect_gt(right(cx, rng, c, (shape){{1800, 200}, .radius = 0.53}), frozen + 0.03);
}

CASE(update, three_rows_change_no_answer_and_it_says_so)
{
    dadl_classifier *c = followed(cx, rng);
    const batch probe = drawn(cx, rng, turned(TURN));
    gsl_matrix *before = dadl_zeros(cx, 150, 3);
    gsl_matrix *after = dadl_zeros(cx, 150, 3);
    EXPECT_OK(c, dadl_predict_frame(c, probe.frame, NULL, NULL, before->data, NULL));
    update(cx, rng, c, (shape){{1, 1, 1}, TURN + 30});
    cr_expect(dadl_warning_at(c, 0) && strstr(dadl_warning_at(c, 0), "under five rows"));
    EXPECT_OK(c, dadl_predict_frame(c, probe.frame, NULL, NULL, after->data, NULL));
    ASSERT_CLOSE(before, after, 1e-12);
}

CASE(update, a_garbage_batch_spoils_neither_the_answers_nor_the_next_update)
{
    static const double SPREADS[] = {0, 3, 1000};
    for (size_t k = 0; k < DADL_COUNT(SPREADS); k++) {
        dadl_classifier *c = followed(cx, rng);
        gsl_matrix *noise = dadl_gaussian(cx, rng, 150, WIDTH);
        dadl_scale(noise, SPREADS[k]);
        EXPECT_OK(c, dadl_update(c, frame_of(cx, noise, NULL)));
        cr_expect_gt(right(cx, rng, c, turned(TURN)), 0.9, "spread %g", SPREADS[k]);
        update(cx, rng, c, turned(TURN + 20));
        cr_expect_gt(right(cx, rng, c, turned(TURN + 20)), 0.97, "spread %g", SPREADS[k]);
    }
}

CASE(update, recovers_at_once_after_a_jump_and_after_the_jump_back)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    update(cx, rng, c, turned(10));
    const shape far = {{50, 50, 50}, 20, 12};
    cr_expect_lt(right(cx, rng, c, far), 0.7);
    update(cx, rng, c, far);
    cr_expect_gt(right(cx, rng, c, far), 0.97);
    update(cx, rng, c, USUAL);
    cr_expect_gt(right(cx, rng, c, USUAL), 0.97);
}

CASE(update, a_jump_after_a_long_drift_keeps_what_was_followed)
{
    dadl_classifier *c = followed(cx, rng);
    const shape far = {{50, 50, 50}, TURN, 12};
    update(cx, rng, c, far);
    cr_expect_gt(right(cx, rng, c, far), 0.97);
}

CASE(update, labels_mend_a_jump_that_the_rows_cannot_show)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    update(cx, rng, c, (shape){{50, 50, 50}, TURN, .labels = 5});
    cr_expect_gt(right(cx, rng, c, turned(TURN)), 0.85);
}

CASE(update, other_columns_are_refused_and_leave_the_model_whole)
{
    dadl_classifier *c = followed(cx, rng);
    size_t size = 0;
    size_t size_after = 0;
    const void *before = bytes_of(cx, c, &size);
    const batch narrow = drawn(cx, rng, (shape){{50, 50, 50}, .labels = 5, .width = 2});
    EXPECT_FAILURE(c, dadl_update(c, narrow.frame), "'w'");
    const void *after = bytes_of(cx, c, &size_after);
    cr_assert_eq(size, size_after);
    cr_expect_arr_eq(before, after, size);
}

CASE(update, labels_bring_a_new_class_which_is_then_followed)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    const shape four = {{50, 50, 50, 50}, .offset = 1, .labels = 5};
    update(cx, rng, c, four);
    cr_assert_eq(dadl_describe_model(c)->class_count, 4);
    cr_expect_str_eq(dadl_describe_model(c)->classes[0], "a");
    cr_expect_gt(right(cx, rng, c, four), 0.96);
    const shape later = {{50, 50, 50, 50}, .offset = 2.5};
    update(cx, rng, c, later);
    cr_expect_gt(right(cx, rng, c, later), 0.96);
}

CASE(update, the_model_does_not_grow_and_keeps_the_last_twenty_updates)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    size_t size = 0;
    for (size_t k = 1; k <= 30; k++) {
        update(cx, rng, c, (shape){{20, 20, 20}, 5 * (double)k, .labels = 2});
        size = k == 20 ? numbers_in(c) : size;
    }
    cr_expect_leq(numbers_in(c), size + size / 100);
    const dadl_update_info *const *updates = dadl_describe_model(c)->updates;
    cr_expect(updates[0]->number == 11 && updates[19]->number == 30 && !updates[20]);
    cr_expect(updates[19]->rows == 60 && updates[19]->labelled == 6);
}

/* Whether a row of any of the model's matrices ends in one of these rows. */
static bool holds_any(dadl_context *cx, const dadl_classifier *c, const gsl_matrix *x)
{
    for (const dadl_part_info *const *p = dadl_describe_model(c)->parts; *p; p++) {
        if ((*p)->values && (*p)->columns >= WIDTH && (*p)->rows > 0) {
            const gsl_matrix *part = dadl_matrix_of(cx, (*p)->rows, (*p)->columns, (*p)->values);
            const gsl_matrix *ends = dadl_columns(cx, part, part->size2 - WIDTH, WIDTH);
            if (gsl_matrix_min(dadl_distances2(cx, ends, x)) < 0.1) {
                return true;
            }
        }
    }
    return false;
}

CASE(update, the_model_holds_no_row_even_of_a_class_of_one)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    const batch b = drawn(cx, rng, (shape){{50, 50, 1, 1}, .labels = SIZE_MAX});
    EXPECT_OK(c, dadl_update(c, b.frame));
    cr_expect(!holds_any(cx, c, b.x));
    cr_expect(holds_any(cx, c, dadl_mean_row(cx, dadl_rows(cx, b.x, 0, 50))), "its atoms show");
}

CASE(update, corrected_rows_go_back_to_the_source)
{
    dadl_classifier *c = followed(cx, rng);
    const batch b = drawn(cx, rng, (shape){{200, 200, 200}, TURN});
    const batch source = drawn(cx, rng, (shape){{200, 200, 200}});
    const dadl_corrected *corrected = NULL;
    EXPECT_OK(c, dadl_correct_frame(c, b.frame, &corrected));
    ASSERT_CLOSE(dadl_class_means(cx, dadl_matrix_of(cx, 600, WIDTH, corrected->values), b.y, 3),
                 dadl_class_means(cx, source.x, source.y, 3), 1.2);
}

CASE(update, each_class_is_embedded_where_the_source_has_it)
{
    dadl_classifier *c = followed(cx, rng);
    const batch rows[] = {drawn(cx, rng, USUAL), drawn(cx, rng, turned(TURN))};
    const gsl_matrix *means[2];
    for (size_t d = 0; d < 2; d++) {
        const double *z = NULL;
        size_t width = 0;
        EXPECT_OK(c, dadl_embed_frame(c, rows[d].frame, d, &z, &width));
        means[d] = dadl_class_means(cx, dadl_matrix_of(cx, 150, width, z), rows[d].y, 3);
    }
    const gsl_matrix *d = dadl_distances2(cx, means[0], means[1]);
    cr_expect_lt(dadl_trace(d), 0.05 * dadl_sum(d));
}

static const dadl_drift *drift_of(dadl_classifier *c, dadl_frame *frame)
{
    const dadl_drift *drift = NULL;
    EXPECT_OK(c, dadl_diagnose_drift(c, frame, &drift));
    return drift;
}

/* After a quarter turn, two classes that the first column told apart differ only in the second. */
CASE(update, importance_follows_the_classes)
{
    dadl_classifier *c = fitted(cx, rng, (shape){{100, 100}, 30});
    for (size_t k = 1; k <= 6; k++) {
        update(cx, rng, c, (shape){{100, 100}, 30 + 15 * (double)k});
    }
    const batch now = drawn(cx, rng, (shape){{100, 100}, 120});
    const dadl_column_effect *const *effects = NULL;
    EXPECT_OK(c, dadl_explain(c, now.frame, &effects));
    cr_expect_str_eq(effects[0]->name, "v");
    cr_expect_lt(effects[1]->importance, effects[0]->importance / 4);
}

CASE(update, novelty_is_judged_by_the_last_batch)
{
    dadl_classifier *c = fitted(cx, rng, USUAL);
    const shape far = {{100, 100, 100}, .offset = 6};
    cr_expect_gt(drift_of(c, drawn(cx, rng, far).frame)->novel_share, 0.9);
    update(cx, rng, c, far);
    cr_expect_lt(drift_of(c, drawn(cx, rng, far).frame)->novel_share, 0.1);
    cr_expect_gt(drift_of(c, drawn(cx, rng, USUAL).frame)->novel_share, 0.9);
}

CASE(update, diagnosis_tells_no_drift_from_a_step_a_leap_and_a_dead_sensor)
{
    dadl_classifier *c = followed(cx, rng);
    const dadl_drift *d = drift_of(c, drawn(cx, rng, turned(TURN)).frame);
    cr_expect(strcmp(d->action, "keep") == 0 && !d->moved[0], "%s", d->action);
    d = drift_of(c, drawn(cx, rng, (shape){{150, 150, 150}, TURN + 25}).frame);
    cr_expect_str_eq(d->action, "update");
    cr_assert(d->moved[0] && strchr("uv", *d->moved[0]->name) && !d->moved[0]->dead);
    d = drift_of(c, drawn(cx, rng, (shape){{50, 50, 50}, TURN, 12}).frame);
    cr_expect_str_eq(d->action, "label");
    const batch broken = drawn(cx, rng, turned(TURN));
    gsl_matrix_set_all(dadl_columns(cx, broken.x, 3, 1), 0);
    d = drift_of(c, frame_of(cx, broken.x, NULL));
    cr_expect_str_eq(d->action, "repair");
    cr_expect(d->moved[0] && d->moved[0]->dead && strcmp(d->moved[0]->name, "x") == 0);
}
