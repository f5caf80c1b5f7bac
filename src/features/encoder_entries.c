/* The encoder to and from a model's file. */
#include "features/encoder_entries.h"

#include "core/limits.h"

#include <math.h>

static void require(const dadl_archive *a, bool sound)
{
    if (!sound) {
        dadl_fail(a->cx, "the model's widths, column names and encoder disagree; fit it again");
    }
}

static bool is_whole(double value, double least, double most)
{
    return value >= least && value <= most && value == floor(value);
}

/* One row: each column's place in its file, and then the file's width. */
static void archive_places(const dadl_archive *a, dadl_layout *layout)
{
    if (!dadl_archive_has(a, "encoder_places", layout->positions != NULL)) {
        return;
    }
    size_t count = layout->width + 1;
    size_t *written = DADL_NEW(a->cx, size_t, count);
    for (size_t j = 0; layout->positions && j < count; j++) {
        written[j] = j < layout->width ? layout->positions[j] : layout->file_width;
    }
    const size_t *places = written;
    dadl_archive_indices(a, "encoder_places", &places, &count, 2 * DADL_MAX_COLUMNS + 2);
    if (a->reading) {
        require(a, count == layout->width + 1);
        layout->positions = places;
        layout->file_width = places[layout->width];
        for (size_t j = 0; j < layout->width; j++) {
            require(a, places[j] < layout->file_width);
        }
    }
}

static void check_recipe(const dadl_archive *a, const dadl_recipe *r)
{
    require(a, r->fills && r->kinds->size1 == 1 && r->kinds->size2 == r->layout.width);
    size_t numeric = 0;
    size_t indicators = 0;
    for (size_t j = 0; j < r->layout.width; j++) {
        const double kind = r->kinds->data[j];
        require(a, is_whole(kind, DADL_LEFT_OUT, DADL_MAX_COLUMNS));
        numeric += kind == DADL_NUMERIC;
        indicators += kind > 0 ? (size_t)kind : 0;
    }
    require(a, indicators == r->values.count && r->fills->size1 == 1 &&
                   r->fills->size2 == numeric + indicators && dadl_is_finite(r->fills));
}

static void archive_recipe(const dadl_archive *a, dadl_recipe *r)
{
    if (dadl_archive_has(a, "columns", r->layout.columns != NULL)) {
        size_t count = r->layout.width;
        dadl_archive_texts(a, "columns", &r->layout.columns, &count);
        require(a, count == r->layout.width);
    }
    archive_places(a, &r->layout);
    dadl_archive_optional_text(a, "encoder_missing", &r->layout.missing);
    dadl_archive_optional_text(a, "encoder_label", &r->layout.label);
    dadl_archive_optional(a, "encoder_kinds", &r->kinds);
    dadl_archive_optional(a, "encoder_fills", &r->fills);
    if (dadl_archive_has(a, "encoder_values", r->values.count > 0)) {
        dadl_archive_texts(a, "encoder_values", &r->values.texts, &r->values.count);
    }
    dadl_archive_optional(a, "encoder_limits", &r->limits);
    require(a, !r->limits || (r->limits->size1 == (r->kinds ? r->layout.width : 1) &&
                              r->limits->size2 == DADL_LIMITS));
    if (dadl_archive_has(a, "encoder_resampled", r->layout.resampled)) {
        dadl_archive_flag(a, "encoder_resampled", &r->layout.resampled);
    }
    if (r->kinds) {
        check_recipe(a, r);
    }
}

void dadl_archive_encoder(const dadl_archive *a, const dadl_encoder **encoder, size_t domains)
{
    const dadl_mark mark = dadl_enter(a->cx);
    dadl_encoder *e = dadl_archive_room(a, *encoder, 1, sizeof *e);
    if (a->reading) {
        *e = (dadl_encoder){dadl_archive_room(a, NULL, domains, sizeof(dadl_recipe)), domains};
        *encoder = e;
    }
    const gsl_matrix *widths = dadl_zeros(a->cx, 1, domains);
    const gsl_matrix *bases = dadl_zeros(a->cx, 1, domains);
    for (size_t d = 0; d < domains; d++) {
        const dadl_layout *layout = &e->recipes[d].layout;
        widths->data[d] = (double)layout->width;
        bases->data[d] = layout->sparse ? layout->zero_based : -1;
    }
    dadl_archive_shaped(a, "encoder_widths", &widths, 1, domains);
    dadl_archive_shaped(a, "zero_based", &bases, 1, domains);
    for (size_t d = 0; d < domains; d++) {
        dadl_layout *layout = &e->recipes[d].layout;
        if (a->reading) {
            require(a, is_whole(widths->data[d], 1, DADL_MAX_COLUMNS));
            layout->width = (size_t)widths->data[d];
            layout->sparse = bases->data[d] >= 0;
            layout->zero_based = bases->data[d] > 0;
        }
        const dadl_archive section = dadl_numbered_section(a, d);
        archive_recipe(&section, &e->recipes[d]);
    }
    dadl_leave(a->cx, mark);
}
