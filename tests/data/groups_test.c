#include "data/dataset.h"
#include "data/groups.h"
#include "data/sample.h"
#include "support/support.h"

#include <gsl/gsl_randist.h>

/* Row i is row i % `distinct` of some random ones, of 0 and 1 if `binary`. */
static dadl_table repeating(dadl_context *cx, gsl_rng *rng, size_t rows, size_t distinct,
                            bool binary)
{
    dadl_table t = {dadl_zeros(cx, rows, 5), .labels = DADL_NEW(cx, const char *, rows),
                    .path = "t"};
    for (size_t k = 0; k < 5 * rows; k++) {
        const double value = gsl_ran_gaussian(rng, 1);
        t.x->data[k] = k >= 5 * distinct ? t.x->data[k - 5 * distinct] : binary ? value > 0 : value;
        t.labels[k / 5] = k / 5 % 2 ? "a" : "b";
    }
    return t;
}

static dadl_problem problem_of(dadl_context *cx, const dadl_table *pair)
{
    return dadl_dataset_of(cx, pair, 1, 1, dadl_vocabulary_of(cx, pair, 2)).problem;
}

CASE(groups, copies_and_patients_share_a_fold_in_every_domain)
{
    dadl_table pair[] = {repeating(cx, rng, 20, 20, false), repeating(cx, rng, 60, 20, false)};
    dadl_assign(cx, dadl_rows(cx, pair[0].x, 0, 4), dadl_rows(cx, pair[1].x, 0, 4));
    pair[1].groups = DADL_NEW(cx, const char *, 60);
    pair[1].groups[5] = pair[1].groups[26] = "Ann"; /* which joins two sets of copies */
    const dadl_problem problem = problem_of(cx, pair);
    cr_assert_eq(dadl_grouping_of(cx, dadl_target(&problem)).count, 19);
    const size_t *fold = dadl_deal_folds(cx, rng, dadl_target(&problem), 4, true);
    for (size_t i = 20; i < 60; i++) {
        cr_expect_eq(fold[i], fold[i - 20]);
    }
    cr_expect_eq(fold[5], fold[6]);
    size_t held_rows = 0;
    size_t dropped = 0;
    for (size_t f = 0; f < 4; f++) {
        dadl_domain both[] = {problem.domains[0], problem.domains[1]};
        const dadl_domain held = dadl_hold_out(cx, dadl_rng(cx, 3), &both[1], 4, f);
        cr_expect(held.x->size1 >= 12 && held.x->size1 % 3 == 0);
        dadl_drop_groups(cx, both, 1, &held);
        held_rows += held.x->size1;
        dropped += 20 - both[0].x->size1;
    }
    cr_expect(held_rows == 60 && dropped == 4);
}

CASE(groups, rows_that_are_equal_by_chance_are_no_copies)
{
    const dadl_table pair[] = {repeating(cx, rng, 200, 200, true),
                               repeating(cx, rng, 50, 50, true)};
    cr_expect_null(problem_of(cx, pair).domains->groups);
}

CASE(groups, a_class_of_one_group_is_never_held_out)
{
    const dadl_domain domain = {dadl_zeros(cx, 6, 1), (size_t[]){0, 0, 1, 1, 1, 1},
                                .groups = (size_t[]){9, 9, 9, 4, 4, 7}};
    const size_t *fold = dadl_deal_folds(cx, rng, &domain, 2, false);
    cr_expect(fold[0] == 2 && fold[2] == 2 && fold[3] == fold[4] && fold[3] + fold[5] == 1);
    const size_t *counts = dadl_groups_by_class(cx, &domain, 2);
    cr_expect(counts[0] == 1 && counts[1] == 3);
}
