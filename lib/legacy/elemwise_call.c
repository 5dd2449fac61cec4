/* Running elementwise kernels. */
#include "config.h"

#include "array.h"
#include "elemwise.h"

static const char operation[] = "GpuElemwise_call";

/* Finds the first output, whose shape is the call's, and the most axes that any array has. */
static int survey(const GpuElemwise *ge, void **args, const GpuArray **output, unsigned *nd)
{
    for (unsigned i = 0; i < ge->count; i++) {
        const gpi_ga_variable *v = &ge->variables[i];
        const GpuArray *a = args[i];
        if (!a || (!(v->flags & GE_SCALAR) && !a->data))
            return gpi_ga_fail(ge->ctx, GA_VALUE_ERROR, "%s: argument %u is NULL or cleared",
                               operation, i);
        if (v->flags & GE_SCALAR)
            continue;
        if (a->typecode != v->typecode && GpuArray_ITEMSIZE(a) != gpuarray_get_elsize(v->typecode))
            return gpi_ga_fail(ge->ctx, GA_VALUE_ERROR,
                               "%s: argument %u has the type code %d, not %d", operation, i,
                               a->typecode, v->typecode);
        *nd = a->nd > *nd ? a->nd : *nd;
        if (!*output && gpi_ga_is_written(v))
            *output = a;
    }
    return GA_NO_ERROR;
}

/* The length of an axis that is counted from the last, which is 1 before the first. */
static size_t length_from_end(const GpuArray *a, unsigned back)
{
    return back < a->nd ? a->dimensions[a->nd - 1 - back] : 1;
}

/* The gpa_ API always broadcasts, and here the caller has to ask. */
static int check_shape(const GpuElemwise *ge, unsigned number, const GpuArray *a,
                       const GpuArray *output, unsigned nd, int flags)
{
    bool repeats = flags & GE_BROADCAST && !gpi_ga_is_written(&ge->variables[number]);

    if (a->nd != nd && !(flags & GE_PADSHAPE))
        return gpi_ga_fail(ge->ctx, GA_VALUE_ERROR,
                           "%s: argument %u has %u dimensions, not %u, without GE_PADSHAPE",
                           operation, number, a->nd, nd);
    for (unsigned back = 0; back < nd; back++) {
        size_t length = length_from_end(a, back), wanted = length_from_end(output, back);
        if (length != wanted && !(repeats && length == 1))
            return gpi_ga_fail(ge->ctx, GA_VALUE_ERROR,
                               "%s: argument %u has length %zu along axis %u, not %zu", operation,
                               number, length, nd - 1 - back, wanted);
    }
    return GA_NO_ERROR;
}

static int piece_of(const GpuElemwise *ge, const gpi_ga_variable *v, const void *given, int piece,
                    unsigned nd, gpa_array **argument)
{
    size_t skipped = (size_t)piece * gpa_dtype_size(v->dtype);
    const GpuArray *a = given;

    if (v->flags & GE_SCALAR) {
        *argument = gpi_ga_scalar(v->dtype, (const char *)given + skipped);
        return *argument ? GA_NO_ERROR : gpi_ga_relay(ge->ctx, operation);
    }
    gpi_ga_layout layout = gpi_ga_layout_of(a);
    layout.offset += skipped;
    int err = gpi_ga_view(operation, a->data, v->dtype, layout, argument);
    for (unsigned axes = a->nd; err == GA_NO_ERROR && gpi_ga_is_written(v) && axes < nd; axes++)
        gpa_replace(argument, gpa_expand_dims(*argument, 0));
    return err;
}

/* Whether the array has the output's shape, and fills its buffer in C order. */
static bool fills_buffer(const GpuArray *a, const GpuArray *output, size_t size)
{
    bool fills = a->nd == output->nd && a->offset == 0;

    for (unsigned axis = a->nd; fills && axis-- > 0;)
        fills = a->dimensions[axis] == output->dimensions[axis] &&
                a->strides[axis] == (ssize_t)size &&
                !__builtin_mul_overflow(size, a->dimensions[axis], &size);
    return fills && size == a->data->size;
}

/* Most calls are on whole buffers, and can borrow their vectors in the place of new views. */
static bool borrow_vectors(const GpuElemwise *ge, void **args, const GpuArray *output,
                           gpa_array **arguments)
{
    for (unsigned i = 0; i < ge->count; i++) {
        const gpi_ga_variable *v = &ge->variables[i];
        const GpuArray *a = args[i];
        if (v->npieces > 1 ||
            (!(v->flags & GE_SCALAR) && (!fills_buffer(a, output, gpa_dtype_size(v->dtype)) ||
                                         !(arguments[i] = a->data->vectors[v->dtype]))))
            return false;
    }
    return true;
}

static int run_on_vectors(const GpuElemwise *ge, void **args, gpa_array **arguments)
{
    for (unsigned i = 0; i < ge->count; i++)
        if (ge->variables[i].flags & GE_SCALAR)
            arguments[i] = gpi_ga_scalar(ge->variables[i].dtype, args[i]);
    gpa_status status = gpa_kernel_map(ge->kernel, (int)ge->count, arguments, NULL);
    for (unsigned i = 0; i < ge->count; i++)
        if (ge->variables[i].flags & GE_SCALAR)
            gpa_release(arguments[i]);
    return gpi_ga_check(ge->ctx, operation, status);
}

int GpuElemwise_call(GpuElemwise *ge, void **args, int flags)
{
    gpa_array *arguments[GPA_MAX_PARAMETERS];
    const GpuArray *output = NULL;
    unsigned nd = 0;
    int count = 0;

    if (!ge || !args)
        return gpi_ga_fail_null(ge ? ge->ctx : NULL, operation,
                                ge ? "the list of arguments" : "the kernel");
    int err = survey(ge, args, &output, &nd);
    if (err == GA_NO_ERROR && output && borrow_vectors(ge, args, output, arguments))
        return run_on_vectors(ge, args, arguments);
    for (unsigned i = 0; i < ge->count && output && err == GA_NO_ERROR; i++) {
        const gpi_ga_variable *v = &ge->variables[i];
        if (!(v->flags & GE_SCALAR))
            err = check_shape(ge, i, args[i], output, nd, flags);
        for (int piece = 0; piece < v->npieces && err == GA_NO_ERROR; piece++)
            if (!(err = piece_of(ge, v, args[i], piece, nd, &arguments[count])))
                count++;
    }
    if (err == GA_NO_ERROR)
        err = gpi_ga_check(ge->ctx, operation, gpa_kernel_map(ge->kernel, count, arguments, NULL));
    while (count > 0)
        gpa_release(arguments[--count]);
    return err;
}
