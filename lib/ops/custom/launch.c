/* Launching whole and native kernels. */
#include "config.h"

#include "core/arith.h"
#include "ops/custom/build.h"
#include "ops/custom/call.h"
#include "ops/custom/whole.h"

#include <inttypes.h>

/* What every CUDA driver takes for all of a kernel's parameters. */
#define MOST_BYTES 4096

typedef union argument {
    gpi_constant value;
    gpi_memory memory;
} argument;

int64_t gpa_kernel_limit(const gpa_kernel *kernel, gpa_limit limit)
{
    if (gpi_check_custom("kernel_limit", kernel, GPI_CUSTOM_WHOLE))
        return -1;

    const gpi_kernel_limits *l = &kernel->limits;
    const int64_t limits[] = {l->groups[0],     l->groups[1],      l->groups[2],
                              l->group_size[0], l->group_size[1],  l->group_size[2],
                              l->group_items,   l->group_multiple, l->local_bytes};
    if ((unsigned)limit < (unsigned)GPI_COUNT(limits))
        return limits[limit];
    gpi_fail(GPA_ERROR_VALUE, "kernel_limit: there is no limit %d", (int)limit);
    return -1;
}

static gpa_status check_range(const gpa_kernel *kernel, const char *what, int dim, int64_t value,
                              int64_t least, int64_t most)
{
    static const char *const along[] = {"", " along x", " along y", " along z"};

    if (value >= least && value <= most)
        return GPA_OK;
    return gpi_fail(GPA_ERROR_VALUE,
                    "%s: %s%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64,
                    kernel->is.name, what, along[dim + 1], least, most, value);
}

static gpa_status read_grid(const gpa_kernel *kernel, const gpa_grid *grid, gpi_general_launch *l)
{
    const gpi_kernel_limits *most = &kernel->limits;
    bool opencl = kernel->context->backend->dialect == GPI_DIALECT_OPENCL,
         takes_local = gpi_takes_local(kernel);
    int64_t items = 1;

    if (!grid)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the grid is NULL", kernel->is.name);
    if (gpi_check_flags(kernel->is.name, grid->flags, 0) ||
        check_range(kernel, "the grid's dimensions", -1, grid->ndim, 1, 3))
        return GPA_ERROR_VALUE;
    for (int dim = 0; dim < 3; dim++) {
        int64_t groups = dim < grid->ndim ? grid->groups[dim] : 1,
                size = dim < grid->ndim ? grid->group_size[dim] : 1;
        if (check_range(kernel, "the groups", dim, groups, 0, most->groups[dim]) ||
            check_range(kernel, "the group size", dim, size, 1, most->group_size[dim]))
            return GPA_ERROR_VALUE;
        l->groups[dim] = groups;
        l->group_size[dim] = (int)size;
        items *= size;
    }
    if (check_range(kernel, "the work items in a group", -1, items, 1, most->group_items) ||
        check_range(kernel, "the bytes of local memory", -1, grid->local_bytes, 0,
                    most->local_bytes))
        return GPA_ERROR_VALUE;

    /* Only native CUDA reaches local memory without a parameter. OpenCL cannot pass none of it. */
    if (grid->local_bytes > 0 && !takes_local && (opencl || kernel->is.kind == GPI_CUSTOM_WHOLE))
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: has no parameter for the grid's %" PRId64 " bytes of local memory",
                        kernel->is.name, grid->local_bytes);
    l->local_bytes = (int)gpi_max(grid->local_bytes, opencl && takes_local);
    return GPA_OK;
}

/* A cl_mem cannot point into its buffer. */
static bool needs_copy(const gpa_kernel *kernel, const gpa_array *x)
{
    bool starts_buffer = kernel->is.kind == GPI_CUSTOM_NATIVE &&
                         kernel->context->backend->dialect == GPI_DIALECT_OPENCL;
    return x->size > 0 && (!gpa_is_contiguous(x) || (starts_buffer && x->offset != 0));
}

/* The arguments that are passed as bytes. The spare half is for a CUDA function that reads more of
 * one than it was given. */
typedef struct passed_bytes {
    size_t used;
    char data[2 * MOST_BYTES];
} passed_bytes;

static gpa_status fetch_bytes(const gpi_call *call, int number, passed_bytes *all, void **value,
                              size_t *size)
{
    gpa_array *x = call->used[number];

    *value = all->data + all->used;
    *size = (size_t)(x->size * gpi_itemsize(x->dtype));
    if (*size > MOST_BYTES - all->used)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the arguments up to number %d take over %d bytes",
                        call->kernel->is.name, number, MOST_BYTES);
    all->used += *size;
    return gpa_to_host(x, *value, *size);
}

static gpa_status start(const gpi_call *call, gpi_general_launch l)
{
    const gpa_kernel *kernel = call->kernel;
    argument arguments[2 * GPA_MAX_PARAMETERS];
    void *values[2 * GPA_MAX_PARAMETERS];
    size_t sizes[2 * GPA_MAX_PARAMETERS];
    passed_bytes bytes;

    bytes.used = 0;
    for (int i = 0; i < 2 * kernel->is.count; i++)
        values[i] = &arguments[i];
    for (int i = 0; i < kernel->is.count; i++) {
        const gpa_array *x = call->used[i];
        bool native = kernel->is.kind == GPI_CUSTOM_NATIVE;
        if (kernel->parameters[i].kind == GPA_PARAMETER_BYTES) {
            if (fetch_bytes(call, i, &bytes, &values[l.count], &sizes[l.count]))
                return gpa_error_status();
            l.count++;
        } else if (x && !x->storage) {
            arguments[l.count].value = gpi_call_scalar(call, i);
            sizes[l.count++] = (size_t)gpi_itemsize(kernel->parameters[i].dtype);
        } else if (x) {
            int64_t skipped = native ? x->offset * gpi_itemsize(x->dtype) : 0;
            arguments[l.count].memory =
                (gpi_memory)((uintptr_t)call->memory[i] + (uintptr_t)skipped);
            sizes[l.count++] = sizeof(gpi_memory);
        }
        if (x && x->storage && !native) {
            arguments[l.count].value.i = x->offset;
            sizes[l.count++] = sizeof x->offset;
        }
    }
    l.values = values;
    l.sizes = sizes;

    gpi_program program = gpi_whole_program(kernel);
    return gpi_custom_explain(
        &program, gpi_program_run(kernel->context, &program, &(gpi_launch){.general = &l}));
}

static gpa_status run(gpi_call *call, const gpi_general_launch *l)
{
    gpa_status status = GPA_OK;

    if (l->groups[0] == 0 || l->groups[1] == 0 || l->groups[2] == 0)
        return GPA_OK;
    for (int i = 0; i < call->kernel->is.count && status == GPA_OK; i++)
        if (gpi_call_has_array(call, i) && needs_copy(call->kernel, call->used[i]))
            status = gpi_call_copy(call, i);
    if (status == GPA_OK)
        status = gpi_call_borrow(call, NULL);
    return status == GPA_OK ? start(call, *l) : status;
}

gpa_status gpa_kernel_launch(gpa_kernel *kernel, const gpa_grid *grid, int count,
                             gpa_array *const *arguments)
{
    gpi_general_launch l = {.count = 0};
    gpi_call call;

    gpa_status status = gpi_check_custom("kernel_launch", kernel, GPI_CUSTOM_WHOLE);
    if (status == GPA_OK)
        status = read_grid(kernel, grid, &l);
    if (status == GPA_OK)
        status = gpi_call_begin(&call, kernel, count, arguments, false);
    return status == GPA_OK ? gpi_call_end(&call, run(&call, &l), NULL) : status;
}
