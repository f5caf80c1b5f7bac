#include "core/wording.h"

#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_SHOWN = 200, MOST_LISTED = 8 };

bool dadl_starts_character(char byte)
{
    return ((unsigned char)byte & 0xC0U) != 0x80U;
}

size_t dadl_escape(const char *text, size_t size, char out[DADL_ESCAPE_SIZE])
{
    const unsigned char *b = (const unsigned char *)text;
    const bool c1 = size >= 2 && b[0] == 0xC2 && (b[1] & 0xE0U) == 0x80U;
    if (c1 || b[0] < ' ' || b[0] == 0x7F) {
        snprintf(out, DADL_ESCAPE_SIZE, "\\x%02x", b[c1]);
        return 1 + (size_t)c1;
    }
    const unsigned code =
        size >= 3 && b[0] == 0xE2 ? 0x2000U | (b[1] & 0x3FU) << 6U | (b[2] & 0x3FU) : 0;
    if ((code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069)) {
        snprintf(out, DADL_ESCAPE_SIZE, "\\u%04x", code);
        return 3;
    }
    out[0] = *text;
    out[1] = '\0';
    return 1;
}

const char *dadl_shown(dadl_context *cx, const char *text)
{
    char *shown = DADL_NEW(cx, char, LONGEST_SHOWN + 2 * DADL_ESCAPE_SIZE);
    for (char *end = shown; *text; end += strlen(end)) {
        if (end - shown >= LONGEST_SHOWN + (dadl_starts_character(*text) ? 0 : 3)) {
            stpcpy(end, "...");
            break;
        }
        text += dadl_escape(text, strnlen(text, 3), end);
    }
    return shown;
}

const char *dadl_counted(dadl_context *cx, size_t count, const char *noun)
{
    const char *plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";
    return dadl_format(cx, "%zu %s%s", count, noun, count == 1 ? "" : plural);
}

const char *dadl_listed(dadl_context *cx, const char *const *texts, size_t count)
{
    const char *list = "";
    for (size_t i = 0; i < DADL_MIN(count, MOST_LISTED); i++) {
        list = dadl_format(cx, "%s%s'%s'", list, i ? ", " : "", dadl_shown(cx, texts[i]));
    }
    return count > MOST_LISTED ? dadl_format(cx, "%s and %zu more", list, count - MOST_LISTED)
                               : list;
}
