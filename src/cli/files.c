#include "cli/files.h"

#include "core/text.h"
#include "io/file.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_ROWS = 4096 };
static const size_t NOWHERE = SIZE_MAX;

static bool is(const dadl_call *call, size_t i, const char *name)
{
    return strcmp(call->names[i], name) == 0;
}

static bool names_table(const dadl_call *call, size_t i)
{
    return is(call, i, "source") || is(call, i, "target") || is(call, i, "data");
}

static void release(void *frame)
{
    dadl_frame_free(frame);
}

/* The file that option i follows, by its place among the options; NOWHERE if it follows none. */
static size_t file_before(const dadl_call *call, size_t i)
{
    while (i > 0 && !names_table(call, i - 1)) {
        i--;
    }
    return i > 0 ? i - 1 : NOWHERE;
}

/* Files seldom share a sheet or an encoding.  Another option that comes after them all is meant for
 * all, unless some file has its own. */
static bool holds_for_all(const dadl_call *call, size_t i)
{
    const size_t file = file_before(call, i);
    bool trailing =
        file == file_before(call, call->given) && !is(call, i, "sheet") && !is(call, i, "encoding");
    for (size_t k = 0; k < i; k++) {
        trailing = trailing && !is(call, k, call->names[i]);
    }
    return file == NOWHERE || trailing;
}

/* `file` is its place among the options, or NOWHERE for an operand. */
static dadl_frame *open_frame(dadl_context *cx, dadl_call *call, size_t file,
                              const char *label_file)
{
    dadl_frame *frame =
        dadl_frame_open(file == NOWHERE ? call->operands[1] : call->texts[file], label_file);
    dadl_defer(cx, release, frame);
    for (size_t i = 0; i < call->given; i++) {
        if (!dadl_is_of_a_file(call->names[i])) {
            continue;
        }
        for (size_t k = 0; k < i; k++) {
            if (is(call, k, call->names[i]) && file_before(call, k) == file_before(call, i)) {
                dadl_misuse(cx, call,
                            dadl_format(cx, "--%s is given twice for one file; give it once",
                                        call->names[i]));
            }
        }
        if (file_before(call, i) == file || holds_for_all(call, i)) {
            dadl_frame_set_option(frame, call->names[i], call->texts[i]);
        }
    }
    return frame;
}

static void require_one_way(dadl_context *cx, dadl_call *call)
{
    const bool data = dadl_option_text(call, "data");
    const bool domain = dadl_option_text(call, "domain");
    const bool to = dadl_option_text(call, "to");
    if (data && (dadl_option_text(call, "source") || dadl_option_text(call, "target"))) {
        dadl_misuse(cx, call, "give --data, or else --source and --target, but not both");
    }
    const bool every = strcmp(call->command->name, "correct") == 0; /* it needs no --to */
    if (data != domain || (data != to && !(data && every))) {
        dadl_misuse(cx, call, "--data FILE, --domain COLUMN and --to VALUE go together");
    }
    size_t readers = 0;
    for (size_t i = 0; i < call->given; i++) {
        readers +=
            (names_table(call, i) || is(call, i, "label-file")) && strcmp(call->texts[i], "-") == 0;
    }
    if (readers > 1) {
        dadl_misuse(cx, call, "only one file can be '-', the standard input");
    }
}

dadl_domain_files dadl_open_domains(dadl_context *cx, dadl_call *call)
{
    require_one_way(cx, call);
    const char **label_files = DADL_NEW(cx, const char *, call->given);
    const char **open_slot = NULL;
    for (size_t i = 0; i < call->given; i++) {
        if (names_table(call, i)) {
            open_slot = &label_files[i];
        } else if (is(call, i, "label-file")) {
            if (!open_slot) {
                dadl_misuse(cx, call,
                            "put each --label-file after its own --source, --target or --data");
            }
            *open_slot = call->texts[i];
            open_slot = NULL;
        }
    }
    dadl_domain_files files = {DADL_NEW(cx, dadl_frame *, call->given),
                               DADL_NEW(cx, dadl_frame *, call->given)};
    for (size_t i = 0; i < call->given; i++) {
        if (names_table(call, i)) {
            *(is(call, i, "target") ? &files.targets[files.target_count++]
                                    : &files.sources[files.source_count++]) =
                open_frame(cx, call, i, label_files[i]);
        }
    }
    return files;
}

dadl_frame *dadl_open_data(dadl_context *cx, dadl_call *call)
{
    return open_frame(cx, call, file_before(call, call->given),
                      dadl_option_text(call, "label-file"));
}

dadl_frame *dadl_only_target(dadl_context *cx, dadl_call *call, const dadl_domain_files *files)
{
    if (files->target_count > 1) {
        dadl_misuse(cx, call, "--target is given twice; ask about one target at a time");
    }
    return *files->targets;
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    const int status = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);
    return status == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static void require_kind(dadl_context *cx, const char *path, dadl_output_kind kind)
{
    static const struct {
        const char *name, *start;
    } KINDS[] = {{"dadl model", "MATLAB 5.0 MAT-file, dadl model"},
                 {"page of dadl's", "<!DOCTYPE html>\n<html lang='en'>\n"}};
    const size_t size = strlen(KINDS[kind].start);
    char *start = DADL_NEW(cx, char, size + 1);
    if (fread(start, 1, size, dadl_open(cx, path)) > 0 && strcmp(start, KINDS[kind].start) != 0) {
        dadl_fail(cx, "%s: is no %s, and would be lost; name another output, or remove it first",
                  path, KINDS[kind].name);
    }
}

void dadl_check_output(dadl_context *cx, const dadl_call *call, const char *path,
                       dadl_output_kind kind)
{
    struct stat output;
    const bool exists = stat(path, &output) == 0;
    if (exists && !S_ISREG(output.st_mode)) {
        dadl_fail(cx, "%s: is not an ordinary file; name a file to write", path);
    }
    for (size_t i = 0; exists && i < call->given; i++) {
        if ((names_table(call, i) || is(call, i, "label-file")) &&
            is_same_file(&output, call->texts[i])) {
            dadl_fail(cx, "%s: is also the --%s, which would be lost; name another output", path,
                      call->names[i]);
        }
    }
    const dadl_mark mark = dadl_enter(cx);
    if (exists) {
        require_kind(cx, path, kind);
    }
    dadl_draft(cx, path);
    dadl_leave(cx, mark);
}

dadl_frame *dadl_open_operand(dadl_context *cx, dadl_call *call)
{
    struct stat output;
    const bool to_file = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    for (size_t i = 0; to_file && i < call->count; i++) {
        if (is_same_file(&output, call->operands[i])) {
            dadl_fail(cx, "%s: is also the standard output; send that elsewhere",
                      call->operands[i]);
        }
    }
    return open_frame(cx, call, NOWHERE, dadl_option_text(call, "label-file"));
}

void dadl_print_blocks(dadl_context *cx, dadl_call *call, dadl_classifier *classifier,
                       size_t domain, dadl_block_printer *print, const void *argument)
{
    dadl_print_frame(cx, classifier, dadl_open_operand(cx, call), domain, print, argument);
}

void dadl_print_frame(dadl_context *cx, dadl_classifier *classifier, dadl_frame *frame,
                      size_t domain, dadl_block_printer *print, const void *argument)
{
    const dadl_mark mark = dadl_enter(cx);
    for (bool first = true;; first = false) {
        dadl_check(cx, classifier, dadl_read_rows(classifier, frame, domain, BLOCK_ROWS));
        if (dadl_frame_rows(frame) == 0) {
            return;
        }
        print(cx, classifier, frame, first, argument);
        dadl_flush(cx);
        dadl_leave(cx, mark);
    }
}
