#include "config.h"

#include "ops/comm/launcher.h"

#include <gpuarray/comm.h>
#include <limits.h>
#include <stdlib.h>

/* The first of these variables that holds a number which is not negative; or else -1. */
static int first_number(const char *const *names)
{
    for (; *names; names++) {
        const char *text = getenv(*names);
        char *end;
        long number = text && *text ? strtol(text, &end, 10) : -1;
        if (number >= 0 && number <= INT_MAX && !*end)
            return (int)number;
    }
    return -1;
}

int gpi_launched_count(void)
{
    int count = first_number((const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", NULL});
    return count < 0 ? 0 : count;
}

/* Slurm counts only for a step of several tasks, since it also starts shells and batch scripts. */
bool gpi_is_launched(void)
{
    return first_number((const char *[]){"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                         "PALS_RANKID", NULL}) >= 0 ||
           first_number((const char *[]){"SLURM_STEP_NUM_TASKS", NULL}) > 1;
}

int gpa_comm_local_rank(void)
{
    int rank = first_number((const char *[]){"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                             "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID",
                                             "SLURM_LOCALID", NULL});
    return rank < 0 ? 0 : rank;
}
