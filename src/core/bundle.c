#include "core/bundle.h"

#include "core/progress.h"

#include <limits.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

static void release(void *argument)
{
    dadl_bundle *bundle = argument;
    tdestroy(bundle->index, free);
    free(bundle->entries);
    while (bundle->room) {
        void **older = *bundle->room;
        free(bundle->room);
        bundle->room = older;
    }
}

dadl_bundle *dadl_bundle_new(dadl_context *cx)
{
    dadl_bundle *bundle = DADL_NEW(cx, dadl_bundle, 1);
    dadl_defer(cx, release, bundle);
    return bundle;
}

void *dadl_bundle_alloc(dadl_context *cx, dadl_bundle *bundle, size_t count, size_t size)
{
    void **block = count < SIZE_MAX / 2 / (size + 1) ? calloc(1, ALIGNMENT + count * size) : NULL;
    if (!block) {
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory");
    }
    *block = bundle->room;
    bundle->room = block;
    return (char *)block + ALIGNMENT;
}

/* A deep copy in one block: entry, matrix header, text pointers, characters, aligned values. */
static dadl_entry *clone(const dadl_entry *from)
{
    const gsl_matrix *m = from->matrix;
    size_t size = sizeof(dadl_entry) + sizeof(gsl_matrix) + strlen(from->name) + 1 + ALIGNMENT;
    size += m ? m->size1 * m->size2 * sizeof(double) : 0;
    for (size_t i = 0; i < from->count; i++) {
        size += sizeof(char *) + strlen(from->texts[i]) + 1;
    }
    dadl_entry *entry = malloc(size);
    if (!entry) {
        return NULL;
    }
    gsl_matrix *matrix = (gsl_matrix *)(entry + 1);
    const char **texts = (const char **)(matrix + 1);
    char *next = (char *)(texts + from->count);
    *entry = (dadl_entry){next, m ? matrix : NULL, texts, from->count};
    next = stpcpy(next, from->name) + 1;
    for (size_t i = 0; i < from->count; i++) {
        texts[i] = next;
        next = stpcpy(next, from->texts[i]) + 1;
    }
    if (m) {
        void *values = next + (ALIGNMENT - (uintptr_t)next % ALIGNMENT);
        *matrix = (gsl_matrix){m->size1, m->size2, m->size2, values, NULL, 0};
        for (size_t i = 0; i < m->size1; i++) {
            memcpy(dadl_row(matrix, i), dadl_row(m, i), m->size2 * sizeof(double));
        }
    }
    return entry;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const dadl_entry *)a)->name, ((const dadl_entry *)b)->name);
}

void dadl_put_entry(dadl_context *cx, dadl_bundle *bundle, const dadl_entry *entry)
{
    dadl_entry **entries = reallocarray(bundle->entries, bundle->count + 1, sizeof(dadl_entry *));
    bundle->entries = entries ? entries : bundle->entries;
    dadl_entry *copy = entries ? clone(entry) : NULL;
    dadl_entry **found = copy ? tsearch(copy, &bundle->index, by_name) : NULL;
    if (!found) {
        free(copy);
        dadl_fail_as(cx, DADL_FAILURE_MEMORY, "out of memory while storing '%s'", entry->name);
    }
    size_t at = bundle->count;
    if (*found == copy) {
        bundle->count++;
    } else {
        while (entries[--at] != *found) {
        }
        free(*found);
    }
    *found = entries[at] = copy;
}

void dadl_remove(dadl_bundle *bundle, const char *name)
{
    dadl_entry *entry = (dadl_entry *)dadl_find(bundle, name);
    size_t kept = 0;
    for (size_t i = 0; i < bundle->count; i++) {
        bundle->entries[kept] = bundle->entries[i];
        kept += bundle->entries[i] != entry;
    }
    bundle->count = kept;
    if (entry) {
        tdelete(entry, &bundle->index, by_name);
        free(entry);
    }
}

void dadl_put(dadl_context *cx, dadl_bundle *bundle, const char *name, const gsl_matrix *matrix)
{
    dadl_put_entry(cx, bundle, &(dadl_entry){name, matrix, NULL, 0});
}

void dadl_put_number(dadl_context *cx, dadl_bundle *bundle, const char *name, double value)
{
    dadl_put(cx, bundle, name, &(gsl_matrix){1, 1, 1, &value, NULL, 0});
}

void dadl_put_texts(dadl_context *cx, dadl_bundle *bundle, const char *name,
                    const char *const *texts, size_t count)
{
    dadl_put_entry(cx, bundle, &(dadl_entry){name, NULL, texts, count});
}

void dadl_put_text(dadl_context *cx, dadl_bundle *bundle, const char *name, const char *text)
{
    dadl_put_texts(cx, bundle, name, &text, 1);
}

void dadl_append(dadl_context *cx, dadl_bundle *bundle, const char *name, const gsl_matrix *rows)
{
    const dadl_mark mark = dadl_enter(cx);
    dadl_put(cx, bundle, name,
             dadl_find(bundle, name) ? dadl_stack(cx, dadl_get(cx, bundle, name), rows) : rows);
    dadl_leave(cx, mark);
}

const dadl_entry *dadl_find(const dadl_bundle *bundle, const char *name)
{
    dadl_entry **found = tfind(&(dadl_entry){name}, &bundle->index, by_name);
    return found ? *found : NULL;
}

const gsl_matrix *dadl_get(dadl_context *cx, const dadl_bundle *bundle, const char *name)
{
    const dadl_entry *entry = dadl_find(bundle, name);
    if (!entry || !entry->matrix) {
        dadl_fail(cx, "the model has no matrix '%s'; fit it again", name);
    }
    return entry->matrix;
}

double dadl_get_number(dadl_context *cx, const dadl_bundle *bundle, const char *name)
{
    const gsl_matrix *matrix = dadl_get(cx, bundle, name);
    dadl_require_shape(cx, matrix, 1, 1);
    return matrix->data[0];
}

size_t dadl_get_count(dadl_context *cx, const dadl_bundle *bundle, const char *name)
{
    const double value = dadl_get_number(cx, bundle, name);
    if (!(value >= 0 && value <= INT_MAX)) {
        dadl_fail(cx, "the model's '%s' is %g, which is no count; fit it again", name, value);
    }
    return (size_t)value;
}

const char *dadl_get_text(dadl_context *cx, const dadl_bundle *bundle, const char *name)
{
    const dadl_entry *entry = dadl_find(bundle, name);
    if (!entry || entry->count != 1) {
        dadl_fail(cx, "the model has no text '%s'; fit it again", name);
    }
    return entry->texts[0];
}
