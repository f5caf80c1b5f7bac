#include "cli/json.h"

#include <math.h>

json_t *dadl_json_object(const dadl_json_member *members)
{
    json_t *object = json_object();
    for (; members->key; members++) {
        json_object_set_new(object, members->key, members->value);
    }
    return object;
}

json_t *dadl_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *dadl_json_count(size_t count)
{
    return json_integer((json_int_t)count);
}

/* Unchecked, as jansson would drop a bad text in silence.  Printing checks it. */
json_t *dadl_json_text(const char *text)
{
    return text ? json_string_nocheck(text) : json_null();
}

json_t *dadl_json_texts(const char *const *texts, size_t count)
{
    json_t *array = texts ? json_array() : json_null();
    for (size_t i = 0; texts && i < count; i++) {
        json_array_append_new(array, dadl_json_text(texts[i]));
    }
    return array;
}

json_t *dadl_json_list(const char *const *texts)
{
    size_t count = 0;
    while (texts[count]) {
        count++;
    }
    return dadl_json_texts(texts, count);
}

void dadl_print_json(dadl_context *cx, json_t *value)
{
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!text) {
        dadl_fail(cx, "JSON needs names in UTF-8; rename the file that has another, or leave out "
                      "--json");
    }
    puts(text);
    free(text);
}
