/* Where the table is in its file, and the options that say so. */
#include "core/text.h"
#include "io/table.h"
#include "support/files.h"
#include "support/support.h"

#include <math.h>

#define READ(text, ...)                                                                            \
    dadl_read_table(cx, text_file(cx, "x.csv", text), &(dadl_read_options){__VA_ARGS__})
#define HEAD "label,len,mass\n"
#define ROWS "elm,1.5,20\nash,2.5,30\nelm,4,50\n"

CASE(layout, what_surrounds_a_table_is_passed_over)
{
    const struct {
        const char *text;
        dadl_read_options options;
    } cases[] = {
        {"Survey\nBy:,Ann,north\nRun:,17,\n\n" HEAD ROWS},
        {"Tree,Size,Size\n" HEAD ROWS},
        {HEAD ",mm,g\n" ROWS},
        {HEAD ROWS ",,\nSource: a survey,,\nDraft,,\n"},
        {HEAD ROWS "Source: a survey, 2024\n"},
        {HEAD ROWS ",,\nSource: a survey,,checked\nTotal,8,100\n"},
        {HEAD ROWS ",,\nBy:,Ann,\n"},
        {HEAD ROWS "Total,8,100\nMean,2.67,33.3\n"},
        {"```\n" HEAD ROWS "```\n"},
        {"sep=;\nlabel;len;mass\nelm;1,5;20\nash;2,5;30\nelm;4;50\n"},
        {"label,len,mass,\nelm,1.5,20,\nash,2.5,30,weigh again\nelm,4,50,\n"},
        {"a \"note\n1,2,3\n" HEAD ROWS, {.header = "3"}},
        {"1,2,3\n" HEAD "x,0,0\n" ROWS "x,8,8\nx,9,9\n", {.skip = "1,3,7-"}},
        {"label:len:mass\nelm:1.5:20\nash:2.5:30\nelm:4:50\n", {.delimiter = ":"}},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        const dadl_table t =
            dadl_read_table(cx, text_file(cx, "x.csv", cases[i].text), &cases[i].options);
        cr_assert(gap(t.x, MATRIX(3, 2, 1.5, 20, 2.5, 30, 4, 50)) == 0, "%s", cases[i].text);
        cr_assert_str_eq(t.columns[1], "mass");
        cr_assert_str_eq(t.labels[2], "elm");
    }
}

CASE(layout, a_sample_is_never_taken_for_a_note)
{
    cr_assert_eq(READ(HEAD ROWS "total,3,20\n", 0).x->size1, 4);
    cr_assert_eq(READ(HEAD ROWS "oak,,\n", 0).x->size1, 4);
    cr_assert_eq(READ(HEAD "oak,n.d.,n.d.\n" ROWS, .missing = "n.d.").x->size1, 4);
    cr_assert_eq(READ("a,b\nc,d\n", .header = "none").x->size1, 2);
    ASSERT_CLOSE(READ("0,1,2,3\n5,1,7,2\n", .header = "1").x, MATRIX(1, 4, 5, 1, 7, 2), 0);

    /* Looking past a doubtful row, wherever it stands, loses and moves none. */
    const char *text = HEAD;
    for (size_t i = 0; i < 300; i++) {
        text = i % 37 < 3 ? dadl_format(cx, "%sred oak,,\n", text)
                          : dadl_format(cx, "%selm,%zu,1\n", text, i);
    }
    const dadl_table t = READ(dadl_format(cx, "%sThe end,,\n", text), 0);
    cr_assert_eq(t.x->size1, 300);
    for (size_t i = 0; i < 300; i++) {
        cr_assert(i % 37 < 3 ? isnan(DADL_AT(t.x, i, 0)) : DADL_AT(t.x, i, 0) == (double)i,
                  "row %zu", i);
    }
}

CASE(layout, repeated_names_match_in_their_order)
{
    const dadl_table t = READ("g,h,g,g\n1,2,3,4\n", 0);
    cr_assert_str_eq(t.columns[3], "g.2");
    const dadl_layout like = dadl_layout_of(&t);
    ASSERT_CLOSE(READ("h,g,g,g\n6,5,7,8\n", .like = &like).x, MATRIX(1, 4, 5, 6, 7, 8), 0);
}

CASE(layout, the_decimal_mark_is_shown_or_said)
{
    ASSERT_CLOSE(READ("a;b\n1.100;3\n950;4\n", .decimal = ",").x, MATRIX(2, 2, 1100, 3, 950, 4), 0);
    ASSERT_CLOSE(READ("a;b\n1.100;3\n950;4\n", .decimal = ".").x, MATRIX(2, 2, 1.1, 3, 950, 4), 0);
    ASSERT_CLOSE(READ("a;b\n1.100;3\n950;0,5\n", 0).x, MATRIX(2, 2, 1100, 3, 950, 0.5), 0);
    ASSERT_CLOSE(READ("a,b\n\"1,100\",12.5%\n$950,\u22123%\n", 0).x,
                 MATRIX(2, 2, 1100, 0.125, 950, -0.03), 0);
    ASSERT_CLOSE(READ("a,b\n1.125,950\n2.250,3\n", 0).x, MATRIX(2, 2, 1.125, 950, 2.25, 3), 0);
}

CASE(layout, codes_keep_their_spelling_where_the_source_has_categories)
{
    const dadl_table source = READ("k\nV45\nE11\n250.1\n", 0);
    cr_assert_eq(READ("k\n250.1\n250.10\n", .beside = &source).levels[0].count, 2);
    cr_assert_eq(READ("k\n250.1\n250.10\n", .categorical = "k").levels[0].count, 2);
}

CASE(layout, errors_are_gaps_in_features_and_labels)
{
    const dadl_table t = READ("a,label\n#DIV/0!,x\n.,#REF!\n3,#N/A\n", 0);
    cr_assert(!t.levels && isnan(t.x->data[0]) && isnan(t.x->data[1]) && t.x->data[2] == 3);
    cr_assert(*t.labels[0] && !*t.labels[1] && !*t.labels[2]);
}

CASE(layout, an_encoding_is_converted_across_chunks)
{
    cr_assert_str_eq(READ("\xB5m\n1\n", .encoding = "windows-1252").columns[0], "µm");
    enum { LINES = 20000 };
    uint16_t *units = DADL_NEW(cx, uint16_t, 3 * LINES + 1);
    units[0] = 0xFEFF;
    for (size_t i = 0; i < LINES; i++) { /* a pair of surrogates, which some chunk's end cuts */
        memcpy(units + 1 + 3 * i, (uint16_t[]){0xD83C, 0xDF32, '\n'}, 3 * sizeof *units);
    }
    const char *path = bytes_file(cx, "x.csv", units, (3 * LINES + 1) * sizeof *units);
    const dadl_table t = dadl_read_table(cx, path, &(dadl_read_options){.encoding = "UTF-16"});
    cr_assert(t.x->size1 == LINES && t.levels[0].count == 1);
    cr_assert_str_eq(t.levels[0].texts[0], "\U0001F332");
}

typedef struct {
    const char *text, *message;
    dadl_read_options options;
} refusal;

static void read_refused(dadl_context *cx, void *argument)
{
    const refusal *r = argument;
    dadl_read_table(cx, text_file(cx, "x.csv", r->text), &r->options);
}

CASE(layout, a_doubt_names_its_flag)
{
    refusal cases[] = {
        {"a;b\n1.100;3\n1.200;4\n", "--decimal"},
        {"a,b\n1.100,3\n950,4\n", "--decimal"},
        {"a\tb\n950\t3\n1.100\t4\n", "--decimal"},
        {"a,b\n€1.100,3\n", "--decimal"},
        {"a,b\n53,3\n41%,4\n", "another unit"},
        {"a,b\n$53,3\n£41,4\n", "another unit"},
        {"0,1,2,3\n5,1,7,2\n", "--header none"},
        {HEAD "elm,1,2\nSecond day\n" ROWS, "--skip"},
        {"a,,b\n1,2,3\n", "without a name"},
        {"\xB5m\n1\n", "--encoding"},
        {"\xB5m\n1\n", "is not ASCII text", {.encoding = "ASCII"}},
        {"1\n", "unknown encoding", {.encoding = "runes"}},
        {"a\n\n1\n", "nothing on line 2", {.header = "2"}},
        {"1\n", "--header cannot be '0'", {.header = "0"}},
        {"1\n", "--skip cannot be '3-1'", {.skip = "3-1"}},
        {"1\n", "--delimiter cannot be", {.delimiter = "ab"}},
        {"1\n", "--decimal cannot be", {.decimal = ";"}},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        cr_expect(!dadl_try(cx, read_refused, &cases[i]) &&
                      strstr(spelt_failure(cx), cases[i].message),
                  "%s gave: %s", cases[i].text, spelt_failure(cx));
    }
}
