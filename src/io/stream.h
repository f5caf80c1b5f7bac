/* A file, gzipped or not, read from front to back as bytes or as lines of UTF-8. */
#ifndef DADL_IO_STREAM_H
#define DADL_IO_STREAM_H

#include "io/buffer.h"

#include <iconv.h>
#include <zlib.h>

enum { DADL_BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    const char *path;
    size_t line;       /* the number of the last line read */
    size_t most_bytes; /* the stream cannot be longer than this */
    bool holding;      /* set at the start to keep what is read, for dadl_rewind() on a pipe */
    gzFile file;
    const char *encoding; /* NULL, or what `converter` makes UTF-8 of */
    iconv_t converter;
    dadl_buffer *raw, *window; /* before and after that */
    size_t at;                 /* in the window */
    bool advanced;             /* the window no longer holds the start */
} dadl_stream;

/* What messages call a path, since "-" is standard input. */
const char *dadl_input_name(const char *path);

/* Open until the current scope ends.  `encoding` is a name that iconv knows, or NULL for bytes that
 * need no conversion. */
dadl_stream *dadl_stream_open(dadl_context *cx, const char *path, const char *encoding);
void dadl_rewind(dadl_context *cx, dadl_stream *stream);

/* The next `size` bytes, good until the next call; NULL if there are fewer. */
const unsigned char *dadl_next_bytes(dadl_context *cx, dadl_stream *stream, size_t size);

/* All that is left, good until the next call.  Fails past `most` bytes. */
const void *dadl_all_bytes(dadl_context *cx, dadl_stream *stream, size_t most, size_t *size);

/* The next line with its ending (LF, CRLF or CR), good until the next call; NULL at the end.  A
 * byte-order mark is dropped.  Fails on a line that is too long or is not UTF-8. */
const char *dadl_next_line(dadl_context *cx, dadl_stream *stream, size_t *size);

/* The same as a text that the caller may change, in `line`. */
char *dadl_next_text(dadl_context *cx, dadl_stream *stream, dadl_buffer *line);

#endif
