/* One sheet of an Excel workbook (ECMA-376, SpreadsheetML), as the cells that saving it as CSV
 * would give, but with every digit of a number.
 *
 * The workbook lists the sheets, and its relationships say where their parts are.  A sheet's cell
 * holds a number, a text, or the position of a shared text.  A date is a number of days that only
 * its style tells from others. */
#include "core/text.h"
#include "core/wording.h"
#include "data/names.h"
#include "data/table.h"
#include "io/grid.h"
#include "io/xml.h"

#include <fnmatch.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Excel's own limits, and its days from the start of its two calendars to 1970. */
enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14, MOST_STYLES = 1 << 16, LAST_DAY = 2958465 };
enum { DAYS_FROM_1900 = 25569, DAYS_FROM_1904 = 24107, SECONDS_A_DAY = 86400 };

/* The calendar from 1900 has a 29 February in that year, which never was. */
enum { FALSE_LEAP_DAY = 60 };

/* Covers and charts come first, and are few. */
enum { MOST_TRIED = 8 };

/* A cell's type, by its attribute t. */
enum { NUMBER = 'n', SHARED = 's', TRUTH = 'b', DATE = 'd', ERROR = 'e', TEXT = 't' };

typedef struct {
    const char *path;
    dadl_archive *archive;
    const char *main;      /* the workbook's part */
    dadl_texts names, ids; /* of the sheets to choose from, and their relationships */
    int days_to_1970;
    bool stale; /* it asks to be calculated when it is opened */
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

static bool is_true(const char *text)
{
    return strcmp(text, "1") == 0 || strcasecmp(text, "true") == 0;
}

/* A member's name, without the steps "." and ".." and a slash in front. */
static const char *resolved(dadl_context *cx, const char *path)
{
    size_t count = 0;
    const char **steps = dadl_split(cx, path, '/', &count);
    char *name = DADL_NEW(cx, char, strlen(path) + 2);
    char *end = name;
    for (size_t k = 0; k < count; k++) {
        if (strcmp(steps[k], "..") == 0) {
            end = end > name ? memrchr(name, '/', (size_t)(end - name)) : name;
        } else if (*steps[k] && strcmp(steps[k], ".") != 0) {
            end = stpcpy(stpcpy(end, "/"), steps[k]);
        }
    }
    *end = '\0';
    return name + (end > name);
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
            return resolved(cx,
                            dadl_format(cx, "%.*s%s", *target == '/' ? 0 : folder, from, target));
        }
    }
    return NULL;
}

static dadl_xml *open_part(dadl_context *cx, const workbook *book, const char *part)
{
    return part ? dadl_xml_open(cx, book->archive, part) : NULL;
}

/* Lists the sheets that are not hidden, or with `hidden` all. */
static void list_sheets(dadl_context *cx, workbook *book, bool hidden)
{
    dadl_buffer *names = dadl_buffer_new(cx);
    dadl_buffer *ids = dadl_buffer_new(cx);
    size_t count = 0;
    dadl_xml *xml = open_part(cx, book, book->main);
    for (dadl_tag tag; dadl_next_tag(cx, xml, &tag);) {
        if (opens(&tag, "workbookPr") && is_true(dadl_attribute(&tag, "date1904"))) {
            book->days_to_1970 = DAYS_FROM_1904;
        }
        book->stale |= opens(&tag, "calcPr") && is_true(dadl_attribute(&tag, "fullCalcOnLoad"));
        if (opens(&tag, "sheet") &&
            (hidden || !strcasestr(dadl_attribute(&tag, "state"), "hidden"))) {
            dadl_push_text(cx, names, dadl_attribute(&tag, "name"));
            dadl_push_text(cx, ids, dadl_attribute(&tag, "id"));
            count++;
        }
    }
    if (count == 0) {
        dadl_fail(cx, "%s: holds no sheet of an Excel workbook; save it again as .xlsx or as CSV",
                  book->path);
    }
    book->names = (dadl_texts){dadl_texts_of(cx, names, count), count};
    book->ids = (dadl_texts){dadl_texts_of(cx, ids, count), count};
}

/* Appends a text, in which _xHHHH_ stands for a character that XML cannot hold (ST_Xstring). */
static void unescape(dadl_context *cx, dadl_buffer *out, const char *text)
{
    enum { ESCAPE = sizeof "_xHHHH_" - 1 };
    for (const char *next; (next = strstr(text, "_x"));) {
        const bool escape =
            strspn(next + 2, "0123456789abcdefABCDEF") == 4 && next[ESCAPE - 1] == '_';
        const unsigned long code = escape ? strtoul(next + 2, NULL, 16) : ULONG_MAX;
        const size_t kept = (size_t)(next - text) + (code <= SCHAR_MAX ? 0 : 1);
        memcpy(dadl_extend(cx, out, kept), text, kept);
        if (code > 0 && code <= SCHAR_MAX) {
            *(char *)dadl_extend(cx, out, 1) = (char)code;
        }
        text = next + (code <= SCHAR_MAX ? ESCAPE : 1);
    }
    dadl_push_text(cx, out, text);
    out->size--;
}

static char *trimmed(dadl_context *cx, dadl_buffer *text)
{
    size_t size = text->size;
    dadl_push_text(cx, text, "");
    char *start = (char *)dadl_trim(text->bytes, &size);
    start[size] = '\0';
    return start;
}

/* Joins the runs of a text, up to the tag that closes it, less any guide to its pronunciation. */
static const char *read_text(dadl_context *cx, dadl_xml *xml, const char *end, dadl_buffer *text)
{
    bool phonetic = false;
    text->size = 0;
    for (dadl_tag tag; dadl_next_tag(cx, xml, &tag) && !closes(&tag, end);) {
        phonetic = strcmp(tag.name, "rPh") == 0 ? tag.opens : phonetic;
        if (closes(&tag, "t") && !phonetic) {
            unescape(cx, text, tag.rest);
        }
    }
    return trimmed(cx, text);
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

/* Whether a format shows a day, a month or a year, outside of its quotes, brackets and escapes.  A
 * mere time stays a number, as it may be a duration. */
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
        } else if (strchr("dDyY", *code) || strncasecmp(code, "mmm", 3) == 0) {
            return true;
        }
    }
    return false;
}

static bool *read_styles(dadl_context *cx, const workbook *book)
{
    static const size_t BUILT_IN_DATES[] = {14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51,
                                            52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 77, 81};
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
    value += book->days_to_1970 == DAYS_FROM_1900 && value < FALSE_LEAP_DAY;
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
    bool skipped;                 /* its row is to be passed over, but may start a merged cell */
    bool stored;                  /* the last cell was a number */
    size_t numbers;               /* such cells */
    size_t zero_row, zero_column; /* of the first formula that gave 0 */
    bool calculated;              /* some formula gave another result */
} cursor;

static const char UNCALCULATED[] = "is a formula that was never calculated";

static _Noreturn void bad_cell(dadl_context *cx, const workbook *book, const cursor *s,
                               const char *problem)
{
    dadl_fail(cx,
              "%s: row %zu, column %zu %s; open the workbook in a spreadsheet and save it again",
              book->path, s->row, s->column, problem);
}

static const char *value_text(dadl_context *cx, const workbook *book, cursor *s, char type,
                              bool dated, const char *value)
{
    double number = 0;
    if (type == SHARED) {
        const size_t at = dadl_is_count(value) ? strtoul(value, NULL, 10) : SIZE_MAX;
        if (at >= book->shared.count) {
            bad_cell(cx, book, s, "refers to a text that the workbook lacks");
        }
        return book->shared.texts[at];
    }
    if (type == TRUTH) {
        return is_true(value) ? "TRUE" : "FALSE";
    }
    if (type == NUMBER && dadl_parse_number(value, &number)) {
        s->stored = !dated;
        return number_text(book, number, dated, s->number);
    }
    s->text->size = 0;
    unescape(cx, s->text, type == ERROR && !dadl_is_error_cell(value) ? "#N/A" : value);
    char *text = trimmed(cx, s->text);
    char *time = type == DATE ? strchr(text, 'T') : NULL;
    if (time) {
        *time = time[1 + strspn(time + 1, "0:.Z")] ? ' ' : '\0';
        time[strcspn(time, ".Z")] = '\0';
    }
    return text;
}

/* Takes the letters off a reference such as AB12, and returns their column, from 1; or 0. */
static size_t take_column(const char **reference)
{
    size_t column = 0;
    for (; **reference >= 'A' && **reference <= 'Z' && column <= MOST_COLUMNS; ++*reference) {
        column = column * ('Z' - 'A' + 1) + (size_t)(**reference - 'A' + 1);
    }
    return column;
}

static dadl_range range_of(const char *reference)
{
    char *end = NULL;
    dadl_range range = {.left = take_column(&reference) - 1};
    range.top = strtoul(reference, &end, 10);
    reference = end + (*end == ':');
    range.right = take_column(&reference) - 1;
    range.bottom = strtoul(reference, NULL, 10);
    return range;
}

/* Reads on from a cell's opening tag.  A cell that does not say where it is follows the last. */
static const char *read_cell(dadl_context *cx, const workbook *book, cursor *s,
                             const dadl_tag *opening)
{
    const size_t column = take_column(&(const char *){dadl_attribute(opening, "r")});
    s->column = column ? column : s->column + 1;
    if (s->row == 0 || s->row > MOST_ROWS || s->column > MOST_COLUMNS) {
        bad_cell(cx, book, s, "is outside of any sheet");
    }
    const char *kind = dadl_attribute(opening, "t");
    const char type = (char)(!*kind ? NUMBER : kind[1] ? TEXT : *kind);
    const bool dated = book->dated[count_in(opening, "s") % MOST_STYLES];
    const char *text = NULL;
    bool formula = false;
    bool zero = false;
    s->stored = false;
    for (dadl_tag tag; dadl_next_tag(cx, s->xml, &tag) && !closes(&tag, "c");) {
        formula = formula || (opens(&tag, "f") && !s->skipped);
        if (opens(&tag, "is")) {
            text = read_text(cx, s->xml, "is", s->text);
        } else if (closes(&tag, "v") && (*tag.rest || type == TEXT)) {
            zero = type == NUMBER && strcmp(tag.rest, "0") == 0;
            text = value_text(cx, book, s, type, dated, tag.rest);
        }
    }
    if (formula && !text) {
        bad_cell(cx, book, s, UNCALCULATED);
    }
    if (formula && zero && !s->zero_row) {
        s->zero_row = s->row;
        s->zero_column = s->column;
    }
    s->calculated |= formula && !zero;
    s->numbers += s->stored;
    return text ? text : "";
}

/* Returns whether the sheet may hold a table.  A cover has no number, and under three columns. */
static bool read_sheet(dadl_context *cx, const workbook *book, size_t sheet,
                       const dadl_dialect *dialect, dadl_grid *grid)
{
    const dadl_mark mark = dadl_enter(cx);
    cursor s = {open_part(cx, book, related(cx, book, book->main, book->ids.texts[sheet], NULL)),
                dadl_buffer_new(cx)};
    for (dadl_tag tag; dadl_next_tag(cx, s.xml, &tag);) {
        if (opens(&tag, "row")) {
            s.row = *dadl_attribute(&tag, "r") ? count_in(&tag, "r") : s.row + 1;
            s.column = 0;
            s.skipped = dadl_is_skipped(dialect, s.row);
        } else if (opens(&tag, "c")) {
            const char *text = read_cell(cx, book, &s, &tag);
            dadl_grid_put(cx, grid, s.row, s.column - 1, text, s.stored);
        } else if (opens(&tag, "mergeCell")) {
            dadl_grid_merge(cx, grid, range_of(dadl_attribute(&tag, "ref")));
        }
    }
    /* A library that cannot calculate writes 0 for every formula, and asks the spreadsheet to. */
    if (book->stale && s.zero_row && !s.calculated) {
        bad_cell(cx, book, &(cursor){.row = s.zero_row, .column = s.zero_column}, UNCALCULATED);
    }
    dadl_leave(cx, mark);
    return s.numbers > 0 || dadl_grid_width(grid) > 2;
}

/* The sheet that is wanted; or the first that may hold a table; or else the first with any cell. */
static size_t read_chosen(dadl_context *cx, const workbook *book, const dadl_dialect *dialect,
                          dadl_grid *grid)
{
    size_t sheet = DADL_NOWHERE;
    if (dialect->sheet) {
        sheet = dadl_named_column(book->names.texts, book->names.count, dialect->sheet);
        if (sheet == DADL_NOWHERE) {
            dadl_fail(cx, "%s: has no sheet '%.80s'; %s", book->path, dialect->sheet,
                      dadl_suggest(cx, dialect->sheet, book->names.texts, book->names.count));
        }
    }
    for (size_t k = 0; !dialect->sheet && k < DADL_MIN(book->names.count, (size_t)MOST_TRIED);
         k++) {
        if (read_sheet(cx, book, k, dialect, grid)) {
            return k;
        }
        sheet = sheet == DADL_NOWHERE && dadl_grid_width(grid) ? k : sheet;
        dadl_grid_clear(grid);
    }
    sheet = sheet == DADL_NOWHERE ? 0 : sheet;
    read_sheet(cx, book, sheet, dialect, grid);
    return sheet;
}

dadl_records *dadl_xlsx_records(dadl_context *cx, const char *path, const dadl_dialect *dialect)
{
    workbook book = {dadl_input_name(path), .days_to_1970 = DAYS_FROM_1900};
    dadl_grid *grid = dadl_grid_new(cx, book.path);
    const dadl_mark mark = dadl_enter(cx);
    book.archive = dadl_archive_open(cx, path);
    book.main = related(cx, &book, "", NULL, "*/officeDocument");
    list_sheets(cx, &book, dialect->sheet != NULL);
    book.shared = read_shared(cx, &book);
    book.dated = read_styles(cx, &book);
    const char *sheet = book.names.texts[read_chosen(cx, &book, dialect, grid)];
    char *name = book.names.count > 1 ? dadl_format(cx, "%s (sheet '%.80s')", book.path, sheet)
                                      : dadl_format(cx, "%s", book.path);
    if (!dialect->sheet && book.names.count > 1) {
        dadl_note(cx, "sheet", name,
                  "is one of the sheets %s; " DADL_OPTION("sheet") " names another",
                  dadl_listed(cx, book.names.texts, book.names.count));
    }
    dadl_keep(cx, mark, name);
    dadl_records *records = dadl_grid_records(cx, grid, dialect);
    records->path = name;
    return records;
}
