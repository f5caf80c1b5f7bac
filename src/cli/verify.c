/* dadl verify: results against a reference. */
#include "cli/command.h"
#include "core/text.h"
#include "lab/lab.h"

#include <stdio.h>

/* docs/reproducing.md says how this was measured. */
#define TOLERANCE "0.5"

static void run(dadl_context *cx, dadl_call *call)
{
    const char *tolerance = dadl_option_text(call, "tolerance");
    double points = 0;
    if (tolerance && !(dadl_parse_number(tolerance, &points) && points >= 0)) {
        dadl_misuse(cx, call, "--tolerance takes a number of points, such as 0.5");
    }
    const dadl_argument arguments[] = {{"result", call->operands[0]},
                                       {"reference", call->operands[1]},
                                       {"tolerance", tolerance ? tolerance : TOLERANCE}};
    const dadl_outcome outcome = dadl_lab(cx, "verify", arguments, DADL_COUNT(arguments), NULL);
    fputs(outcome.text, stdout);
    if (outcome.problems) {
        dadl_fail(cx, "%s", outcome.problems);
    }
}

const dadl_command dadl_command_verify = {
    .name = "verify",
    .summary = "compare a spec's results with a reference",
    .operands = "RESULT REFERENCE",
    .description = "Prints each cell in which two result files of 'dadl run' differ, and fails if "
                   "there is one. Percentages may differ by the tolerance in points, and other "
                   "measures by that percentage of their mean. A quick look is refused.",
    .example = "dadl verify reports/table2a.csv tests/reference/table2a.csv",
    .options =
        (const dadl_option[]){{"tolerance", "POINTS", "default: " TOLERANCE, DADL_OPTIONAL, 0},
                              {0}},
    .run = run,
};
