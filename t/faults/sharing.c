/* Programs whose arrays pass between contexts, libraries and ranks. */
#include "config.h"

#include "fault.h"
#include "programs.h"

#include "interop/dlpack_abi.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

gpa_array *copying(gpa_context *context, gpa_array *x)
{
    gpa_array *pinned = T(gpa_empty_pinned(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE)));
    gpa_array *back = T(gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE)));
    const int64_t gaps[] = {2 * sizeof(float)};
    float host[2 * SIDE];

    if (gpa_copy_async(pinned, TEMPORARY("x.T + 1", x)) || gpa_copy_async(back, pinned) ||
        gpa_event_synchronize(T(gpa_event_record(context, 0))) ||
        gpa_to_host_strided(TEMPORARY("x[1]", x), host, gaps))
        return NULL;
    gpa_array *reduced = T(gpa_comm_all_reduce(T(gpa_comm_world(context, 0)), back, GPA_COMM_SUM));
    return JOINED(reduced,
                  T(gpa_from_host_strided(context, GPA_FLOAT32, GPA_SHAPE(SIDE), host, gaps)),
                  T(gpa_to_device(T(gpa_to_device(x, gpa_context_of(pinned))), context)));
}

/* A tensor that is not taken stays ours to delete. */
gpa_array *lending(gpa_context *context, gpa_array *x)
{
    struct DLManagedTensorVersioned *tensor =
        gpa_to_dlpack(TEMPORARY("x + 1", x), NULL, GPA_SHARE_READ_ONLY);
    gpa_array *taken = tensor ? T(gpa_from_dlpack(context, tensor, 0)) : NULL;

    if (tensor && !taken)
        ((gpi_dl_versioned *)tensor)->deleter(tensor);
    return TEMPORARY("taken.T * x", taken, x);
}

static gpa_array *take_part(gpa_comm *comm, gpa_array *x)
{
    int other = 1 - gpa_comm_rank(comm);
    gpa_auto gpa_array *sum = gpa_comm_all_reduce(comm, x, GPA_COMM_SUM);
    gpa_auto gpa_array *both = gpa_comm_all_gather(comm, sum);

    return gpa_comm_send_receive(comm, both, other, other);
}

/* It has no time limit, so it ends only by finishing, or by noticing that its peer has failed. */
static void *be_first_rank(void *id)
{
    fault_exempt = true;
    gpa_auto gpa_context *context = gpa_context_open("cpu");
    gpa_auto gpa_array *x = gpa_ones(context, GPA_FLOAT32, GPA_SHAPE(SIDE, SIDE));
    gpa_auto gpa_comm *comm = gpa_comm_from_id(context, id, 2, 0, INFINITY);

    gpa_release(take_part(comm, x));
    return NULL;
}

/* A rank that fails before it has reached the others may try again, and they wait for that. */
static void *come_and_go(void *id)
{
    fault_exempt = true;
    gpa_auto gpa_context *context = gpa_context_open("cpu");

    gpa_release(gpa_comm_from_id(context, id, 2, 1, INFINITY));
    return NULL;
}

gpa_array *communicating(gpa_context *context, gpa_array *x)
{
    pthread_t first, second;
    gpa_comm_id id;

    if (gpa_comm_id_new(&id) != GPA_OK)
        return NULL;
    if (pthread_create(&first, NULL, be_first_rank, &id) != 0)
        abort();
    gpa_comm *comm = gpa_comm_from_id(context, &id, 2, 1, INFINITY);
    gpa_array *result = T(take_part(comm, x));
    if (!comm && (pthread_create(&second, NULL, come_and_go, &id) || pthread_join(second, NULL)))
        abort();
    gpa_release(comm);
    pthread_join(first, NULL);
    return result;
}
