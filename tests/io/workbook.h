/* Writes a workbook, for tests and for the fuzzer. */
#ifndef DADL_TESTS_WORKBOOK_H
#define DADL_TESTS_WORKBOOK_H

#include "core/context.h"

#include <string.h>
#include <zip.h>

/* `parts` is the XML of the workbook, its shared texts, its styles and its sheets s1 and s2, each
 * on a line of its own. */
static inline bool write_workbook(const char *path, const char *parts)
{
    static const char *const MEMBERS[][2] = {
        {"_rels/.rels", "<r><Relationship Type='x/officeDocument' Target='xl/book.xml'/></r>"},
        {"xl/_rels/book.xml.rels",
         "<r><Relationship Id='s1' Target='../xl/./s1.xml'/><Relationship Id='s2' "
         "Target='/xl/s2.xml'/>"
         "<Relationship Type='x/sharedStrings' Target='texts.xml'/>"
         "<Relationship Type='x/styles' Target='styles.xml'/></r>"},
        {"xl/book.xml"},
        {"xl/texts.xml"},
        {"xl/styles.xml"},
        {"xl/s1.xml"},
        {"xl/s2.xml"}};
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (size_t k = 0; zip && k < DADL_COUNT(MEMBERS); k++) {
        const char *text = MEMBERS[k][1] ? MEMBERS[k][1] : parts;
        const size_t size = strcspn(text, "\n");
        parts += MEMBERS[k][1] ? 0 : size + (text[size] != '\0');
        zip_file_add(zip, MEMBERS[k][0], zip_source_buffer(zip, text, size, 0), 0);
    }
    return zip && zip_close(zip) == 0;
}

#endif
