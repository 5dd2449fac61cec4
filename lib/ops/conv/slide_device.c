/* A sliding window on CUDA and OpenCL. No two work items write one element, so results repeat. */
#include "config.h"

#include "core/arith.h"
#include "kernels/embedded.h"
#include "ops/conv/slide.h"
#include "ops/sort/launch.h"

/* The work items that fill a large GPU, and those that keep a CPU's cores busy. */
#define GPU_ITEMS (1 << 19)
#define SERIAL_ITEMS (1 << 13)

/* Fewer terms than this are not worth a partial sum of their own. */
#define LEAST_TERMS 32

/* Neighbouring work items that read one 32-byte sector between them. */
#define LEAST_LANES 8

static int64_t weights_in(const slide_arguments *a)
{
    return a->groups * a->inputs * a->outputs * a->axes[0].taps * a->axes[1].taps * a->axes[2].taps;
}

void gpi_slide_share_on_device(slide_arguments *a, int64_t most, bool serial)
{
    int64_t rows = a->batch * a->axes[0].y * a->axes[1].y, length = a->axes[2].y;
    int64_t parts = gpi_ceil_div(serial ? SERIAL_ITEMS : GPU_ITEMS, weights_in(a));

    parts = gpi_min(gpi_min(parts, most), gpi_ceil_div(rows * length, LEAST_TERMS));
    a->lanes = gpi_max(parts / rows, serial || a->channels_last ? 1 : LEAST_LANES);
    a->lanes = gpi_min(a->lanes, gpi_min(parts, length));
    a->parts = gpi_min(parts / a->lanes, rows) * a->lanes;
}

static int64_t items_of(int kind, const slide_arguments *a)
{
    int64_t items = a->batch * a->groups * (kind == SLIDE_TO_Y ? a->outputs : a->inputs);

    if (kind == SLIDE_TO_W)
        return a->parts * weights_in(a);
    for (const slide_axis *axis = a->axes; axis < a->axes + GPA_CONV_MAX_AXES; axis++)
        items *= kind == SLIDE_TO_Y || kind == SLIDE_UNFOLD ? axis->y : axis->x;
    return items;
}

/* Half the range leaves room for a loop's last step. */
static bool fits_32_bits(const slide_arguments *a, gpa_array *const *arrays)
{
    int64_t most = gpi_max(a->items, a->batch * a->axes[0].y * a->axes[1].y);

    for (int i = 0; i < GPI_CONV_TENSORS; i++)
        most = gpi_max(most, arrays[i]->storage->size);
    for (const slide_axis *x = a->axes; x < a->axes + GPA_CONV_MAX_AXES; x++)
        most = gpi_max(most, x->x + x->y * x->stride + x->taps * x->dilation + gpi_abs(x->padding));
    return most <= INT32_MAX / 2;
}

gpa_status gpi_slide_on_device(int kind, slide_arguments *a, gpa_array *const *arrays)
{
    gpi_blueprint blueprint = gpi_blueprint_new(gpi_context_of(arrays[0]), "slide");

    a->items = items_of(kind, a);
    gpi_include(&blueprint, gpi_embedded_slide_arguments_h);
    gpi_include(&blueprint, gpi_embedded_slide_positions_h);
    gpi_include(&blueprint, gpi_embedded_slide_h);
    gpi_define(&blueprint, "KIND", "%d", kind);
    gpi_define(&blueprint, "T", "%s", gpi_dtypes[arrays[0]->dtype].type);
    gpi_define(&blueprint, "I", "%s", fits_32_bits(a, arrays) ? "i32" : "i64");
    return gpi_run_blueprint(&blueprint, gpi_ceil_div(a->items, blueprint.group_size), a, sizeof *a,
                             GPI_CONV_TENSORS, arrays, 2);
}
