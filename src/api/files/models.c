/* Models to and from files and bytes. */
#include "api/call.h"
#include "io/file.h"
#include "io/model_file.h"

typedef struct {
    const char *name;
    const void *bytes;
    size_t size;
    dadl_classifier *classifier;
    dadl_bundle *parts;
} stored;

static void save(dadl_context *cx, dadl_classifier *classifier, void *path)
{
    dadl_require_argument(cx, path, "path");
    const dadl_mark mark = dadl_enter(cx);
    dadl_model_of(cx, classifier);
    dadl_save_bundle(cx, path, classifier->file, classifier->withheld);
    dadl_leave(cx, mark);
}

dadl_status dadl_save(dadl_classifier *classifier, const char *path)
{
    return dadl_perform(classifier, save, (void *)path);
}

typedef struct {
    const void **bytes;
    size_t *size;
} outlet;

static void to_bytes(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    const outlet *out = argument;
    dadl_require_argument(cx, out->bytes, "bytes");
    dadl_require_argument(cx, out->size, "size");
    dadl_model_of(cx, classifier);
    *out->bytes = dadl_bundle_to_bytes(cx, "the model", classifier->file, out->size);
}

dadl_status dadl_to_bytes(dadl_classifier *classifier, const void **bytes, size_t *size)
{
    return dadl_perform(classifier, to_bytes, &(outlet){bytes, size});
}

static void adopt(dadl_context *cx, void *argument)
{
    const stored *s = argument;
    dadl_adopt(cx, s->classifier, s->parts);
}

static void load(dadl_context *cx, dadl_classifier *classifier, void *argument)
{
    stored *s = argument;
    dadl_require_argument(cx, s->name, s->size ? "bytes" : "path");
    s->classifier = classifier;
    s->parts = s->bytes ? dadl_bundle_from_bytes(cx, s->name, s->bytes, s->size)
                        : dadl_load_bundle(cx, s->name);
    if (!dadl_try(cx, adopt, s)) {
        dadl_fail(cx, "%s: %s", s->name, dadl_failure_text(cx));
    }
    classifier->withheld = s->bytes ? 0 : dadl_withheld_by(s->name);
}

dadl_status dadl_load(dadl_classifier *classifier, const char *path)
{
    return dadl_perform(classifier, load, &(stored){path});
}

dadl_status dadl_from_bytes(dadl_classifier *classifier, const void *bytes, size_t size)
{
    return dadl_perform(classifier, load, &(stored){bytes ? "the bytes" : NULL, bytes, size});
}
