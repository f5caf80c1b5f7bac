#include "cli/advice.h"

#include "cli/page.h"
#include "cli/session.h"
#include "core/text.h"

#include <string.h>

dadl_said dadl_remarks_of(dadl_context *cx, const dadl_classifier *classifier)
{
    size_t count = 0;
    const char **notes = dadl_remarks(cx, classifier, dadl_note_at, &count);
    return (dadl_said){notes, dadl_remarks(cx, classifier, dadl_warning_at, &count)};
}

void dadl_tell_remarks(FILE *page, const dadl_said *remarks)
{
    if (page) {
        dadl_tell_list(page, "Warnings", remarks->warnings);
        dadl_tell_list(page, "Files", remarks->notes);
        return;
    }
    for (const char *const *note = remarks->notes; *note; note++) {
        puts(*note);
    }
    putchar('\n');
}

static bool is_for_advice(const char *option)
{
    static const char *const own[] = {"methods", "set",         "rows",   "budget",
                                      "metric",  "specificity", "report", "json"};
    bool found = false;
    for (size_t k = 0; k < DADL_COUNT(own); k++) {
        found |= strcmp(option, own[k]) == 0;
    }
    return found;
}

static bool takes_value(const dadl_command *command, const char *name)
{
    const dadl_option *option = NULL;
    for (size_t i = 0; (option = dadl_option_at(command, i)) && strcmp(option->name, name) != 0;) {
        i++;
    }
    return option && option->value;
}

const char *dadl_command_on_same_files(dadl_context *cx, const dadl_call *call, const char *start,
                                       bool with_shares)
{
    for (size_t i = 0; i < call->given; i++) {
        const char *name = call->names[i];
        if (!is_for_advice(name) && (with_shares || strcmp(name, "shares") != 0)) {
            start = takes_value(call->command, name)
                        ? dadl_format(cx, "%s --%s %s", start, name,
                                      dadl_shell_word(cx, call->texts[i]))
                        : dadl_format(cx, "%s --%s", start, name);
        }
    }
    return start;
}
