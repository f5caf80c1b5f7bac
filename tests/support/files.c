#include "support/files.h"

#include "core/text.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>

static void remove_path(void *path)
{
    remove(path);
}

const char *scratch_path(dadl_context *cx, const char *name)
{
    char *folder = dadl_format(cx, "%s/dadl-test-XXXXXX", P_tmpdir);
    if (!mkdtemp(folder)) {
        dadl_fail(cx, "cannot make %s", folder);
    }
    dadl_defer(cx, remove_path, folder);
    char *path = dadl_format(cx, "%s/%s", folder, name);
    dadl_defer(cx, remove_path, path);
    return path;
}

const char *bytes_file(dadl_context *cx, const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(cx, name);
    dadl_write_file(cx, path, bytes, size);
    return path;
}

const char *text_file(dadl_context *cx, const char *name, const char *text)
{
    return bytes_file(cx, name, text, strlen(text));
}

const char *npy_file(dadl_context *cx, const char *descr, const char *order, const char *shape,
                     const void *items, size_t size)
{
    enum { START = 10, HEADER = 128 };
    char *bytes = DADL_NEW(cx, char, HEADER + size + 1);
    snprintf(mempcpy(bytes, "\x93NUMPY\1\0\x76\0", START), HEADER - START + 1, "%-117s\n",
             dadl_format(cx, "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", descr, order,
                         shape));
    memcpy(bytes + HEADER, items, size);
    return bytes_file(cx, "x.npy", bytes, HEADER + size);
}
