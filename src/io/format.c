#include "io/format.h"

#include "core/text.h"

#include <string.h>

bool dadl_is_one_sample(const dadl_reader *reader, size_t length)
{
    if (reader->labels) {
        return reader->label_count != length;
    }
    return !reader->options.like || reader->options.like->width != 1;
}

dadl_side dadl_side_at(dadl_read_options *options, size_t k)
{
#define SIDE(option, list, type)                                                                   \
    {#option, &options->option, _Generic((type){0}, double : true, default : false)},
    return (dadl_side[]){{0}, DADL_SIDE_COLUMNS(SIDE)}[k];
}

bool dadl_keeps_all(const dadl_read_options *options)
{
    return options->keep && strcmp(options->keep, "*") == 0;
}

void dadl_note_ignored(dadl_reader *reader, size_t position)
{
    reader->ignored |= (uint64_t)1 << (position % 64);
}

void dadl_miscounted(dadl_context *cx, const dadl_reader *reader, const char *rows)
{
    dadl_fail(cx,
              "%s: has %s rows, but %s has %zu labels; give one label a row, under no header or "
              "the header 'label'%s",
              reader->head.path, rows, reader->options.label_file, reader->label_count,
              reader->label_count == reader->width && !reader->options.transpose
                  ? ", or add " DADL_OPTION("transpose") " if the samples are columns"
                  : "");
}
