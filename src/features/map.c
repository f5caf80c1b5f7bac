#include "features/map.h"

enum { BLOCK = 512 }; /* rows mapped at a time, which bounds the kernel values held */

gsl_matrix *dadl_apply_map(dadl_context *cx, const dadl_map *map, const gsl_matrix *x)
{
    gsl_matrix *z = dadl_zeros(cx, x->size1, map->axes->size1);
    const dadl_mark mark = dadl_enter(cx);
    const size_t step = map->anchors ? BLOCK : x->size1;
    for (size_t first = 0; first < x->size1; first += step) {
        const gsl_matrix *rows = dadl_rows(cx, x, first, DADL_MIN(step, x->size1 - first));
        rows = map->anchors ? dadl_kernel_matrix(cx, map->kernel, rows, map->anchors) : rows;
        dadl_gemm(cx, "NT", 1, rows, map->axes, 0, dadl_rows(cx, z, first, rows->size1));
        dadl_leave(cx, mark);
    }
    if (map->origin) {
        dadl_add_row(cx, z, -1, dadl_mul_nt(cx, map->origin, map->axes));
    }
    if (map->unit_length) {
        dadl_unit_rows(z);
    }
    dadl_leave(cx, mark);
    return z;
}

void dadl_archive_map(const dadl_archive *a, dadl_map *map)
{
    dadl_archive_matrix(a, "weights", &map->axes);
    dadl_archive_optional(a, "origin", &map->origin);
    dadl_archive_optional(a, "anchors", &map->anchors);
    if (map->anchors) {
        const char *name = dadl_kernel_name(a->cx, map->kernel);
        dadl_archive_text(a, "kernel", &name);
        dadl_archive_number(a, "gamma", &map->kernel.gamma);
        map->kernel = dadl_kernel_named(a->cx, name, map->kernel.gamma);
    }
    dadl_archive_marker(a, "unit_length", &map->unit_length);
}
