/* Replacing files. */
#include "core/text.h"
#include "io/file.h"
#include "io/model_file.h"
#include "support/files.h"
#include "support/support.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static mode_t mode_of(const char *path)
{
    struct stat status;
    cr_assert_eq(lstat(path, &status), 0);
    return status.st_mode;
}

static const char *text_of(dadl_context *cx, const char *path)
{
    size_t size = 0;
    return dadl_read_file(cx, path, &size);
}

CASE(file, a_replaced_file_keeps_its_mode)
{
    umask(022);
    const char *path = scratch_path(cx, "m.mat");
    dadl_write_file(cx, path, "old", 3);
    cr_assert_eq(mode_of(path) & 0777U, 0644);
    const mode_t modes[] = {0600, 0664, 0400};
    for (size_t i = 0; i < DADL_COUNT(modes); i++) {
        cr_assert_eq(chmod(path, modes[i]), 0);
        cr_assert_eq(mode_of(dadl_draft(cx, path)) & 077U, 0);
        dadl_write_file(cx, path, "new", 3);
        cr_assert_eq(mode_of(path) & 0777U, modes[i]);
    }
}

CASE(file, links_are_followed_even_to_a_file_yet_to_be)
{
    const char *outer = scratch_path(cx, "latest");
    const char *inner = scratch_path(cx, "inner");
    cr_assert(symlink(inner, outer) == 0 && symlink("inner.mat", inner) == 0);
    dadl_write_file(cx, outer, "old", 3);
    dadl_write_file(cx, outer, "new", 3);
    cr_assert(S_ISLNK(mode_of(outer)) && S_ISLNK(mode_of(inner)));
    cr_assert_str_eq(text_of(cx, dadl_format(cx, "%s.mat", inner)), "new");
}

REFUSAL(file, a_loop_of_links, "loop: cannot write")
{
    const char *path = scratch_path(cx, "loop");
    cr_assert_eq(symlink("loop", path), 0);
    dadl_write_file(cx, path, "new", 3);
}

static void save_large_model(dadl_context *cx, void *path)
{
    dadl_bundle *bundle = dadl_bundle_new(cx);
    dadl_put(cx, bundle, "atoms", dadl_zeros(cx, 100, 100));
    dadl_save_bundle(cx, *(const char **)path, bundle, 0);
}

/* A limit on file sizes stands in for a full disk, which takes root to make. */
CASE(file, lack_of_room_is_named_and_spares_the_old_file)
{
    const char *path = text_file(cx, "m.mat", "old");
    struct rlimit usual;
    cr_assert(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    const bool saved = dadl_try(cx, save_large_model, &path);
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_assert(!saved && strstr(dadl_failure_text(cx), "make room on the disk"), "%s",
              dadl_failure_text(cx));
    cr_assert_str_eq(text_of(cx, path), "old");
    glob_t drafts;
    cr_assert_eq(glob(dadl_format(cx, "%s.*", path), 0, NULL, &drafts), GLOB_NOMATCH);
}

CASE(file, a_process_that_is_killed_while_writing_leaves_nothing)
{
    const char *path = text_file(cx, "x", "old");
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        dadl_write_file(cx, path, "too long", 8);
        _exit(0);
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    cr_assert_str_eq(dadl_read_file(cx, path, &(size_t){0}), "old");
    glob_t drafts;
    cr_assert_eq(glob(dadl_format(cx, "%s.*", path), 0, NULL, &drafts), GLOB_NOMATCH);
}
