/* A communicator's state.
 *
 * Before each operation its ranks tell each other what they are about to do, over the `control`
 * line, which carries host memory. The elements then go over the `data` line: NCCL on CUDA, and the
 * control line itself elsewhere. So nothing that could hang reaches a vendor library. */
#ifndef GPI_OPS_COMM_COMM_H
#define GPI_OPS_COMM_COMM_H

#include "array/array.h"
#include "core/abi/transport.h"

#include <sys/types.h>

/* A transport of NULL serves a rank that is alone. */
typedef struct gpi_line {
    const gpi_transport *transport;
    gpi_channel *channel;
} gpi_line;

#define GPI_REASON_SIZE 1024

struct gpa_comm {
    gpi_handle handle;
    gpa_context *context;
    /* Where arrays are while they move: on "cpu" if the context's memory has no addresses. */
    gpa_context *dock;
    int rank, size;
    pid_t process;
    _Atomic double timeout;
    gpi_line control, data;
    struct gpi_watchdog *watchdog; /* Only for NCCL. */

    pthread_mutex_t turn; /* Held through each operation. */

    pthread_mutex_t failure_lock;
    atomic_bool broken;
    char reason[GPI_REASON_SIZE]; /* It does not change once `broken` is set. */
};

/* A communicator with no lines yet. */
gpa_comm *gpi_comm_new(const char *operation, gpa_context *context, double timeout);

/* Fails unless `comm` is a communicator that can be used. */
gpa_status gpi_comm_check(const char *operation, const gpa_comm *comm);

/* Fails unless `rank` is in the group. `role` is what the message calls it. */
gpa_status gpi_comm_check_rank(const char *operation, const gpa_comm *comm, const char *role,
                               int rank);

/* Bracket an operation with peers. `end` follows only a success. It passes on `status`; a failure
 * gets the operation's name, and breaks the communicator. */
gpa_status gpi_comm_begin(const char *operation, gpa_comm *comm);
gpa_status gpi_comm_end(const char *operation, gpa_comm *comm, gpa_status status);

/* Fails all later calls, and tells the peers. What is on the stream may still finish. */
void gpi_comm_break(gpa_comm *comm, const char *reason);

#endif
