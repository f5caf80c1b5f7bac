/* The options of reading, and the formats of text other than CSV. */
#include "core/text.h"
#include "io/table.h"
#include "support/files.h"
#include "support/support.h"

#include <math.h>
#include <unistd.h>

#define READ(name, text, ...)                                                                      \
    dadl_read_table(cx, text_file(cx, name, text), &(dadl_read_options){__VA_ARGS__})
#define MARKET "%%MatrixMarket matrix "

static const char *text_at(const dadl_table *t, size_t i, size_t j)
{
    return t->levels[j].texts[(size_t)DADL_AT(t->x, i, j)];
}

CASE(table, gaps_and_texts_are_kept)
{
    const dadl_table t =
        READ("x.csv", "a,b,c\n1,red,-9\nNA,2.0,0\n0,red,.\n-9.0,?,4\n", .missing = "-9,c=0,.");
    cr_assert(t.levels[0].count == 0 && t.levels[1].count == 2 && t.levels[2].count == 0);
    cr_assert_str_eq(text_at(&t, 1, 1), "2");
    cr_assert_str_eq(text_at(&t, 2, 1), "red");
    const bool gaps[] = {0, 0, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0};
    for (size_t k = 0; k < DADL_COUNT(gaps); k++) {
        cr_assert_eq(isnan(t.x->data[k]) != 0, gaps[k], "cell %zu", k);
    }
}

CASE(table, a_header_is_told_from_a_sample)
{
    static const struct {
        const char *text;
        size_t rows;
        bool named;
    } cases[] = {
        {"p,x,s\ne,x,t\ne,b,s\n", 3, false},
        {"kind,cap,stalk\np,x,s\ne,x,t\n", 2, true},
        {"39,State,7\n50,Self,8\n", 2, false},
        {"a,?,b\nc,1,b\nc,2,d\n", 3, false},
        {"\"a\" \"b\"\n\"r1\" 1 2\n\"r2\" 3 4\n", 2, true},
        {"a,b\n1,2,\n3,4,\n", 2, true},
        {"400,410,425,430,440,450\n1,3,2,1,3,2\n2,3,2,1,3,1\n0,3,2,1,3,2\n", 3, true},
        {"1,2,3,4,5,6\n1,3,2,1,3,2\n2,3,2,1,3,1\n6,3,2,1,3,2\n", 4, false},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        const dadl_table t = READ("x.txt", cases[i].text, 0);
        cr_expect(t.x->size1 == cases[i].rows && !t.columns == !cases[i].named, "%s",
                  cases[i].text);
    }
}

CASE(table, row_names_are_no_feature)
{
    const dadl_table t =
        READ("x.txt", "\"label\" \"a\"\n\"7\" \"x\" 1.5\n\"9\" \"y\" 2\n", .keep = "1");
    ASSERT_CLOSE(t.x, MATRIX(2, 1, 1.5, 2), 0);
    cr_assert_str_eq(t.ids[1], "9");
    cr_assert_str_eq(t.kept[1], "9");
    cr_assert_str_eq(t.labels[1], "y");
}

CASE(table, another_file_shows_that_numbers_are_names)
{
    dadl_table t[] = {READ("s.csv", "label,1.0,2,3\nx,5,1,2\n", 0),
                      READ("t.csv", "3,2,1\n6,5,4\n", 0)};
    dadl_reconcile(cx, t, 2);
    ASSERT_CLOSE(t[1].x, MATRIX(1, 3, 4, 5, 6), 0);
    const dadl_layout like = dadl_layout_of(&t[0]);
    ASSERT_CLOSE(READ("u.csv", "1,2,3\n7,8,9\n", .like = &like).x, MATRIX(1, 3, 7, 8, 9), 0);
}

CASE(table, labels_are_the_same_however_they_are_written)
{
    cr_assert_str_eq(READ("x.test", "|1x3 Notes\n1, a, >5.\n2, a, <5.\n", .label = "3").labels[1],
                     "<5");
    cr_assert_str_eq(READ("x.csv", "1,sp.\n2,sp.\n", .label = "2").labels[1], "sp.");
    const dadl_table t = READ("x.csv", "a,label\n1,NA\n2,-1.0\n3,1\n", .unlabelled = "NA,-1");
    cr_assert(!*t.labels[0] && !*t.labels[1] && *t.labels[2]);
    const char *files[] = {text_file(cx, "y.csv", "\"\",\"x\"\n\"1\",1\n\"2\",2.0\n"),
                           npy_file(cx, "|S3", "False", "2,", "1.02.0", 6)};
    for (size_t k = 0; k < DADL_COUNT(files); k++) {
        cr_assert_str_eq(READ("x.csv", "5,6\n7,8\n", .label_file = files[k]).labels[1], "2");
    }
}

CASE(table, a_domain_column_splits_a_table)
{
    const dadl_table t =
        READ("x.csv", "a,year,label\n1,2009,x\n2,2007,y\n3,,x\n4,2009.0,z\n5,2008,x\n",
             .domain = "year");
    size_t count = 0;
    const dadl_log *log = listening(cx);
    const dadl_table *parts = dadl_split_table(cx, &t, "2009", &count);
    cr_assert_eq(count, 3);
    ASSERT_CLOSE(parts[0].x, MATRIX(1, 1, 2), 0);
    ASSERT_CLOSE(parts[1].x, MATRIX(1, 1, 5), 0);
    ASSERT_CLOSE(parts[2].x, MATRIX(2, 1, 1, 4), 0);
    cr_assert_str_eq(parts[2].labels[1], "z");
    cr_assert(says(log, "1 row without a domain"));
}

CASE(table, groups_and_weights_stay_with_their_rows)
{
    const dadl_table t = READ("x.csv", "who,a,w,site\n7.0,1,2,p\nNA,2,0.5,q\n7,3,0,p\n",
                              .domain = "site", .group = "who", .weight = "3");
    size_t count = 0;
    const dadl_table *parts = dadl_split_table(cx, &t, "p", &count);
    ASSERT_CLOSE(parts[1].x, MATRIX(2, 1, 1, 3), 0);
    cr_assert(parts[0].weights[0] == 0.5 && parts[1].weights[0] == 2 && parts[1].weights[1] == 0);
    cr_assert_str_eq(parts[0].groups[0], "");
    cr_assert_str_eq(parts[1].groups[0], parts[1].groups[1]);
    const dadl_layout like = dadl_layout_of(&t);
    const dadl_table later = READ("y.csv", "a\n4\n", .like = &like, .group = "who", .weight = "1");
    cr_assert(!later.groups && !later.weights && later.x->data[0] == 4);
}

CASE(table, samples_may_be_columns)
{
    const gsl_matrix *x = MATRIX(3, 2, 1, 4, 2, 5, 3, 6);
    static const char *const spellings[] = {"c1,c2,c3\ng1,1,2,3\ng2,4,5,6\n",
                                            "gene,c1,c2,c3\ng1,1,2,3\ng2,4,5,6\n",
                                            "Counts\n,c1,c2,c3\ng1,1,2,3\ng2,4,5,6\n",
                                            "label,a,b,a\ng1,1,2,3\ng2,4,5,6\n",
                                            "1,2,3\n4,5,6\n",
                                            "g1,1,2,3\ng2,4,5,6\n"};
    for (size_t i = 0; i < DADL_COUNT(spellings); i++) {
        cr_expect(gap(READ("x.csv", spellings[i], .transpose = true).x, x) == 0, "%s",
                  spellings[i]);
    }
    const dadl_table numbered = READ("x.csv", "gene,1,2,3,4,5\ng1,1,1,2,2,3\n", .transpose = true);
    ASSERT_CLOSE(numbered.x, MATRIX(5, 1, 1, 1, 2, 2, 3), 0);
    const char *npy = npy_file(cx, "|u1", "False", "2, 3", "\1\2\3\4\5\6", 6);
    ASSERT_CLOSE(dadl_read_table(cx, npy, &(dadl_read_options){.transpose = true}).x, x, 0);

    dadl_table t[] = {READ("s.csv", spellings[0], .transpose = true),
                      READ("t.csv", "d1,d2\ng3,1,2\ng2,8,9\n", .transpose = true)};
    dadl_reconcile(cx, t, 2);
    ASSERT_CLOSE(t[0].x, MATRIX(3, 1, 4, 5, 6), 0);
    ASSERT_CLOSE(t[1].x, MATRIX(2, 1, 8, 9), 0);
}

CASE(table, a_blank_svmlight_line_is_a_sample_only_among_unlabelled_ones)
{
    ASSERT_CLOSE(READ("x.svm", "\n1:1\n# note\n\n2:1\n\n", 0).x,
                 MATRIX(5, 2, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0), 0);
    ASSERT_CLOSE(READ("x.svm", "\na 1:1\n\nb\n\n", 0).x, MATRIX(2, 1, 1, 0), 0);
}

CASE(table, a_label_file_has_its_column_by_number)
{
    const char *labels = text_file(cx, "y.txt", "2\tp\n1\tq\n");
    cr_assert_str_eq(READ("x.csv", "5,6\n7,8\n", .label_file = labels, .label = "2").labels[0],
                     "p");
}

REFUSAL(table, only_a_wide_model_drops_a_new_index, "index 1001 is outside 1 to 9")
{
    const dadl_log *log = listening(cx);
    dadl_layout like = {.width = 1000, .sparse = true};
    const dadl_table t = READ("x.svm", "1:2 1001:3\n", .like = &like);
    cr_assert(dadl_norm2(t.x) == 4 && says(log, "dropped"));
    like.width = 9;
    READ("x.svm", "1:2 1001:3\n", .like = &like);
}

CASE(table, standard_input_is_read_in_any_format)
{
    int ends[2];
    cr_assert(pipe(ends) == 0 && write(ends[1], "a 2:5\n", 6) == 6 && close(ends[1]) == 0);
    cr_assert_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    const dadl_table t = dadl_read_table(cx, "-", &(dadl_read_options){.format = "svmlight"});
    ASSERT_CLOSE(t.x, MATRIX(1, 2, 0, 5), 0);
    cr_assert_str_eq(t.path, "standard input");
}

CASE(table, sparse_files_stay_compressed)
{
    dadl_table t[] = {READ("s.svm", "a 2:3 0:1\nb\n", .compressed = true),
                      READ("t.svm", "a 3:4 1:0\n", .compressed = true)};
    dadl_reconcile(cx, t, 2);
    cr_assert(!t[0].x && !t[1].x && t[0].compressed->indices[0] == 0 &&
              t[1].compressed->starts[1] == 1);
    ASSERT_CLOSE(dadl_dense_table(cx, &t[0]).x, MATRIX(2, 4, 1, 0, 3, 0, 0, 0, 0, 0), 0);
    ASSERT_CLOSE(dadl_dense_table(cx, &t[1]).x, MATRIX(1, 4, 0, 0, 0, 4), 0);
    const dadl_table vast =
        READ("x.mtx", MARKET "coordinate real general\n100000 1000000 1\n7 999999 2\n",
             .compressed = true);
    cr_assert(dadl_table_rows(&vast) == 100000 && vast.compressed->indices[0] == 999998);
}

CASE(table, every_kind_of_matrix_market_is_read)
{
    static const char *const symmetric[] = {
        MARKET "coordinate real general\n% note\n3 3 4\n2 1 0.5\n1 2 1\n1 1 1\n2 1 0.5\n",
        MARKET "coordinate pattern symmetric\n3 3 2\n1 1\n2 1\n",
        MARKET "array integer symmetric\n3 3\n1\n1\n0\n0\n0\n0\n"};
    for (size_t i = 0; i < DADL_COUNT(symmetric); i++) {
        ASSERT_CLOSE(READ("x.mtx", symmetric[i], 0).x, MATRIX(3, 3, 1, 1, 0, 1, 0, 0, 0, 0, 0), 0);
    }
    ASSERT_CLOSE(READ("x.mtx", MARKET "array real skew-symmetric\n2 2\n3\n", 0).x,
                 MATRIX(2, 2, 0, -3, 3, 0), 0);
    const char *array = MARKET "array real general\n2 3\n1\n2\n3\n4\n5\n6\n";
    ASSERT_CLOSE(READ("x.mtx", array, 0).x, MATRIX(2, 3, 1, 3, 5, 2, 4, 6), 0);
    ASSERT_CLOSE(READ("x.mtx", array, .transpose = true).x, MATRIX(3, 2, 1, 2, 3, 4, 5, 6), 0);
}

CASE(table, arff_is_read_dense_sparse_and_careless)
{
    const dadl_table t =
        READ("x.arff",
             "% note\n@RELATION r\n@Attribute \"a b\"\n@attribute k{4, 5}\n@attribute s string\n"
             "@attribute class { 'no, never' , yes}\n\n@DATA\n"
             "1.5, 5, 'it\\'s 9%', yes % note\n{0 2, 2 w}\n?\t4\tw\t?\n{}\n",
             0);
    dadl_require_shape(cx, t.x, 4, 3);
    cr_assert_str_eq(t.columns[0], "a b");
    cr_assert(!t.categorical[0] && t.categorical[1] && isnan(DADL_AT(t.x, 2, 0)));
    ASSERT_CLOSE(dadl_rows(cx, t.x, 0, 2), MATRIX(2, 3, 1.5, 0, 0, 2, 1, 1), 0);
    cr_assert_str_eq(text_at(&t, 1, 1), "4");
    cr_assert_str_eq(text_at(&t, 0, 2), "it's 9%");
    cr_assert_str_eq(t.labels[1], "no, never");
    cr_assert_str_eq(t.labels[2], "");
}

CASE(table, arff_has_wekas_rules)
{
    const dadl_table t =
        READ("x.arff",
             "@attribute a real\n@attribute k {NA EU 'x,y'}\n@attribute class {NA,b}\n@data\n"
             "1.125 EU,NA % one, two\n950\t'x,y'\tb\n{0 3}\n{0 4, 1 EU 2 b}\n5,far east,b\n",
             0);
    ASSERT_CLOSE(t.x, MATRIX(5, 2, 1.125, 0, 950, 1, 3, 2, 4, 0, 5, 3), 0);
    cr_assert_str_eq(dadl_join(cx, t.levels[1].texts, 4), "EU, x,y, NA, far east");
    cr_assert_str_eq(dadl_join(cx, t.labels, 5), "NA, b, NA, b, b");
}

CASE(table, matrix_market_may_have_gaps)
{
    const dadl_table t =
        READ("x.mtx", MARKET "array real general\n2 2\n1\nNaN\n3\n4\n", .compressed = true);
    cr_assert(t.x && isnan(DADL_AT(t.x, 1, 0)) && DADL_AT(t.x, 0, 1) == 3);
}

typedef struct {
    const char *name, *text, *message;
    dadl_read_options options;
} refusal;

static void read_refused(dadl_context *cx, void *argument)
{
    const refusal *r = argument;
    dadl_table t = dadl_read_table(cx, text_file(cx, r->name, r->text), &r->options);
    dadl_reconcile(cx, &t, 1);
}

CASE(table, what_is_wrong_is_named)
{
    refusal cases[] = {
        {"x.dat", "1;10.0 1:2.5 2:3\n", "--format svmlight"},
        {"x.svm", "1;10.0 1:2.5 2:3\n", "'1;10.0' is several values"},
        {"x.txt", "% note\n@relation r\n", "--format arff"},
        {"x.old", "1,2\n", "--format"},
        {"x.xls", "", "save it as .xlsx"},
        {"x.csv", "1,2\n", "did you mean 'csv'", {.format = "cvs"}},
        {"x.csv", "a,b\n1,2\n", "no column 'c'", {.categorical = "c"}},
        {"x.csv", "a,b\n1,2\n", "no column 'c'", {.missing = "c=0"}},
        {"x.csv", "a,b\n1,2\n", "no domain column 'c'", {.domain = "c"}},
        {"x.csv", "a,b\n1,2\n", "no column 'c'", {.group = "c"}},
        {"x.csv", "a,b\n1,-2\n", "'-2' is no weight", {.weight = "b"}},
        {"x.svm", "a 1:2\n", "--keep needs a table", {.keep = "1"}},
        {"x.csv",
         ",a\nann,1\nbob,2\n",
         "sample 1 is 'ann', but",
         {.label_file = text_file(cx, "y.csv", ",label\nbob,x\nann,y\n")}},
        {"x.arff", "@attribute a real\n@data\n1,2\n", "line 3 has 2 cells"},
        {"x.arff", "@attribute a real\n@data\n{1 2}\n", "line 3: a sparse row"},
        {"x.arff", "@attribute a real\n@data\n{0 2, 0 3}\n", "given twice"},
        {"x.arff", "@attribute a real\n@data\n1,{5}\n", "weights"},
        {"x.arff", "@attribute 'a real\n", "never closed"},
        {"x.arff", "@attribute a real\n", "no @data"},
        {"x.mtx", MARKET "coordinate real general\n2 2 2\n1 1 1\n",
         "has 1 entries where its header promises 2"},
        {"x.mtx", MARKET "coordinate real general\n2 2 1\n0 1 1\n", "line 3 is not within"},
        {"x.mtx", MARKET "coordinate complex general\n", "a real matrix"},
        {"x.mtx", MARKET "array real general\n2 99999999\n", "the limit is"},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        cr_expect(!dadl_try(cx, read_refused, &cases[i]) &&
                      strstr(spelt_failure(cx), cases[i].message),
                  "%s gave: %s", cases[i].text, dadl_failure_text(cx));
    }
}
