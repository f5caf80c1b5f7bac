#include "core/text.h"
#include "support/support.h"

CASE(text, split_trims_and_keeps_empty_pieces)
{
    size_t count = 0;
    const char **pieces = dadl_split(cx, " a b ,, c,", ',', &count);
    cr_assert_str_eq(dadl_join(cx, pieces, count), "a b, , c, ");
    cr_assert_str_eq(dadl_split(cx, "", ',', &count)[0], "");
    cr_assert_eq(count, 1);
}

CASE(text, a_number_is_whole_and_finite)
{
    double value = 0;
    cr_assert(dadl_parse_number("-2.5e1", &value) && value == -25);
    const char *const bad[] = {"", "x", "3x", "1,5", "nan", "inf", "1e999"};
    for (size_t i = 0; i < DADL_COUNT(bad); i++) {
        cr_assert(!dadl_parse_number(bad[i], &value), "'%s' passed", bad[i]);
    }
}

REFUSAL(text, lookup_names_the_nearest, "unknown key 'ATOM'; did you mean 'atoms'?")
{
    const char *const known[] = {"dim", "atoms", "mu"};
    cr_assert_eq(dadl_lookup(cx, "key", "mu", known, 3), 2);
    dadl_lookup(cx, "key", "ATOM", known, 3);
}
