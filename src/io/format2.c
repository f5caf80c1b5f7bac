/* Models of format 2, in which each method named its own maps, and each message was an entry. */
#include "io/migrations.h"

#include "core/text.h"
#include "data/quantiles.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    dadl_context *cx;
    dadl_bundle *model;
    const char *from, *to; /* a prefix of the old names, and a suffix of the new */
} renaming;

static bool has(const renaming *r, const char *name)
{
    return dadl_find(r->model, dadl_format(r->cx, "%s%s", r->from, name));
}

static const char *new_name(const renaming *r, const char *name)
{
    return dadl_format(r->cx, "%s%s", name, r->to);
}

/* Renames an entry, if it is there. */
static void move(const renaming *r, const char *from, const char *to)
{
    const char *old = dadl_format(r->cx, "%s%s", r->from, from);
    if (has(r, from) && strcmp(old, new_name(r, to)) != 0) {
        dadl_entry entry = *dadl_find(r->model, old);
        entry.name = new_name(r, to);
        dadl_put_entry(r->cx, r->model, &entry);
        dadl_remove(r->model, old);
    }
}

static void set(const renaming *r, const char *name, double value)
{
    dadl_put_number(r->cx, r->model, new_name(r, name), value);
}

/* The kernel map of that number becomes the ridge learner. */
static void move_ridge(const renaming *r, const char *number)
{
    static const char *const PARTS[] = {"weights", "anchors", "kernel", "gamma"};
    for (size_t k = 0; k < DADL_COUNT(PARTS); k++) {
        move(r, dadl_format(r->cx, "%s_%s", PARTS[k], number),
             dadl_format(r->cx, "%s_ridge", PARTS[k]));
    }
}

/* The entry `rows` becomes the anchors of a map. */
static void move_anchors(const renaming *r, const char *map, double gamma)
{
    move(r, "rows", dadl_format(r->cx, "anchors_%s", map));
    set(r, dadl_format(r->cx, "gamma_%s", map), gamma);
    dadl_put_text(r->cx, r->model, new_name(r, dadl_format(r->cx, "kernel_%s", map)), "rbf");
}

/* A group's entries had a prefix, and a single group's none. */
static void migrate_metric(renaming r)
{
    static const char *const KEPT[] = {"gallery",      "gallery_labels", "gallery_trees",
                                       "coefficients", "planes",         "trees"};
    const bool several = has(&r, "groups");
    const size_t groups = several ? dadl_get_count(r.cx, r.model, "groups") : 1;
    set(&r, "groups", (double)groups);
    for (size_t g = 0; g < DADL_MIN(groups, r.model->count); g++) {
        r.from = several ? dadl_format(r.cx, "group%zu_", g) : "";
        r.to = dadl_format(r.cx, "_group%zu", g);
        if (!has(&r, "rows")) {
            return;
        }
        move(&r, "target_axes", "weights_0");
        move(&r, "seen", "learner_seen");
        move_anchors(&r, "0", 0.5);
        move_ridge(&r, "1000000");
        set(&r, "maps", 1);
        for (size_t k = 0; k < DADL_COUNT(KEPT); k++) {
            move(&r, KEPT[k], KEPT[k]);
        }
    }
}

/* Each of the names stands between spaces. */
static bool is_among(const char *method, const char *names)
{
    char word[32];
    snprintf(word, sizeof word, " %.20s ", method);
    return strstr(names, word);
}

static void migrate_maps(const renaming *r, const char *method, size_t domains)
{
    size_t maps = 0;
    if (has(r, "source_axes")) {
        maps = 2;
        move(r, "source_origin", "origin_0");
        move(r, "source_axes", "weights_0");
        move(r, "target_origin", "origin_1");
        move(r, "target_axes", "weights_1");
    }
    for (; is_among(method, " sa rdalr ") && maps < domains; maps++) {
        const char *old = dadl_format(r->cx, has(r, "origin") ? "axes_%zu" : "map_%zu", maps);
        move(r, old, dadl_format(r->cx, "weights_%zu", maps));
        if (has(r, "origin")) {
            dadl_put(r->cx, r->model, dadl_format(r->cx, "origin_%zu", maps),
                     dadl_get(r->cx, r->model, "origin"));
        }
    }
    if (is_among(method, " jda tca tjm meda landmarks ")) {
        maps = 1;
        move(r, has(r, "flow") ? "flow" : "projection", "weights_0");
        set(r, "unit_length_0", strcmp(method, "landmarks") != 0);
    }
    if (is_among(method, " tca tjm ") && has(r, "rows")) {
        move_anchors(r, "0", dadl_get_number(r->cx, r->model, "gamma"));
    }
    if (strcmp(method, "meda") == 0) {
        dadl_put(r->cx, r->model, "weights_ridge",
                 dadl_transpose(r->cx, dadl_get(r->cx, r->model, "weights")));
        dadl_remove(r->model, "weights");
        move_anchors(r, "ridge", 0.5);
    }
    if (maps > 0) {
        set(r, "maps", (double)maps);
    }
}

static void gather_messages(dadl_context *cx, dadl_bundle *model)
{
    const char **texts = DADL_NEW(cx, const char *, 4 * model->count);
    size_t count = 0;
    for (size_t i = 0; i < model->count;) {
        const char *name = model->entries[i]->name;
        const bool note = strncmp(name, "note_", strlen("note_")) == 0;
        if (note || strncmp(name, "warning_", strlen("warning_")) == 0) {
            texts[count++] = note ? "note" : "warning";
            texts[count++] = dadl_format(cx, "%s", strchr(name, '_') + 1);
            texts[count++] = "";
            texts[count++] = dadl_format(cx, "%s", dadl_get_text(cx, model, name));
            dadl_remove(model, name);
        } else {
            i++;
        }
    }
    dadl_put_texts(cx, model, "messages", texts, count);
}

/* Drift was tested against sketched rows of the target. */
static void migrate_drift(const renaming *r)
{
    if (has(r, "drift_rows")) {
        dadl_quantiles columns = dadl_quantiles_of(r->cx, dadl_get(r->cx, r->model, "drift_rows"));
        dadl_archive_quantiles(&(dadl_archive){r->cx, r->model, false, "_profile"}, &columns);
        move(r, "drift_scale", "scale_profile");
        dadl_remove(r->model, "drift_rows");
    }
}

void dadl_migrate_format2(dadl_context *cx, dadl_bundle *model)
{
    const renaming r = {cx, model, "", ""};
    const char *method = dadl_get_text(cx, model, "method");
    const size_t domains = dadl_get(cx, model, "widths")->size2;
    gather_messages(cx, model);
    migrate_drift(&r);
    set(&r, "novelty_averaged", 1); /* its summary was of single rows */
    for (size_t d = 0; d < domains && has(&r, "set_kernel"); d++) { /* the first maps named none */
        const char *kernel = dadl_format(cx, "kernel_%zu", d);
        if (has(&r, dadl_format(cx, "anchors_%zu", d)) && !has(&r, kernel)) {
            dadl_put_text(cx, model, kernel, dadl_get_text(cx, model, "set_kernel"));
        }
    }
    if (strcmp(method, "metric") == 0) {
        migrate_metric(r);
    } else if (strcmp(method, "bridge") == 0) {
        dadl_migrate_bridge(cx, model);
    } else if (strcmp(method, "sddl") == 0) {
        move(&r, "target_atoms", dadl_format(cx, "atoms_%zu", domains - 1));
    } else {
        move_ridge(&r, is_among(method, " pooled source-only target-only ") ? "0" : "1000000");
        migrate_maps(&r, method, domains);
    }
}
