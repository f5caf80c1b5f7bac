/* A workbook gives the table that its CSV would. */
#include "core/text.h"
#include "dadl.h"
#include "io/table.h"
#include "support/files.h"
#include "support/support.h"
#include "workbook.h"

#include <math.h>
#include <sys/stat.h>

static dadl_table book_of(dadl_context *cx, const char *rows, const char *sheet)
{
    const char *path = scratch_path(cx, "x.xlsx");
    cr_assert(write_workbook(
        path, dadl_format(cx,
                          "<workbook><sheet name='Old' state='hidden' r:id='s2'/><sheet name='New' "
                          "r:id='s1'/><calcPr fullCalcOnLoad='1'/></workbook>\n"
                          "<sst><si><t>dose</t></si><si><r><t>la</t></r><r><t>bel "
                          "</t></r><rPh><t>no</t></rPh></si></sst>\n"
                          "<s><numFmt numFmtId='164' formatCode='0&quot; "
                          "days&quot;'/><cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                          "<cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></s>\n"
                          "%s\n<s><row><c><v>7</v></c><c><v>8</v></c></row></s>",
                          rows)));
    return dadl_read_table(cx, path, &(dadl_read_options){.sheet = sheet});
}

CASE(xlsx, every_kind_of_cell_is_read_in_its_place)
{
    const dadl_table t =
        book_of(cx,
                "<x:s><x:row r='1'><c r='B1' t='inlineStr'><is><t>A title</t></is></c></x:row>"
                "<row r='3'><c r='B3' t='s'><v>0</v></c><c t='str'><f>A1</f><v>day</v></c>"
                "<c t='inlineStr'><is><t>ok</t></is></c><c t='s'><v>1</v></c></row>"
                "<row><c r='B4' s='2'><v>0.10000000000000001</v></c><c s='1'><v>45292</v></c>"
                "<c t='b'><v>1</v></c><c t='str'><v>a &amp; b</v></c></row>"
                "<row><c r='B5' t='e'><v>#N/A</v></c><c r='E5'><v>1.1000000000000001</v></c><c "
                "r='H5' s='1'/></row></x:s>",
                NULL);
    dadl_require_shape(cx, t.x, 2, 3);
    cr_assert_str_eq(t.columns[1], "day");
    cr_assert(DADL_AT(t.x, 0, 0) == 0.1 && DADL_AT(t.x, 0, 2) == 1);
    cr_assert_str_eq(t.levels[1].texts[0], "2024-01-01");
    cr_assert(isnan(DADL_AT(t.x, 1, 0)) && isnan(DADL_AT(t.x, 1, 1)) && isnan(DADL_AT(t.x, 1, 2)));
    cr_assert_str_eq(t.labels[0], "a & b");
    cr_assert_str_eq(t.labels[1], "1.1");
    cr_assert_eq(t.lines[1], 5);
}

CASE(xlsx, a_sheet_is_chosen_by_name)
{
    ASSERT_CLOSE(book_of(cx, "<s/>", "old").x, MATRIX(1, 2, 7, 8), 0);
}

#define TEXT(text) "<c t='str'><v>" text "</v></c>"
#define NUMBER(text) "<c><v>" text "</v></c>"

CASE(xlsx, the_formats_own_rules_hold)
{
    const dadl_table t = book_of(
        cx,
        "<s><row>" TEXT("ok") TEXT("day") TEXT("x") TEXT(
            "label") "</row>"
                     "<row><c t='b'><v>false</v></c><c s='1'><v>59</v></c>" NUMBER("1.125") TEXT(
                         "a_x000D_") "</row>"
                                     "<row><c t='b'><v>true</v></c><c s='1'><v>61</v></c>" NUMBER(
                                         "950")
                                         TEXT("_x005F_x0041_") "</row>"
                                                               "<row><c t='b'><v>0</v></c><c "
                                                               "t='d'><v>2024-01-31T00:00:00</v></"
                                                               "c><c><f/><v>0</v></c><c "
                                                               "t='e'><v>#NULL!</v></c></row>"
                                                               "<row><c t='b'><v>1</v></c><c "
                                                               "t='d'><v>2024-01-31T09:30:00Z</v></"
                                                               "c><c><f/><v>2</v></c></row></s>",
        NULL);
    ASSERT_CLOSE(t.x, MATRIX(4, 3, 0, 0, 1.125, 1, 1, 950, 0, 2, 0, 1, 3, 2), 0);
    cr_assert_str_eq(dadl_join(cx, t.levels[1].texts, 4),
                     "1900-02-28, 1900-03-01, 2024-01-31, 2024-01-31 09:30:00");
    cr_assert_str_eq(dadl_join(cx, t.labels, 4), "a, _x0041_, , ");
}

CASE(xlsx, a_merged_cell_fills_its_rows)
{
    const dadl_table t = book_of(
        cx,
        "<s><row>" TEXT("A title") "</row><row>" TEXT("label")
            TEXT("Size") "</row><row><c/>" TEXT("len") TEXT(
                "mass") "</row>"
                        "<row>" TEXT("elm") NUMBER("1") NUMBER("2") "</row><row><c/>" NUMBER(
                            "3") "</row><row><c/>" NUMBER("5")
                            NUMBER(
                                "6") "</row>"
                                     "<row r='8'>" TEXT(
                                         "Draft") "</row>"
                                                  "<mergeCell ref='A4:A5'/><mergeCell "
                                                  "ref='A1:C1'/><mergeCell ref='B5:C5'/><mergeCell "
                                                  "ref='A2:A3'/><mergeCell ref='B2:C2'/><mergeCell "
                                                  "ref='A8:C8'/></s>",
        NULL);
    ASSERT_CLOSE(t.x, MATRIX(3, 2, 1, 2, 3, 3, 5, 6), 0);
    cr_assert_str_eq(dadl_join(cx, t.columns, 2), "len, mass");
    cr_assert_str_eq(dadl_join(cx, t.labels, 3), "elm, elm, ");
}

CASE(xlsx, a_chart_or_a_cover_is_passed_over)
{
    const char *path = scratch_path(cx, "x.xlsx");
    cr_assert(write_workbook(
        path, "<w><sheet name='Chart' id='c'/><sheet name='About' id='s1'/><sheet name='Data' "
              "id='s2'/></w>\n<s/>\n<s/>\n"
              "<s><row>" TEXT("Read me") "</row></s>\n<s><row>" NUMBER("7") "</row></s>"));
    const dadl_table t = dadl_read_table(cx, path, NULL);
    ASSERT_CLOSE(t.x, MATRIX(1, 1, 7), 0);
    cr_assert(strstr(t.path, "(sheet 'Data')"));
}

CASE(xlsx, a_shared_text_is_held_once)
{
    const char *path = scratch_path(cx, "x.xlsx");
    const char *row = "<row>" NUMBER("1") "<c t='s'><v>0</v></c></row>";
    cr_assert(write_workbook(
        path,
        dadl_format(
            cx,
            "<w><sheet name='A' id='s1'/></w>\n<s><si><t>x%099d</t></si></s>\n<s/>\n<s>%s%s</s>", 0,
            row, row)));
    const dadl_table t = dadl_read_table(cx, path, &(dadl_read_options){.label = "2"});
    cr_assert(strlen(t.labels[0]) == 100 && t.labels[0] == t.labels[1]);
}

static void read_rows(dadl_context *cx, void *rows)
{
    book_of(cx, *(const char **)rows, NULL);
}

CASE(xlsx, what_is_wrong_is_named)
{
    const char *cases[][2] = {
        {"<s><row><c><f>1+1</f><v/></c></row></s>", "row 1, column 1 is a formula"},
        {"<s><row><c t='str'><f>A2</f></c></row></s>", "never calculated"},
        {"<s><row><c><v>3</v></c><c><f>A1</f><v>0</v></c></row></s>", "column 2 is a formula"},
        {"<s><row>" TEXT("1.100") "</row><row>" TEXT("950") "</row></s>", "--decimal"},
        {"<s><row><c t='s'><v>2</v></c></row></s>", "a text that the workbook lacks"},
        {"<s><row><c r='ZZZZ1'><v>2</v></c></row></s>", "outside of any sheet"},
        {"<s><row><c r='B1'><v>2</v></c><c r='A1'><v>2</v></c></row></s>", "out of order"},
        {"<s><row><c><v>2</v>", "damaged"},
        {"<!DOCTYPE s [<!ENTITY e '1'>]><s><row><c><v>&e;</v></c></row></s>", "damaged"},
        {"<s/>", "is empty"},
    };
    for (size_t i = 0; i < DADL_COUNT(cases); i++) {
        cr_expect(!dadl_try(cx, read_rows, &cases[i][0]) && strstr(spelt_failure(cx), cases[i][1]),
                  "%s gave: %s", cases[i][0], dadl_failure_text(cx));
    }
}

REFUSAL(xlsx, another_file_is_refused, "is not an .xlsx workbook")
{
    dadl_read_table(cx, text_file(cx, "x.xlsx", "a,b\n1,2\n"), NULL);
}

CASE(xlsx, two_sheets_are_a_source_and_a_target)
{
    const char *path = scratch_path(cx, "x.xlsx");
    const char *head = "<row>" TEXT("x") TEXT("label") "</row>";
    const char *rows = "<row>" NUMBER("1") TEXT("a") "</row><row>" NUMBER("9") TEXT("b") "</row>";
    cr_assert(write_workbook(path, dadl_format(cx,
                                               "<w><sheet name='T' id='s1'/><sheet name='S' "
                                               "id='s2'/></w>\n<s/>\n<s/>\n<s>%s<row>" NUMBER(
                                                   "2") "</row></s>\n<s>%s%s</s>",
                                               head, head, rows)));
    cr_assert_eq(chmod(path, 0600), 0);
    dadl_frame *frames[] = {dadl_frame_open(path, NULL), dadl_frame_open(path, NULL)};
    dadl_frame_set_option(frames[0], "sheet", "S");
    dadl_classifier *classifier = dadl_new();
    dadl_set_option(classifier, "method", "nn");
    dadl_set_option(classifier, "sheet", "T");
    cr_assert_eq(dadl_fit_frames(classifier, frames, 1, frames[1]), DADL_OK, "%s",
                 dadl_error(classifier));

    /* The model is as private as the workbook, and so is a copy of it. */
    for (size_t copy = 0; copy < 2; copy++) {
        const char *model = scratch_path(cx, copy ? "copy.mat" : "m.mat");
        struct stat status;
        cr_assert(dadl_save(classifier, model) == DADL_OK && stat(model, &status) == 0 &&
                  (status.st_mode & 0777U) == 0600);
        cr_assert_eq(dadl_load(classifier, model), DADL_OK);
    }
    dadl_free(classifier);
    dadl_frame_free(frames[0]);
    dadl_frame_free(frames[1]);
}
