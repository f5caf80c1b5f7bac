/* The layout is that of "MAT-File Format" (MathWorks), chapter 1.  A file is a header and a run of
 * elements, each a type, a size and that many bytes.  A matrix is an element made of elements:
 * flags, dimensions, name, contents. */
#include "io/mat_check.h"

#include "io/array.h"
#include "io/file.h"

#include <matio.h>
#include <string.h>

enum { MOST_DEPTH = 32, TAG_BYTES = 8 };

typedef struct {
    dadl_context *cx;
    const char *path;
    bool big_endian, plain;
} checker;

typedef struct {
    size_t type;
    const unsigned char *bytes;
    size_t size;
} element;

static void require(const checker *c, bool condition)
{
    if (!condition) {
        dadl_fail(c->cx, "%s: is a truncated or damaged MAT file; copy or save it again", c->path);
    }
}

static size_t word(const checker *c, const unsigned char *bytes)
{
    return (size_t)dadl_item_value((dadl_item){'u', 4, c->big_endian}, bytes);
}

/* Takes the first element off what is left of its parent. */
static element take(const checker *c, element *rest)
{
    require(c, rest->size >= TAG_BYTES);
    const size_t tag = word(c, rest->bytes);
    element e = {tag & 0xFFFFU, rest->bytes + 4, tag >> 16U}; /* small: it lies within its tag */
    size_t used = TAG_BYTES;
    require(c, e.size <= 4);
    if (e.size == 0) {
        e = (element){tag, rest->bytes + TAG_BYTES, word(c, rest->bytes + 4)};
        require(c, e.size <= rest->size - TAG_BYTES);
        used += tag == MAT_T_COMPRESSED ? e.size : (e.size + 7) / 8 * 8;
    }
    used = DADL_MIN(used, rest->size);
    rest->bytes += used;
    rest->size -= used;
    return e;
}

/* How many numbers an element holds. */
static size_t numbers(const checker *c, element e)
{
    const size_t size = e.type <= MAT_T_UINT64 ? Mat_SizeOf((enum matio_types)e.type) : 0;
    require(c, size > 0);
    return e.size / DADL_MAX(size, 1);
}

static size_t product(const checker *c, element dimensions)
{
    require(c, dimensions.type == MAT_T_INT32 && dimensions.size >= 8 && dimensions.size % 4 == 0);
    size_t count = 1;
    for (size_t k = 0; k < dimensions.size; k += 4) {
        const size_t length = word(c, dimensions.bytes + k);
        require(c, length <= INT32_MAX && !__builtin_mul_overflow(count, length, &count));
    }
    return count;
}

static void check_text(const checker *c, element text, size_t count)
{
    if (text.type == MAT_T_UTF8) {
        require(c, text.size >= count && text.size <= 4 * count);
    } else {
        text.type = text.type == MAT_T_UTF16 ? MAT_T_UINT16 : text.type;
        require(c, numbers(c, text) == count || text.size == 0);
    }
}

static void check_matrix(const checker *c, element matrix, size_t depth);

static void check_children(const checker *c, element *rest, size_t count, size_t depth)
{
    for (size_t i = 0; i < count; i++) {
        check_matrix(c, take(c, rest), depth + 1);
    }
}

static void check_struct(const checker *c, element *rest, size_t count, size_t depth)
{
    const element length = take(c, rest);
    const element names = take(c, rest);
    require(c, length.type == MAT_T_INT32 && length.size == 4 && names.type == MAT_T_INT8);
    const size_t each = word(c, length.bytes);
    require(c, names.size == 0 || (each > 0 && names.size % each == 0));
    for (size_t at = 0; at < names.size; at += each) {
        check_children(c, rest, count, depth);
    }
}

static void check_matrix(const checker *c, element matrix, size_t depth)
{
    require(c, matrix.type == MAT_T_MATRIX && depth < MOST_DEPTH);
    if (matrix.size == 0 && depth > 0) {
        return;
    }
    const element flags = take(c, &matrix);
    require(c, flags.type == MAT_T_UINT32 && flags.size == 8);
    const size_t kind = word(c, flags.bytes) & 0xFFU;
    const size_t parts = word(c, flags.bytes) & MAT_F_COMPLEX ? 2 : 1;
    const bool top = depth == 0 && (kind == MAT_C_DOUBLE || kind == MAT_C_CELL);
    require(c, !c->plain || (parts == 1 && (top || kind == MAT_C_CHAR)));
    if (kind == MAT_C_OPAQUE) {
        return; /* a MATLAB string or table, which matio steps over */
    }
    const element dimensions = take(c, &matrix);
    const size_t count = product(c, dimensions);
    require(c, take(c, &matrix).type == MAT_T_INT8); /* the name */
    if (kind == MAT_C_CELL || kind == MAT_C_FUNCTION) {
        check_children(c, &matrix, count, depth);
    } else if (kind == MAT_C_STRUCT || kind == MAT_C_OBJECT) {
        require(c, kind == MAT_C_STRUCT || take(c, &matrix).type == MAT_T_INT8);
        check_struct(c, &matrix, count, depth);
    } else if (kind == MAT_C_CHAR) {
        check_text(c, take(c, &matrix), count);
    } else if (kind == MAT_C_SPARSE) {
        numbers(c, take(c, &matrix));
        require(c, numbers(c, take(c, &matrix)) == word(c, dimensions.bytes + 4) + 1);
        for (size_t part = 0; part < parts; part++) {
            numbers(c, take(c, &matrix));
        }
    } else {
        require(c, kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64);
        for (size_t part = 0; part < parts; part++) {
            require(c, numbers(c, take(c, &matrix)) == count);
        }
    }
    require(c, matrix.size == 0);
}

static element inflated(const checker *c, element packed)
{
    unsigned char tag[TAG_BYTES];
    uLongf size = sizeof tag;
    uncompress(tag, &size, packed.bytes, packed.size); /* stops when the tag is full */
    require(c, size == sizeof tag && !c->plain);
    size += word(c, tag + 4);
    require(c, size / DADL_BEST_DEFLATE_RATIO <= packed.size);
    unsigned char *bytes = DADL_NEW(c->cx, unsigned char, size);
    require(c, uncompress(bytes, &size, packed.bytes, packed.size) == Z_OK);
    return take(c, &(element){0, bytes, size});
}

void dadl_check_mat(dadl_context *cx, const char *path, bool plain)
{
    const dadl_mark mark = dadl_enter(cx);
    unsigned char header[DADL_MAT_HEADER_BYTES] = {0};
    const bool whole = fread(header, sizeof header, 1, dadl_open(cx, path)) == 1;
    const unsigned char *ending = header + sizeof header - 4; /* version and byte order */
    const checker c = {cx, path, ending[2] == 'M', plain};
    const size_t version = ending[c.big_endian ? 0 : 1];
    if (!whole || memcmp(ending + 2, c.big_endian ? "MI" : "IM", 2) != 0 ||
        ending[c.big_endian ? 1 : 0] != 0 || version < 1 || version > (plain ? 1 : 2)) {
        dadl_fail(cx, "%s: is not a MAT file of version 5 or later; save it with -v7", path);
    }
    if (version == 1) {
        element rest = {0};
        rest.bytes = (const unsigned char *)dadl_read_file(cx, path, &rest.size) + sizeof header;
        require(&c, rest.size >= sizeof header);
        rest.size -= sizeof header;
        for (const dadl_mark each = dadl_enter(cx); rest.size > 0; dadl_leave(cx, each)) {
            const element e = take(&c, &rest);
            check_matrix(&c, e.type == MAT_T_COMPRESSED ? inflated(&c, e) : e, 0);
        }
    }
    dadl_leave(cx, mark);
}
