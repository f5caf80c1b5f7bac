#include "data/marks.h"

#include "core/text.h"
#include "data/names.h"

#include <math.h>
#include <string.h>

dadl_texts dadl_list_of(dadl_context *cx, const char *option)
{
    size_t count = 0;
    const char **entries = option ? dadl_split(cx, option, ',', &count) : NULL;
    dadl_texts list = {entries, 0};
    for (size_t k = 0; k < count; k++) {
        entries[list.count] = entries[k];
        list.count += *entries[k] != '\0';
    }
    return list;
}

void dadl_add_marks(dadl_context *cx, dadl_gap_marks *all, const dadl_layout *layout,
                    dadl_texts *unmatched)
{
    const dadl_texts list = dadl_list_of(cx, layout->missing);
    dadl_gap_mark *marks = DADL_NEW(cx, dadl_gap_mark, all->count + list.count);
    for (size_t k = 0; k < all->count; k++) {
        marks[k] = all->marks[k];
    }
    all->marks = marks;
    for (size_t k = 0; k < list.count; k++) {
        dadl_gap_mark mark = {DADL_NOWHERE, list.texts[k]};
        const char *equals = strrchr(mark.text, '=');
        if (equals && equals > mark.text) {
            const char *name = dadl_format(cx, "%.*s", (int)(equals - mark.text), mark.text);
            mark.feature =
                dadl_find_column(layout->columns, layout->positions, layout->width, name);
            mark.text = equals + 1;
            if (mark.feature == DADL_NOWHERE) {
                dadl_add_text(cx, unmatched, name);
                continue;
            }
        }
        mark.value = dadl_parse_number(mark.text, &mark.value) ? mark.value : NAN;
        marks[all->count++] = mark;
    }
}

bool dadl_is_marked(dadl_gap_marks all, size_t feature, const char *cell, double value)
{
    for (size_t k = 0; k < all.count; k++) {
        const dadl_gap_mark *mark = &all.marks[k];
        if ((mark->feature == DADL_NOWHERE || mark->feature == feature) &&
            (mark->value == value || strcmp(mark->text, cell) == 0)) {
            return true;
        }
    }
    return false;
}

void dadl_blank_marked(dadl_gap_marks all, double *row, size_t width)
{
    for (size_t k = 0; k < all.count; k++) {
        const dadl_gap_mark *mark = &all.marks[k];
        const bool each = mark->feature == DADL_NOWHERE;
        for (size_t j = each ? 0 : mark->feature; j < (each ? width : mark->feature + 1); j++) {
            row[j] = row[j] == mark->value ? NAN : row[j];
        }
    }
}

void dadl_declare_categorical(dadl_context *cx, dadl_table *table, size_t width, const char *list)
{
    const dadl_texts names = dadl_list_of(cx, list);
    for (size_t k = 0; k < names.count; k++) {
        const size_t j = dadl_find_column(table->columns, table->positions, width, names.texts[k]);
        if (j == DADL_NOWHERE) {
            dadl_add_text(cx, &table->unmatched, names.texts[k]);
            continue;
        }
        table->categorical = table->categorical ? table->categorical : DADL_NEW(cx, bool, width);
        table->categorical[j] = true;
    }
}
