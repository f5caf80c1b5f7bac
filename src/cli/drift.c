#include "cli/drift.h"

#include "cli/advice.h"
#include "cli/files.h"
#include "cli/page.h"
#include "core/text.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 10 }; /* in the table; --json has them all */

typedef struct {
    const dadl_drift *drift;
    dadl_said remarks;
    const char **dead; /* ended by NULL */
    const char *verdict, *next;
} advice;

const char *dadl_update_in_words(dadl_context *cx, const dadl_update_info *update)
{
    return dadl_format(
        cx, "%s, %zu labelled, a gap of %.0f%s", dadl_counted(cx, update->rows, "row"),
        update->labelled, 100 * update->distance,
        isnan(update->changed)
            ? ""
            : dadl_format(cx, ", %.0f %% of their answers changed", 100 * update->changed));
}

static void advise(dadl_context *cx, const dadl_call *call, advice *a)
{
    const dadl_drift *d = a->drift;
    size_t moved = 0;
    while (d->moved[moved]) {
        moved++;
    }
    size_t dead = 0;
    a->dead = DADL_NEW(cx, const char *, moved + 1);
    for (size_t k = 0; k < moved; k++) {
        a->dead[dead] = d->moved[k]->dead ? d->moved[k]->name : NULL;
        dead += d->moved[k]->dead != 0;
    }
    if (dead > 0) {
        a->verdict = dadl_format(cx,
                                 "Dead, with one value or none in every row: %s. Repair the "
                                 "sensor or the file. If it is gone for good, fit again with "
                                 "--ignore, or update with some labels.",
                                 dadl_listed(cx, a->dead, dead));
    } else if (strcmp(d->action, "keep") == 0) {
        a->verdict = d->chance < 0.5
                         ? "No drift shows, so keep the model. Only labels can show whether like "
                           "rows still have like answers."
                         : "These rows are too few to show any but a gross drift. Keep the model, "
                           "and gather more.";
    } else if (strcmp(d->action, "update") == 0) {
        a->verdict = d->drifted
                         ? "The batch has drifted, by a step that the model can follow. Update it."
                         : "No column has moved beyond chance, but the answers would change, as "
                           "under a slow drift. Update it.";
        a->next = dadl_command_on_same_files(cx, call,
                                             dadl_format(cx, "dadl update %s %s -o updated.mat",
                                                         dadl_shell_word(cx, call->operands[0]),
                                                         dadl_shell_word(cx, call->operands[1])),
                                             false);
    } else {
        a->verdict = d->updatable
                         ? "The batch has drifted too far to follow without a check. Label 20 rows "
                           "drawn at random, and any of a new kind. Then evaluate the model on "
                           "them, and update it with them."
                         : "The batch has drifted, and this model cannot be updated. Label 20 rows "
                           "drawn at random, and evaluate it on them; or fit again, with the batch "
                           "as the target.";
    }
}

static void tell(dadl_context *cx, FILE *page, const void *argument)
{
    const advice *a = argument;
    const dadl_drift *d = a->drift;
    dadl_tell_remarks(page, &a->remarks);
    dadl_tell_heading(page, "Drift");
    dadl_tell_paragraph(
        page,
        dadl_format(cx,
                    "The widest gap between these %s and those that the model last saw is %.0f, "
                    "where chance gives up to %.0f. It is 0 for like rows, and 100 for rows that "
                    "do not overlap.",
                    dadl_counted(cx, d->rows, "row"), 100 * d->distance, 100 * fmin(d->chance, 1)));
    if (!isnan(d->changed)) {
        dadl_tell_paragraph(page, dadl_format(cx, "An update would change %.0f %% of the answers.",
                                              100 * d->changed));
    }
    if (!isnan(d->novel_share)) {
        dadl_tell_paragraph(
            page, dadl_format(cx, "%.0f %% of the rows are unlike any that the model knows.",
                              100 * d->novel_share));
    }
    if (d->moved[0]) {
        dadl_sheet sheet = {.sides = "lrl"};
        dadl_cells(cx, &sheet, "column|gap|state");
        for (size_t k = 0; d->moved[k] && k < MOST_COLUMNS; k++) {
            dadl_cell(cx, &sheet, d->moved[k]->name);
            dadl_cells(cx, &sheet,
                       dadl_format(cx, "%.0f|%s", 100 * d->moved[k]->distance,
                                   d->moved[k]->dead ? "dead" : "moved"));
        }
        dadl_tell_heading(page, "The columns that moved most");
        dadl_tell_sheet(cx, page, &sheet);
    }
    dadl_tell_verdict(cx, page, a->verdict);
    if (a->next) {
        dadl_tell_command(page, a->next);
    }
}

static json_t *as_json(const advice *a)
{
    const dadl_drift *d = a->drift;
    json_t *moved = json_array();
    for (const dadl_drifted_column *const *m = d->moved; *m; m++) {
        json_array_append_new(moved, DADL_JSON({"name", dadl_json_text((*m)->name)},
                                               {"distance", dadl_json_number((*m)->distance)},
                                               {"dead", json_boolean((*m)->dead)}));
    }
    return DADL_JSON(
        {"action", dadl_json_text(d->action)}, {"verdict", dadl_json_text(a->verdict)},
        {"next", dadl_json_text(a->next)}, {"drifted", json_boolean(d->drifted)},
        {"distance", dadl_json_number(d->distance)}, {"chance", dadl_json_number(d->chance)},
        {"changed", dadl_json_number(d->changed)},
        {"novel_share", dadl_json_number(d->novel_share)}, {"rows", dadl_json_count(d->rows)},
        {"labelled", dadl_json_count(d->labelled)}, {"moved", moved},
        {"dead", dadl_json_list(a->dead)}, {"notes", dadl_json_list(a->remarks.notes)},
        {"warnings", dadl_json_list(a->remarks.warnings)});
}

void dadl_diagnose_batch(dadl_context *cx, dadl_call *call)
{
    if (call->count == 1) {
        dadl_misuse(cx, call, "FILE is missing");
    }
    if (dadl_option_text(call, "source") || dadl_option_text(call, "target") ||
        dadl_option_text(call, "data")) {
        dadl_misuse(cx, call, "give MODEL and FILE, or else the domains, but not both");
    }
    dadl_classifier *classifier = dadl_start_with_model(cx, call);
    const char *page = dadl_page_path(cx, call);
    advice a = {0};
    dadl_check(cx, classifier,
               dadl_diagnose_drift(classifier, dadl_open_operand(cx, call), &a.drift));
    a.remarks = dadl_remarks_of(cx, classifier);
    advise(cx, call, &a);
    if (dadl_option_text(call, "json")) {
        dadl_print_json(cx, as_json(&a));
    } else {
        tell(cx, NULL, &a);
    }
    if (page) {
        dadl_write_page(cx, page, "Has the batch drifted?", tell, &a);
    }
}
