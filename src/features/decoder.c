#include "features/decoder.h"

#include "data/names.h"
#include "features/encoder_entries.h"

size_t *dadl_numeric_features(dadl_context *cx, const dadl_encoder *encoder, size_t domain,
                              const dadl_table *table)
{
    const dadl_recipe *recipe = &encoder->recipes[domain];
    const dadl_layout *layout = &recipe->layout;
    const size_t width = dadl_table_width(table);
    const size_t *at =
        table->columns && layout->columns
            ? dadl_match_names(cx, layout->columns, layout->width, table->columns, width)
            : NULL;
    size_t *features = DADL_NEW(cx, size_t, width);
    for (size_t j = 0; j < width; j++) {
        features[j] = DADL_NOWHERE;
    }
    for (size_t k = 0, feature = 0; k < layout->width; k++) {
        const double kind = recipe->kinds ? recipe->kinds->data[k] : DADL_NUMERIC;
        const size_t j = at ? at[k] : k;
        if (kind == DADL_NUMERIC && j < width) {
            features[j] = feature;
        }
        feature += kind == DADL_NUMERIC ? 1 : (size_t)DADL_MAX(kind, 0);
    }
    return features;
}
