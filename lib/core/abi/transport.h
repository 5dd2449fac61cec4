/* What carries bytes between the ranks of a group: MPI, NCCL, or the library's own sockets. */
#ifndef GPI_CORE_ABI_TRANSPORT_H
#define GPI_CORE_ABI_TRANSPORT_H

#include "core/module_abi.h"

#include <gpuarray/comm.h>

#define GPI_COMM_OP_COUNT 4

/* One rank's connections to the others. */
typedef struct gpi_channel gpi_channel;

/* A transport that is waiting calls `wait` between its looks. That pauses briefly, and fails once
 * it is time to give up. */
typedef struct gpi_patience {
    gpa_status (*wait)(struct gpi_patience *self);
} gpi_patience;

/* At least one byte, to or from another rank. */
typedef struct gpi_message {
    int peer;
    bool sending;
    void *data;
    size_t bytes;
    bool done; /* Set by a transport of host memory, even if other messages fail. */
} gpi_message;

typedef enum gpi_pattern {
    GPI_ALL_REDUCE,
    GPI_REDUCE_TO_ROOT,
    GPI_REDUCE_SCATTER,
    GPI_BROADCAST,
    GPI_ALL_GATHER
} gpi_pattern;

/* A rank that gives nothing has no `from`, and one that gets nothing has no `to`. They are the same
 * address or do not overlap, and are never the same in a scatter or a gather. */
typedef struct gpi_collective {
    gpi_pattern pattern;
    gpa_dtype dtype; /* GPA_UINT8 unless it reduces. */
    gpa_comm_op op;
    int root;
    int64_t count; /* At least 1. In a scatter or a gather, that of one rank's share. */
    void *from, *to;
} gpi_collective;

/* The MPI communicators that have no handle before MPI starts. */
enum {
    GPI_MPI_WORLD = -1,
    GPI_MPI_SELF = -2
};

typedef struct gpi_membership {
    gpi_channel *channel;
    int rank, size;
} gpi_membership;

/* A failure that is a peer's doing is GPA_ERROR_PEER. After any, a channel is only abandoned and
 * closed. NCCL takes device addresses, and returns once the work is on the stream. */
typedef struct gpi_transport {
    const char *name;
    /* A call that failed may yet touch the memory that it was given, at any later time. */
    bool strands_memory;

    /* Moves all the messages at once: at most one each way for each peer. */
    gpa_status (*exchange)(gpi_channel *channel, int count, gpi_message *messages,
                           gpi_patience *patience);

    /* May be NULL. It takes counts up to `max_count`, and reduces the dtypes whose bit is set for
     * the operation: those for which the result is the one that comm.h promises. */
    gpa_status (*collect)(gpi_channel *channel, const gpi_collective *job, gpi_patience *patience);
    int64_t max_count;
    unsigned reduces[GPI_COMM_OP_COUNT];

    /* Any thread may call these two, during other calls. `health` fails if a peer is known to have
     * failed. `abandon` cancels what it can, and lets the peers find out; it may be repeated. */
    gpa_status (*health)(gpi_channel *channel);
    void (*abandon)(gpi_channel *channel, const char *reason);

    /* Nothing of the channel's is left on the stream. */
    void (*close)(gpi_channel *channel, gpi_patience *patience);

    /* MPI alone has these. `adopt` takes a Fortran handle or one of GPI_MPI_, for which it starts
     * MPI if it must; `launched` says whether a launcher started this process. */
    bool (*running)(void);
    gpa_status (*adopt)(int64_t handle, bool launched, gpi_patience *patience,
                        gpi_membership *membership);

    /* NCCL alone has these. `join` sets the membership's channel. */
    gpa_status (*new_id)(const gpi_native *native, gpa_comm_id *id);
    gpa_status (*join)(const gpi_native *native, const gpa_comm_id *id, gpi_patience *patience,
                       gpi_membership *membership);
} gpi_transport;

#endif
