/* What communicators refuse, and the ways in which a group fails to form. */
#include "config.h"

#include "t/harness.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_bad_argument_changes_and_breaks_nothing(gpa_context *context)
{
    gpa_comm *comm = keep(gpa_comm_world(context, 0));
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2),
              *longer = VECTOR(context, GPA_FLOAT32, 7, 8, 9);
    gpa_array *foreign = VECTOR(keep(gpa_context_new("cpu", NULL)), GPA_FLOAT32, 1, 2);

    CHECK_FAILS(gpa_comm_all_reduce(comm, x, 4), GPA_ERROR_VALUE, "4 is not a gpa_comm_op");
    CHECK_FAILS(gpa_comm_all_reduce(comm, keep(gpa_float(1)), 0), GPA_ERROR_VALUE, "all_reduce");
    CHECK_FAILS(gpa_comm_all_gather(comm, foreign), GPA_ERROR_VALUE, "communicator's context");
    CHECK_FAILS(gpa_comm_reduce(comm, x, 0, 1), GPA_ERROR_VALUE,
                "root is 1, but the ranks are 0 to 0");
    CHECK_FAILS(gpa_comm_broadcast(comm, x, -1), GPA_ERROR_VALUE, "root is -1");
    CHECK_FAILS(gpa_comm_reduce_scatter(comm, x, 0), GPA_ERROR_SHAPE, "(2,) does not start with");
    CHECK_FAILS(gpa_comm_send(comm, x, 0), GPA_ERROR_VALUE, "rank 0 would wait for itself");
    CHECK_FAILS(gpa_comm_send(comm, x, 1), GPA_ERROR_VALUE, "destination is 1");
    CHECK_FAILS(gpa_comm_receive(comm, -1), GPA_ERROR_VALUE, "source is -1");
    CHECK_FAILS(gpa_comm_all_reduce_into(comm, x, 0, longer), GPA_ERROR_SHAPE,
                "the result is float32 (2,), but the target is float32 (3,)");
    CHECK_FAILS(gpa_comm_send_receive_into(comm, x, 0, 0, longer), GPA_ERROR_SHAPE, "(3,)");
    CHECK_FAILS(gpa_comm_broadcast_into(comm, x, 0, VECTOR(context, GPA_INT8, 1, 2)),
                GPA_ERROR_DTYPE, "int8");
    CHECK_FAILS(gpa_comm_all_gather_into(comm, x, keep(gpa_broadcast_to(x, GPA_SHAPE(1, 2)))),
                GPA_ERROR_VALUE, "read-only");
    CHECK_VALUES(longer, 7, 8, 9);
    CHECK_VALUES(keep(gpa_comm_all_reduce(comm, x, GPA_COMM_SUM)), 1, 2);
}

static void a_gather_has_no_room_past_the_last_dimension(gpa_context *context)
{
    int64_t ones[GPA_MAX_DIMS];

    for (int i = 0; i < GPA_MAX_DIMS; i++)
        ones[i] = 1;
    gpa_array *x = keep(gpa_ones(context, GPA_INT8, GPA_MAX_DIMS, ones));
    gpa_comm *comm = keep(gpa_comm_world(context, 0));
    CHECK_FAILS(gpa_comm_all_gather(comm, x), GPA_ERROR_SHAPE, "more than 32 dimensions");
    CHECK_INT(gpa_ndim(keep(gpa_comm_reduce_scatter(comm, x, GPA_COMM_SUM))), GPA_MAX_DIMS - 1);
}

static void a_failed_operand_keeps_its_error(gpa_context *context)
{
    gpa_comm *comm = keep(gpa_comm_world(context, 0));
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2);

    CHECK_FAILS(gpa_comm_all_gather(comm, gpa_reshape(x, GPA_SHAPE(3))), GPA_ERROR_SHAPE,
                "reshape");
    CHECK_FAILS(gpa_comm_barrier(gpa_comm_world(gpa_context_open("abacus"), 0)), GPA_ERROR_VALUE,
                "abacus");
    CHECK_INT(gpa_comm_rank(NULL), -1);
    CHECK_INT(gpa_comm_size(NULL), -1);
    CHECK(!gpa_comm_context(NULL) && !gpa_comm_transport(NULL));
}

static void an_index_error_is_not_sent_on(gpa_context *context)
{
    gpa_array *x = VECTOR(context, GPA_FLOAT32, 1, 2), *bad = VECTOR(context, GPA_INT64, 7);

    CHECK_FAILS(gpa_comm_all_gather(keep(gpa_comm_world(context, 0)), keep(gpa_take(x, bad, 0))),
                GPA_ERROR_INDEX, "index 7");
}

static void a_timeout_is_a_positive_time(gpa_context *context)
{
    gpa_comm *comm = keep(gpa_comm_world(context, INFINITY));

    CHECK_FAILS(gpa_comm_world(context, -1), GPA_ERROR_VALUE, "the timeout is -1");
    CHECK_FAILS(gpa_comm_set_timeout(comm, NAN), GPA_ERROR_VALUE, "nan");
    setenv("GPUARRAY_COMM_TIMEOUT", "soon", 1);
    CHECK_FAILS(gpa_comm_world(context, 0), GPA_ERROR_VALUE, "GPUARRAY_COMM_TIMEOUT is \"soon\"");
    unsetenv("GPUARRAY_COMM_TIMEOUT");
}

static void an_aborted_communicator_stays_broken(gpa_context *context)
{
    gpa_comm *comm = keep(gpa_comm_world(context, 0));

    gpa_comm_abort(NULL);
    gpa_comm_abort(comm);
    CHECK_FAILS(gpa_comm_barrier(comm), GPA_ERROR_PEER, "broken: it was aborted");
}

static void an_id_serves_one_group(gpa_context *context)
{
    gpa_comm_id id = {{0}};

    CHECK_FAILS(gpa_comm_from_id(context, &id, 1, 0, 0), GPA_ERROR_VALUE,
                "not from gpa_comm_id_new");
    CHECK_FAILS(gpa_comm_from_id(context, NULL, 1, 0, 0), GPA_ERROR_VALUE, "NULL");
    CHECK_FAILS(gpa_comm_id_new(NULL), GPA_ERROR_VALUE, "NULL");
    CHECK_OK(gpa_comm_id_new(&id));
    CHECK_FAILS(gpa_comm_from_id(context, &id, 2, 2, 0), GPA_ERROR_VALUE,
                "no rank 2 in a group of 2");
    CHECK_INT(gpa_comm_size(keep(gpa_comm_from_id(context, &id, 1, 0, 0))), 1);
    CHECK_FAILS(gpa_comm_from_id(context, &id, 1, 0, 0), GPA_ERROR_PEER, "an id serves one group");
}

static void a_forked_child_does_not_keep_a_used_id_open(gpa_context *context)
{
    gpa_comm_id id;

    CHECK_OK(gpa_comm_id_new(&id));
    pid_t child = fork();
    if (child == 0)
        _exit(pause());
    if (!CHECK(child > 0))
        return;
    CHECK_INT(gpa_comm_size(keep(gpa_comm_from_id(context, &id, 1, 0, 0))), 1);
    CHECK_FAILS(gpa_comm_from_id(context, &id, 1, 0, 10), GPA_ERROR_PEER, "an id serves one group");
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

static void a_rank_that_never_joins_ends_the_wait(gpa_context *context)
{
    gpa_comm_id id;

    CHECK_OK(gpa_comm_id_new(&id));
    CHECK_FAILS(gpa_comm_from_id(context, &id, 2, 0, 0.1), GPA_ERROR_PEER, "within 0.1 s");
}

typedef struct misfit {
    gpa_context *context;
    gpa_comm_id id;
    const char *words;
} misfit;

static void *join_as_first_of_two(void *argument)
{
    const misfit *m = argument;

    CHECK_FAILS(gpa_comm_from_id(m->context, &m->id, 2, 0, 60), GPA_ERROR_PEER, m->words);
    return NULL;
}

static void check_both_refused(gpa_context *context, int size, int rank, const char *words)
{
    misfit m = {context, .words = words};
    pthread_t thread;

    if (!CHECK_OK(gpa_comm_id_new(&m.id)) ||
        !CHECK(pthread_create(&thread, NULL, join_as_first_of_two, &m) == 0))
        return;
    CHECK_FAILS(gpa_comm_from_id(context, &m.id, size, rank, 60), GPA_ERROR_PEER, words);
    pthread_join(thread, NULL);
}

static void ranks_that_do_not_fit_together_are_all_told(gpa_context *context)
{
    check_both_refused(context, 2, 0, "two of them join as rank 0");
    check_both_refused(context, 3, 1, "joins a group of");
}

static void an_interface_that_is_not_there_is_named(gpa_context *context)
{
    gpa_comm_id id;

    (void)context;
    setenv("GPUARRAY_COMM_INTERFACE", "=l,nowhere", 1);
    CHECK_FAILS(gpa_comm_id_new(&id), GPA_ERROR_IO, "GPUARRAY_COMM_INTERFACE is \"=l,nowhere\"");
    setenv("GPUARRAY_COMM_INTERFACE", "lo", 1);
}

static void a_forked_child_cannot_use_its_parents_communicator(gpa_context *context)
{
    gpa_comm *comm = keep(gpa_comm_world(context, 0));
    int status = -1;

    pid_t child = fork();
    if (child == 0)
        _exit(gpa_comm_barrier(comm) == GPA_OK || !strstr(gpa_error_message(), "before a fork"));
    waitpid(child, &status, 0);
    CHECK_INT(status, 0);
    CHECK_OK(gpa_comm_barrier(comm));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(a_bad_argument_changes_and_breaks_nothing),
        TEST(a_gather_has_no_room_past_the_last_dimension),
        TEST(a_failed_operand_keeps_its_error),
        TEST(an_index_error_is_not_sent_on),
        TEST(a_timeout_is_a_positive_time),
        TEST(an_aborted_communicator_stays_broken),
        TEST(an_id_serves_one_group),
        TEST(a_forked_child_does_not_keep_a_used_id_open),
        TEST(a_rank_that_never_joins_ends_the_wait),
        TEST(ranks_that_do_not_fit_together_are_all_told),
        TEST(an_interface_that_is_not_there_is_named),
        TEST(a_forked_child_cannot_use_its_parents_communicator),
    };

    setenv("GPUARRAY_COMM_INTERFACE", "lo", 1);
    return RUN_ONCE(tests, argc, argv);
}
