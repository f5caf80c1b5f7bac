#include "data/names.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef int comparison(const char *, const char *);

typedef struct {
    const char *name;
    size_t position;
} entry;

/* Numbers by value, and before other names. */
static int compare_as_numbers(const char *a, const char *b)
{
    double x = 0;
    double y = 0;
    const bool numbers[] = {dadl_parse_number(a, &x), dadl_parse_number(b, &y)};
    if (numbers[0] != numbers[1]) {
        return numbers[0] ? -1 : 1;
    }
    return numbers[0] ? (x > y) - (x < y) : strcmp(a, b);
}

static int compare_entries(const void *left, const void *right, void *compare)
{
    const entry *a = left;
    const entry *b = right;
    const int order = (*(comparison **)compare)(a->name, b->name);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static entry *sorted(dadl_context *cx, const char *const *names, size_t count, comparison *compare)
{
    entry *entries = DADL_NEW(cx, entry, count);
    for (size_t i = 0; i < count; i++) {
        entries[i] = (entry){names[i], i};
    }
    qsort_r(entries, count, sizeof(entry), compare_entries, &compare);
    return entries;
}

size_t *dadl_match_names(dadl_context *cx, const char *const *wanted, size_t wanted_count,
                         const char *const *names, size_t count)
{
    size_t *found = DADL_NEW(cx, size_t, wanted_count);
    for (size_t i = 0; i < wanted_count; i++) {
        found[i] = DADL_NOWHERE;
    }
    const dadl_mark mark = dadl_enter(cx);
    bool *taken = DADL_NEW(cx, bool, count);
    comparison *const passes[] = {strcmp, strcasecmp, compare_as_numbers};
    size_t matched = 0;
    for (size_t pass = 0; pass < DADL_COUNT(passes) && matched < wanted_count; pass++) {
        const entry *a = sorted(cx, wanted, wanted_count, passes[pass]);
        const entry *b = sorted(cx, names, count, passes[pass]);
        for (size_t i = 0, j = 0; i < wanted_count && j < count;) {
            const int order = passes[pass](a[i].name, b[j].name);
            if (order < 0 || found[a[i].position] != DADL_NOWHERE) {
                i++;
            } else if (order > 0 || taken[b[j].position]) {
                j++;
            } else {
                found[a[i].position] = b[j].position;
                taken[b[j].position] = true;
                matched++;
            }
        }
    }
    dadl_leave(cx, mark);
    return found;
}

bool *dadl_repeated_names(dadl_context *cx, const char *const *names, size_t count)
{
    bool *repeated = DADL_NEW(cx, bool, count);
    const entry *entries = sorted(cx, names, count, strcmp);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(entries[i - 1].name, entries[i].name) == 0) {
            repeated[entries[i - 1].position] = repeated[entries[i].position] = true;
        }
    }
    return repeated;
}

size_t dadl_named_column(const char *const *names, size_t count, const char *name)
{
    size_t found = DADL_NOWHERE;
    for (size_t j = count; names && j-- > 0;) {
        const bool exact = found != DADL_NOWHERE && strcmp(names[found], name) == 0;
        found = !exact && strcasecmp(names[j], name) == 0 ? j : found;
    }
    return found;
}

bool dadl_is_count(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

size_t dadl_find_column(const char *const *names, const size_t *positions, size_t count,
                        const char *name)
{
    const size_t named = dadl_named_column(names, count, name);
    const size_t number = dadl_is_count(name) ? strtoul(name, NULL, 10) : 0;
    for (size_t j = 0; named == DADL_NOWHERE && number > 0 && j < count; j++) {
        if ((positions ? positions[j] : j) == number - 1) {
            return j;
        }
    }
    return named;
}
