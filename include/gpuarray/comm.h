/* Communicators: collectives and messages between the ranks of a group.
 *
 * Each rank has a context of its own. Arrays on CUDA move through NCCL, in the order of the
 * context's stream: a call waits until its peers have made theirs, but not for the GPU. Arrays on
 * other devices have moved when the call returns. All dtypes and all views will do.
 *
 * Every rank must make the same collectives in the same order, with the same dtype, shape,
 * reduction and root. That is checked before anything moves. A peer that disagrees, has left, or
 * does not answer within the time limit gives GPA_ERROR_PEER and breaks the communicator: its later
 * calls fail too, and so do its peers'. A bad argument fails on this rank alone, and breaks
 * nothing.
 *
 * If work that is already on a CUDA stream cannot finish, it is cancelled and its results are
 * undefined. Reading from that context or waiting for it then gives GPA_ERROR_PEER, at least once,
 * and until the communicator has been released.
 *
 * A function without `_into` returns a new array in C order. One with it writes to `target`, which
 * has exactly the result's dtype and shape, and may overlap `x`. */
#ifndef GPUARRAY_COMM_H
#define GPUARRAY_COMM_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** One rank's place in a group. It is a handle: gpa_release() waits for its work, and leaves the
 *  group. Calls from several threads take turns. It is of no use after a fork. */
typedef struct gpa_comm gpa_comm;

/** Where the ranks of a new group meet, as plain bytes. Whoever has them can join. */
typedef struct gpa_comm_id {
    unsigned char bytes[128];
} gpa_comm_id;

/** How the ranks' elements combine. The dtype stays: integers wrap, and for bools a sum is "or" and
 *  a product "and". As in gpa_sum() and gpa_max(), 16-bit floats accumulate in float32 and NaN
 *  spreads. */
typedef enum gpa_comm_op {
    GPA_COMM_SUM = 0,
    GPA_COMM_PROD = 1,
    GPA_COMM_MAX = 2,
    GPA_COMM_MIN = 3
} gpa_comm_op;

/* Every rank of a group makes the same one of the next three calls, and waits there for the others.
 * Either all of their contexts are on CUDA, each on a GPU of its own, or none is. `timeout` limits
 * every wait for a peer, in seconds: 0 stands for $GPUARRAY_COMM_TIMEOUT, or 600 if that is unset,
 * and INFINITY for no limit. A module that is needed but unusable is GPA_ERROR_UNSUPPORTED. */

/** The processes that `mpirun` or another launcher started together. It initializes MPI, and
 *  finalizes it at exit, unless the program has initialized it. With neither MPI running nor a
 *  launcher, the group is this process alone, and needs no module. */
GPA_API GPA_MUST_USE gpa_comm *gpa_comm_world(gpa_context *context, double timeout);

/** The ranks of the caller's MPI intracommunicator, given as `MPI_Comm_c2f(communicator)`. It works
 *  on a duplicate, so the caller may go on using its own, or free it. */
GPA_API GPA_MUST_USE gpa_comm *gpa_comm_from_mpi(gpa_context *context, int64_t handle,
                                                 double timeout);

/** Joins as number `rank` of the `size` processes or threads that have `id`. It needs no MPI. */
GPA_API GPA_MUST_USE gpa_comm *gpa_comm_from_id(gpa_context *context, const gpa_comm_id *id,
                                                int size, int rank, double timeout);

/** Fills `*id`, which serves for one group. The calling process need not be a rank, but listens on
 *  a TCP port, and must live, until all have joined. $GPUARRAY_COMM_INTERFACE chooses the network
 *  interface. */
GPA_API gpa_status gpa_comm_id_new(gpa_comm_id *id);

/** This process's number among those that the launcher started on this machine, by which to choose
 *  a GPU; 0 without a launcher. */
GPA_API int gpa_comm_local_rank(void);

/** This rank's number, from 0, and how many there are. Both fail with -1. */
GPA_API int gpa_comm_rank(const gpa_comm *comm);
GPA_API int gpa_comm_size(const gpa_comm *comm);

/** The context of the communicator's arrays, borrowed; NULL for NULL. */
GPA_API gpa_context *gpa_comm_context(const gpa_comm *comm);

/** What carries the elements: "nccl", "mpi", "tcp", or "none" for a process alone; NULL for
 *  NULL. */
GPA_API const char *gpa_comm_transport(const gpa_comm *comm);

/** Changes this rank's time limit. `timeout` is as for gpa_comm_world(). */
GPA_API gpa_status gpa_comm_set_timeout(gpa_comm *comm, double timeout);

/** Breaks the communicator and cancels its work, so that neither another thread nor a peer goes on
 *  waiting for it. It must still be released. NULL is ignored. */
GPA_API void gpa_comm_abort(gpa_comm *comm);

/** Returns once every rank has made this call, and has finished the work that it had started. */
GPA_API gpa_status gpa_comm_barrier(gpa_comm *comm);

/** The ranks' arrays combined element by element, on every rank. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_all_reduce(gpa_comm *comm, gpa_array *x, gpa_comm_op op);
GPA_API gpa_status gpa_comm_all_reduce_into(gpa_comm *comm, gpa_array *x, gpa_comm_op op,
                                            gpa_array *target);

/** The same on `root` alone. Other ranks get an array of shape (0,), and their `target` is ignored
 *  and may be NULL. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_reduce(gpa_comm *comm, gpa_array *x, gpa_comm_op op,
                                                int root);
GPA_API gpa_status gpa_comm_reduce_into(gpa_comm *comm, gpa_array *x, gpa_comm_op op, int root,
                                        gpa_array *target);

/** The `x` of `root`, on every rank. On other ranks `x` is ignored and may be NULL. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_broadcast(gpa_comm *comm, gpa_array *x, int root);
GPA_API gpa_status gpa_comm_broadcast_into(gpa_comm *comm, gpa_array *x, int root,
                                           gpa_array *target);

/** The ranks' arrays stacked along a new first axis, on every rank. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_all_gather(gpa_comm *comm, gpa_array *x);
GPA_API gpa_status gpa_comm_all_gather_into(gpa_comm *comm, gpa_array *x, gpa_array *target);

/** On rank `r`, every rank's `x[r]` combined. The first axis of `x` has the length of the group. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_reduce_scatter(gpa_comm *comm, gpa_array *x,
                                                        gpa_comm_op op);
GPA_API gpa_status gpa_comm_reduce_scatter_into(gpa_comm *comm, gpa_array *x, gpa_comm_op op,
                                                gpa_array *target);

/** Sends `x` to another rank, and waits until that asks for it. */
GPA_API gpa_status gpa_comm_send(gpa_comm *comm, gpa_array *x, int to);

/** The next array that another rank sends to this one. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_receive(gpa_comm *comm, int from);
GPA_API gpa_status gpa_comm_receive_into(gpa_comm *comm, int from, gpa_array *target);

/** Sends and receives at once, so that a ring of ranks cannot deadlock. If `to` and `from` are one
 *  rank, that must make this call too; it may be this rank itself. */
GPA_API GPA_MUST_USE gpa_array *gpa_comm_send_receive(gpa_comm *comm, gpa_array *x, int to,
                                                      int from);
GPA_API gpa_status gpa_comm_send_receive_into(gpa_comm *comm, gpa_array *x, int to, int from,
                                              gpa_array *target);

GPA_END_DECLS

#endif
