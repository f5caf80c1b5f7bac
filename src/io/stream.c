#include "io/stream.h"

#include "core/limits.h"
#include "core/text.h"
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, MOST_GROWTH = 4 };

static void close_gzip(void *file)
{
    gzclose(file);
}

static void close_converter(void *converter)
{
    iconv_close(converter);
}

const char *dadl_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

dadl_stream *dadl_stream_open(dadl_context *cx, const char *path, const char *encoding)
{
    dadl_stream *stream = DADL_NEW(cx, dadl_stream, 1);
    const bool piped = strcmp(path, "-") == 0;
    stream->path = dadl_format(cx, "%s", dadl_input_name(path));
    stream->window = dadl_buffer_new(cx);
    const int descriptor =
        fcntl(piped ? STDIN_FILENO : fileno(dadl_open(cx, path)), F_DUPFD_CLOEXEC, 0);
    stream->file = gzdopen(descriptor, "rb");
    if (!stream->file) {
        dadl_fail(cx, "%s: cannot read: %s", stream->path, strerror(errno));
    }
    dadl_defer(cx, close_gzip, stream->file);
    struct stat status;
    stream->most_bytes = SIZE_MAX;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        const size_t ratio = gzdirect(stream->file) ? 1 : DADL_BEST_DEFLATE_RATIO;
        stream->most_bytes = (size_t)status.st_size * ratio;
    }
    if ((stream->encoding = encoding)) {
        stream->raw = dadl_buffer_new(cx);
        stream->converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)stream->converter == -1) {
            dadl_fail(cx,
                      "unknown encoding '%.80s'; give one that 'iconv -l' lists, such as UTF-16 or "
                      "windows-1252",
                      encoding);
        }
        dadl_defer(cx, close_converter, stream->converter);
    }
    return stream;
}

void dadl_rewind(dadl_context *cx, dadl_stream *stream)
{
    if (stream->advanced) {
        if (gzrewind(stream->file) != 0) {
            dadl_fail(cx, "%s: must be read twice; save it as an ordinary file", stream->path);
        }
        stream->window->size = 0;
        if (stream->encoding) {
            stream->raw->size = 0;
            iconv(stream->converter, NULL, NULL, NULL, NULL);
        }
    }
    stream->at = stream->line = 0;
    stream->advanced = false;
}

static _Noreturn void not_text(dadl_context *cx, const dadl_stream *stream, const char *fault)
{
    if (stream->encoding) {
        dadl_fail(cx, "%s: is not %.80s text; give its real encoding with " DADL_OPTION("encoding"),
                  stream->path, stream->encoding);
    }
    dadl_fail(cx,
              "%s: line %zu %s; after the file's name, give its encoding, as "
              "in " DADL_OPTION_AS("encoding", "windows-1252") " or " DADL_OPTION_AS(
                  "encoding", "UTF-16") ", or its " DADL_OPTION("format"),
              stream->path, stream->line + 1, fault);
}

/* Moves the raw bytes to the window, but for a character that the chunk's end has cut. */
static void convert(dadl_context *cx, dadl_stream *stream, bool ended)
{
    dadl_buffer *raw = stream->raw;
    char *from = raw->bytes;
    size_t room = MOST_GROWTH * raw->size;
    char *to = dadl_extend(cx, stream->window, room);
    if (iconv(stream->converter, &from, &raw->size, &to, &room) == (size_t)-1 &&
        (ended || errno != EINVAL)) {
        not_text(cx, stream, "");
    }
    stream->window->size -= room;
    memmove(raw->bytes, from, raw->size);
}

/* Whether the window holds `size` unread bytes, once it has been topped up. */
static bool has(dadl_context *cx, dadl_stream *stream, size_t size)
{
    dadl_buffer *window = stream->window;
    while (window->size - stream->at < size) {
        if (stream->at > 0 && !stream->holding) {
            window->size -= stream->at;
            memmove(window->bytes, window->bytes + stream->at, window->size);
            stream->at = 0;
            stream->advanced = true;
        }
        dadl_buffer *inlet = stream->encoding ? stream->raw : window;
        const int got = gzread(stream->file, dadl_extend(cx, inlet, CHUNK), CHUNK);
        int error = Z_OK;
        gzerror(stream->file, &error);
        if (error != Z_OK) {
            dadl_fail(cx, "%s: %s; copy the file again", stream->path,
                      error == Z_ERRNO ? strerror(errno) : "its gzip data is truncated or damaged");
        }
        inlet->size -= (size_t)(CHUNK - got);
        if (stream->encoding) {
            convert(cx, stream, got == 0);
        }
        if (got == 0) {
            return false;
        }
    }
    return true;
}

const unsigned char *dadl_next_bytes(dadl_context *cx, dadl_stream *stream, size_t size)
{
    if (!has(cx, stream, size)) {
        return NULL;
    }
    stream->at += size;
    return (const unsigned char *)stream->window->bytes + stream->at - size;
}

const void *dadl_all_bytes(dadl_context *cx, dadl_stream *stream, size_t most, size_t *size)
{
    const bool known = gzdirect(stream->file) && stream->most_bytes != SIZE_MAX;
    if ((known && stream->most_bytes > most) || has(cx, stream, most + 1)) {
        dadl_fail(cx, "%s: is larger than the limit of %zu GiB; save it as CSV", stream->path,
                  most >> 30U);
    }
    *size = stream->window->size - stream->at;
    return dadl_next_bytes(cx, stream, *size);
}

/* The length of the next line, with its ending.  `ascii` is cleared if it holds more than that. */
static size_t measure_line(dadl_context *cx, dadl_stream *stream, bool *ascii)
{
    size_t size = 0;
    while (size <= DADL_MAX_LINE_BYTES && has(cx, stream, size + 1)) {
        const unsigned char *line = (const unsigned char *)stream->window->bytes + stream->at;
        const size_t held = stream->window->size - stream->at;
        while (size < held && line[size] > '\r' && line[size] < 0x80) {
            size++;
        }
        const int byte = size < held ? line[size++] : ' ';
        *ascii = *ascii && byte < 0x80;
        if (byte == '\0') {
            not_text(cx, stream, "holds a zero byte, as UTF-16 and binary files do");
        }
        if (byte == '\n') {
            break;
        }
        if (byte == '\r') {
            size += has(cx, stream, size + 1) && stream->window->bytes[stream->at + size] == '\n';
            break;
        }
    }
    if (size > DADL_MAX_LINE_BYTES) {
        dadl_fail(cx, "%s: line %zu is longer than the limit of %zu MiB; use .npy for such data",
                  stream->path, stream->line + 1, DADL_MAX_LINE_BYTES >> 20U);
    }
    return size;
}

const char *dadl_next_line(dadl_context *cx, dadl_stream *stream, size_t *size)
{
    while (has(cx, stream, 3) && !memcmp(stream->window->bytes + stream->at, "\xEF\xBB\xBF", 3)) {
        stream->at += 3;
    }
    bool ascii = true;
    *size = measure_line(cx, stream, &ascii);
    if (*size == 0) {
        return NULL;
    }
    const char *line = (const char *)dadl_next_bytes(cx, stream, *size);
    const dadl_mark mark = dadl_enter(cx);
    if (!ascii && !dadl_to_utf8(cx, "UTF-8", line, *size)) {
        not_text(cx, stream, "is not UTF-8 text");
    }
    dadl_leave(cx, mark);
    stream->line++;
    return line;
}

char *dadl_next_text(dadl_context *cx, dadl_stream *stream, dadl_buffer *line)
{
    size_t size = 0;
    const char *bytes = dadl_next_line(cx, stream, &size);
    if (!bytes) {
        return NULL;
    }
    line->size = 0;
    char *text = memcpy(dadl_extend(cx, line, size + 1), bytes, size);
    text[size] = '\0';
    return text;
}
