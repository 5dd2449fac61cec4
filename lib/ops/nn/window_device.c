/* Choosing and launching the form of kernels/window.h that suits a pass. */
#include "config.h"

#include "ops/nn/window.h"

#include "codegen/arguments.h"
#include "core/arith.h"
#include "kernels/embedded.h"
#include "ops/sort/launch.h"

#define VECTOR_BYTES 16

/* A window within these bounds is compiled in, which unrolls its loops and turns its divisions into
 * shifts. A network has few such windows. Larger ones, which follow the image, stay arguments. */
#define FIXED_ELEMENTS 27
#define FIXED_STEP 4

/* The most loads that one work item unrolls. */
#define UNROLLED_LOADS 64

/* Leaves room for a window's reach past an axis, and for the last group's spare items. */
#define NARROW_LIMIT (INT32_MAX / 4)

static bool is_fixed(const gpi_window *window, int64_t *loads)
{
    bool rescales = window->kind >= WINDOW_NEAREST, small = !(rescales && window->backward);

    *loads = 1;
    for (int i = 0; i < window->count && small; i++) {
        const window_numbers *axis = &window->axes[i];
        *loads *= window->backward ? gpi_ceil_div(gpi_window_span(axis), axis->stride) : axis->size;
        small = *loads <= FIXED_ELEMENTS && axis->size <= FIXED_ELEMENTS &&
                axis->stride <= FIXED_STEP && axis->dilation <= FIXED_STEP;
    }
    return small;
}

static bool needs_wide_indices(const gpi_window_pass *pass)
{
    bool wide = false;

    for (int i = 0; i < pass->count; i++)
        wide |= pass->arrays[i]->storage->size > NARROW_LIMIT;
    for (int i = 0; i < pass->window->count; i++) {
        const window_numbers *axis = &pass->window->axes[i];
        wide |= gpi_max(gpi_window_span(axis), axis->stride) > NARROW_LIMIT;
    }
    return wide;
}

/* The largest power of two, up to `most`, that divides `numbers` which have been or-ed together. */
static int common_factor(int64_t numbers, int64_t most)
{
    int factor = 1;

    while (2L * factor <= most && numbers % (2L * factor) == 0)
        factor *= 2;
    return factor;
}

static void define_type(gpi_blueprint *kernel, const char *macro, gpa_dtype dtype)
{
    gpi_define(kernel, macro, "%s", gpi_dtypes[dtype].type);
}

static void define_fixed(gpi_blueprint *kernel, const window_arguments *a)
{
    static const char *const macros[] = {"FIXED0", "FIXED1", "FIXED2"};

    for (int i = 0; i < WINDOW_AXES; i++)
        gpi_define(kernel, macros[i], "%d,%d,%d,%d", (int)a->axes[i].size, (int)a->axes[i].stride,
                   (int)a->axes[i].padding, (int)a->axes[i].dilation);
}

/* Sets the lengths over which the work items are numbered. */
static void set_grid(gpi_window_pass *pass, int lanes, int run, bool wide)
{
    window_arguments *a = &pass->arguments;

    for (int i = 0; i <= WINDOW_AXES; i++) {
        int64_t length = i == WINDOW_AXES         ? a->inner / lanes
                         : pass->window->backward ? a->axes[i].before
                                                  : a->axes[i].after;
        length /= i == WINDOW_AXES - 1 ? run : 1;
        a->grid[i] = (window_length){length, wide ? 0 : gpi_divisor_multiplier(length),
                                     gpi_ceil_log2(length)};
    }
    a->items = pass->arrays[2]->size / lanes / run;
}

gpa_status gpi_window_on_device(gpi_window_pass *pass)
{
    const gpi_window *window = pass->window;
    const gpa_array *source = pass->arrays[0], *result = pass->arrays[2];
    const gpa_context *context = gpi_context_of(source);
    window_arguments *a = &pass->arguments;
    int64_t loads, vector = VECTOR_BYTES / gpi_itemsize(result->dtype);
    bool fixed = is_fixed(window, &loads) && !context->serial, wide = needs_wide_indices(pass);

    /* Stores are vectors across the faster axes, or without any along the last one. A forward run
     * would spread a warp's loads over too many cache lines, unless the result is the larger. */
    int lanes = common_factor(a->inner | a->source_offset | a->choices_offset, vector), run = 1;
    int64_t length = result->shape[window->first + window->count - 1];
    if (fixed && a->inner == 1)
        run = common_factor(length, gpi_min(result->size > source->size ? vector : vector / 4,
                                            UNROLLED_LOADS / loads));
    int steps = fixed && lanes * run * loads <= FIXED_ELEMENTS ? 2 : 1;
    set_grid(pass, lanes, run, wide);

    gpi_blueprint kernel = gpi_blueprint_new(context, "window");
    gpi_include(&kernel, gpi_embedded_window_arguments_h);
    gpi_include(&kernel, gpi_embedded_window_access_h);
    gpi_include(&kernel, gpi_embedded_window_taps_h);
    gpi_include(&kernel, gpi_embedded_window_point_h);
    gpi_include(&kernel, gpi_embedded_window_h);
    define_type(&kernel, "T", gpi_dtypes[source->dtype].computed);
    define_type(&kernel, "SOURCE", source->dtype);
    define_type(&kernel, "RESULT", result->dtype);
    define_type(&kernel, "I", wide ? GPA_INT64 : GPA_INT32);
    if (pass->count == 3)
        define_type(&kernel, "CHOICE", pass->arrays[1]->dtype);
    gpi_define(&kernel, "KIND", "%d", window->kind);
    gpi_define(&kernel, "BACKWARD", "%d", window->backward);
    gpi_define(&kernel, "AXES", "%d", window->count);
    gpi_define(&kernel, "INNER", "%d", a->inner > 1);
    gpi_define(&kernel, "LANES", "%d", lanes);
    gpi_define(&kernel, "RUN", "%d", run);
    gpi_define(&kernel, "STEPS", "%d", steps);
    if (fixed)
        define_fixed(&kernel, a);
    return gpi_run_blueprint(&kernel, gpi_ceil_div(a->items, (int64_t)kernel.group_size * steps), a,
                             sizeof *a, pass->count, pass->arrays, pass->nread);
}
