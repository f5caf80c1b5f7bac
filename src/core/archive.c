#include "core/archive.h"

#include "core/labels.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[64]; /* MATLAB's limit */
} entry_name;

static entry_name full(const dadl_archive *a, const char *name)
{
    entry_name whole;
    if (snprintf(whole.text, sizeof whole.text, "%s%s", name, a->suffix) >= (int)sizeof whole) {
        dadl_fail(a->cx, "the name '%s%s' is too long for a model file", name, a->suffix);
    }
    return whole;
}

dadl_archive dadl_section(const dadl_archive *a, const char *name)
{
    dadl_archive inner = *a;
    const int length = snprintf(inner.suffix, sizeof inner.suffix, "_%s%s", name, a->suffix);
    if (length >= (int)sizeof inner.suffix) {
        dadl_fail(a->cx, "the section '%s%s' is too deep for a model file", name, a->suffix);
    }
    return inner;
}

dadl_archive dadl_numbered_section(const dadl_archive *a, size_t number)
{
    char name[24];
    snprintf(name, sizeof name, "%zu", number);
    return dadl_section(a, name);
}

void dadl_archive_matrix(const dadl_archive *a, const char *name, const gsl_matrix **matrix)
{
    if (a->reading) {
        *matrix = dadl_get(a->cx, a->bundle, full(a, name).text);
    } else {
        dadl_put(a->cx, a->bundle, full(a, name).text, *matrix);
    }
}

void dadl_archive_shaped(const dadl_archive *a, const char *name, const gsl_matrix **matrix,
                         size_t rows, size_t columns)
{
    dadl_archive_matrix(a, name, matrix);
    dadl_require_shape(a->cx, *matrix, rows, columns);
}

void dadl_archive_number(const dadl_archive *a, const char *name, double *value)
{
    if (a->reading) {
        *value = dadl_get_number(a->cx, a->bundle, full(a, name).text);
    } else {
        dadl_put_number(a->cx, a->bundle, full(a, name).text, *value);
    }
}

void dadl_archive_count(const dadl_archive *a, const char *name, size_t *value)
{
    if (a->reading) {
        *value = dadl_get_count(a->cx, a->bundle, full(a, name).text);
    } else {
        dadl_put_number(a->cx, a->bundle, full(a, name).text, (double)*value);
    }
}

void dadl_archive_flag(const dadl_archive *a, const char *name, bool *value)
{
    size_t count = *value;
    dadl_archive_count(a, name, &count);
    if (a->reading) {
        *value = count > 0;
    }
}

void dadl_archive_text(const dadl_archive *a, const char *name, const char **text)
{
    if (a->reading) {
        *text = dadl_get_text(a->cx, a->bundle, full(a, name).text);
    } else {
        dadl_put_text(a->cx, a->bundle, full(a, name).text, *text);
    }
}

void dadl_archive_texts(const dadl_archive *a, const char *name, const char *const **texts,
                        size_t *count)
{
    const entry_name whole = full(a, name);
    if (!a->reading) {
        dadl_put_texts(a->cx, a->bundle, whole.text, *texts, *count);
        return;
    }
    const dadl_entry *entry = dadl_find(a->bundle, whole.text);
    if (!entry || entry->matrix) {
        dadl_fail(a->cx, "the model has no texts '%s'; fit it again", whole.text);
    }
    *texts = entry->texts;
    *count = entry->count;
}

void dadl_archive_indices(const dadl_archive *a, const char *name, const size_t **indices,
                          size_t *count, size_t limit)
{
    const dadl_mark mark = dadl_enter(a->cx);
    const gsl_matrix *row = a->reading ? NULL : dadl_labels_to_matrix(a->cx, *indices, *count);
    dadl_archive_matrix(a, name, &row);
    if (a->reading) {
        const size_t *checked = dadl_labels_from_matrix(a->cx, row, limit);
        *count = row->size2;
        *indices = memcpy(dadl_archive_room(a, NULL, *count, sizeof *checked), checked,
                          *count * sizeof *checked);
    }
    dadl_leave(a->cx, mark);
}

bool dadl_archive_has(const dadl_archive *a, const char *name, bool present)
{
    return a->reading ? dadl_find(a->bundle, full(a, name).text) != NULL : present;
}

void dadl_archive_marker(const dadl_archive *a, const char *name, bool *value)
{
    if (dadl_archive_has(a, name, *value)) {
        dadl_archive_flag(a, name, value);
    }
}

void dadl_archive_optional(const dadl_archive *a, const char *name, const gsl_matrix **matrix)
{
    if (dadl_archive_has(a, name, *matrix != NULL)) {
        dadl_archive_matrix(a, name, matrix);
    }
}

void dadl_archive_optional_text(const dadl_archive *a, const char *name, const char **text)
{
    if (dadl_archive_has(a, name, *text != NULL)) {
        dadl_archive_text(a, name, text);
    }
}

void *dadl_archive_room(const dadl_archive *a, const void *items, size_t count, size_t size)
{
    return a->reading ? dadl_bundle_alloc(a->cx, a->bundle, count, size) : (void *)items;
}
