#include "io/csv.h"

#include "core/text.h"
#include "io/format.h"
#include "io/records.h"

#include <csv.h>
#include <string.h>

const char **dadl_read_records(dadl_context *cx, const char *path, size_t *rows, size_t *columns)
{
    const dadl_mark mark = dadl_enter(cx);
    const dadl_dialect dialect = {.one_column = true};
    dadl_records *records = dadl_csv_records(cx, path, &dialect);
    dadl_buffer *cells = dadl_buffer_new(cx);
    *columns = records->sample[0].count;
    *rows = 0;
    for (dadl_cell_row record; dadl_next_record(cx, records, &record);) {
        dadl_require_cells(cx, records, &record, *columns);
        dadl_require_size(cx, path, ++*rows, *columns);
        for (size_t j = 0; j < *columns; j++) {
            dadl_push_text(cx, cells, record.cells[j]);
        }
    }
    return dadl_keep(cx, mark, dadl_texts_of(cx, cells, *rows * *columns));
}

bool dadl_is_formula(const char *text)
{
    double value = 0;
    text += strspn(text, "'");
    return *text && strchr("=+-@", *text) && text[strspn(text, "=+-@")] != '\0' &&
           !dadl_parse_number(text, &value);
}

const char *dadl_csv_cell(dadl_context *cx, const char *text)
{
    if (dadl_is_formula(text)) {
        text = dadl_format(cx, "'%s", text);
    }
    const size_t length = strlen(text);
    if (!strpbrk(text, ",;\t\"\r\n") &&
        (length == 0 || (*text != ' ' && text[length - 1] != ' '))) {
        return text;
    }
    const size_t size = csv_write(NULL, 0, text, length);
    char *cell = DADL_NEW(cx, char, size + 1);
    csv_write(cell, size, text, length);
    return cell;
}
