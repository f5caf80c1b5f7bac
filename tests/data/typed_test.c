/* Numbers as people type them. */
#include "core/text.h"
#include "data/typed.h"
#include "support/support.h"

#include <math.h>

CASE(typed, a_number_may_be_dressed)
{
    static const struct {
        const char *text;
        char decimal;
        double value;
    } cases[] = {
        {"53.3%", '.', 0.533},
        {"-7,25 %", ',', -0.0725},
        {"$34,825.00", '.', 34825},
        {"-$5", '.', -5},
        {"$-5", '.', -5},
        {"($1,200.50)", '.', -1200.5},
        {"1.234,5 €", ',', 1234.5},
        {"1\u202F234,5", ',', 1234.5},
        {"1'234'567", '.', 1234567},
        {"12,34,567", '.', 1234567},
        {"\u22122.5", '.', -2.5},
        {"1,5e\u22123", ',', 0.0015},
        {",5", ',', 0.5},
        {"1.100", ',', 1100},
        {"True", ',', 1},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        double value = 0;
        cr_expect(dadl_typed_number(cases[i].text, cases[i].decimal, &value) &&
                      value == cases[i].value,
                  "%s gave %.17g", cases[i].text, value);
    }
}

CASE(typed, codes_dates_and_ranges_are_no_numbers)
{
    static const char *const texts[] = {
        "0x1F", "1.2.2024",  "2024-01-31", "10-20", "1,2,3", "12 34", "(1", "$",     "%5%",
        "5 kg", "1,234 567", "0 123",      "inf",   "--5",   "1e",    "e5", "10:30", ""};
    for (size_t i = 0; i < DADL_COUNT(texts); i++) {
        cr_expect_not(dadl_typed_number(texts[i], 0, &(double){0}), "%s", texts[i]);
    }
}

CASE(typed, any_amount_comes_back_from_any_convention)
{
    static const char *const conventions[][2] = {
        {",", "."}, {".", ","}, {"\u00A0", ","}, {"'", "."}};
    for (size_t trial = 0; trial < 500; trial++) {
        const char *const *marks = conventions[trial % DADL_COUNT(conventions)];
        const unsigned long cents = gsl_rng_uniform_int(rng, 1000000000) >> (trial % 25);
        const char *text = dadl_format(cx, "%s%02lu", marks[1], cents % 100);
        unsigned long whole = cents / 100;
        for (; whole >= 1000; whole /= 1000) {
            text = dadl_format(cx, "%s%03lu%s", marks[0], whole % 1000, text);
        }
        text = dadl_format(cx, "%lu%s", whole, text);
        double value = 0;
        cr_assert_null(
            dadl_read_typed(&(dadl_notation){0}, &(dadl_column_notation){0}, text, &value), "%s",
            text);
        cr_assert_eq(value, (double)cents / 100, "%s", text);
    }
}

CASE(typed, errors_are_gaps_in_any_language)
{
    cr_assert(dadl_is_error_cell("#DIV/0!") && dadl_is_error_cell("#NAME?") &&
              dadl_is_error_cell("#N/A") && dadl_is_error_cell("#WERT!") &&
              dadl_is_error_cell("#¡VALOR!"));
    cr_assert(!dadl_is_error_cell("#FF0000") && !dadl_is_error_cell("#1") &&
              !dadl_is_error_cell("NA"));
}
