#include "io/buffer.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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
