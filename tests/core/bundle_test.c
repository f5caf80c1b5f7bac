#include "core/bundle.h"
#include "core/text.h"
#include "support/support.h"

CASE(bundle, entries_outlive_their_scope)
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    const dadl_mark mark = dadl_enter(cx);
    dadl_put(cx, bundle, "view", dadl_columns(cx, MATRIX(2, 2, 1, 2, 3, 4), 1, 1));
    dadl_put_text(cx, bundle, dadl_format(cx, "name"), dadl_format(cx, "text"));
    dadl_leave(cx, mark);
    ASSERT_CLOSE(dadl_get(cx, bundle, "view"), MATRIX(2, 1, 2, 4), 0);
    cr_assert_str_eq(dadl_get_text(cx, bundle, "name"), "text");
    cr_assert_null(dadl_find(bundle, "other"));
}

CASE(bundle, putting_again_replaces_in_place)
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    dadl_append(cx, bundle, "rows", MATRIX(1, 2, 1, 2));
    dadl_put_number(cx, bundle, "n", 3);
    dadl_append(cx, bundle, "rows", MATRIX(1, 2, 3, 4));
    dadl_put_entry(cx, bundle, bundle->entries[1]);
    cr_assert_eq(bundle->count, 2);
    ASSERT_CLOSE(bundle->entries[0]->matrix, MATRIX(2, 2, 1, 2, 3, 4), 0);
    cr_assert_eq(dadl_get_count(cx, bundle, "n"), 3);
}

REFUSAL(bundle, a_text_is_no_matrix, "no matrix 'a'")
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    dadl_put_text(cx, bundle, "a", "b");
    dadl_get(cx, bundle, "a");
}

REFUSAL(bundle, a_count_is_not_negative, "no count")
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    dadl_put_number(cx, bundle, "n", -1);
    dadl_get_count(cx, bundle, "n");
}
