/* Starting and ending MPI and its communicators, beside a program that may use it too. */
#include "config.h"

#include "host/mpi_channel.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Guards all that follows, and every channel. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gpi_channel *channels;
static pid_t process; /* The one that first used MPI through us; 0 before that. */
static int thread_level;
static bool finalized;
static bool gave_up; /* A peer may never reach MPI_Finalize(), which waits for all. */

gpa_status check_mpi(int code, const char *action)
{
    char text[MPI_MAX_ERROR_STRING] = "";

    if (code == MPI_SUCCESS)
        return GPA_OK;
    MPI_Error_string(code, text, &(int){0});
    return FAIL(GPA_ERROR_PEER, "MPI failed while %s: %s", action, text);
}

static bool is_main_thread(void)
{
    int is_main = 0;
    MPI_Is_thread_main(&is_main);
    return is_main;
}

/* Takes the lock if this thread may call MPI, which another than the main one does from `level`. */
static const char *try_to_enter(int level)
{
    pthread_mutex_lock(&lock);
    const char *obstacle = finalized ? "MPI has been finalized"
                           : thread_level < level && !is_main_thread()
                               ? "MPI was initialized for its main thread alone"
                               : NULL;
    if (obstacle)
        pthread_mutex_unlock(&lock);
    return obstacle;
}

gpa_status enter_mpi(void)
{
    const char *obstacle = try_to_enter(MPI_THREAD_SERIALIZED);
    return obstacle ? FAIL(GPA_ERROR_VALUE, "%s", obstacle) : GPA_OK;
}

void leave_mpi(void)
{
    pthread_mutex_unlock(&lock);
}

gpa_status pause_mpi(gpi_patience *patience)
{
    pthread_mutex_unlock(&lock);
    gpa_status status = patience->wait(patience);
    pthread_mutex_lock(&lock);
    gave_up |= status != GPA_OK;
    return status;
}

gpa_status check_peers(gpi_channel *channel)
{
    MPI_Status status;
    int found = 0;

    if (channel->failed < 0)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_FAILURE, channel->comm, &found, &status);
    if (found) {
        channel->failed = status.MPI_SOURCE;
        MPI_Recv(channel->failure, REASON_SIZE - 1, MPI_CHAR, channel->failed, TAG_FAILURE,
                 channel->comm, MPI_STATUS_IGNORE);
    }
    if (channel->failed < 0)
        return GPA_OK;
    return FAIL(GPA_ERROR_PEER, "rank %d has left: %s", channel->failed, channel->failure);
}

static void tell_all(gpi_channel *channel, int tag, const char *text)
{
    MPI_Request request;

    for (int peer = 0; peer < channel->size; peer++)
        if (peer != channel->rank && MPI_Isend(text, (int)strlen(text), MPI_CHAR, peer, tag,
                                               channel->comm, &request) == MPI_SUCCESS)
            MPI_Request_free(&request);
}

/* Whether all peers have left a closed channel too. One that sends anything else has failed. */
static bool is_deserted(gpi_channel *channel)
{
    for (; channel->farewells < channel->size; channel->farewells++) {
        int peer = channel->farewells, found = 0, bytes = 0;
        MPI_Status status;
        if (peer == channel->rank)
            continue;
        MPI_Iprobe(peer, MPI_ANY_TAG, channel->comm, &found, &status);
        if (found)
            MPI_Get_count(&status, MPI_BYTE, &bytes);
        channel->abandoned = bytes > 0;
        if (!found || channel->abandoned)
            return false;
        MPI_Recv(NULL, 0, MPI_BYTE, peer, status.MPI_TAG, channel->comm, MPI_STATUS_IGNORE);
    }
    return true;
}

/* A message for a freed communicator could be delivered to the next one that is made. So one is
 * freed only when no more can come, and never if it failed. Returns whether any is still awaited.
 */
static bool free_deserted(void)
{
    bool awaited = false;

    for (gpi_channel **link = &channels, *channel; (channel = *link);) {
        if (channel->closed && !channel->abandoned && is_deserted(channel)) {
            *link = channel->next;
            MPI_Comm_free(&channel->comm);
            free(channel);
        } else {
            awaited |= channel->closed && !channel->abandoned;
            link = &channel->next;
        }
    }
    return awaited;
}

/* MPI_Finalize() calls this first, whoever calls that. */
static int before_finalizing(MPI_Comm self, int key, void *value, void *extra)
{
    (void)self, (void)key, (void)value, (void)extra;
    pthread_mutex_lock(&lock);
    for (gpi_channel *channel = channels; channel; channel = channel->next)
        if (!channel->closed)
            tell_all(channel, TAG_MESSAGE, "");
    while (free_deserted())
        usleep(1000);
    finalized = true;
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

/* A process that ends without MPI_Finalize() makes the launcher end the others. */
static void finalize_at_exit(int status, void *unused)
{
    (void)unused;
    if (status == 0 && process == getpid() && !finalized && !gave_up)
        MPI_Finalize();
}

bool session_running(void)
{
    int started = 0, ended = 0;

    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

static gpa_status start(bool may_initialize, bool launched)
{
    int ended = 0, key;

    if (process && process != getpid())
        return FAIL(GPA_ERROR_VALUE, "MPI was started before a fork");
    MPI_Finalized(&ended);
    if (ended)
        return FAIL(GPA_ERROR_VALUE, "MPI has been finalized");
    if (!session_running()) {
        if (!may_initialize)
            return FAIL(GPA_ERROR_VALUE, "MPI has not been initialized");
        /* Open MPI would start a daemon, and abort if it finds no ssh. */
        if (!launched)
            setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
        if (check_mpi(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &thread_level), "starting"))
            return GPA_ERROR_PEER;
        on_exit(finalize_at_exit, NULL);
    }
    if (!process) {
        MPI_Query_thread(&thread_level);
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, before_finalizing, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
        process = getpid();
    }
    return GPA_OK;
}

static gpa_status duplicate(int64_t handle, gpi_channel *channel, gpi_patience *patience)
{
    MPI_Comm original = handle == GPI_MPI_WORLD  ? MPI_COMM_WORLD
                        : handle == GPI_MPI_SELF ? MPI_COMM_SELF
                                                 : MPI_Comm_f2c((MPI_Fint)handle);
    MPI_Request request;
    int inter = 0, done = 0;

    if (!original || original == MPI_COMM_NULL || MPI_Comm_test_inter(original, &inter) || inter)
        return FAIL(GPA_ERROR_VALUE, "%d is not the handle of an MPI intracommunicator",
                    (int)handle);
    gpa_status status = check_mpi(MPI_Comm_idup(original, &channel->comm, &request), "joining");
    while (status == GPA_OK && !done) {
        status = check_mpi(MPI_Test(&request, &done, MPI_STATUS_IGNORE), "joining");
        if (status == GPA_OK && !done)
            status = pause_mpi(patience);
    }
    if (status != GPA_OK)
        return status;
    MPI_Comm_set_errhandler(channel->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(channel->comm, &channel->rank);
    MPI_Comm_size(channel->comm, &channel->size);
    return GPA_OK;
}

gpa_status session_adopt(int64_t handle, bool launched, gpi_patience *patience,
                         gpi_membership *membership)
{
    pthread_mutex_lock(&lock);
    gpa_status status = start(handle < 0, launched);
    pthread_mutex_unlock(&lock);
    if (status != GPA_OK || (status = enter_mpi()) != GPA_OK)
        return status;

    free_deserted();
    gpi_channel *channel = calloc(1, sizeof *channel);
    status = channel ? duplicate(handle, channel, patience) : FAIL_HOST_MEMORY();
    if (channel) {
        /* One that failed is kept too, since MPI may yet write to it. */
        channel->abandoned = channel->closed = status != GPA_OK;
        channel->failed = -1;
        channel->next = channels;
        channels = channel;
    }
    if (status == GPA_OK)
        *membership = (gpi_membership){channel, channel->rank, channel->size};
    leave_mpi();
    return status;
}

/* The next two may be called in the background, while the program is itself inside MPI. */

gpa_status session_health(gpi_channel *channel)
{
    if (try_to_enter(MPI_THREAD_MULTIPLE))
        return GPA_OK;
    gpa_status status = check_peers(channel);
    leave_mpi();
    return status;
}

void session_abandon(gpi_channel *channel, const char *reason)
{
    if (try_to_enter(MPI_THREAD_MULTIPLE))
        return;
    if (!channel->abandoned) {
        snprintf(channel->reason, sizeof channel->reason, "%s", reason);
        tell_all(channel, TAG_FAILURE, channel->reason);
    }
    channel->abandoned = true;
    leave_mpi();
}

void session_close(gpi_channel *channel, gpi_patience *patience)
{
    (void)patience;
    if (try_to_enter(MPI_THREAD_SERIALIZED))
        return;
    tell_all(channel, TAG_MESSAGE, "");
    channel->closed = true;
    free_deserted();
    leave_mpi();
}
