/* CSV as people save it: the clean file's table, or a message that names the cause. */
#include "core/text.h"
#include "io/csv.h"
#include "io/table.h"
#include "support/files.h"
#include "support/support.h"

static dadl_table table_of(dadl_context *cx, const char *text, const dadl_read_options *options)
{
    return dadl_read_table(cx, text_file(cx, "x.csv", text), options);
}

CASE(csv, every_spelling_gives_the_clean_table)
{
    static const char *const spellings[] = {
        "a,b,label\n1.5,2,mûre\n-3,4,\n",
        "\uFEFFa,b,label\r\n1.5,2,mûre\r\n-3,4,\r\n",
        "a,b,label\r1.5,2,mûre\r-3,4,",
        "a;b;label\n1,5;2;mûre\n-3;4;\n",
        "a\tb\tlabel\n1.5\t2\tmûre\n-3\t4\t\n",
        "\"a\",\"b\",\"label\"\n\"1.5\",\"2\",\"mûre\"\n\"-3\",\"4\",\"\"\n",
        "Label,a,b\nmûre,1.5,2\n,-3,4\n",
        "\na,b,label\n\n1.5,2,mûre\n,,\n-3,4,\n\n",
        "Harvest of 2024\n\na,b,label\n1.5,2,mûre\n-3,4,\n",
        "Harvest of 2024,,\na,b,label\n1.5,2,mûre\n-3,4,\n",
        "a , b , label\n 1.5 , +2 , mûre \n-3e0,4.0,\n",
        ",a,b,label\n0,1.5,2,mûre\n1,-3,4,\n",
        "a,b,label,,\n1.5,2,mûre,,\n-3,4,,,\n",
    };
    for (size_t i = 0; i < DADL_COUNT(spellings); i++) {
        const dadl_table t = table_of(cx, spellings[i], NULL);
        cr_assert(gap(t.x, MATRIX(2, 2, 1.5, 2, -3, 4)) == 0, "%s", spellings[i]);
        cr_assert_str_eq(t.columns[0], "a");
        cr_assert_str_eq(t.labels[0], "mûre");
        cr_assert_str_eq(t.labels[1], "");
    }
}

static void read_text(dadl_context *cx, void *text)
{
    const dadl_table table = table_of(cx, *(const char **)text, NULL);
    dadl_require_numbers(cx, &table);
}

CASE(csv, what_is_wrong_or_ambiguous_is_named)
{
    const char *cases[][2] = {
        {"\xEF\xBB\xBF"
         "a,b\r\n1,2\r\n3,x\r\n",
         "x.csv: line 3, column 2 (b): 'x' is not a number"},
        {"a,b\n1,2\n3,NaN\n", "line 3, column 2 (b) is a missing"},
        {"a,b\n1,2\n3,\n", "line 3, column 2 (b) is a missing"},
        {"a,b\n1,2\n5,6\n3\n", "line 4 has 1 cell where 2"},
        {"a;b\n1,234;2\n", "thousands separator or a decimal mark"},
        {"a;b\n1,5;2.5\n", "mixes points and commas"},
        {"a,label\n1,\"x\n2,y\n", "line 2: a quotation mark"},
        {"a,label\n1,m\xFBre\n", "UTF-8"},
        {"a,label\n1,NA\n", "a class or a missing label"},
        {"name,a,label\nann,1,x\n", "column 1 (name): 'ann' is not a number"},
        {"a,b\n1,2\n3,-inf\n", "'-inf' is not a number"},
        {"2 1:0.5 2:3\n1 1:0.25 2:4\n", "--format svmlight"},
        {"a,Label,label\n1,x,x\n", "more than one column is named 'Label'"},
        {"a,b\n", "has no samples"},
        {"", "is empty"},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        cr_expect(!dadl_try(cx, read_text, &cases[i][0]) && strstr(spelt_failure(cx), cases[i][1]),
                  "%s gave: %s", cases[i][0], dadl_failure_text(cx));
    }
}

CASE(csv, a_file_without_a_header_loses_no_row)
{
    const dadl_table t = table_of(cx,
                                  "\xEF\xBB\xBF"
                                  "1,2,7.0\n3,4,-1\n",
                                  &(dadl_read_options){.label = "3"});
    ASSERT_CLOSE(t.x, MATRIX(2, 2, 1, 2, 3, 4), 0);
    cr_assert_str_eq(t.labels[0], "7");
    cr_assert_str_eq(t.labels[1], "-1");
}

CASE(csv, columns_match_by_name)
{
    dadl_table t[] = {table_of(cx, "a,b,c\n1,2,3\n", NULL), table_of(cx, "c,a,b\n6,4,5\n", NULL)};
    dadl_reconcile(cx, t, 2);
    ASSERT_CLOSE(t[1].x, MATRIX(1, 3, 4, 5, 6), 0);
    const dadl_layout layout = dadl_layout_of(&t[0]);
    const dadl_table later =
        table_of(cx, "note,b,c,a\nhi,8,9,7\n", &(dadl_read_options){.like = &layout});
    ASSERT_CLOSE(later.x, MATRIX(1, 3, 7, 8, 9), 0);
}

REFUSAL(csv, sharing_only_some_names_is_refused, "has no column")
{
    dadl_table t[] = {table_of(cx, "a,b\n1,2\n", NULL), table_of(cx, "a,c\n1,2\n", NULL)};
    dadl_reconcile(cx, t, 2);
}

CASE(csv, any_text_survives_writing_and_no_formula_is_written)
{
    static const char *const texts[] = {"a,b", "say \"hi\"", "two\nlines", "=1+1", "'=1", "-1"};
    for (size_t i = 0; i < DADL_COUNT(texts); i++) {
        const char *cell = dadl_csv_cell(cx, texts[i]);
        cr_assert_neq(*cell, '=');
        cr_assert_str_eq(table_of(cx, dadl_format(cx, "a,label\n1,%s\n", cell), NULL).labels[0],
                         texts[i]);
    }
}
