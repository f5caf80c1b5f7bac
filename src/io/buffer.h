/* Bytes that grow, and lists of texts built in them. */
#ifndef DADL_IO_BUFFER_H
#define DADL_IO_BUFFER_H

#include "core/message.h"

/* Belongs to the scope that made it, whichever scope it grows in.  Growing may move `bytes`. */
typedef struct {
    char *bytes;
    size_t size, room;
} dadl_buffer;

dadl_buffer *dadl_buffer_new(dadl_context *cx);

/* Gives the memory back before the scope ends. */
void dadl_buffer_clear(dadl_buffer *buffer);

/* Adds `size` bytes, not initialised, and returns where they start. */
void *dadl_extend(dadl_context *cx, dadl_buffer *buffer, size_t size);

/* Adds a text and its zero byte.  dadl_texts_of() copies the first `count` texts so added into
 * one allocation. */
void dadl_push_text(dadl_context *cx, dadl_buffer *buffer, const char *text);
const char **dadl_texts_of(dadl_context *cx, const dadl_buffer *buffer, size_t count);

/* Adds a text, and returns where it starts in `texts`.  A long one is stored once however often it
 * comes, so that a file cannot fill the memory by referring to it.  `index` starts empty. */
size_t dadl_intern(dadl_context *cx, dadl_buffer *texts, dadl_buffer *index, const char *text);

/* The bytes as UTF-8 followed by a zero byte; NULL if they are not valid in `encoding`. */
char *dadl_to_utf8(dadl_context *cx, const char *encoding, const void *bytes, size_t size);

#endif
