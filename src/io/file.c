#include "io/file.h"

#include "core/limits.h"
#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as many as Linux follows */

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
    const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    dadl_fail(cx, "%s: cannot write: %s; %s", path, strerror(errno),
              full ? "make room on the disk, or write to another"
                   : "check that the folder exists and is yours");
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

/* The end of a chain of symbolic links, which need not exist yet. */
static const char *destination(dadl_context *cx, const char *path)
{
    char target[PATH_MAX];
    for (int hops = 0; hops < MOST_LINKS; hops++) {
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0) {
            break;
        }
        const char *slash = target[0] == '/' ? NULL : strrchr(path, '/');
        path = dadl_format(cx, "%.*s%.*s", slash ? (int)(slash + 1 - path) : 0, path, (int)length,
                           target);
    }
    return path;
}

/* Whether there is a file to replace. */
static bool find_old(dadl_context *cx, const char *path, struct stat *old)
{
    const bool found = stat(path, old) == 0;
    if (!found && errno != ENOENT) {
        cannot_write(cx, path);
    }
    if (found && !S_ISREG(old->st_mode)) {
        dadl_fail(cx, "%s: is not an ordinary file, and is left alone; name another", path);
    }
    return found;
}

/* The draft of a file that exists is private until it is published. */
static mode_t draft_mode(dadl_context *cx, const char *path, unsigned withheld)
{
    struct stat old;
    return find_old(cx, path, &old) ? 0600 : 0666 & ~withheld;
}

static char *draft_name(dadl_context *cx, const char *path)
{
    uint32_t nonce = 0; /* a process id would not be unique across the nodes of a cluster */
    if (getentropy(&nonce, sizeof nonce) != 0) {
        cannot_write(cx, path);
    }
    return dadl_format(cx, "%s.%08x.part", destination(cx, path), (unsigned)nonce);
}

static int create_draft(dadl_context *cx, const char *path, char *draft, mode_t mode)
{
    const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) {
        cannot_write(cx, path);
    }
    dadl_defer(cx, remove_file, draft);
    return file;
}

const char *dadl_draft(dadl_context *cx, const char *path)
{
    char *draft = draft_name(cx, path);
    close(create_draft(cx, path, draft, draft_mode(cx, path, 0)));
    return draft;
}

/* Only root can keep another's ownership.  If the group cannot be kept, the new one gets no more
 * than everybody had.  A file system without modes refuses, which does no harm. */
static void inherit_access(const char *draft, const struct stat *old, unsigned withheld)
{
    const bool same_group =
        chown(draft, old->st_uid, old->st_gid) == 0 || chown(draft, (uid_t)-1, old->st_gid) == 0;
    const mode_t mode = old->st_mode & 0777U & ~withheld;
    chmod(draft, same_group ? mode : mode & (0707U | mode << 3U));
}

static void publish(dadl_context *cx, const char *draft, const char *path, unsigned withheld)
{
    struct stat old;
    if (find_old(cx, path, &old)) {
        inherit_access(draft, &old, withheld);
    }
    if (rename(draft, destination(cx, path)) != 0) {
        cannot_write(cx, path);
    }
}

/* Writes and closes a file.  With a `name`, it is first given that; false if it cannot be. */
static bool fill(dadl_context *cx, const char *path, int file, const char *bytes, size_t size,
                 const char *name)
{
    ssize_t written = 0;
    while (size > 0 && ((written = write(file, bytes, size)) > 0 || errno == EINTR)) {
        bytes += DADL_MAX(written, 0);
        size -= (size_t)DADL_MAX(written, 0);
    }
    char self[sizeof "/proc/self/fd/2147483647"];
    snprintf(self, sizeof self, "/proc/self/fd/%u", (unsigned)file);
    const bool named =
        size == 0 && (!name || linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0);
    if (close(file) != 0 || size > 0) {
        cannot_write(cx, path);
    }
    return named;
}

void dadl_write_private(dadl_context *cx, const char *path, const void *bytes, size_t size,
                        unsigned withheld)
{
    const dadl_mark mark = dadl_enter(cx);
    const mode_t mode = draft_mode(cx, path, withheld);
    char *draft = draft_name(cx, path);
    const char *folder = dirname(dadl_format(cx, "%s", draft));
    dadl_defer(cx, remove_file, draft);
    const int nameless = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    if (nameless < 0 || !fill(cx, path, nameless, bytes, size, draft)) {
        fill(cx, path, create_draft(cx, path, draft, mode), bytes, size, NULL);
    }
    publish(cx, draft, path, withheld);
    dadl_leave(cx, mark);
}

void dadl_write_file(dadl_context *cx, const char *path, const void *bytes, size_t size)
{
    dadl_write_private(cx, path, bytes, size, 0);
}

/* What we write belongs to our own group, which another group's file gives only what it gives all.
 */
unsigned dadl_withheld_by(const char *path)
{
    struct stat file;
    const int status = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file);
    if (status != 0 || !S_ISREG(file.st_mode)) {
        return 0;
    }
    const unsigned withheld = ~file.st_mode & 077U;
    return file.st_gid == getegid() ? withheld : withheld | (withheld & 07U) << 3U;
}
