/* NumPy's .npy, versions 1 to 3: a magic number, a header such as
 *
 *     {'descr': '<f8', 'fortran_order': False, 'shape': (20, 3), }
 *
 * and the items.  The header is searched, never evaluated, and pickled objects are refused. */
#include "io/array.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HEADER_BYTES = 1 << 16, MOST_TEXT_LENGTH = 1 << 16 };

static _Noreturn void bad_header(dadl_context *cx, const char *path)
{
    dadl_fail(cx, "%s: is not a .npy file, or its header is damaged; save it with numpy.save()",
              path);
}

/* Where the value of a key starts. */
static const char *value_of(dadl_context *cx, const char *path, const char *header, const char *key)
{
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    if (!at) {
        bad_header(cx, path);
    }
    return at + 1 + strspn(at + 1, " ");
}

static dadl_item parse_item(dadl_context *cx, const char *path, const char *descr)
{
    if (strlen(descr) > 4 && strchr("'\"", descr[0]) && strchr("<>|=", descr[1])) {
        const char kind = descr[2];
        const size_t size = strtoul(descr + 3, NULL, 10);
        const bool usual = size == 1 || size == 2 || size == 4 || size == 8;
        if ((strchr("iub", kind) && usual) || (kind == 'f' && usual && size > 1) ||
            (strchr("SU", kind) && size > 0 && size <= MOST_TEXT_LENGTH)) {
            return (dadl_item){kind, kind == 'U' ? 4 * size : size, descr[1] == '>'};
        }
    }
    dadl_fail(cx,
              "%s: holds objects, records or another type that is not read; save features with "
              ".astype(float) and labels with .astype(str)",
              path);
}

static void parse_shape(dadl_context *cx, const char *path, const char *shape, dadl_array *array)
{
    if (*shape != '(') {
        bad_header(cx, path);
    }
    for (const char *at = shape + 1; *at != ')'; at += strspn(at, "L, ")) {
        if (!isdigit((unsigned char)*at)) {
            bad_header(cx, path);
        }
        char *end = NULL;
        dadl_add_dimension(array, strtoul(at, &end, 10));
        at = end;
    }
}

static dadl_array read_header(dadl_context *cx, const char *path)
{
    dadl_array array = {.stream = dadl_stream_open(cx, path, NULL)};
    path = array.stream->path;
    const unsigned char *bytes = dadl_next_bytes(cx, array.stream, 8);
    if (!bytes || memcmp(bytes, "\x93NUMPY", 6) != 0 || bytes[6] < 1 || bytes[6] > 3) {
        bad_header(cx, path);
    }
    const dadl_item length = {'u', bytes[6] == 1 ? 2 : 4, false};
    bytes = dadl_next_bytes(cx, array.stream, length.size);
    const size_t size = bytes ? (size_t)dadl_item_value(length, bytes) : 0;
    bytes = size > 0 && size <= MOST_HEADER_BYTES ? dadl_next_bytes(cx, array.stream, size) : NULL;
    if (!bytes) {
        bad_header(cx, path);
    }
    const char *header = memcpy(DADL_NEW(cx, char, size + 1), bytes, size);
    array.item = parse_item(cx, path, value_of(cx, path, header, "descr"));
    parse_shape(cx, path, value_of(cx, path, header, "shape"), &array);
    const char *order = value_of(cx, path, header, "fortran_order");
    array.column_major = strncmp(order, "True", 4) == 0;
    if (!array.column_major && strncmp(order, "False", 5) != 0) {
        bad_header(cx, path);
    }
    if (array.column_major && array.rank > 2) {
        dadl_fail(cx, "%s: has %zu dimensions in Fortran order; save x.reshape(len(x), -1)", path,
                  array.rank);
    }
    return array;
}

void dadl_open_npy(dadl_context *cx, dadl_reader *reader)
{
    dadl_open_array(cx, reader, read_header(cx, reader->path));
}

const char **dadl_npy_labels(dadl_context *cx, const char *path, const char *name, size_t *count)
{
    (void)name;
    return dadl_array_labels(cx, read_header(cx, path), count);
}
