/* A program that initializes and finalizes MPI itself. It prints what groups.sh looks for. */
#include "config.h"

#include <gpuarray.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static int64_t sum_of_ranks(gpa_comm *comm, int64_t rank)
{
    gpa_auto gpa_array *x = gpa_from_host(gpa_comm_context(comm), GPA_INT64, 0, NULL, &rank);
    gpa_auto gpa_array *sum = gpa_comm_all_reduce(comm, x, GPA_COMM_SUM);
    int64_t result = -1;

    if (gpa_item_int(sum, &result) != GPA_OK)
        puts(gpa_error_message());
    return result;
}

static void *join_world(void *context)
{
    gpa_auto gpa_comm *comm = gpa_comm_world(context, 0);

    sum_of_ranks(comm, 0);
    return NULL;
}

static void refuse(gpa_context *context, int64_t handle)
{
    gpa_auto gpa_comm *comm = gpa_comm_from_mpi(context, handle, 0);

    puts(comm ? "joined" : gpa_error_message());
}

int main(int argc, char **argv)
{
    gpa_auto gpa_context *context = gpa_context_open("cpu");
    int rank, level, note = -1;
    MPI_Request pending;
    MPI_Comm own;
    pthread_t thread;

    refuse(context, 0);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    refuse(context, MPI_Comm_c2f(MPI_COMM_NULL));
    pthread_create(&thread, NULL, join_world, context);
    pthread_join(thread, NULL);

    /* It would take any message of the library's that came this way. */
    MPI_Irecv(&note, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &own);
    gpa_auto gpa_comm *half = gpa_comm_from_mpi(context, MPI_Comm_c2f(own), 0);
    MPI_Comm_free(&own);
    for (int i = 0; i < 20; i++)
        join_world(context);
    gpa_auto gpa_comm *world = gpa_comm_world(context, 0);
    long long in_half = sum_of_ranks(half, rank), in_all = sum_of_ranks(world, rank);
    printf("rank %d: the halves sum to %lld, all to %lld\n", rank, in_half, in_all);

    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    MPI_Finalize();
    sum_of_ranks(world, rank);
    return note != rank;
}
