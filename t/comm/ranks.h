/* Test programs that run as several ranks: under mpirun, or as $RANKS processes with an id. */
#ifndef T_COMM_RANKS_H
#define T_COMM_RANKS_H

#include "t/harness.h"

/* Comes first in main(). With $RANKS it forks, and returns in each child; the parent waits for them
 * and exits with the first status that is not 0. */
void become_ranks(void);

/* A new communicator of all the ranks. Each call forms another group, up to a few. */
gpa_comm *join_ranks(gpa_context *context, double timeout);

#endif
