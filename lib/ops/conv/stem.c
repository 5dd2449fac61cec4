/* A network's first layer in 16-bit floats, on tensor cores. For so few channels, cuDNN's one fast
 * engine declares that it may sum in 16 bits, and its others take twice as long. */
#include "config.h"

#include "core/arith.h"
#include "kernels/embedded.h"
#include "ops/conv/slide.h"
#include "ops/elementwise.h"
#include "ops/sort/launch.h"

#define MAX_INPUTS 4

/* The elements of a filter. With more, those of one group's outputs would not fit in local memory.
 */
#define MAX_DEPTH 256

/* As in kernels/stem.h. */
#define WARP 32
#define GROUP_OUTPUTS 64

/* The kernels' registers leave room for this many warps on each of the device's units. */
#define WARPS_PER_UNIT 16
#define FORWARD_WARPS 4

/* Positions have 32 bits. */
#define MAX_ELEMENTS (INT32_MAX / 2)

static int64_t depth_of(const gpi_conv_problem *p)
{
    return p->inputs * gpi_conv_size_along_axes(p, GPI_CONV_W);
}

/* The problem whose x has all its padding in it. */
static gpi_conv_problem unpadded(const gpi_conv_problem *p)
{
    gpi_conv_problem whole = *p;

    for (gpi_conv_axis *a = whole.axes; a < whole.axes + GPA_CONV_MAX_AXES; a++) {
        a->length[GPI_CONV_X] = gpi_max(a->length[GPI_CONV_X] + a->padding, gpi_conv_reach(a));
        a->padding = 0;
    }
    return whole;
}

/* OpenCL on a CPU that plays a GPU imitates the instruction, for tests. */
static bool has_tensor_cores(const gpa_context *context)
{
    const gpa_device_info *info = &context->device->info;

    if (context->backend->dialect == GPI_DIALECT_CUDA)
        return context->device->tensor_cores;
    return !gpi_on_host(context) && !context->serial && !(info->features & GPA_DEVICE_GPU);
}

static bool positions_fit(const gpi_conv_pass *pass)
{
    gpi_conv_problem whole = unpadded(&pass->problem);

    for (int tensor = 0; tensor < GPI_CONV_TENSORS; tensor++) {
        int64_t shape[GPI_CONV_DIMS];
        double size = 1;

        gpi_conv_shape(&whole, (gpi_conv_tensor)tensor, shape);
        for (int i = 0; i < GPI_CONV_DIMS; i++)
            size *= (double)shape[i];
        if (size > MAX_ELEMENTS ||
            (pass->tensors[tensor] && pass->tensors[tensor]->storage->size > MAX_ELEMENTS))
            return false;
    }
    return true;
}

/* y is read and written in aligned runs of eight outputs, or of four places. */
bool gpi_conv_is_stem(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem;

    return gpi_is_16bit_float(p->dtype) && p->result != GPI_CONV_X && p->groups == 1 &&
           p->inputs <= MAX_INPUTS && depth_of(p) <= MAX_DEPTH && p->outputs % 8 == 0 &&
           p->axes[2].length[GPI_CONV_Y] % 4 == 0 && has_tensor_cores(pass->context) &&
           positions_fit(pass);
}

static gpa_status launch(int kind, int warps, const slide_arguments *a, int64_t depth,
                         gpa_array *const *arrays)
{
    gpi_blueprint blueprint = gpi_blueprint_new(gpi_context_of(arrays[0]), "stem");
    const char *type = gpi_dtypes[arrays[0]->dtype].type;

    blueprint.group_size = warps * WARP;
    gpi_include(&blueprint, gpi_embedded_slide_arguments_h);
    gpi_include(&blueprint, gpi_embedded_slide_positions_h);
    gpi_include(&blueprint, gpi_embedded_mma_h);
    gpi_include(&blueprint, gpi_embedded_stem_h);
    gpi_define(&blueprint, "KIND", "%d", kind);
    gpi_define(&blueprint, "T", "%s", type);
    gpi_define(&blueprint, "MMA_TYPE", "\"%s\"", type);
    gpi_define(&blueprint, "I", "i32");
    gpi_define(&blueprint, "ITEMS", "%d", blueprint.group_size);
    gpi_define(&blueprint, "LAST", "%d", (int)a->channels_last);
    if (kind == SLIDE_TO_Y)
        gpi_define(&blueprint, "STEPS", "%d", (int)gpi_ceil_div(depth, 16));
    return gpi_run_blueprint(&blueprint, a->parts * gpi_ceil_div(a->outputs, GROUP_OUTPUTS), a,
                             sizeof *a, GPI_CONV_TENSORS, arrays, 2);
}

/* Enough parts to fill the device once, if there are that many turns of `quads` to share out. */
static int64_t parts_for(const gpi_conv_pass *pass, const slide_arguments *a, int warps, int quads)
{
    int64_t groups = (int64_t)pass->context->device->info.compute_units * (WARPS_PER_UNIT / warps);

    return gpi_min(gpi_max(groups / gpi_ceil_div(a->outputs, GROUP_OUTPUTS), 1),
                   gpi_ceil_div(a->items, quads));
}

static gpa_array *forward(const gpi_conv_pass *pass, slide_arguments *a, gpa_array *x, gpa_array *y)
{
    gpa_auto gpa_array *w = gpi_conv_operand(pass, GPI_CONV_W, x->dtype, 1);

    if (!w)
        return NULL;
    a->w.offset = w->offset;
    a->parts = parts_for(pass, a, FORWARD_WARPS, FORWARD_WARPS * WARP / 4);
    gpa_status status =
        launch(SLIDE_TO_Y, FORWARD_WARPS, a, depth_of(&pass->problem), (gpa_array *[]){x, w, y});
    return status == GPA_OK ? gpa_retain(y) : NULL;
}

static gpa_array *to_weights(const gpi_conv_pass *pass, slide_arguments *a, gpa_array *x,
                             gpa_array *y)
{
    const gpi_conv_problem *p = &pass->problem;
    int64_t depth = depth_of(p), size = depth * p->outputs;
    int warps = (int)gpi_ceil_div(depth, WARP);
    gpi_geometry geometry;

    a->parts = gpi_min(parts_for(pass, a, warps, 4),
                       gpi_conv_pieces_in_scratch(p, size * gpi_itemsize(GPA_FLOAT32)));
    gpa_auto gpa_array *sums = gpa_empty(pass->context, GPA_FLOAT32, GPA_SHAPE(a->parts, size));
    if (!sums || launch(SLIDE_TO_W, warps, a, depth, (gpa_array *[]){x, y, sums}) != GPA_OK ||
        !gpa_replace(&sums, gpi_consume_cast(gpa_sum(sums, GPA_AXES(0), 0), p->dtype)))
        return NULL;
    gpi_conv_geometry(p, GPI_CONV_W, &geometry);
    return gpi_array_view(sums, &geometry);
}

gpa_array *gpi_conv_stem(const gpi_conv_pass *pass)
{
    const gpi_conv_problem *p = &pass->problem, whole = unpadded(p);

    gpa_auto gpa_array *x = gpi_conv_lengthened(pass, &whole);
    gpa_auto gpa_array *y = p->result == GPI_CONV_Y
                                ? gpi_conv_allocate(pass, GPI_CONV_Y, p->dtype)
                                : gpi_conv_operand(pass, GPI_CONV_Y, p->dtype, GPI_CONV_ALIGNMENT);
    if (!x || !y)
        return NULL;
    slide_arguments a = gpi_slide_arguments(&whole, x, y);
    a.items = y->size / p->outputs / 4;
    return p->result == GPI_CONV_Y ? forward(pass, &a, x, y) : to_weights(pass, &a, x, y);
}
