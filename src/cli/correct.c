/* dadl correct: rows as the source would have measured them. */
#include "cli/chart.h"
#include "cli/files.h"
#include "cli/page.h"
#include "core/parallel.h"
#include "core/text.h"
#include "io/csv.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NUMBER_SIZE = 24, ROWS_A_THREAD = 256 };

typedef struct {
    const dadl_corrected *corrected;
    char (*texts)[NUMBER_SIZE];
} numbers;

static void spell_numbers(dadl_context *cx, size_t first, size_t count, void *argument)
{
    (void)cx;
    const numbers *n = argument;
    const size_t width = n->corrected->columns;
    for (size_t k = first * width; k < (first + count) * width; k++) {
        if (!isnan(n->corrected->values[k])) {
            snprintf(n->texts[k], NUMBER_SIZE, "%.10g", n->corrected->values[k]);
        }
    }
}

/* A file of cells has all of them kept, and an array has only its features. */
static void print_block(dadl_context *cx, dadl_classifier *classifier, dadl_frame *block,
                        bool first, const void *argument)
{
    (void)argument;
    const dadl_corrected *c = NULL;
    dadl_check(cx, classifier, dadl_correct_frame(classifier, block, &c));
    numbers spelt = {c, dadl_alloc(cx, c->rows * c->columns, NUMBER_SIZE)};
    dadl_parallel(cx, c->rows, ROWS_A_THREAD, spell_numbers, &spelt);
    size_t width = 0;
    while (dadl_frame_kept_name(block, width)) {
        width++;
    }
    const bool cells = width > 0;
    width = cells ? width : c->columns;
    size_t *columns = DADL_NEW(cx, size_t, width); /* of the numbers, from 1 */
    for (size_t j = 0; j < c->columns; j++) {
        if (!cells || c->corrected[j]) {
            columns[cells ? c->positions[j] : j] = j + 1;
        }
    }
    for (size_t k = 0; first && c->names && k < width; k++) {
        fputs(dadl_csv_cell(cx, cells ? dadl_frame_kept_name(block, k) : c->names[k]), stdout);
        putchar(k + 1 < width ? ',' : '\n');
    }
    for (size_t i = 0; i < c->rows; i++) {
        for (size_t k = 0; k < width; k++) {
            const char *text = columns[k] ? spelt.texts[i * c->columns + columns[k] - 1] : "";
            text = *text || !cells ? text : dadl_csv_cell(cx, dadl_frame_kept(block, i, k));
            fputs_unlocked(text, stdout);
            putchar_unlocked(k + 1 < width ? ',' : '\n');
        }
    }
}

typedef struct {
    const dadl_overlap *overlap;
    const char *const *notes, *const *warnings;
} account;

static void tell(dadl_context *cx, FILE *page, const void *argument)
{
    (void)cx;
    const account *a = argument;
    dadl_tell_list(page, "Warnings", a->warnings);
    fputs("<figure>\n", page);
    dadl_draw_map(page, "As given", a->overlap->given, a->overlap->point_count);
    dadl_draw_map(page, "Corrected", a->overlap->corrected, a->overlap->point_count);
    dadl_element(page, "figcaption",
                 "Some rows of the source (grey rings) and of the other domains (blue dots), on "
                 "their two principal axes. Where the domains hold the same kinds of sample, they "
                 "should overlap once corrected.");
    fputs("</figure>\n", page);
    dadl_tell_list(page, "What was found and assumed", a->notes);
}

/* That file is read twice: to learn the map, and to apply it. */
static void require_files(dadl_context *cx, dadl_call *call)
{
    const char *data = dadl_option_text(call, "data");
    const char *path = data ? data : dadl_option_text(call, "target");
    if (!path || (!data && !dadl_option_text(call, "source"))) {
        dadl_misuse(cx, call, "give --source and --target, or --data and --domain, or MODEL FILE");
    }
    struct stat file;
    struct stat output;
    const bool found = stat(path, &file) == 0;
    if (strcmp(path, "-") == 0 || (found && S_ISFIFO(file.st_mode))) {
        dadl_misuse(cx, call, "the rows to correct are read twice; give a file, or else a MODEL");
    }
    if (found && fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
        output.st_ino == file.st_ino) {
        dadl_fail(cx, "%s: is also the standard output; send that elsewhere", path);
    }
}

/* Returns the frame to correct. */
static dadl_frame *fit(dadl_context *cx, dadl_call *call, dadl_classifier *classifier)
{
    require_files(cx, call);
    const dadl_domain_files files = dadl_open_domains(cx, call);
    dadl_frame *target = dadl_only_target(cx, call, &files);
    const char *page = dadl_page_path(cx, call);
    const char *model = dadl_option_text(call, "save");
    if (model) {
        dadl_check_output(cx, call, model, DADL_MODEL_OUTPUT);
    }
    account a = {0};
    size_t count = 0;
    dadl_check(cx, classifier,
               dadl_fit_correction(classifier, files.sources, files.source_count, files.targets,
                                   files.target_count, page ? &a.overlap : NULL));
    a.warnings = dadl_remarks(cx, classifier, dadl_warning_at, &count);
    a.notes = dadl_remarks(cx, classifier, dadl_note_at, &count);
    for (size_t i = 0; i < count; i++) {
        fprintf(stderr, "%s\n", a.notes[i]);
    }
    if (page) {
        dadl_write_page(cx, page, "Before and after correcting", tell, &a);
    }
    if (model) {
        dadl_check(cx, classifier, dadl_save(classifier, model));
    }
    return target ? target : *files.sources;
}

static void run(dadl_context *cx, dadl_call *call)
{
    static const char *const FITTING[] = {"source", "target",    "data", "method", "set",
                                          "shares", "reference", "save", "report", "pairs"};
    for (size_t k = 0; call->count > 0 && k < DADL_COUNT(FITTING); k++) {
        if (dadl_option_text(call, FITTING[k])) {
            dadl_misuse(
                cx, call,
                dadl_format(cx, "--%s is for learning a map, and MODEL has one", FITTING[k]));
        }
    }
    if (call->count == 1) {
        dadl_misuse(cx, call, "FILE is missing");
    }
    dadl_classifier *classifier = (call->count ? dadl_start_with_model : dadl_start)(cx, call);
    dadl_frame *frame = call->count ? dadl_open_operand(cx, call) : fit(cx, call, classifier);
    dadl_check(cx, classifier, dadl_set_option(classifier, "keep", "*"));
    dadl_print_frame(cx, classifier, frame, dadl_describe_model(classifier)->source_count,
                     print_block, NULL);
}

const dadl_command dadl_command_correct = {
    .name = "correct",
    .summary = "write rows as the source would have measured them",
    .operands = "[MODEL] [FILE]",
    .description =
        "Prints CSV: the target's rows under the same header and in the same order, with each "
        "number as the source would have measured it. Labels, identifiers, categories and gaps are "
        "passed through. The map is learned from --source and --target, or from --data, all of "
        "whose domains are then corrected to one; or it is that of a saved model.\n"
        "The source's labels let it keep a change of class mix. Without them it assumes that there "
        "is none. Labels in the target anchor the map, and with --pairs, samples that were "
        "measured "
        "in both domains give it.",
    .example = "dadl correct -s lab.csv -t field.csv > field-corrected.csv\n"
               "dadl correct --data cells.csv --domain batch --report page > corrected.csv\n"
               "dadl correct -s old.csv -t new.csv --pairs sample --save map.mat > corrected.csv\n"
               "dadl correct map.mat later.csv > later-corrected.csv",
    .options =
        (const dadl_option[]){
            {"source", "FILE", "rows of the domain to correct to", DADL_REPEATS, 's'},
            {"target", "FILE", "the rows to correct", DADL_OPTIONAL, 't'},
            {.name = "data",
             .value = "FILE",
             .meaning = "in place of those two, one table of all domains; needs --domain"},
            {.name = "reference",
             .value = "VALUE",
             .meaning = "the domain there to correct to (default: that of most labels, then rows)"},
            {"label-file", "FILE", "the labels, one a row, of the file before it", DADL_REPEATS, 0},
            {"method", "METHOD", "one marked C in 'dadl methods' (default: bridge)", DADL_OPTIONAL,
             'm'},
            {"set", "KEY=VALUE", "set a parameter from 'dadl methods METHOD'", DADL_REPEATS, 0},
            {.name = "shares",
             .value = "SHARES",
             .meaning = "the target's class shares, as for fit"},
            {.name = "seed",
             .value = "N",
             .meaning = "the seed of all random choices (default: 1)"},
            {.name = "save", .value = "MODEL", .meaning = "also save the map, for later files"},
            {.name = "report",
             .value = "DIR",
             .meaning = "also write DIR/index.html, with plots of before and after"},
            DADL_AS_OPTION,
            {0},
        },
    .reads_tables = true,
    .run = run,
};
