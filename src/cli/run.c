/* dadl run: an experiment from a spec. */
#include "cli/command.h"
#include "cli/meter.h"
#include "core/text.h"
#include "core/threads.h"
#include "core/wording.h"
#include "lab/lab.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TRIALS = 10000, MOST_SHARDS = 100000, MOST_JOBS = 4096 };

/* The name of the spec's file, which heads each line of progress. */
static const char *spec_name;

static void show_progress(size_t done, size_t total)
{
    if (done < total) {
        dadl_show_progress(NULL, spec_name, (double)done / (double)total);
    } else {
        dadl_end_progress();
    }
}

/* An option as the text of a whole number from 1 to `most`; NULL if it was not given. */
static const char *counted(dadl_context *cx, dadl_call *call, const char *name, size_t most)
{
    const size_t count = dadl_option_count(cx, call, name, 1, most, 0);
    return count ? dadl_format(cx, "%zu", count) : NULL;
}

/* The shard to compute, or NULL, and the number of shards, or NULL. */
static const char **sharding(dadl_context *cx, dadl_call *call)
{
    const char *shard = dadl_option_text(call, "shard");
    const char **numbers = DADL_NEW(cx, const char *, 2);
    numbers[1] = counted(cx, call, "merge", MOST_SHARDS);
    if (!shard) {
        return numbers;
    }
    size_t count = 0;
    const char **sides = dadl_split(cx, shard, '/', &count);
    double i = 0;
    double n = 0;
    if (numbers[1] || count != 2 || strspn(shard, "0123456789/") != strlen(shard) ||
        !dadl_parse_number(sides[0], &i) || !dadl_parse_number(sides[1], &n) || i < 1 || i > n ||
        n > MOST_SHARDS) {
        dadl_misuse(cx, call, "--shard takes I/N with I from 1 to N, such as 2/8, and no --merge");
    }
    return sides;
}

static void run(dadl_context *cx, dadl_call *call)
{
    const char *out = dadl_option_text(call, "out");
    const char **shards = sharding(cx, call);
    dadl_set_threads(dadl_option_count(cx, call, "jobs", 1, MOST_JOBS, dadl_threads()));
    const dadl_argument fixed[] = {
        {"jobs", dadl_format(cx, "%zu", dadl_threads())},
        {"spec", call->operands[0]},
        {"out", out ? out : "reports"},
        {"trials", counted(cx, call, "trials", MOST_TRIALS)},
        {"shard", shards[0]},
        {"shards", shards[1]},
        {"methods", dadl_option_text(call, "methods")},
        {"data", dadl_option_text(call, "data")},
        {"cache", dadl_option_text(call, "cache")},
        {"needs", dadl_option_text(call, "needs")},
        {"slice", dadl_option_text(call, "slice")},
        {"replay", dadl_option_text(call, "replay")},
        {"export", dadl_option_text(call, "export")},
    };
    size_t count = 0;
    const char **vars = dadl_option_texts(cx, call, "var", &count);
    dadl_argument *arguments = DADL_NEW(cx, dadl_argument, count + DADL_COUNT(fixed));
    memcpy(arguments + count, fixed, sizeof fixed);
    for (size_t i = 0; i < count; i++) {
        const char *sign = strchr(vars[i], '=');
        if (!sign) {
            dadl_misuse(cx, call, "--var takes KEY=TEXT");
        }
        arguments[i] =
            (dadl_argument){dadl_format(cx, "var %.*s", (int)(sign - vars[i]), vars[i]), sign + 1};
    }

    spec_name = dadl_shown(cx, basename(call->operands[0]));
    const dadl_outcome outcome =
        dadl_lab(cx, "run", arguments, count + DADL_COUNT(fixed), show_progress);
    fputs(outcome.text, stdout);
    if (outcome.warnings) {
        fflush(stdout);
        fputs(outcome.warnings, stderr);
    }
    if (outcome.problems) {
        dadl_fail(cx, "%s", outcome.problems);
    }
}

const dadl_command dadl_command_run = {
    .name = "run",
    .summary = "run an experiment from a Lua spec",
    .operands = "SPEC",
    .description =
        "Draws the spec's splits, runs each method on each, prints the table, and writes "
        "it as CSV, Markdown and LaTeX with a figure and the results of each trial.\n"
        "Trials are cached by their data, settings and code, so an interrupted run "
        "resumes. Any number of jobs gives the same bytes.",
    .example = "dadl run experiments/table2a.lua --trials 2 --methods sddl,target-only",
    .options =
        (const dadl_option[]){
            {"trials", "N", "run N trials, for a quick look", DADL_OPTIONAL, 0},
            {"methods", "LIST", "run only these, separated by commas", DADL_OPTIONAL, 0},
            {"jobs", "N", "trials at a time (default: one a core)", DADL_OPTIONAL, 'j'},
            {"out", "DIR", "where to write (default: reports)", DADL_OPTIONAL, 'o'},
            {"var", "KEY=TEXT", "what the spec sees as vars.KEY", DADL_REPEATS, 0},
            {"data", "DIR", "where fetched data sets are (default: data)", DADL_OPTIONAL, 0},
            {"cache", "DIR", "where trials are cached", DADL_OPTIONAL, 0},
            {"needs", NULL, "only check the spec, and list the data to fetch", DADL_OPTIONAL, 0},
            {"export", "DIR", "only write each split's rows, as MAT files", DADL_OPTIONAL, 0},
            {"slice", NULL, "only run one trial of each method of each part", DADL_OPTIONAL, 0},
            {"replay", "FILE", "only make the tables, from an earlier NAME.csv", DADL_OPTIONAL, 0},
            {"shard", "I/N", "only compute part I of N into the cache", DADL_OPTIONAL, 0},
            {"merge", "N", "only report from N shards, or name the lost ones", DADL_OPTIONAL, 0},
            {0},
        },
    .run = run,
};
