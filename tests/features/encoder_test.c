#include "core/text.h"
#include "features/encoder.h"
#include "io/migrations.h"
#include "io/model_file.h"
#include "io/table.h"
#include "support/files.h"
#include "support/support.h"

#include <math.h>

typedef struct {
    dadl_table tables[3];
    size_t count;
    dadl_bundle *parts;
    const dadl_encoder *encoder;
    dadl_log *log;
} fitted;

/* `texts` are two or three CSV files, with a bar between them.  The encoder is saved and loaded. */
static fitted fit(dadl_context *cx, const char *texts, const dadl_read_options *options)
{
    fitted f = {.parts = dadl_bundle_new(cx), .log = listening(cx)};
    const char **files = dadl_split(cx, texts, '|', &f.count);
    for (size_t d = 0; d < f.count; d++) {
        f.tables[d] =
            dadl_read_table(cx, text_file(cx, dadl_format(cx, "%zu.csv", d), files[d]), options);
    }
    dadl_reconcile(cx, f.tables, f.count);
    f.encoder = dadl_fit_encoder(cx, f.tables, f.count,
                                 (dadl_encoder_options){f.count - 1, .sentinels = true});
    dadl_archive_encoder(&(dadl_archive){cx, f.parts}, &f.encoder, f.count);
    const char *path = scratch_path(cx, "encoder.mat");
    dadl_save_bundle(cx, path, f.parts, 0);
    f.parts = dadl_load_bundle(cx, path);
    dadl_archive_encoder(&(dadl_archive){cx, f.parts, true}, &f.encoder, f.count);
    return f;
}

static const gsl_matrix *encoded(dadl_context *cx, const fitted *f, size_t domain)
{
    return dadl_encode(cx, f->encoder, domain, &f->tables[domain]).x;
}

static dadl_table later(dadl_context *cx, const fitted *f, const char *text)
{
    const dadl_layout like = dadl_encoder_layout(cx, f->encoder, f->count - 1);
    const dadl_table raw =
        dadl_read_table(cx, text_file(cx, "later.csv", text), &(dadl_read_options){.like = &like});
    return dadl_encode(cx, f->encoder, f->count - 1, &raw);
}

/* A header and rows, in which # stands for the row's number and @ for that modulo 2. */
static const char *rows_of(dadl_context *cx, const char *header, const char *row, size_t count)
{
    const char *text = header;
    for (size_t i = 0; i < count; i++) {
        text = dadl_format(cx, "%s\n", text);
        for (const char *c = row; *c; c++) {
            text = strchr("#@", *c) ? dadl_format(cx, "%s%zu", text, *c == '#' ? i : i % 2)
                                    : dadl_format(cx, "%s%c", text, *c);
        }
    }
    return text;
}

CASE(encoder, plain_numbers_are_not_copied)
{
    const fitted f = fit(cx, "a,b\n1,2\n3,2|b,a\n5,6", NULL);
    cr_assert(encoded(cx, &f, 0) == f.tables[0].x && f.log->count == 0);
    cr_assert(!dadl_has_categories(f.encoder));
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(1, 2, 6, 5), 0);
}

CASE(encoder, all_domains_have_one_vocabulary)
{
    const fitted f = fit(cx, "a,hue\n1,red\n2,blue\n3,red|hue,a\nteal,4\nred,5", NULL);
    ASSERT_CLOSE(encoded(cx, &f, 0), MATRIX(3, 4, 1, 0, 1, 0, 2, 1, 0, 0, 3, 0, 1, 0), 0);
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(2, 4, 4, 0, 0, 1, 5, 0, 1, 0), 0);
    cr_assert(says(f.log, "columns: 1 numeric, 1 of categories (3 indicators)"));
    cr_assert(says(f.log, "'teal'"));
    cr_assert(dadl_has_categories(f.encoder));

    /* A new value is none of them, a gap is their shares, and an empty row is a row. */
    const dadl_table t = later(cx, &f, "hue,note,a\npink,x,7\n,,\nblue,y,\n,,\n");
    ASSERT_CLOSE(t.x, MATRIX(3, 4, 7, 0, 0, 0, 3, 0.2, 0.6, 0.2, 3, 1, 0, 0), 1e-15);
    cr_assert_str_eq(t.columns[1], "hue=blue");
    cr_assert(says(f.log, "'hue' has values") && says(f.log, "gaps"));
}

CASE(encoder, a_category_is_the_same_as_a_number_or_a_text)
{
    const fitted f = fit(cx, "k\n1.0\n2\nmany|k\n2.0\n1", &(dadl_read_options){.categorical = "k"});
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(2, 3, 0, 1, 0, 1, 0, 0), 0);
    dadl_table own = {.x = dadl_zeros(cx, 2, 1), .path = "data"};
    dadl_set_texts(cx, &own, 0, (const char *[]){"many", "1.00"});
    ASSERT_CLOSE(dadl_encode(cx, f.encoder, 1, &own).x, MATRIX(2, 3, 0, 0, 1, 1, 0, 0), 0);
}

CASE(encoder, codes_that_are_one_number_stay_apart)
{
    const fitted f = fit(cx, "k\n250.1\n250.10\nV45\nV58\nE11\nE11\nE11|k\n250.10\nE11", NULL);
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(2, 5, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0), 0);
    ASSERT_CLOSE(later(cx, &f, "k\n250.10\n").x, MATRIX(1, 5, 0, 1, 0, 0, 0), 0);
}

CASE(encoder, texts_in_memory_are_read_as_those_of_a_file)
{
    const fitted f = fit(cx, "a\n1\n2|a\n3\n2", NULL);
    dadl_table own = {.x = dadl_zeros(cx, 3, 1), .path = "data"};
    dadl_set_texts(cx, &own, 0, (const char *[]){"$1,200.50", "\u2212$3", "#DIV/0!"});
    ASSERT_CLOSE(dadl_encode(cx, f.encoder, 1, &own).x, MATRIX(3, 1, 1200.5, -3, 2), 0);
}

CASE(encoder, a_gap_gets_its_own_domains_median_from_training)
{
    const fitted f = fit(cx,
                         dadl_format(cx, "%s\n9123,1\n,1|%s\n,1", rows_of(cx, "a,b", "#,1", 10),
                                     rows_of(cx, "a,b", "10#,1", 10)),
                         NULL);
    cr_assert_eq(DADL_AT(encoded(cx, &f, 0), 11, 0), 5);
    cr_assert_eq(DADL_AT(encoded(cx, &f, 1), 10, 0), 104.5);
    ASSERT_CLOSE(later(cx, &f, "a,b\n?,2\n-50,\n").x, MATRIX(2, 2, 104.5, 2, -50, 1), 0);
}

CASE(encoder, a_column_that_a_domain_lacks_is_left_out)
{
    const char *full = rows_of(cx, "a,b,c", "@#,@#.5,k@", 12);
    const char *lacking = rows_of(cx, "a,b,c", "@#,,", 12);
    for (size_t d = 0; d < 3; d++) {
        const fitted f = fit(cx,
                             dadl_format(cx, "%s|%s|%s", d == 0 ? lacking : full,
                                         d == 1 ? lacking : full, d == 2 ? lacking : full),
                             NULL);
        cr_assert(says(f.log, "left out 'b', 'c': empty in"));
        ASSERT_CLOSE(later(cx, &f, "a\n3\n").x, MATRIX(1, 1, 3), 0);
    }
    const fitted tiny = fit(cx, dadl_format(cx, "a,b,c\n1,,|%s|%s", full, full), NULL);
    ASSERT_CLOSE(encoded(cx, &tiny, 0), MATRIX(1, 4, 1, 11, 0.5, 0.5), 0);
}

CASE(encoder, what_only_names_rows_or_domains_is_left_out)
{
    const char *header = "PatientId,name,site,sex,tick,a";
    const fitted f = fit(cx,
                         dadl_format(cx, "%s\n99,z,here,m0,x,1|%s\n99,y,there,f0,x,1",
                                     rows_of(cx, header, "#,p#,here,m@,,@", 30),
                                     rows_of(cx, header, "#,q#,there,f@,,@", 30)),
                         NULL);
    cr_assert(says(f.log, "'PatientId': names the rows"));
    cr_assert(says(f.log, "'name': names or free text"));
    cr_assert(says(f.log, "'site': only tells the domains apart"));
    cr_assert(says(f.log, "'sex': no source has any"));
    ASSERT_CLOSE(dadl_rows(cx, encoded(cx, &f, 1), 29, 2), MATRIX(2, 2, 0, 1, 1, 1), 0);
}

CASE(encoder, categories_match_across_case_and_accents)
{
    const fitted f =
        fit(cx, "k,gene\nZ\u00FCrich,AA\nBern,Aa\nbern,aa|k,gene\nZU\u0308RICH,aa", NULL);
    ASSERT_CLOSE(encoded(cx, &f, 0), MATRIX(3, 5, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 1), 0);
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(1, 5, 0, 1, 0, 0, 1), 0);
    ASSERT_CLOSE(later(cx, &f, "k,gene\nBERN,Aa\n").x, MATRIX(1, 5, 1, 0, 0, 1, 0), 0);
    ASSERT_CLOSE(later(cx, &f, "k,gene\n\uFF22ern,Aa\n").x, MATRIX(1, 5, 1, 0, 0, 1, 0), 0);
    cr_assert(says(f.log, "both 'Bern' and 'bern'"));
}

CASE(encoder, dates_are_left_out_however_they_are_spelt)
{
    const fitted f = fit(
        cx,
        "a,seen\n1,2024-01-31\n2,2024-02-01 10:30\n3,2024-01-31|a,seen\n5,31 Jan 2024\n4,1.2.24",
        NULL);
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(2, 1, 5, 4), 0);
    cr_assert(says(f.log, "'seen': dates the rows"));
}

CASE(encoder, unlike_features_are_encoded_apart)
{
    const fitted f = fit(cx, "a,k\n1,x\n2,y|m,b\nu,3\nv,4\nw,", NULL);
    ASSERT_CLOSE(encoded(cx, &f, 0), MATRIX(2, 3, 1, 1, 0, 2, 0, 1), 0);
    ASSERT_CLOSE(encoded(cx, &f, 1), MATRIX(3, 4, 1, 0, 0, 3, 0, 1, 0, 4, 0, 0, 1, 3.5), 0);
}

CASE(encoder, the_model_remembers_how_a_file_without_a_header_was_read)
{
    const fitted f = fit(cx, "p,7,1,2\ne,8,0,4|p,9,3,-9\np,9,5,6",
                         &(dadl_read_options){.label = "1", .ignore = "2", .missing = "-9,3=0"});
    const dadl_table t = later(cx, &f, "e,9,0,-9\np,9,1,0\n");
    ASSERT_CLOSE(t.x, MATRIX(2, 2, 3, 4, 1, 0), 0);
    cr_assert_str_eq(t.labels[0], "e");
    ASSERT_CLOSE(later(cx, &f, "0,0\n").x, MATRIX(1, 2, 3, 0), 0);
}

static void fit_text(dadl_context *cx, void *text)
{
    const fitted f = fit(cx, *(const char **)text, NULL);
    later(cx, &f, "a,b\n1,2\n3,x\n");
}

CASE(encoder, numbers_never_turn_into_categories_unasked)
{
    const char *cases[][2] = {
        {"a,b\n1,2\n3,x|a,b\n1,2", "0.csv: line 3, column 2 (b): 'x' is not a number"},
        {"a,b\n1,2\n3,4\n5,6|a,b\n1,-\n1,-\n1,-\n1,-", "1.csv: line 2, column 2 (b): '-'"},
        {"a,b\n1,2 kg\n3,4 kg\n5,unknown|a,b\n1,2 kg", "units"},
        {"a,b\n1,2\n3,4|a,b\n1,2", "later.csv: line 3, column 2 (b): 'x' is not a number"},
        {"id,b\n1,x\n2,x|id,b\n1,x", "no column can be a feature"},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        cr_expect(!dadl_try(cx, fit_text, &cases[i][0]) &&
                      strstr(dadl_failure_text(cx), cases[i][1]),
                  "%s gave: %s", cases[i][0], dadl_failure_text(cx));
    }
}

REFUSAL(encoder, a_model_of_format_1_takes_numbers_alone, "data: row 1, column 2 is a missing")
{
    dadl_bundle *parts = dadl_bundle_new(cx);
    dadl_put(cx, parts, "widths", MATRIX(1, 2, 2, 2));
    dadl_put(cx, parts, "zero_based", MATRIX(1, 2, -1, -1));
    dadl_migrate_format1(cx, parts);
    const dadl_encoder *encoder = NULL;
    dadl_archive_encoder(&(dadl_archive){cx, parts, true}, &encoder, 2);
    const dadl_table table = {.x = MATRIX(1, 2, 1, 2), .path = "data"};
    cr_assert_eq(dadl_encode(cx, encoder, 1, &table).x, table.x);
    DADL_AT(table.x, 0, 1) = NAN;
    dadl_encode(cx, encoder, 1, &table);
}

REFUSAL(encoder, damaged_entries_are_refused, "disagree")
{
    fitted f = fit(cx, "a,k\n1,x\n2,y|a,k\n1,x", NULL);
    dadl_put(cx, f.parts, "encoder_kinds_1", MATRIX(1, 2, 0, 3));
    dadl_archive_encoder(&(dadl_archive){cx, f.parts, true}, &f.encoder, 2);
}
