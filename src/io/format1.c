/* Models of format 1, which had no encoder: their files' columns were their features. */
#include "io/migrations.h"

void dadl_migrate_format1(dadl_context *cx, dadl_bundle *model)
{
    if (dadl_find(model, "zero_based") && !dadl_find(model, "encoder_widths")) {
        dadl_put(cx, model, "encoder_widths", dadl_get(cx, model, "widths"));
    }
}
