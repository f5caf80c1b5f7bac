#include "io/dialect.h"

#include "io/format.h"

#include <stdlib.h>
#include <string.h>

static void require(dadl_context *cx, bool valid, const char *option, const char *value,
                    const char *expected)
{
    if (!valid) {
        dadl_fail(cx, DADL_OPTION("%s") " cannot be '%.80s'; give %s", option, value, expected);
    }
}

static void read_ranges(dadl_context *cx, dadl_dialect *dialect, const char *skip)
{
    const dadl_texts list = dadl_list_of(cx, skip);
    size_t(*ranges)[2] = dadl_alloc(cx, list.count, sizeof *ranges);
    for (size_t k = 0; k < list.count; k++) {
        char *end = NULL;
        ranges[k][0] = ranges[k][1] = strtoul(list.texts[k], &end, 10);
        if (*end == '-') {
            ranges[k][1] = end[1] ? strtoul(end + 1, NULL, 10) : SIZE_MAX;
            end += 1 + strspn(end + 1, "0123456789");
        }
        require(cx,
                !*end && *list.texts[k] != '-' && ranges[k][0] > 0 && ranges[k][0] <= ranges[k][1],
                "skip", skip, "lines by their numbers from 1, as in 1-3,5,90-");
    }
    dialect->skipped = ranges;
    dialect->ranges = list.count;
}

static char delimiter_of(dadl_context *cx, const char *text)
{
    if (!text) {
        return 0;
    }
    text = strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0 ? "\t" : text;
    require(cx, strlen(text) == 1 && !strchr("\"\r\n", *text), "delimiter", text,
            "one ASCII character, or tab");
    return *text;
}

static char decimal_of(dadl_context *cx, const char *text)
{
    if (!text) {
        return 0;
    }
    require(cx, strlen(text) == 1 && strchr(".,", *text), "decimal", text, "a point or a comma");
    return *text;
}

const dadl_dialect *dadl_dialect_of(dadl_context *cx, const dadl_read_options *options)
{
    dadl_dialect *dialect = DADL_NEW(cx, dadl_dialect, 1);
    *dialect =
        (dadl_dialect){options->encoding, options->sheet ? options->sheet : options->features};
    dialect->delimiter = delimiter_of(cx, options->delimiter);
    dialect->decimal = decimal_of(cx, options->decimal);
    dialect->usual_delimiter = delimiter_of(cx, options->usual_delimiter);
    dialect->usual_decimal = decimal_of(cx, options->usual_decimal);
    const char *text = options->header;
    if (text) {
        dialect->header = dadl_is_count(text)         ? strtoul(text, NULL, 10)
                          : strcmp(text, "none") == 0 ? DADL_NO_HEADER
                                                      : 0;
        require(cx, dialect->header > 0, "header", text, "its line's number from 1, or none");
    }
    read_ranges(cx, dialect, options->skip);
    return dialect;
}

bool dadl_is_skipped(const dadl_dialect *dialect, size_t line)
{
    for (size_t k = 0; k < dialect->ranges; k++) {
        if (line >= dialect->skipped[k][0] && line <= dialect->skipped[k][1]) {
            return true;
        }
    }
    return line < dialect->header && dialect->header != DADL_NO_HEADER;
}
