#include "io/xml.h"

#include "core/limits.h"
#include "io/stream.h"

#include <expat.h>
#include <string.h>
#include <zip.h>

enum { CHUNK = 1 << 16 };

struct dadl_archive {
    const char *path;
    zip_t *zip;
};

/* Expat's handlers only queue tags, so that no bad input fails from within Expat. */
struct dadl_xml {
    dadl_context *cx;
    const char *path, *member;
    zip_file_t *file;
    XML_Parser parser;
    dadl_buffer *queue, *text;
    size_t at;          /* in the queue */
    size_t bytes, idle; /* read in all, and since the last tag */
    bool ended;
};

static void close_archive(void *zip)
{
    zip_discard(zip);
}

dadl_archive *dadl_archive_open(dadl_context *cx, const char *path)
{
    dadl_stream *stream = dadl_stream_open(cx, path, NULL);
    size_t size = 0;
    const void *bytes = dadl_all_bytes(cx, stream, DADL_MAX_KERNEL_BYTES, &size);
    zip_source_t *source = zip_source_buffer_create(bytes, size, 0, NULL);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        zip_source_free(source);
        dadl_fail(cx,
                  "%s: is not an .xlsx workbook, or is cut short or protected by a password; save "
                  "it again as .xlsx or as CSV",
                  stream->path);
    }
    dadl_defer(cx, close_archive, zip);
    dadl_archive *archive = DADL_NEW(cx, dadl_archive, 1);
    *archive = (dadl_archive){stream->path, zip};
    return archive;
}

static void push_name(dadl_xml *xml, const char *name)
{
    const char *colon = strrchr(name, ':');
    dadl_push_text(xml->cx, xml->queue, colon && colon[1] ? colon + 1 : name);
}

/* Queued as "<", the name, names and values, and "". */
static void on_open(void *argument, const char *name, const char **attributes)
{
    dadl_xml *xml = argument;
    *(char *)dadl_extend(xml->cx, xml->queue, 1) = '<';
    push_name(xml, name);
    for (; *attributes; attributes += 2) {
        push_name(xml, attributes[0]);
        dadl_push_text(xml->cx, xml->queue, attributes[1]);
    }
    dadl_push_text(xml->cx, xml->queue, "");
    xml->text->size = xml->idle = 0;
}

/* Queued as "/", the name, and the text. */
static void on_close(void *argument, const char *name)
{
    dadl_xml *xml = argument;
    *(char *)dadl_extend(xml->cx, xml->queue, 1) = '/';
    push_name(xml, name);
    dadl_push_text(xml->cx, xml->text, "");
    dadl_push_text(xml->cx, xml->queue, xml->text->bytes);
    xml->text->size = xml->idle = 0;
}

static void on_text(void *argument, const char *text, int size)
{
    dadl_xml *xml = argument;
    memcpy(dadl_extend(xml->cx, xml->text, (size_t)size), text, (size_t)size);
}

/* Workbooks have no document type, which could define entities of any size. */
static void on_doctype(void *argument, const char *name, const char *system, const char *public,
                       int internal)
{
    (void)name, (void)system, (void)public, (void)internal;
    XML_StopParser(((dadl_xml *)argument)->parser, XML_FALSE);
}

static void close_xml(void *argument)
{
    dadl_xml *xml = argument;
    if (xml->file) {
        zip_fclose(xml->file);
    }
    XML_ParserFree(xml->parser);
}

static _Noreturn void damaged(dadl_context *cx, const dadl_xml *xml)
{
    dadl_fail(cx, "%s: its part %.80s is damaged; save the workbook again", xml->path, xml->member);
}

static void require_bytes(dadl_context *cx, const dadl_xml *xml, size_t bytes)
{
    if (bytes > DADL_MAX_KERNEL_BYTES) {
        dadl_fail(cx,
                  "%s: its part %.80s is larger than the limit of %zu GiB; save the sheet as CSV",
                  xml->path, xml->member, DADL_MAX_KERNEL_BYTES >> 30U);
    }
}

dadl_xml *dadl_xml_open(dadl_context *cx, dadl_archive *archive, const char *member)
{
    zip_stat_t status;
    if (zip_stat(archive->zip, member, ZIP_FL_NOCASE, &status) != 0) {
        return NULL;
    }
    dadl_xml *xml = DADL_NEW(cx, dadl_xml, 1);
    *xml = (dadl_xml){cx, archive->path, member, .queue = dadl_buffer_new(cx),
                      .text = dadl_buffer_new(cx)};
    require_bytes(cx, xml, status.size);
    dadl_defer(cx, close_xml, xml);
    xml->file = zip_fopen_index(archive->zip, status.index, 0);
    xml->parser = XML_ParserCreate(NULL);
    if (!xml->file || !xml->parser) {
        damaged(cx, xml);
    }
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_open, on_close);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    return xml;
}

static void refill(dadl_context *cx, dadl_xml *xml)
{
    xml->at = xml->queue->size = 0;
    void *chunk = XML_GetBuffer(xml->parser, CHUNK);
    const zip_int64_t got = chunk ? zip_fread(xml->file, chunk, CHUNK) : -1;
    xml->ended = got == 0;
    if (got < 0 || xml->idle > DADL_MAX_LINE_BYTES ||
        XML_ParseBuffer(xml->parser, (int)got, xml->ended) != XML_STATUS_OK) {
        damaged(cx, xml);
    }
    xml->idle += (size_t)got;
    xml->bytes += (size_t)got;
    require_bytes(cx, xml, xml->bytes);
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

bool dadl_next_tag(dadl_context *cx, dadl_xml *xml, dadl_tag *tag)
{
    while (xml && xml->at == xml->queue->size && !xml->ended) {
        refill(cx, xml);
    }
    if (!xml || xml->at == xml->queue->size) {
        return false;
    }
    const char *start = xml->queue->bytes + xml->at;
    *tag = (dadl_tag){*start == '<', start + 1, after(start)};
    const char *last = tag->rest;
    while (tag->opens && *last) {
        last = after(after(last));
    }
    xml->at += (size_t)(after(last) - start);
    return true;
}

const char *dadl_attribute(const dadl_tag *tag, const char *name)
{
    for (const char *key = tag->rest; *key; key = after(after(key))) {
        if (strcmp(key, name) == 0) {
            return after(key);
        }
    }
    return "";
}
