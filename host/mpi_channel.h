/* What the files of the `host-mpi` module share. */
#ifndef HOST_MPI_CHANNEL_H
#define HOST_MPI_CHANNEL_H

#include "core/abi/transport.h"
#include "modules/support.h"

#include <mpi.h>

/* MPI tells nobody that a rank has gone, so the rank does. If it leaves in good order it sends an
 * empty message, which its peers meet after all that it had to say. If it fails it sends the
 * reason, which they look out for whenever they wait. */
enum {
    TAG_MESSAGE,
    TAG_FAILURE
};

#define REASON_SIZE 1024

struct gpi_channel {
    MPI_Comm comm;
    int rank, size;
    bool abandoned, closed;
    int farewells;             /* Once it is closed, the ranks below this have said theirs. */
    char reason[REASON_SIZE];  /* Why it was abandoned. */
    char failure[REASON_SIZE]; /* What rank `failed` has reported, unless that is -1. */
    int failed;
    gpi_channel *next;
};

/* Bracket all calls to MPI, so that it need not support threads. `enter` fails if MPI has been
 * finalized, or does not allow calls from this thread. */
gpa_status enter_mpi(void);
void leave_mpi(void);

gpa_status check_mpi(int code, const char *action);

/* The patience's `wait`, between enter_mpi() and leave_mpi(). It lets other threads in. */
gpa_status pause_mpi(gpi_patience *patience);

/* Fails if a peer has reported a failure. */
gpa_status check_peers(gpi_channel *channel);

/* The parts of gpi_transport of the same names. */
bool session_running(void);
gpa_status session_adopt(int64_t handle, bool launched, gpi_patience *patience,
                         gpi_membership *membership);
gpa_status session_health(gpi_channel *channel);
void session_abandon(gpi_channel *channel, const char *reason);
void session_close(gpi_channel *channel, gpi_patience *patience);

#endif
