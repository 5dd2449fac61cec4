/* mishaps DEVICE NAME: the last rank goes wrong in the named way. Each rank prints how its calls
 * ended, for failures.sh and on_standin.sh to judge. */
#include "config.h"

#include "t/comm/ranks.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An error that takes this many seconds is not from the mishap. */
#define LONG_TIMEOUT 100
#define SHORT_TIMEOUT 0.5

static gpa_comm *comm;
static gpa_array *x;
static int rank;
static bool odd_one;

static void report(const char *step, gpa_status status)
{
    printf("rank %d %s: %s%s%s\n", rank, step, gpa_status_name(status), status ? ": " : "",
           status ? gpa_error_message() : "");
    fflush(stdout);
}

static gpa_status sum(gpa_array *y)
{
    return gpa_comm_all_reduce_into(comm, y, GPA_COMM_SUM, y);
}

static gpa_status sum_of_other(gpa_dtype dtype, int64_t rows, int64_t columns)
{
    gpa_auto gpa_array *y = gpa_empty(gpa_comm_context(comm), dtype, GPA_SHAPE(rows, columns));
    return sum(odd_one ? y : x);
}

static gpa_status none(void)
{
    return sum(x);
}

static gpa_status dtype(void)
{
    return sum_of_other(GPA_INT32, 2, 3);
}

static gpa_status shape(void)
{
    return sum_of_other(GPA_FLOAT32, 3, 2);
}

static gpa_status reduction(void)
{
    return gpa_comm_all_reduce_into(comm, x, odd_one ? GPA_COMM_MAX : GPA_COMM_SUM, x);
}

static gpa_status root(void)
{
    return gpa_comm_broadcast_into(comm, x, odd_one, x);
}

static gpa_status operation(void)
{
    return odd_one ? gpa_comm_barrier(comm) : sum(x);
}

static gpa_status message(void)
{
    return odd_one ? gpa_comm_send(comm, x, 0) : sum(x);
}

static gpa_status senders(void)
{
    return gpa_comm_send(comm, x, odd_one ? 0 : gpa_comm_size(comm) - 1);
}

static gpa_status target(void)
{
    gpa_auto gpa_array *row = gpa_slice(x, GPA_INDEX(GPA_AT(0)));
    return odd_one ? gpa_comm_send(comm, row, 0)
                   : gpa_comm_receive_into(comm, gpa_comm_size(comm) - 1, x);
}

static gpa_status leaves(void)
{
    if (odd_one)
        exit(0);
    return sum(x);
}

static gpa_status dies(void)
{
    if (odd_one)
        raise(SIGKILL);
    return sum(x);
}

static gpa_status late(void)
{
    gpa_comm_set_timeout(comm, SHORT_TIMEOUT);
    if (odd_one)
        sleep(3);
    return sum(x);
}

static void *abort_soon(void *unused)
{
    usleep(200000);
    gpa_comm_abort(comm);
    return unused;
}

/* Only the last rank calls, so that it is waiting when its other thread aborts. */
static gpa_status aborted(void)
{
    pthread_t thread;

    if (!odd_one)
        sleep(2);
    if (!odd_one || pthread_create(&thread, NULL, abort_soon, NULL) != 0)
        return sum(x);
    gpa_status status = sum(x);
    pthread_join(thread, NULL);
    return status;
}

/* The others' sum is on their streams by now. It cannot finish if this rank's does not. */
static gpa_status dies_after_agreeing(void)
{
    gpa_status status = sum(x);

    if (odd_one)
        raise(SIGKILL);
    return status;
}

static gpa_status stalls(void)
{
    gpa_comm_set_timeout(comm, SHORT_TIMEOUT);
    return sum(x);
}

/* For a real GPU: the last rank's stream gets seconds of work, behind which its part has to wait.
 * NCCL has connected the ranks before that. */
static gpa_status fall_behind(void)
{
    gpa_status status = sum(x);

    if (status != GPA_OK || (status = gpa_comm_barrier(comm)) != GPA_OK || !odd_one)
        return status;
    gpa_auto gpa_array *i = gpa_arange_int(gpa_comm_context(comm), GPA_INT64, 0, 1LL << 21, 1);
    gpa_auto gpa_array *t = gpa_astype(i, GPA_FLOAT32);
    return GPA_EXEC("x[0, 0] = sum(sin(t[:, None] / 1e6 + t / 1e6))", x, t);
}

static gpa_status dies_behind(void)
{
    return fall_behind() ? gpa_error_status() : dies_after_agreeing();
}

static gpa_status stays_behind(void)
{
    return fall_behind() || sum(x) ? gpa_error_status() : gpa_comm_set_timeout(comm, SHORT_TIMEOUT);
}

static gpa_status unread(void)
{
    gpa_status status = stalls();

    gpa_release_variable(&comm);
    return status;
}

static const struct {
    const char *name;
    gpa_status (*run)(void);
} mishaps[] = {
    TEST(none),        TEST(dtype),
    TEST(shape),       TEST(reduction),
    TEST(root),        TEST(operation),
    TEST(message),     TEST(senders),
    TEST(target),      TEST(leaves),
    TEST(dies),        TEST(late),
    TEST(aborted),     TEST(dies_after_agreeing),
    TEST(stalls),      TEST(unread),
    TEST(dies_behind), TEST(stays_behind),
};

static gpa_status read_back(void)
{
    float values[6];
    return gpa_to_host(x, values, sizeof values);
}

int main(int argc, char **argv)
{
    size_t which = 0;

    while (argc == 3 && which < sizeof mishaps / sizeof *mishaps &&
           strcmp(mishaps[which].name, argv[2]) != 0)
        which++;
    if (argc != 3 || which == sizeof mishaps / sizeof *mishaps)
        return 2;
    become_ranks();
    gpa_auto gpa_context *context = gpa_context_open(argv[1]);
    comm = join_ranks(context, LONG_TIMEOUT);
    x = gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(2, 3), (float[6]){0});
    if (!comm || !x) {
        puts(gpa_error_message());
        return 1;
    }
    rank = gpa_comm_rank(comm);
    odd_one = rank == gpa_comm_size(comm) - 1;

    report("call", mishaps[which].run());
    report("read", read_back());
    if (comm) {
        report("wait", gpa_synchronize(context));
        report("next", gpa_comm_barrier(comm));
    }
    gpa_release(comm);
    report("afterwards", read_back());
    gpa_release(x);
    return 0;
}
