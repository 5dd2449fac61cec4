#include "config.h"

#include "t/comm/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_GROUPS 8

static gpa_comm_id ids[MAX_GROUPS];
static int size, rank, groups;

static _Noreturn void await_children(void)
{
    int status, first = 0;

    while (wait(&status) > 0)
        if (first == 0)
            first = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    exit(first);
}

static _Noreturn void bail_out(const char *reason)
{
    printf("Bail out! %s\n", reason);
    exit(1);
}

/* An id starts a thread, which a sanitizer's locks do not survive in a child. So the ids are made
 * after the fork, and sent down a pipe: one copy for each rank, in pieces too small to be split. */
static void fork_ranks(void)
{
    int ends[2];

    if (pipe(ends) != 0)
        bail_out("no pipe");
    for (rank = 0; rank < size; rank++) {
        if (fork() != 0)
            continue;
        close(ends[1]);
        if (read(ends[0], ids, sizeof ids) != sizeof ids)
            bail_out("no ids");
        close(ends[0]);
        return;
    }
    for (int i = 0; i < MAX_GROUPS; i++)
        if (gpa_comm_id_new(&ids[i]) != GPA_OK)
            bail_out(gpa_error_message());
    for (int i = 0; i < size; i++)
        if (write(ends[1], ids, sizeof ids) != sizeof ids)
            bail_out("the ids were not sent");
    await_children();
}

/* NCCL refuses two ranks on one GPU, unless it takes them for two machines. */
void become_ranks(void)
{
    const char *count = getenv("RANKS");
    char host[32];

    setenv("GPUARRAY_COMM_INTERFACE", "lo", 1);
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    setenv("NCCL_IB_DISABLE", "1", 1);
    size = count ? (int)strtol(count, NULL, 10) : 0;
    if (size > 0)
        fork_ranks();
    snprintf(host, sizeof host, "process-%d", (int)getpid());
    setenv("NCCL_HOSTID", host, 1);
}

gpa_comm *join_ranks(gpa_context *context, double timeout)
{
    if (size == 0)
        return gpa_comm_world(context, timeout);
    return gpa_comm_from_id(context, &ids[groups++ % MAX_GROUPS], size, rank, timeout);
}
