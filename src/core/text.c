#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *dadl_format(dadl_context *cx, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = DADL_NEW(cx, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char **dadl_split(dadl_context *cx, const char *text, char separator, size_t *count)
{
    const char **pieces = DADL_NEW(cx, const char *, strlen(text) + 1);
    const char separators[] = {separator, '\0'};
    char *rest = dadl_format(cx, "%s", text);
    for (*count = 0; rest; ++*count) {
        char *piece = strsep(&rest, separators);
        for (size_t end = strlen(piece); end > 0 && piece[end - 1] == ' '; end--) {
            piece[end - 1] = '\0';
        }
        pieces[*count] = piece + strspn(piece, " ");
    }
    return pieces;
}

const char *dadl_join(dadl_context *cx, const char *const *names, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++) {
        size += strlen(names[i]) + 2;
    }
    char *text = DADL_NEW(cx, char, size);
    char *end = text;
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(stpcpy(end, i ? ", " : ""), names[i]);
    }
    return text;
}

bool dadl_parse_number(const char *text, double *value)
{
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(dadl_context *cx, const char *a, const char *b)
{
    const size_t n = strlen(b);
    size_t *row = DADL_NEW(cx, size_t, n + 1);
    for (size_t j = 0; j <= n; j++) {
        row[j] = j;
    }
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= n; j++) {
            const bool differ = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            const size_t replace = diagonal + differ;
            const size_t insert_or_delete = DADL_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = DADL_MIN(replace, insert_or_delete);
        }
    }
    return row[n];
}

const char *dadl_suggest(dadl_context *cx, const char *name, const char *const *known, size_t count)
{
    if (count == 0) {
        return "there are none";
    }
    size_t nearest = 0;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const size_t distance = edit_distance(cx, name, known[i]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return dadl_format(cx, "did you mean '%s'? (known: %s)", known[nearest],
                       dadl_join(cx, known, count));
}

size_t dadl_lookup(dadl_context *cx, const char *what, const char *name, const char *const *known,
                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, known[i]) == 0) {
            return i;
        }
    }
    dadl_fail(cx, "unknown %s '%.80s'; %s", what, name, dadl_suggest(cx, name, known, count));
}
