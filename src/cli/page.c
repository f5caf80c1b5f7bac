#include "cli/page.h"

#include "cli/files.h"
#include "core/text.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<style>\n"
    "body { font: 16px/1.5 sans-serif; color: #222; background: #fff; max-width: 54em;\n"
    "       margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }\n"
    "h1, h2 { line-height: 1.2 } h2 { font-size: 120%; margin-top: 1.8em }\n"
    "figure { margin: 1.5em 0 } figcaption { font-size: 90%; color: #555 }\n"
    "svg { width: 26rem; max-width: 100%; fill: #222; vertical-align: top }\n"
    ".sheet { overflow-x: auto; margin: 1em 0 } ul { padding-left: 1.2em }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "td, th { padding: .15em .7em; border-bottom: 1px solid #ddd; text-align: left }\n"
    ".r { text-align: right } td.r { white-space: nowrap } td.l { max-width: 35vw }\n"
    "pre { white-space: pre-wrap; background: #f4f4f4; padding: .7em }\n"
    ".verdict { border-left: 4px solid #0072b2; padding-left: 1em }\n"
    "@media (max-width: 30em) { table { font-size: 75% } td, th { padding: .15em .35em } }\n"
    "</style>\n";

void dadl_element(FILE *page, const char *opening, const char *text)
{
    fprintf(page, "<%s>", opening);
    for (; *text; text++) {
        if (text[0] == ' ' && text[1] == '%' && strcmp(opening, "pre") != 0) {
            fputs("&nbsp;", page);
        } else {
            fprintf(page, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
        }
    }
    fprintf(page, "</%.*s>\n", (int)strcspn(opening, " "), opening);
}

void dadl_tell_heading(FILE *page, const char *text)
{
    if (page) {
        dadl_element(page, "h2", text);
    }
}

void dadl_tell_paragraph(FILE *page, const char *text)
{
    if (page) {
        dadl_element(page, "p", text);
    } else {
        dadl_print_folded(stdout, "", 0, text);
        putchar('\n');
    }
}

void dadl_tell_verdict(dadl_context *cx, FILE *page, const char *text)
{
    if (!page) {
        dadl_tell_paragraph(NULL, dadl_format(cx, "Verdict: %s", text));
        return;
    }
    size_t count = 0;
    const char **paragraphs = dadl_split(cx, text, '\n', &count);
    fputs("<div class='verdict'>\n", page);
    for (size_t i = 0; i < count; i++) {
        dadl_tell_paragraph(page, paragraphs[i]);
    }
    fputs("</div>\n", page);
}

void dadl_tell_list(FILE *page, const char *heading, const char *const *items)
{
    if (*items && page) {
        dadl_tell_heading(page, heading);
        fputs("<ul>\n", page);
        for (; *items; items++) {
            dadl_element(page, "li", *items);
        }
        fputs("</ul>\n", page);
    } else if (*items) {
        printf("%s:\n", heading);
        for (; *items; items++) {
            dadl_print_folded(stdout, "  - ", 4, *items);
        }
        putchar('\n');
    }
}

void dadl_tell_sheet(dadl_context *cx, FILE *page, const dadl_sheet *sheet)
{
    if (!page) {
        dadl_print_sheet(cx, sheet);
        putchar('\n');
        return;
    }
    const size_t columns = strlen(sheet->sides);
    fputs("<div class='sheet'><table>\n", page);
    for (size_t i = 0; i < sheet->count; i++) {
        fputs(i % columns ? "" : "<tr>", page);
        dadl_element(
            page,
            dadl_format(cx, "t%c class='%c'", i < columns ? 'h' : 'd', sheet->sides[i % columns]),
            sheet->cells[i]);
    }
    fputs("</table></div>\n", page);
}

void dadl_tell_command(FILE *page, const char *command)
{
    if (page) {
        dadl_element(page, "pre", command);
    } else {
        printf("Next: %s\n", command);
    }
}

const char *dadl_page_path(dadl_context *cx, const dadl_call *call)
{
    const char *folder = dadl_option_text(call, "report");
    if (!folder) {
        return NULL;
    }
    const char *path = dadl_format(cx, "%s/index.html", folder);
    dadl_make_folder(cx, folder);
    dadl_check_output(cx, call, path, DADL_PAGE_OUTPUT);
    return path;
}

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} buffer;

static void release(void *argument)
{
    buffer *b = argument;
    fclose(b->stream);
    free(b->bytes);
}

void dadl_write_page(dadl_context *cx, const char *path, const char *title, dadl_teller *tell,
                     const void *argument)
{
    buffer *b = DADL_NEW(cx, buffer, 1);
    FILE *page = b->stream = open_memstream(&b->bytes, &b->size);
    if (!page) {
        dadl_fail(cx, "out of memory");
    }
    dadl_defer(cx, release, b);
    fputs(head, page);
    dadl_element(page, "title", title);
    dadl_element(page, "h1", title);
    tell(cx, page, argument);
    fputs("</html>\n", page);
    if (fflush(page) != 0 || ferror(page)) {
        dadl_fail(cx, "out of memory");
    }
    dadl_flush(cx);
    dadl_write_file(cx, path, b->bytes, b->size);
    fprintf(stderr, "saved %s\n", dadl_shown(cx, path));
}
