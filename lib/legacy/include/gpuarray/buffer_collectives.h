/* The 0.7 API: communicators, and collectives on buffers.
 *
 * Every rank makes the same calls in the same order. Offsets count bytes, and `count` elements. A
 * failure of a peer or of the transport is GA_COMM_ERROR. */
#ifndef GPUARRAY_BUFFER_COLLECTIVES_H
#define GPUARRAY_BUFFER_COLLECTIVES_H

#include <gpuarray/buffer.h>
#include <gpuarray/config.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct _gpucomm gpucomm;

enum gpucomm_reduce_ops {
    GA_SUM = 0,
    GA_PROD = 1,
    GA_MAX = 2,
    GA_MIN = 3
};

#define GA_COMM_ID_BYTES 128

/** Names a group of ranks. It is plain bytes, for one rank to send to the others. */
typedef struct _gpucommCliqueId {
    char internal[GA_COMM_ID_BYTES];
} gpucommCliqueId;

/** Makes a name for one group, as gpa_comm_id_new() does. `ctx` is only for the message. */
GPUARRAY_PUBLIC int gpucomm_gen_clique_id(gpucontext *ctx, gpucommCliqueId *comm_id);

/** Joins a group of `ndev` ranks, and waits for the others. Release it with gpucomm_free(). */
GPUARRAY_PUBLIC int gpucomm_new(gpucomm **comm, gpucontext *ctx, gpucommCliqueId comm_id, int ndev,
                                int rank);
GPUARRAY_PUBLIC void gpucomm_free(gpucomm *comm);

/** gpucontext_error(). */
GPUARRAY_PUBLIC const char *gpucomm_error(gpucontext *ctx);

/** What gpucomm_new() was given. The context is borrowed. */
GPUARRAY_PUBLIC gpucontext *gpucomm_context(gpucomm *comm);
GPUARRAY_PUBLIC int gpucomm_get_count(gpucomm *comm, int *devcount);
GPUARRAY_PUBLIC int gpucomm_get_rank(gpucomm *comm, int *rank);

/** Combines every rank's `src` into the `dest` of `root`. The others' may be NULL. */
GPUARRAY_PUBLIC int gpucomm_reduce(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest,
                                   size_t count, int typecode, int opcode, int root, gpucomm *comm);

/** Combines them into every rank's `dest`. */
GPUARRAY_PUBLIC int gpucomm_all_reduce(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest,
                                       size_t count, int typecode, int opcode, gpucomm *comm);

/** Combines them, and gives each rank its `count` elements of the result. */
GPUARRAY_PUBLIC int gpucomm_reduce_scatter(gpudata *src, size_t offsrc, gpudata *dest,
                                           size_t offdest, size_t count, int typecode, int opcode,
                                           gpucomm *comm);

/** Copies the elements of `root` to every other rank. */
GPUARRAY_PUBLIC int gpucomm_broadcast(gpudata *array, size_t offset, size_t count, int typecode,
                                      int root, gpucomm *comm);

/** Gives every rank the `count` elements of each, one rank after another. */
GPUARRAY_PUBLIC int gpucomm_all_gather(gpudata *src, size_t offsrc, gpudata *dest, size_t offdest,
                                       size_t count, int typecode, gpucomm *comm);

#ifdef __cplusplus
}
#endif

#endif
