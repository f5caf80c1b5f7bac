#include "cli/print.h"

#include "core/message.h"
#include "core/text.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { PAGE_WIDTH = 80 };

void dadl_print_folded(FILE *out, const char *lead, size_t indent, const char *text)
{
    size_t column = strlen(lead);
    fputs(lead, out);
    bool fresh = true; /* no word of the text is on this line yet */
    while (*text) {
        const size_t word = strcspn(text, " \n");
        if (fresh ? column > indent : column + 1 + word > PAGE_WIDTH) {
            fputc('\n', out);
            column = 0;
            fresh = true;
        }
        const size_t gap = fresh ? indent - column : 1;
        fprintf(out, "%*s%.*s", (int)gap, "", (int)word, text);
        column += gap + word;
        text += word;
        fresh = *text == '\n';
        if (fresh) {
            fputs("\n\n", out);
            column = 0;
        }
        text += strspn(text, " \n");
    }
    fputc('\n', out);
}

const char *dadl_markdown(dadl_context *cx, const char *text)
{
    char *escaped = DADL_NEW(cx, char, 2 * strlen(text) + 1);
    for (char *end = escaped; *text; text++) {
        if (strchr("\\|*_<[`^$~", *text)) {
            *end++ = '\\';
        }
        *end++ = *text;
    }
    return escaped;
}

const char *dadl_shell_word(dadl_context *cx, const char *text)
{
    char *quoted = DADL_NEW(cx, char, 4 * strlen(text) + 3);
    char *end = stpcpy(quoted, "'");
    bool plain = *text;
    for (const char *c = text; *c; c++) {
        plain = plain && (isalnum((unsigned char)*c) || strchr("+,-./:=_", *c));
        end += sprintf(end, *c == '\'' ? "%c\\''" : "%c", *c);
    }
    *end = '\'';
    return plain ? text : quoted;
}

void dadl_cell(dadl_context *cx, dadl_sheet *sheet, const char *text)
{
    if (sheet->count == sheet->room) {
        sheet->room = 2 * sheet->room + 64;
        const char **cells = DADL_NEW(cx, const char *, sheet->room);
        for (size_t i = 0; i < sheet->count; i++) {
            cells[i] = sheet->cells[i];
        }
        sheet->cells = cells;
    }
    sheet->cells[sheet->count++] = dadl_shown(cx, text);
}

void dadl_cells(dadl_context *cx, dadl_sheet *sheet, const char *separated_by_bars)
{
    size_t count = 0;
    const char **texts = dadl_split(cx, separated_by_bars, '|', &count);
    for (size_t i = 0; i < count; i++) {
        dadl_cell(cx, sheet, texts[i]);
    }
}

static int characters(const char *text)
{
    int count = 0;
    for (; *text; text++) {
        count += dadl_starts_character(*text);
    }
    return count;
}

void dadl_print_sheet(dadl_context *cx, const dadl_sheet *sheet)
{
    const size_t columns = strlen(sheet->sides);
    int *widths = DADL_NEW(cx, int, columns);
    for (size_t i = 0; i < sheet->count; i++) {
        widths[i % columns] = DADL_MAX(widths[i % columns], characters(sheet->cells[i]));
    }
    int owed = 0; /* spaces, printed only if a text follows them */
    for (size_t i = 0; i < sheet->count; i++) {
        const char *cell = sheet->cells[i];
        const int slack = widths[i % columns] - characters(cell);
        const int before = sheet->sides[i % columns] == 'r' ? slack : 0;
        owed += 2 + before;
        if (*cell) {
            printf("%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += slack - before;
        if (i % columns == columns - 1) {
            putchar('\n');
            owed = 0;
        }
    }
}

void dadl_print_warning(const char *message)
{
    fprintf(stderr, "dadl: warning: %s\n", dadl_spell(message, (char[DADL_MESSAGE_SIZE]){0}));
}

/* A buffer may end within a character, so that is held until it is whole. */
typedef struct {
    FILE *terminal;
    char held[3];
    size_t count;
} guard;

static ssize_t write_guarded(void *argument, const char *bytes, size_t size)
{
    guard *g = argument;
    for (size_t i = 0; i < size; i++) {
        g->held[g->count++] = bytes[i];
        while (g->count >= (*g->held == '\xE2' ? 3U : *g->held == '\xC2' ? 2U : 1U)) {
            char out[DADL_ESCAPE_SIZE] = {*g->held};
            const size_t taken =
                *out == '\n' || *out == '\t' ? 1 : dadl_escape(g->held, g->count, out);
            fputs(out, g->terminal);
            memmove(g->held, g->held + taken, g->count -= taken);
        }
    }
    return fflush(g->terminal) == 0 ? (ssize_t)size : 0;
}

void dadl_guard_terminal(void)
{
    static guard g;
    g.terminal = stdout;
    FILE *guarded = isatty(STDOUT_FILENO)
                        ? fopencookie(&g, "w", (cookie_io_functions_t){.write = write_guarded})
                        : NULL;
    if (guarded) {
        setvbuf(guarded, NULL, _IOLBF, 0);
        stdout = guarded;
    }
}
