/* Collectives on GpuArrays, which stand for their memory. */
#include "config.h"

#include "array.h"

#include <gpuarray/collectives.h>

static size_t count_of(const GpuArray *a)
{
    return gpi_ga_count(a->nd, a->dimensions);
}

/* `larger` is NULL, or whichever of the two has the other's elements for each rank. */
static int check_pair(const char *operation, const GpuArray *src, const GpuArray *dest,
                      const GpuArray *larger, gpucomm *comm)
{
    int ranks;

    int err = gpi_ga_check_dense(operation, src);
    if (err || (err = gpi_ga_check_dense(operation, dest)) ||
        (err = gpi_ga_check_target(operation, dest, GA_INVALID_ERROR)) ||
        (err = gpucomm_get_count(comm, &ranks)))
        return err;
    if (src->typecode != dest->typecode)
        return gpi_ga_fail(src->data->ctx, GA_VALUE_ERROR, "%s: the type codes %d and %d differ",
                           operation, src->typecode, dest->typecode);
    if (count_of(src) * (larger == dest ? ranks : 1) !=
            count_of(dest) * (larger == src ? ranks : 1) ||
        (larger && src == dest && ranks > 1))
        return gpi_ga_fail(
            src->data->ctx, GA_VALUE_ERROR,
            "%s: a source of %zu elements does not fit a target of %zu, with %d ranks", operation,
            count_of(src), count_of(dest), ranks);
    return GA_NO_ERROR;
}

int GpuArray_reduce_from(const GpuArray *src, int opcode, int root, gpucomm *comm)
{
    int err = gpi_ga_check_dense(__func__, src);
    return err ? err
               : gpucomm_reduce(src->data, src->offset, NULL, 0, count_of(src), src->typecode,
                                opcode, root, comm);
}

int GpuArray_reduce(const GpuArray *src, GpuArray *dest, int opcode, int root, gpucomm *comm)
{
    int rank;

    int err = gpucomm_get_rank(comm, &rank);
    if (err == GA_NO_ERROR && rank != root)
        return GpuArray_reduce_from(src, opcode, root, comm);
    if (err || (err = check_pair(__func__, src, dest, NULL, comm)))
        return err;
    return gpucomm_reduce(src->data, src->offset, dest->data, dest->offset, count_of(src),
                          src->typecode, opcode, root, comm);
}

int GpuArray_all_reduce(const GpuArray *src, GpuArray *dest, int opcode, gpucomm *comm)
{
    int err = check_pair(__func__, src, dest, NULL, comm);
    return err ? err
               : gpucomm_all_reduce(src->data, src->offset, dest->data, dest->offset, count_of(src),
                                    src->typecode, opcode, comm);
}

int GpuArray_reduce_scatter(const GpuArray *src, GpuArray *dest, int opcode, gpucomm *comm)
{
    int err = check_pair(__func__, src, dest, src, comm);
    return err ? err
               : gpucomm_reduce_scatter(src->data, src->offset, dest->data, dest->offset,
                                        count_of(dest), src->typecode, opcode, comm);
}

int GpuArray_broadcast(GpuArray *array, int root, gpucomm *comm)
{
    int rank;

    int err = gpi_ga_check_dense(__func__, array);
    if (err || (err = gpucomm_get_rank(comm, &rank)) ||
        (rank != root && (err = gpi_ga_check_target(__func__, array, GA_INVALID_ERROR))))
        return err;
    return gpucomm_broadcast(array->data, array->offset, count_of(array), array->typecode, root,
                             comm);
}

int GpuArray_all_gather(const GpuArray *src, GpuArray *dest, gpucomm *comm)
{
    int err = check_pair(__func__, src, dest, dest, comm);
    return err ? err
               : gpucomm_all_gather(src->data, src->offset, dest->data, dest->offset, count_of(src),
                                    src->typecode, comm);
}
