#include "core/limits.h"

void dadl_require_room(dadl_context *cx, const char *what, size_t rows, size_t columns,
                       const char *remedy)
{
    const double gib = 1U << 30U;
    const double bytes = (double)rows * (double)columns * sizeof(double);
    if (bytes > (double)DADL_MAX_KERNEL_BYTES) {
        dadl_fail(cx, "%s of %zu x %zu needs %.1f GiB, and the limit is %.0f GiB; %s", what, rows,
                  columns, bytes / gib, (double)DADL_MAX_KERNEL_BYTES / gib, remedy);
    }
}
