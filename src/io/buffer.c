#include "io/buffer.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void dadl_buffer_clear(dadl_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (dadl_buffer){0};
}

static void release(void *buffer)
{
    dadl_buffer_clear(buffer);
}

dadl_buffer *dadl_buffer_new(dadl_context *cx)
{
    dadl_buffer *buffer = DADL_NEW(cx, dadl_buffer, 1);
    dadl_defer(cx, release, buffer);
    return buffer;
}

void *dadl_extend(dadl_context *cx, dadl_buffer *buffer, size_t size)
{
    if (size >= buffer->room - buffer->size) {
        const size_t room = buffer->size + buffer->size / 2 + size + 256;
        char *bytes = realloc(buffer->bytes, room);
        if (!bytes) {
            dadl_fail(cx, "out of memory: %.3g GB was needed; use fewer rows or columns",
                      (double)room / 1e9);
        }
        buffer->bytes = bytes;
        buffer->room = room;
    }
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void dadl_push_text(dadl_context *cx, dadl_buffer *buffer, const char *text)
{
    const size_t size = strlen(text) + 1;
    memcpy(dadl_extend(cx, buffer, size), text, size);
}

const char **dadl_texts_of(dadl_context *cx, const dadl_buffer *buffer, size_t count)
{
    const char **texts = dadl_alloc(cx, count * sizeof(char *) + buffer->size, 1);
    char *next = (char *)(texts + count);
    if (count > 0) {
        memcpy(next, buffer->bytes, buffer->size);
    }
    for (size_t i = 0; i < count; i++) {
        texts[i] = next;
        next += strlen(next) + 1;
    }
    return texts;
}

/* The index is a cache: a text whose slot another has taken is only stored again. */
size_t dadl_intern(dadl_context *cx, dadl_buffer *texts, dadl_buffer *index, const char *text)
{
    enum { SHORT = 32, SLOTS = 1 << 16 };
    const size_t at = texts->size;
    const size_t length = strlen(text);
    if (length > SHORT) {
        if (!index->size) {
            memset(dadl_extend(cx, index, SLOTS * sizeof at), 0, SLOTS * sizeof at);
        }
        size_t *slot = (size_t *)(void *)index->bytes + XXH3_64bits(text, length) % SLOTS;
        if (*slot < at && strcmp(texts->bytes + *slot, text) == 0) {
            return *slot;
        }
        *slot = at;
    }
    memcpy(dadl_extend(cx, texts, length + 1), text, length + 1);
    return at;
}

char *dadl_to_utf8(dadl_context *cx, const char *encoding, const void *bytes, size_t size)
{
    size_t room = 2 * size;
    char *text = DADL_NEW(cx, char, room + 1);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        dadl_fail(cx, "this system's C library cannot read %s text", encoding);
    }
    char *from = (char *)bytes;
    char *to = text;
    const bool valid = size == 0 || iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    return valid ? text : NULL;
}
