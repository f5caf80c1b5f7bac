#include "data/names.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

typedef const char *key_of(dadl_context *, const char *);

typedef struct {
    const char *key;
    size_t position;
} entry;

static const char *as_written(dadl_context *cx, const char *text)
{
    (void)cx;
    return text;
}

const char *dadl_folded(dadl_context *cx, const char *text)
{
    utf8proc_uint8_t *folded = NULL;
    if (utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                     UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD) <
        0) {
        return text;
    }
    dadl_defer(cx, free, folded);
    return (const char *)folded;
}

static const char *by_value(dadl_context *cx, const char *text)
{
    double value = 0;
    return dadl_parse_number(text, &value) ? dadl_format(cx, "%.17g", value) : text;
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static entry *sorted(dadl_context *cx, const char *const *names, size_t count, key_of *key)
{
    entry *entries = DADL_NEW(cx, entry, count);
    for (size_t i = 0; i < count; i++) {
        entries[i] = (entry){key(cx, names[i]), i};
    }
    qsort(entries, count, sizeof(entry), compare_entries);
    return entries;
}

/* Returns how many keys differ. */
static size_t join(dadl_context *cx, const char *const *texts, size_t count, key_of *key,
                   size_t *first)
{
    const dadl_mark mark = dadl_enter(cx);
    const entry *e = sorted(cx, texts, count, key);
    size_t keys = 0;
    for (size_t i = 0; i < count; i++) {
        const bool again = i > 0 && strcmp(e[i - 1].key, e[i].key) == 0;
        first[e[i].position] = again ? first[e[i - 1].position] : e[i].position;
        keys += !again;
    }
    dadl_leave(cx, mark);
    return keys;
}

size_t *dadl_first_spellings(dadl_context *cx, const char *const *texts, size_t count)
{
    size_t *first = DADL_NEW(cx, size_t, count);
    if (join(cx, texts, count, dadl_folded, first) == 1) {
        join(cx, texts, count, as_written, first);
    }
    return first;
}

size_t *dadl_match_names(dadl_context *cx, const char *const *wanted, size_t wanted_count,
                         const char *const *names, size_t count)
{
    size_t *found = DADL_NEW(cx, size_t, wanted_count);
    size_t same = 0;
    for (size_t i = 0; i < wanted_count; i++) {
        same += same == i && i < count && strcmp(wanted[i], names[i]) == 0;
    }
    for (size_t i = 0; i < wanted_count; i++) {
        found[i] = same == wanted_count ? i : DADL_NOWHERE;
    }
    const dadl_mark mark = dadl_enter(cx);
    bool *taken = DADL_NEW(cx, bool, count);
    key_of *const passes[] = {as_written, dadl_folded, by_value};
    size_t matched = same == wanted_count ? same : 0;
    for (size_t pass = 0; pass < DADL_COUNT(passes) && matched < wanted_count; pass++) {
        const entry *a = sorted(cx, wanted, wanted_count, passes[pass]);
        const entry *b = sorted(cx, names, count, passes[pass]);
        for (size_t i = 0, j = 0; i < wanted_count && j < count;) {
            const int order = strcmp(a[i].key, b[j].key);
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
    const entry *entries = sorted(cx, names, count, as_written);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(entries[i - 1].key, entries[i].key) == 0) {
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
