#include "io/file.h"

#include "core/limits.h"
#include "core/text.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_file(void *file)
{
    fclose(file);
}

static void remove_file(void *path)
{
    unlink(path);
}

static _Noreturn void cannot_write(dadl_context *cx, const char *path)
{
    dadl_fail(cx, "%s: cannot write: %s; check that the folder exists, is yours and has room", path,
              strerror(errno));
}

FILE *dadl_open(dadl_context *cx, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        dadl_fail(cx, "%s: cannot read: %s; check the path", path, strerror(errno));
    }
    dadl_defer(cx, close_file, file);
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && S_ISDIR(status.st_mode)) {
        dadl_fail(cx, "%s: is a folder; name a file", path);
    }
    return file;
}

char *dadl_read_file(dadl_context *cx, const char *path, size_t *size)
{
    const dadl_mark mark = dadl_enter(cx);
    FILE *file = dadl_open(cx, path);
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) {
        dadl_fail(cx, "%s: is not an ordinary file; save it as one", path);
    }
    *size = (size_t)status.st_size;
    if (*size > DADL_MAX_DATA_BYTES) {
        dadl_fail(cx, "%s: has %zu GiB, and the limit is %zu GiB; split it", path, *size >> 30U,
                  DADL_MAX_DATA_BYTES >> 30U);
    }
    char *bytes = DADL_NEW(cx, char, *size + 1);
    if (fread(bytes, 1, *size, file) != *size) {
        dadl_fail(cx, "%s: reading stopped early; try again", path);
    }
    return dadl_keep(cx, mark, bytes);
}

void dadl_make_folder(dadl_context *cx, const char *path)
{
    char *prefix = dadl_format(cx, "%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            cannot_write(cx, prefix);
        }
        *slash = '/';
    }
}

const char *dadl_draft(dadl_context *cx, const char *path)
{
    uint32_t nonce = 0; /* a process id would not be unique across the nodes of a cluster */
    if (getentropy(&nonce, sizeof nonce) != 0) {
        cannot_write(cx, path);
    }
    char *draft = dadl_format(cx, "%s.%08x.part", path, (unsigned)nonce);
    FILE *file = fopen(draft, "wxe");
    if (!file) {
        cannot_write(cx, path);
    }
    fclose(file);
    dadl_defer(cx, remove_file, draft);
    return draft;
}

void dadl_publish(dadl_context *cx, const char *draft, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        dadl_fail(cx, "%s: is not an ordinary file, and is left alone; name another", path);
    }
    if (rename(draft, path) != 0) {
        cannot_write(cx, path);
    }
}

void dadl_write_file(dadl_context *cx, const char *path, const void *bytes, size_t size)
{
    const dadl_mark mark = dadl_enter(cx);
    const char *draft = dadl_draft(cx, path);
    FILE *file = fopen(draft, "wbe");
    if (!file) {
        cannot_write(cx, path);
    }
    const bool whole = fwrite(bytes, 1, size, file) == size;
    if (fclose(file) != 0 || !whole) {
        cannot_write(cx, path);
    }
    dadl_publish(cx, draft, path);
    dadl_leave(cx, mark);
}
