#include "model/method.h"

#include "core/text.h"

size_t dadl_classes(dadl_context *cx, const dadl_model *model)
{
    return dadl_get_count(cx, model->parts, "classes");
}

size_t dadl_sources(dadl_context *cx, const dadl_model *model)
{
    const gsl_matrix *widths = dadl_get(cx, model->parts, "widths");
    dadl_require_shape(cx, widths, 1, DADL_MAX(widths->size2, 2));
    return widths->size2 - 1;
}

size_t dadl_version_of(dadl_context *cx, const dadl_model *model)
{
    return dadl_find(model->parts, "version") ? dadl_get_count(cx, model->parts, "version") : 0;
}

void dadl_record(dadl_context *cx, dadl_model *model, const char *name, double value)
{
    dadl_append(cx, model->parts, dadl_format(cx, "trace_%s", name),
                dadl_matrix_of(cx, 1, 1, &value));
}

void dadl_model_note(dadl_context *cx, dadl_model *model, const char *name, const char *text)
{
    dadl_put_text(cx, model->parts, dadl_format(cx, "note_%s", name), text);
}

void dadl_caution(dadl_context *cx, dadl_model *model, const char *name, const char *text)
{
    dadl_put_text(cx, model->parts, dadl_format(cx, "warning_%s", name), text);
}
