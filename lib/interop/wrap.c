#include "config.h"

#include "interop/wrap.h"

#include "array/create.h"
#include "array/shape.h"
#include "array/view.h"
#include "core/arith.h"
#include "interop/owner.h"

#include <inttypes.h>

/* The most that an offset, or the span of one axis, may be in bytes: more than any address space,
 * and little enough that their sum over all axes cannot overflow. */
#define MAX_REACH ((int64_t)1 << 57)

/* Where the elements lie: from `first` up to `end`, in bytes from `memory`. The geometry's offset
 * counts from there too. */
typedef struct extent {
    gpi_memory memory;
    int64_t first, end;
    gpi_geometry geometry;
} extent;

static gpa_status measure(const char *operation, const gpi_foreign *foreign, extent *e)
{
    int64_t item = gpi_itemsize(foreign->dtype);

    if (foreign->offset > MAX_REACH)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the offset %" PRIu64 " is too large", operation,
                        foreign->offset);
    e->first = (int64_t)foreign->offset;
    e->end = e->first + item;
    for (int axis = 0; axis < foreign->ndim; axis++) {
        int64_t *stride = &e->geometry.strides[axis], span;
        if (foreign->strides && foreign->shape[axis] > 1)
            *stride = foreign->strides[axis];
        if (__builtin_mul_overflow(*stride, (foreign->shape[axis] - 1) * item, &span) ||
            span > MAX_REACH || span < -MAX_REACH)
            return gpi_fail(GPA_ERROR_VALUE, "%s: the stride %" PRId64 " of axis %d is too large",
                            operation, *stride, axis);
        *(span < 0 ? &e->first : &e->end) += span;
    }
    return GPA_OK;
}

/* A cl_mem is aligned as it is. An address moves back to an aligned one before the first element;
 * nothing touches the bytes between. */
static gpa_status locate(const char *operation, const gpa_context *context,
                         const gpi_foreign *foreign, extent *e)
{
    bool is_address = context->backend->dialect != GPI_DIALECT_OPENCL;
    uintptr_t start = is_address ? (uintptr_t)foreign->memory : 0;
    int64_t item = gpi_itemsize(foreign->dtype), shift = 0;

    if (!foreign->memory)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the memory is NULL", operation);
    if ((start + foreign->offset) % (uint64_t)item != 0)
        return gpi_fail(GPA_ERROR_VALUE, "%s: the elements are not aligned to the %d bytes of %s",
                        operation, (int)item, gpi_dtypes[foreign->dtype].name);
    if (e->first < 0 && (uint64_t)-e->first > start)
        return gpi_fail(GPA_ERROR_VALUE,
                        "%s: the strides reach %" PRId64 " bytes before the memory", operation,
                        -e->first);
    if (is_address)
        shift = e->first - (int64_t)((start + (uint64_t)e->first) % GPI_MEMORY_ALIGNMENT);
    e->memory = (gpi_memory)((uintptr_t)foreign->memory + (uintptr_t)shift);
    e->first -= shift;
    e->end -= shift;
    e->geometry.offset = ((int64_t)foreign->offset - shift) / item;
    return GPA_OK;
}

static gpa_array *import(const char *operation, gpa_context *context, const gpi_foreign *foreign,
                         gpi_owner *owner, extent *e)
{
    const gpi_interop *interop = gpi_interop_of(context);

    if (measure(operation, foreign, e) || locate(operation, context, foreign, e))
        return NULL;
    bool writable = !gpi_may_overlap(&e->geometry);
    if (interop->inspect &&
        gpi_named(operation, interop->inspect(gpi_endpoint_of(context), e->memory, (size_t)e->first,
                                              (size_t)e->end, &writable)))
        return NULL;
    if (!(foreign->flags & GPA_SHARE_NO_WAIT) && gpi_owner_add_user(owner, context))
        return NULL;

    int64_t size = e->end / gpi_itemsize(foreign->dtype);
    gpa_array *x = gpi_array_new(
        gpi_storage_import(context, foreign->dtype, size, e->memory, owner), &e->geometry);
    if (!x)
        return NULL;
    x->writable = writable;
    if (context->backend->dialect != GPI_DIALECT_OPENCL)
        x->storage->first = (int)e->first / gpi_itemsize(foreign->dtype);
    return x;
}

gpa_array *gpi_wrap(const char *operation, gpa_context *context, const gpi_foreign *foreign)
{
    extent e;

    if (gpi_check_new(operation, context, foreign->dtype, foreign->ndim, foreign->shape) ||
        gpi_context_check(context))
        return NULL;
    gpa_auto gpi_owner *owner = gpi_owner_new(foreign->pinned_for);
    if (!owner)
        return NULL;
    gpi_dense_geometry(&e.geometry, foreign->ndim, foreign->shape, NULL);

    gpa_array *x = gpi_product(foreign->ndim, foreign->shape) == 0
                       ? gpi_allocate(context, foreign->dtype, &e.geometry)
                       : import(operation, context, foreign, owner, &e);
    if (!x)
        return NULL;
    x->writable &= !(foreign->flags & GPA_SHARE_READ_ONLY);
    owner->release = foreign->release;
    owner->argument = foreign->owner;
    return x;
}

gpa_array *gpa_wrap_memory(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape,
                           const int64_t *strides, void *memory, size_t offset, unsigned flags,
                           gpa_release_function *release, void *owner)
{
    const char *pinned_for = flags & GPA_SHARE_PINNED ? "cuda" : NULL;

    if (gpi_check_usable("wrap_memory", context) ||
        gpi_check_flags("wrap_memory", flags,
                        GPA_SHARE_READ_ONLY | GPA_SHARE_NO_WAIT | GPA_SHARE_PINNED))
        return NULL;
    if (pinned_for && !gpi_on_host(context))
        return GPI_FAIL_NULL(GPA_ERROR_VALUE,
                             "wrap_memory: pinned memory is host memory; wrap it on cpu, not %s",
                             context->device->info.name);
    return gpi_wrap("wrap_memory", context,
                    &(gpi_foreign){dtype, ndim, shape, strides, memory, offset, flags, pinned_for,
                                   release, owner});
}

gpa_array *gpa_wrap_buffer(gpa_context *context, void *buffer, unsigned flags)
{
    size_t bytes;

    if (gpi_check_usable("wrap_buffer", context) ||
        gpi_check_flags("wrap_buffer", flags, GPA_SHARE_READ_ONLY | GPA_SHARE_NO_WAIT))
        return NULL;
    const gpi_interop *interop = gpi_interop_of(context);
    if (!interop->retain_buffer)
        return GPI_FAIL_NULL(GPA_ERROR_UNSUPPORTED,
                             "wrap_buffer: only OpenCL has buffers, and the device is %s; use "
                             "gpa_wrap_memory",
                             context->device->info.name);
    if (!buffer)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE, "wrap_buffer: the buffer is NULL");
    if (gpi_named("wrap_buffer", interop->retain_buffer(buffer, &bytes)))
        return NULL;

    gpa_array *x = gpi_wrap("wrap_buffer", context,
                            &(gpi_foreign){GPA_UINT8, GPA_SHAPE((int64_t)bytes), NULL, buffer, 0,
                                           flags, NULL, interop->release_buffer, buffer});
    if (!x)
        interop->release_buffer(buffer);
    return x;
}
