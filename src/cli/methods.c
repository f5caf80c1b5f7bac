/* dadl methods: the methods and their parameters. */
#include "cli/print.h"
#include "cli/session.h"
#include "core/text.h"

#include <string.h>

static const struct {
    char letter;
    unsigned trait;
    const char *meaning;
} traits[] = {
    {'L', DADL_TRAIT_TARGET_LABELS, "needs some labelled target rows"},
    {'F', DADL_TRAIT_SAME_FEATURES, "needs the same features in every domain"},
    {'P', DADL_TRAIT_PAIRS, "pairs the k-th labelled row of a class across the domains"},
    {'U', DADL_TRAIT_UNLABELLED, "learns from unlabelled rows too"},
    {'E', DADL_TRAIT_SHARED_SPACE, "learns a shared space, which 'dadl embed' maps rows into"},
    {'C', DADL_TRAIT_CORRECTS, "maps rows to the source's, for 'dadl correct'"},
};

static bool has(const dadl_method_info *m, size_t trait)
{
    return m->traits & traits[trait].trait;
}

static const char *letters(dadl_context *cx, const dadl_method_info *m)
{
    char *text = memset(DADL_NEW(cx, char, DADL_COUNT(traits) + 1), '-', DADL_COUNT(traits));
    for (size_t t = 0; t < DADL_COUNT(traits); t++) {
        if (has(m, t)) {
            text[t] = traits[t].letter;
        }
    }
    return text;
}

static const char *in_words(dadl_context *cx, const dadl_method_info *m)
{
    const char *text = "";
    for (size_t t = 0; t < DADL_COUNT(traits); t++) {
        if (has(m, t)) {
            text = dadl_format(cx, "%s%sIt %s.", text, *text ? " " : "", traits[t].meaning);
        }
    }
    return m->traits & DADL_TRAIT_STATED_SHARES
               ? dadl_format(cx, "%s%sIt takes the target's class shares, if known.", text,
                             *text ? " " : "")
               : text;
}

static void print_list(dadl_context *cx, bool regression)
{
    const dadl_method_info *const *methods = dadl_all_methods(cx, regression);
    const dadl_method_info *m = NULL;
    const char *usual = NULL;
    for (size_t i = 0; (m = methods[i]); i++) {
        usual = m->traits & DADL_TRAIT_DEFAULT ? m->name : usual;
        dadl_print_folded(stdout, dadl_format(cx, "%-12s %s", m->name, letters(cx, m)), 20,
                          m->summary);
    }
    putchar('\n');
    for (size_t t = 0; t < DADL_COUNT(traits); t++) {
        printf("  %c  %s\n", traits[t].letter, traits[t].meaning);
    }
    printf("\nThe default is %s. 'dadl methods METHOD%s' gives a method's parameters.\n%s", usual,
           regression ? " --regression" : "",
           regression ? "" : "'dadl methods --regression' lists those that predict a number.\n");
}

static void print_method(dadl_context *cx, const dadl_method_info *m)
{
    dadl_print_folded(stdout, "", 0,
                      dadl_format(cx, "%s: %s. %s%s%s", m->name, m->summary, in_words(cx, m),
                                  m->citation ? "\nAfter " : "", m->citation ? m->citation : ""));
    puts("\nParameters, with their defaults (--set KEY=VALUE):");
    const dadl_parameter_info *p = NULL;
    for (size_t i = 0; (p = m->parameters[i]); i++) {
        dadl_print_folded(stdout, dadl_format(cx, "  %s=%s  ", p->name, p->preset), 24,
                          dadl_format(cx, "%s (%s)", p->meaning, p->values));
    }
}

static void print_section(dadl_context *cx, const dadl_method_info *m, bool regression)
{
    const char *words = in_words(cx, m);
    printf("\n## %s%s\n\n`%s`: %s.%s%s\n\n", m->name, regression ? " for regression" : "", m->name,
           dadl_markdown(cx, m->summary), *words ? " " : "", words);
    if (m->citation) {
        printf("After %s.\n\n", dadl_markdown(cx, m->citation));
    }
    puts("| Parameter | Default | Meaning | Values |\n|---|---|---|---|");
    const dadl_parameter_info *p = NULL;
    for (size_t i = 0; (p = m->parameters[i]); i++) {
        printf("| `%s` | `%s` | %s | %s |\n", p->name, p->preset, dadl_markdown(cx, p->meaning),
               dadl_markdown(cx, p->values));
    }
}

static void print_reference(dadl_context *cx)
{
    puts("# Methods and their parameters\n\n"
         "A default of `auto` comes from the data; `dadl inspect` shows what it became.\n\n"
         "| Method | Traits | What it is |\n|---|---|---|");
    const dadl_method_info *const *lists[] = {dadl_all_methods(cx, false),
                                              dadl_all_methods(cx, true)};
    const dadl_method_info *m = NULL;
    for (size_t r = 0; r < 2; r++) {
        for (size_t i = 0; (m = lists[r][i]); i++) {
            printf("| [%s%s](#%s%s) | `%s` | %s |\n", m->name, r ? " for regression" : "", m->name,
                   r ? "-for-regression" : "", letters(cx, m), dadl_markdown(cx, m->summary));
        }
    }
    putchar('\n');
    for (size_t t = 0; t < DADL_COUNT(traits); t++) {
        printf("- `%c`: %s\n", traits[t].letter, traits[t].meaning);
    }
    for (size_t r = 0; r < 2; r++) {
        for (size_t i = 0; (m = lists[r][i]); i++) {
            print_section(cx, m, r);
        }
    }
}

static void run(dadl_context *cx, dadl_call *call)
{
    const bool as_markdown = dadl_option_text(call, "markdown");
    const bool regression = dadl_option_text(call, "regression");
    const dadl_method_info *m =
        call->count ? dadl_method_called(cx, call, regression, call->operands[0]) : NULL;
    if (m && as_markdown) {
        print_section(cx, m, regression);
    } else if (m) {
        print_method(cx, m);
    } else if (as_markdown) {
        print_reference(cx);
    } else {
        print_list(cx, regression);
    }
}

const dadl_command dadl_command_methods = {
    .name = "methods",
    .summary = "list the methods, or one method's parameters",
    .operands = "[METHOD]",
    .description = "Lists the methods and what each needs, or describes one method's parameters.",
    .example = "dadl methods sddl",
    .options =
        (const dadl_option[]){
            {.name = "regression",
             .meaning = "the methods that predict a number, under --response"},
            {.name = "markdown", .meaning = "print the whole reference as Markdown"},
            {0},
        },
    .run = run,
};
