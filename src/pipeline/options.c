#include "pipeline/options.h"

#include "core/text.h"

#include <math.h>
#include <string.h>

enum {
    LIST = DADL_LIST,
    LINES = DADL_LINES,
    ADDS_UP = DADL_ADDS_UP,
    REMEMBERED = DADL_REMEMBERED,
    OF_A_FILE = DADL_OF_A_FILE
};

#define TABLE_OPTION(name, rules, value, meaning) OPTION(name, rules)
static const char *const NAMES[] = {
#define OPTION(name, rules) #name,
#include "pipeline/options.def"
#undef OPTION
};
static const unsigned RULES[] = {
#define OPTION(name, rules) (unsigned)(rules),
#include "pipeline/options.def"
#undef OPTION
};

/* The fields of the struct, by their place in options.def. */
typedef union {
    dadl_options options;
    const char *values[DADL_COUNT(NAMES)];
} listed;

/* Shares may be rounded, as in three of 0.33, but a sum further from 1 than this is a slip. */
static const double SHARES_SLACK = 0.02;

dadl_options dadl_options_over(dadl_context *cx, const dadl_options *options,
                               const dadl_options *others)
{
    listed result = {*options};
    const listed below = {others ? *others : *options};
    for (size_t k = 0; k < DADL_COUNT(NAMES); k++) {
        const char *value = result.values[k] ? result.values[k] : below.values[k];
        result.values[k] = value ? dadl_format(cx, "%s", value) : NULL;
    }
    return result.options;
}

dadl_options dadl_with_option(dadl_context *cx, const dadl_options *options, const char *name,
                              const char *value)
{
    const size_t k = dadl_lookup(cx, "option", name, NAMES, DADL_COUNT(NAMES));
    listed changed = {*options};
    const bool adds = RULES[k] & ADDS_UP && value && changed.values[k];
    changed.values[k] = adds ? dadl_format(cx, "%s\n%s", changed.values[k], value) : value;
    if (strcmp(name, "method") == 0) {
        changed.options.set = changed.options.search = NULL;
    }

    dadl_parse_criterion(cx, &changed.options);
    dadl_scorer_named(cx, changed.options.scorer);
    if (changed.options.shares) {
        dadl_parse_shares(cx, changed.options.shares);
    }
    return dadl_options_over(cx, &changed.options, NULL);
}

void dadl_archive_options(const dadl_archive *a, dadl_options *options)
{
    listed all = {*options};
    for (size_t k = 0; k < DADL_COUNT(NAMES); k++) {
        if (RULES[k] & REMEMBERED) {
            dadl_archive_optional_text(a, dadl_format(a->cx, "reading_%s", NAMES[k]),
                                       &all.values[k]);
        }
    }
    *options = all.options;
}

dadl_texts dadl_lines_of(dadl_context *cx, const char *value)
{
    dadl_texts lines = {0};
    lines.texts = value ? dadl_split(cx, value, '\n', &lines.count) : NULL;
    return lines;
}

/* A class's name may hold commas and equals signs: an entry ends only at "=NUMBER". */
dadl_stated_shares dadl_parse_shares(dadl_context *cx, const char *text)
{
    if (strcmp(text, "source") == 0 || strcmp(text, "even") == 0) {
        return (dadl_stated_shares){0};
    }
    const size_t most = strlen(text);
    dadl_stated_shares stated = {DADL_NEW(cx, const char *, most), DADL_NEW(cx, double, most), 0};
    double sum = 0;
    const char *start = text;
    for (const char *end = text; *end;) {
        end = strchrnul(end + 1, ',');
        char *entry = dadl_format(cx, "%.*s", (int)(end - start), start);
        char *equals = strrchr(entry, '=');
        double *share = &stated.shares[stated.count];
        if (equals && dadl_parse_number(equals + 1, share) && *share >= 0) {
            *equals = '\0';
            stated.classes[stated.count++] = entry + strspn(entry, " ");
            sum += *share;
            start = end + (*end == ',');
        }
    }
    if (*start || stated.count == 0) {
        dadl_fail(
            cx,
            DADL_OPTION("shares") " has '%.80s'; write as in a=0.9,b=0.1, or 'source' or 'even'",
            start);
    }
    if (fabs(sum - 1) > SHARES_SLACK) {
        dadl_fail(cx, DADL_OPTION("shares") " sum to %g; give each class that occurs a share of 1",
                  sum);
    }
    for (size_t k = 0; k < stated.count; k++) {
        stated.shares[k] /= sum;
    }
    return stated;
}
