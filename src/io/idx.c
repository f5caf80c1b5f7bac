/* IDX, the format of MNIST: two zero bytes, a type, a rank, the dimensions, then the values, all
 * big-endian.  Each picture becomes one row. */
#include "io/array.h"

static dadl_array read_header(dadl_context *cx, const char *path)
{
    enum { FIRST_TYPE = 0x08 };
    static const dadl_item TYPES[] = {{'u', 1, true}, {'i', 1, true}, {0, 0, true},  {'i', 2, true},
                                      {'i', 4, true}, {'f', 4, true}, {'f', 8, true}};
    dadl_array array = {.stream = dadl_stream_open(cx, path, NULL)};
    path = array.stream->path;
    const unsigned char *magic = dadl_next_bytes(cx, array.stream, 4);
    const size_t type = magic ? (size_t)magic[2] - FIRST_TYPE : SIZE_MAX;
    if (!magic || magic[0] || magic[1] || type >= DADL_COUNT(TYPES) || !TYPES[type].size) {
        dadl_fail(cx, "%s: is not an IDX file; give it the extension of its real format", path);
    }
    array.item = TYPES[type];
    for (size_t rank = magic[3]; rank > 0; rank--) {
        const unsigned char *length = dadl_next_bytes(cx, array.stream, 4);
        if (!length) {
            dadl_fail(cx, "%s: is truncated within its header; copy it again", path);
        }
        dadl_add_dimension(&array, (size_t)dadl_item_value((dadl_item){'u', 4, true}, length));
    }
    return array;
}

void dadl_open_idx(dadl_context *cx, dadl_reader *reader)
{
    dadl_open_array(cx, reader, read_header(cx, reader->path));
}

const char **dadl_idx_labels(dadl_context *cx, const char *path, const char *name, size_t *count)
{
    (void)name;
    return dadl_array_labels(cx, read_header(cx, path), count);
}
