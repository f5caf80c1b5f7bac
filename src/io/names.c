#include "io/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef int comparison(const char *, const char *);

typedef struct {
    const char *name;
    size_t position;
} entry;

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
    comparison *const passes[] = {strcmp, strcasecmp};
    for (size_t pass = 0; pass < DADL_COUNT(passes); pass++) {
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
