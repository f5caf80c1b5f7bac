/* run-lua FILE...: runs unit tests of the lab's Lua, with the modules as compiled into the command.
 * LUA_PATH must lead to harness.lua. */
#include "core/message.h"
#include "lab/lab.h"

#include <stdio.h>

static void no_progress(size_t done, size_t total)
{
    (void)done;
    (void)total;
}

static void run_file(dadl_context *cx, void *path)
{
    const dadl_outcome outcome =
        dadl_lab(cx, "harness", &(dadl_argument){"file", path}, 1, no_progress);
    fputs(outcome.text, stdout);
}

int main(int count, char **files)
{
    int status = 0;
    for (int i = 1; i < count; i++) {
        dadl_context *cx = dadl_context_new();
        if (!cx || !dadl_try(cx, run_file, files[i])) {
            fprintf(stderr, "%s\n",
                    cx ? dadl_spell(dadl_failure_text(cx), (char[DADL_MESSAGE_SIZE]){0})
                       : "out of memory");
            status = 1;
        }
        dadl_context_free(cx);
    }
    return status;
}
