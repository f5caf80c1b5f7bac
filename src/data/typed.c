#include "data/typed.h"

#include "core/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 64, PER_CENT = 1 };

/* A unit is known by its place here, from 1. */
static const char *const UNITS[] = {"%", "$",   "€", "£",  "¥",   "₹",
                                    "₩", "₽", "₺", "R$", "CHF", NULL};
static const char *const MINUSES[] = {"-", "\u2212", "\u2013", NULL};
static const char *const SPACES[] = {" ", "\u00A0", "\u202F", "\u2009", NULL};
static const char *const APOSTROPHES[] = {"'", "\u2019", NULL};

#define SAY_WHICH                                                                                  \
    "say which is the decimal mark, with " DADL_OPTION_AS("decimal", ".") " or " DADL_OPTION_AS(   \
        "decimal", ",")
static const char AMBIGUOUS[] = "may have a thousands separator or a decimal mark; " SAY_WHICH;
static const char UNGROUPED[] =
    "stands beside numbers such as 1.100, whose point may group thousands; " SAY_WHICH;
static const char TWO_MARKS[] =
    "mixes points and commas with the rest of the file; write one decimal mark, give it "
    "with " DADL_OPTION("decimal") ", or name a column of codes with " DADL_OPTION("categorical");
static const char TWO_UNITS[] =
    "has another unit than the cells above it; write the whole column in one unit";

bool dadl_is_error_cell(const char *text)
{
    return *text == '#' &&
           fnmatch("#@(N/[ABD]|NV|?(¡|¿)[A-Z]+([A-Z/0_])[?!])", text, FNM_EXTMATCH) == 0;
}

bool dadl_means_missing(const char *text)
{
    static const char *const MARKS[] = {"NA",  "N/A", "n/a", "<NA>", "NULL", "null",
                                        "NaN", "nan", "NAN", "-nan", "?"};
    for (size_t i = 0; i < DADL_COUNT(MARKS); i++) {
        if (strcmp(text, MARKS[i]) == 0) {
            return true;
        }
    }
    return dadl_is_error_cell(text);
}

typedef struct {
    double value;
    unsigned char unit;
} amount;

/* Takes one of some texts off the front, and returns its place from 1; 0 if none is there. */
static unsigned char take(const char **text, const char *const *choices)
{
    for (unsigned char k = 0; choices[k]; k++) {
        if (strncmp(*text, choices[k], strlen(choices[k])) == 0) {
            *text += strlen(choices[k]);
            return k + 1;
        }
    }
    return 0;
}

static size_t take_digits(const char **text, char **out)
{
    const size_t count = strspn(*text, "0123456789");
    *out = mempcpy(*out, *text, count);
    *text += count;
    return count;
}

/* The digits before the decimal mark.  Groups have three digits, or two before the last as in
 * India, and one kind of separator. */
static bool take_whole(const char **text, char decimal, char **out)
{
    const char *const other_mark[] = {decimal == '.' ? "," : ".", NULL};
    const char *const *const kinds[] = {other_mark, SPACES, APOSTROPHES};
    const bool zero = **text == '0';
    size_t last = take_digits(text, out);
    const bool may_group = !zero && last >= 1 && last <= 3;
    for (size_t k = 0; may_group && k < DADL_COUNT(kinds); k++) {
        size_t groups = 0;
        for (const char *next = *text; take(&next, kinds[k]) && isdigit((unsigned char)*next);
             groups++) {
            if (groups > 0 && last != 2 && last != 3) {
                return false;
            }
            last = take_digits(&next, out);
            *text = next;
        }
        if (groups > 0) {
            return last == 3;
        }
    }
    return true;
}

/* Rewrites the text as C has numbers, so that 53.3% is rounded once, and is exactly 0.533. */
static bool parse_dressed(const char *text, char decimal, amount *a)
{
    char plain[LONGEST + sizeof "+e-2"];
    char *out = plain + 1;
    const bool owed = *text == '('; /* as accountants write it */
    text += owed || *text == '+';
    bool negative = owed || take(&text, MINUSES);
    if ((a->unit = take(&text, UNITS))) {
        take(&text, SPACES);
        negative = negative || take(&text, MINUSES);
    }
    plain[0] = negative ? '-' : '+';
    const char *ungrouped_end = text + strspn(text, "0123456789");
    if (!take_whole(&text, decimal, &out)) {
        return false;
    }
    const bool grouped = text != ungrouped_end;
    if (*text == decimal) {
        *out++ = '.';
        text++;
        take_digits(&text, &out);
    }
    if (!grouped && !a->unit && tolower((unsigned char)*text) == 'e') {
        *out++ = *text++;
        *out++ = take(&text, MINUSES) ? '-' : '+';
        text += *text == '+' && out[-1] == '+';
        take_digits(&text, &out);
    } else if (!a->unit) {
        take(&text, SPACES);
        a->unit = take(&text, UNITS);
    }
    stpcpy(out, a->unit == PER_CENT ? "e-2" : "");
    return strcmp(text, owed ? ")" : "") == 0 && dadl_parse_number(plain, &a->value);
}

static bool parse(const char *text, char decimal, amount *a)
{
    *a = (amount){0};
    if (!strpbrk(text, decimal == '.' ? "xX" : "xX.") && dadl_parse_number(text, &a->value)) {
        return true;
    }
    if (strpbrk(text, "0123456789")) {
        return strlen(text) < LONGEST && parse_dressed(text, decimal, a);
    }
    a->value = strcasecmp(text, "true") == 0;
    return a->value == 1 || strcasecmp(text, "false") == 0;
}

bool dadl_typed_number(const char *text, char decimal, double *value)
{
    amount a;
    const bool number =
        (decimal != ',' && parse(text, '.', &a)) || (decimal != '.' && parse(text, ',', &a));
    *value = a.value;
    return number;
}

void dadl_preview_typed(dadl_notation *file, const char *text)
{
    amount a;
    if (!file->decimal && strpbrk(text, ".,")) {
        const bool point = parse(text, '.', &a);
        if (point != parse(text, ',', &a)) {
            file->decimal = point ? '.' : ',';
        }
    }
}

/* While the mark is unknown, 1.100 is taken as most programs write it.  It is refused if it is
 * money, or stands in one column with a whole number such as 950. */
static const char *doubt(dadl_notation *file, dadl_column_notation *column, const char *text,
                         const amount *a)
{
    const bool marked = strpbrk(text, ".,");
    if (marked && a->unit == PER_CENT && !strchr(text, ',')) {
        return NULL;
    }
    if (marked && (file->wary || a->unit || column->whole || strchr(text, ','))) {
        return AMBIGUOUS;
    }
    file->guessed |= marked;
    column->guessed |= marked;
    column->whole |= !marked && a->value >= 10 && a->value < 1000;
    return column->guessed && column->whole ? UNGROUPED : NULL;
}

const char *dadl_read_typed(dadl_notation *file, dadl_column_notation *column, const char *text,
                            double *value)
{
    dadl_preview_typed(file, text);
    const bool comma = file->decimal == ',';
    amount a;
    *value = NAN;
    if (!parse(text, comma ? ',' : '.', &a)) {
        return parse(text, comma ? '.' : ',', &a) ? TWO_MARKS : NULL;
    }
    *value = a.value;
    if (comma && file->guessed) {
        return TWO_MARKS;
    }
    /* 53 beside 41% may be either; beside $41 it is dollars too. */
    const bool other_unit = a.unit && column->unit && a.unit != column->unit;
    column->unit = a.unit ? a.unit : column->unit;
    column->bare |= !a.unit && a.value != 0;
    if (other_unit || (column->bare && column->unit == PER_CENT)) {
        return TWO_UNITS;
    }
    return file->decimal ? NULL : doubt(file, column, text, &a);
}

bool dadl_is_word(const char *cell)
{
    double value = 0;
    return *cell && !dadl_typed_number(cell, 0, &value) && !dadl_means_missing(cell);
}

static const char NO_BREAK_SPACE[] = "\xC2\xA0";

static size_t space_at(const char *text, size_t size, bool last)
{
    if (size >= 1 && strchr(" \t\r\n", text[last ? size - 1 : 0])) {
        return 1;
    }
    return size >= 2 && memcmp(text + (last ? size - 2 : 0), NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

const char *dadl_trim(const char *text, size_t *size)
{
    for (size_t space; (space = space_at(text, *size, false)); *size -= space) {
        text += space;
    }
    for (size_t space; (space = space_at(text, *size, true));) {
        *size -= space;
    }
    return text;
}
