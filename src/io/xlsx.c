/* One sheet of an Excel workbook (ECMA-376, SpreadsheetML), as the cells that saving it as CSV
 * would give, but with every digit of a number.
 *
 * The workbook lists the sheets, and its relationships say where their parts are.  A sheet's cell
 * holds a number, a text, or the position of a shared text.  A date is a number of days that only
 * its style tells from others. */
#include "core/text.h"
#include "data/names.h"
#include "data/table.h"
#include "io/grid.h"
#include "io/xml.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Excel's own limits, and its days from the start of its two calendars to 1970. */
enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14, MOST_STYLES = 1 << 16, LAST_DAY = 2958465 };
enum { DAYS_FROM_1900 = 25569, DAYS_FROM_1904 = 24107, SECONDS_A_DAY = 86400 };

typedef struct {
    const char *path;
    dadl_archive *archive;
    const char *main;     /* the workbook's part */
    const char *sheet_id; /* the chosen sheet's relationship */
    int days_to_1970;
    dadl_texts shared;
    bool *dated; /* for each style */
} workbook;

static bool opens(const dadl_tag *tag, const char *name)
{
    return tag->opens && strcmp(tag->name, name) == 0;
}

static bool closes(const dadl_tag *tag, const char *name)
{
    return !tag->opens && strcmp(tag->name, name) == 0;
}

static size_t count_in(const dadl_tag *tag, const char *attribute)
{
    return strtoul(dadl_attribute(tag, attribute), NULL, 10);
}

/* The part that `from` ("" for the package) is related to by this id, or else by a type that fits
 * this pattern; NULL if there is none. */
static const char *related(dadl_context *cx, const workbook *book, const char *from, const char *id,
                           const char *type)
{
    const char *slash = strrchr(from, '/');
    const int folder = slash ? (int)(slash + 1 - from) : 0;
    dadl_xml *xml = dadl_xml_open(
        cx, book->archive, dadl_format(cx, "%.*s_rels/%s.rels", folder, from, from + folder));
    for (dadl_tag tag; dadl_next_tag(cx, xml, &tag);) {
        if (opens(&tag, "Relationship") &&
            (id ? strcmp(dadl_attribute(&tag, "Id"), id)
                : fnmatch(type, dadl_attribute(&tag, "Type"), 0)) == 0) {
            const char *target = dadl_attribute(&tag, "Target");
            return *target == '/' ? dadl_format(cx, "%s", target + 1)
                                  : dadl_format(cx, "%.*s%s", folder, from, target);
        }
    }
    return NULL;
}

static dadl_xml *open_part(dadl_context *cx, const workbook *book, const char *part)
{
    return part ? dadl_xml_open(cx, book->archive, part) : NULL;
}

/* The sheet with this name, or else the first that is not hidden. */
static void choose_sheet(dadl_context *cx, workbook *book, const char *wanted)
{
    dadl_buffer *names = dadl_buffer_new(cx);
    size_t count = 0;
    dadl_xml *xml = open_part(cx, book, book->main);
    for (dadl_tag tag; dadl_next_tag(cx, xml, &tag);) {
        if (opens(&tag, "workbookPr") &&
            fnmatch("@(1|true)", dadl_attribute(&tag, "date1904"), FNM_EXTMATCH) == 0) {
            book->days_to_1970 = DAYS_FROM_1904;
        }
        if (!opens(&tag, "sheet") ||
            (!wanted && strcasestr(dadl_attribute(&tag, "state"), "hidden"))) {
            continue;
        }
        const char *name = dadl_attribute(&tag, "name");
        if (!book->sheet_id && (!wanted || strcasecmp(name, wanted) == 0)) {
            book->sheet_id = dadl_format(cx, "%s", dadl_attribute(&tag, "id"));
        }
        dadl_push_text(cx, names, name);
        count++;
    }
    const char **sheets = dadl_texts_of(cx, names, count);
    if (count == 0) {
        dadl_fail(cx, "%s: holds no sheet of an Excel workbook; save it again as .xlsx or as CSV",
                  book->path);
    }
    if (!book->sheet_id) {
        dadl_fail(cx, "%s: has no sheet '%.80s'; %s", book->path, wanted,
                  dadl_suggest(cx, wanted, sheets, count));
    }
    if (!wanted && count > 1) {
        dadl_note(
            cx, "sheet", book->path,
            "read '%.80s', the first of %zu sheets; " DADL_OPTION("features") " names another",
            sheets[0], count);
    }
}

/* Joins the runs of a text, up to the tag that closes it, less any guide to its pronunciation. */
static const char *read_text(dadl_context *cx, dadl_xml *xml, const char *end, dadl_buffer *text)
{
    bool phonetic = false;
    text->size = 0;
    for (dadl_tag tag; dadl_next_tag(cx, xml, &tag) && !closes(&tag, end);) {
        phonetic = strcmp(tag.name, "rPh") == 0 ? tag.opens : phonetic;
        if (closes(&tag, "t") && !phonetic) {
            dadl_push_text(cx, text, tag.rest);
            text->size--;
        }
    }
    size_t size = text->size;
    dadl_push_text(cx, text, "");
    char *start = (char *)dadl_trim(text->bytes, &size);
    start[size] = '\0';
    return start;
}

static dadl_texts read_shared(dadl_context *cx, const workbook *book)
{
    dadl_buffer *texts = dadl_buffer_new(cx);
    dadl_buffer *text = dadl_buffer_new(cx);
    size_t count = 0;
    dadl_xml *xml = open_part(cx, book, related(cx, book, book->main, NULL, "*/sharedStrings"));
    for (dadl_tag tag; dadl_next_tag(cx, xml, &tag);) {
        if (opens(&tag, "si")) {
            dadl_push_text(cx, texts, read_text(cx, xml, "si", text));
            count++;
        }
    }
    return (dadl_texts){dadl_texts_of(cx, texts, count), count};
}

/* Whether a format shows a day or a year, outside of its quotes, brackets and escapes.  A mere time
 * stays a number, as it may be a duration. */
static bool shows_date(const char *code)
{
    for (; *code; code++) {
        const char *end = *code == '"'   ? strchr(code + 1, '"')
                          : *code == '[' ? strchr(code, ']')
                                         : NULL;
        if (end) {
            code = end;
        } else if (strchr("\\_*", *code) && code[1]) {
            code++;
        } else if (strchr("dDyY", *code)) {
            return true;
        }
    }
    return false;
}

static bool *read_styles(dadl_context *cx, const workbook *book)
{
    static const size_t BUILT_IN_DATES[] = {14, 15, 16, 17, 22, 27, 28, 29,
                                            30, 31, 36, 50, 51, 54, 57, 58};
    bool *formats = DADL_NEW(cx, bool, MOST_STYLES);
    bool *dated = DADL_NEW(cx, bool, MOST_STYLES);
    for (size_t k = 0; k < DADL_COUNT(BUILT_IN_DATES); k++) {
        formats[BUILT_IN_DATES[k]] = true;
    }
    size_t count = 0;
    bool of_cells = false;
    dadl_xml *xml = open_part(cx, book, related(cx, book, book->main, NULL, "*/styles"));
    for (dadl_tag tag; count < MOST_STYLES && dadl_next_tag(cx, xml, &tag);) {
        of_cells = strcmp(tag.name, "cellXfs") == 0 ? tag.opens : of_cells;
        if (opens(&tag, "numFmt")) {
            formats[count_in(&tag, "numFmtId") % MOST_STYLES] =
                shows_date(dadl_attribute(&tag, "formatCode"));
        } else if (of_cells && opens(&tag, "xf")) {
            dated[count++] = formats[count_in(&tag, "numFmtId") % MOST_STYLES];
        }
    }
    return dated;
}

static const char *number_text(const workbook *book, double value, bool dated,
                               char text[DADL_NUMBER_SIZE])
{
    if (!dated || value < 0 || value > LAST_DAY) {
        return dadl_number_label(value, text);
    }
    const time_t seconds = (time_t)llround((value - book->days_to_1970) * SECONDS_A_DAY);
    struct tm date;
    gmtime_r(&seconds, &date);
    const size_t length = strftime(text, DADL_NUMBER_SIZE, "%Y-%m-%d %H:%M:%S", &date);
    text[seconds % SECONDS_A_DAY ? length : strcspn(text, " ")] = '\0';
    return text;
}

typedef struct {
    dadl_xml *xml;
    dadl_buffer *text;
    size_t row, column; /* from 1 */
    char number[DADL_NUMBER_SIZE];
} cursor;

static _Noreturn void bad_cell(dadl_context *cx, const workbook *book, const cursor *s,
                               const char *problem)
{
    dadl_fail(cx,
              "%s: row %zu, column %zu %s; open the workbook in a spreadsheet and save it again",
              book->path, s->row, s->column, problem);
}

/* `type` is s for a shared text, b for a truth value, n for a number, and t for other text. */
static const char *value_text(dadl_context *cx, const workbook *book, cursor *s, char type,
                              bool dated, const char *value)
{
    double number = 0;
    if (type == 's') {
        const size_t at = dadl_is_count(value) ? strtoul(value, NULL, 10) : SIZE_MAX;
        if (at >= book->shared.count) {
            bad_cell(cx, book, s, "refers to a text that the workbook lacks");
        }
        return book->shared.texts[at];
    }
    if (type == 'b') {
        return *value == '0' ? "FALSE" : "TRUE";
    }
    if (type == 'n' && dadl_parse_number(value, &number)) {
        return number_text(book, number, dated, s->number);
    }
    size_t size = strlen(value);
    value = dadl_trim(value, &size);
    s->text->size = 0;
    dadl_push_text(cx, s->text, value);
    s->text->bytes[size] = '\0';
    return s->text->bytes;
}

/* Reads on from a cell's opening tag.  A cell that does not say where it is follows the last. */
static const char *read_cell(dadl_context *cx, const workbook *book, cursor *s,
                             const dadl_tag *opening)
{
    size_t column = 0;
    for (const char *c = dadl_attribute(opening, "r");
         *c >= 'A' && *c <= 'Z' && column <= MOST_COLUMNS; c++) {
        column = column * ('Z' - 'A' + 1) + (size_t)(*c - 'A' + 1);
    }
    s->column = column ? column : s->column + 1;
    if (s->row == 0 || s->row > MOST_ROWS || s->column > MOST_COLUMNS) {
        bad_cell(cx, book, s, "is outside of any sheet");
    }
    const char *kind = dadl_attribute(opening, "t");
    const char type = (char)(!*kind ? 'n' : kind[1] ? 't' : *kind);
    const bool dated = book->dated[count_in(opening, "s") % MOST_STYLES];
    const char *text = "";
    bool formula = false;
    for (dadl_tag tag; dadl_next_tag(cx, s->xml, &tag) && !closes(&tag, "c");) {
        formula = formula || opens(&tag, "f");
        if (opens(&tag, "is")) {
            text = read_text(cx, s->xml, "is", s->text);
        } else if (closes(&tag, "v") && *tag.rest) {
            text = value_text(cx, book, s, type, dated, tag.rest);
        }
    }
    if (formula && type == 'n' && !*text) {
        bad_cell(cx, book, s, "is a formula that was never calculated");
    }
    return text;
}

dadl_records *dadl_xlsx_records(dadl_context *cx, const char *path, const char *sheet)
{
    workbook book = {dadl_input_name(path), .days_to_1970 = DAYS_FROM_1900};
    dadl_grid *grid = dadl_grid_new(cx, book.path);
    const dadl_mark mark = dadl_enter(cx);
    book.archive = dadl_archive_open(cx, path);
    book.main = related(cx, &book, "", NULL, "*/officeDocument");
    choose_sheet(cx, &book, sheet);
    book.shared = read_shared(cx, &book);
    book.dated = read_styles(cx, &book);
    cursor s = {open_part(cx, &book, related(cx, &book, book.main, book.sheet_id, NULL)),
                dadl_buffer_new(cx)};
    for (dadl_tag tag; dadl_next_tag(cx, s.xml, &tag);) {
        if (opens(&tag, "row")) {
            s.row = *dadl_attribute(&tag, "r") ? count_in(&tag, "r") : s.row + 1;
            s.column = 0;
        } else if (opens(&tag, "c")) {
            const char *text = read_cell(cx, &book, &s, &tag);
            dadl_grid_put(cx, grid, s.row, s.column - 1, text);
        }
    }
    dadl_leave(cx, mark);
    dadl_records *records = dadl_grid_records(cx, grid);
    return records;
}
