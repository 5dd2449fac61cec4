/* Communicators, and collectives on buffers. */
#include "config.h"

#include "buffer.h"
#include "types.h"

#include <gpuarray/buffer_collectives.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(gpucommCliqueId) == sizeof(gpa_comm_id), "the one holds the other");
_Static_assert(GA_SUM == (int)GPA_COMM_SUM && GA_PROD == (int)GPA_COMM_PROD &&
                   GA_MAX == (int)GPA_COMM_MAX && GA_MIN == (int)GPA_COMM_MIN,
               "the two APIs number reductions alike");

struct _gpucomm {
    gpucontext *ctx;
    gpa_comm *comm;
};

int gpucomm_gen_clique_id(gpucontext *ctx, gpucommCliqueId *comm_id)
{
    gpa_comm_id id;

    if (!comm_id)
        return gpi_ga_fail_null(ctx, __func__, "the output");
    if (gpa_comm_id_new(&id))
        return gpi_ga_relay(ctx, __func__);
    memcpy(comm_id, &id, sizeof id);
    return GA_NO_ERROR;
}

int gpucomm_new(gpucomm **comm, gpucontext *ctx, gpucommCliqueId comm_id, int ndev, int rank)
{
    gpa_comm_id id;

    if (!comm || !ctx)
        return gpi_ga_fail_null(ctx, __func__, ctx ? "the output" : "the context");
    *comm = NULL;
    memcpy(&id, &comm_id, sizeof id);
    gpa_auto gpa_comm *joined = gpa_comm_from_id(ctx->context, &id, ndev, rank, 0);
    if (!joined)
        return gpi_ga_relay(ctx, __func__);
    if (!(*comm = malloc(sizeof **comm)))
        return gpi_ga_fail_memory(ctx, __func__);
    **comm = (gpucomm){gpi_ga_retain_context(ctx), gpa_retain(joined)};
    return GA_NO_ERROR;
}

void gpucomm_free(gpucomm *comm)
{
    if (!comm)
        return;
    gpa_release(comm->comm);
    gpucontext_deref(comm->ctx);
    free(comm);
}

gpucontext *gpucomm_context(gpucomm *comm)
{
    return comm ? comm->ctx : NULL;
}

static int ask(const char *operation, gpucomm *comm, int (*question)(const gpa_comm *), int *answer)
{
    if (!comm || !answer)
        return gpi_ga_fail_null(gpucomm_context(comm), operation,
                                comm ? "the output" : "the communicator");
    *answer = question(comm->comm);
    return GA_NO_ERROR;
}

int gpucomm_get_count(gpucomm *comm, int *devcount)
{
    return ask(__func__, comm, gpa_comm_size, devcount);
}

int gpucomm_get_rank(gpucomm *comm, int *rank)
{
    return ask(__func__, comm, gpa_comm_rank, rank);
}

/* `count` elements, or if `for_each_rank`, a row of them for each rank. */
static int operand(const char *operation, gpucomm *comm, gpudata *buffer, size_t offset,
                   size_t count, int typecode, bool for_each_rank, gpa_array **view)
{
    gpa_dtype dtype = gpi_ga_dtype(typecode);

    if (!comm || !buffer)
        return gpi_ga_fail_null(gpucomm_context(comm), operation,
                                comm ? "a buffer" : "the communicator");
    if (dtype == GPA_NO_DTYPE)
        return gpi_ga_fail(comm->ctx, GA_INVALID_ERROR, "%s: cannot carry the type code %d",
                           operation, typecode);
    if (buffer->ctx != comm->ctx)
        return gpi_ga_fail(comm->ctx, GA_VALUE_ERROR, "%s: a buffer is in another context",
                           operation);
    if (count > SSIZE_MAX / gpa_dtype_size(dtype))
        return gpi_ga_fail(comm->ctx, GA_XLARGE_ERROR, "%s: %zu elements are too many", operation,
                           count);

    size_t shape[] = {(size_t)gpa_comm_size(comm->comm), count};
    ssize_t strides[] = {(ssize_t)(count * gpa_dtype_size(dtype)), (ssize_t)gpa_dtype_size(dtype)};
    return for_each_rank ? gpi_ga_view(operation, buffer, dtype,
                                       (gpi_ga_layout){offset, 2, shape, strides}, view)
                         : gpi_ga_vector(operation, buffer, dtype, offset, count, view);
}

static int check_opcode(const char *operation, gpucomm *comm, int opcode)
{
    return opcode >= GA_SUM && opcode <= GA_MIN
               ? GA_NO_ERROR
               : gpi_ga_fail(gpucomm_context(comm), GA_INVALID_ERROR,
                             "%s: there is no reduction %d", operation, opcode);
}

int gpucomm_reduce(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest, size_t count,
                   int typecode, int opcode, int root, gpucomm *comm)
{
    gpa_auto gpa_array *x = NULL, *target = NULL;

    int err = check_opcode(__func__, comm, opcode);
    if (err || (err = operand(__func__, comm, src, offsrc, count, typecode, false, &x)))
        return err;
    if (gpa_comm_rank(comm->comm) == root &&
        (err = operand(__func__, comm, dest, offdest, count, typecode, false, &target)))
        return err;
    return gpi_ga_check(comm->ctx, __func__,
                        gpa_comm_reduce_into(comm->comm, x, opcode, root, target));
}

static int reduce_for_all(const char *operation, gpudata *src, size_t offsrc, gpudata *dest,
                          size_t offdest, size_t count, int typecode, int opcode, gpucomm *comm,
                          bool scatters)
{
    gpa_auto gpa_array *x = NULL, *target = NULL;

    int err = check_opcode(operation, comm, opcode);
    if (err || (err = operand(operation, comm, src, offsrc, count, typecode, scatters, &x)) ||
        (err = operand(operation, comm, dest, offdest, count, typecode, false, &target)))
        return err;
    return gpi_ga_check(comm->ctx, operation,
                        scatters ? gpa_comm_reduce_scatter_into(comm->comm, x, opcode, target)
                                 : gpa_comm_all_reduce_into(comm->comm, x, opcode, target));
}

int gpucomm_all_reduce(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest, size_t count,
                       int typecode, int opcode, gpucomm *comm)
{
    return reduce_for_all(__func__, src, offsrc, dest, offdest, count, typecode, opcode, comm,
                          false);
}

int gpucomm_reduce_scatter(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest, size_t count,
                           int typecode, int opcode, gpucomm *comm)
{
    return reduce_for_all(__func__, src, offsrc, dest, offdest, count, typecode, opcode, comm,
                          true);
}

int gpucomm_broadcast(gpudata *array, size_t offset, size_t count, int typecode, int root,
                      gpucomm *comm)
{
    gpa_auto gpa_array *x = NULL;

    int err = operand(__func__, comm, array, offset, count, typecode, false, &x);
    return err ? err
               : gpi_ga_check(comm->ctx, __func__, gpa_comm_broadcast_into(comm->comm, x, root, x));
}

int gpucomm_all_gather(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest, size_t count,
                       int typecode, gpucomm *comm)
{
    gpa_auto gpa_array *x = NULL, *target = NULL;

    int err = operand(__func__, comm, src, offsrc, count, typecode, false, &x);
    if (err || (err = operand(__func__, comm, dest, offdest, count, typecode, true, &target)))
        return err;
    return gpi_ga_check(comm->ctx, __func__, gpa_comm_all_gather_into(comm->comm, x, target));
}
