/* Several contexts in one process. */
#include "config.h"

#include "t/harness.h"

#include <pthread.h>
#include <stdlib.h>

#define THREADS 3

static gpa_context *sibling_of(gpa_context *context)
{
    return keep(gpa_context_new(gpa_context_device(context)->name, NULL));
}

/* It launches no kernel, so that it also runs on the stand-in driver. */
static void copies_reach_every_other_device(gpa_context *context)
{
    const float values[] = {1, 2, 3, 4, 5};
    gpa_array *x = keep(gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(5), values));
    gpa_array *tail = keep(gpa_slice(x, GPA_INDEX(GPA_RANGE(2, 5))));
    const gpa_device_info *device;

    for (int i = 0; (device = gpa_device_at(i)); i++) {
        gpa_context *other = keep(gpa_context_new(device->name, NULL));
        gpa_array *there = keep(gpa_to_device(tail, other));
        float got[3] = {0};
        CHECK(gpa_context_of(there) == other);
        CHECK_OK(gpa_to_host(keep(gpa_to_device(there, context)), got, sizeof got));
        CHECK_THAT(got[0] == 3 && got[1] == 4 && got[2] == 5, "through %s", device->name);
    }
}

/* The source is still being computed when the copy is asked for, and is overwritten straight after.
 * The other stream has work too, so that a copy which is not waited for comes too late. */
static void a_copy_is_ordered_on_both_streams(gpa_context *context)
{
    const int64_t length = 1 << 21;
    gpa_context *other = sibling_of(context);
    gpa_array *x = keep(gpa_zeros(context, GPA_INT32, GPA_SHAPE(length)));
    gpa_array *busy = keep(gpa_zeros(other, GPA_INT32, GPA_SHAPE(length)));
    gpa_array *one = keep(gpa_int(1)), *copies[6];

    gpa_context_set_fusion(context, false);
    gpa_context_set_fusion(other, false);
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < 8; i++) {
            CHECK_OK(gpa_add_assign(x, one));
            for (int k = 0; k < round % 2 * 3; k++)
                CHECK_OK(gpa_add_assign(busy, one));
        }
        copies[round] = keep(gpa_to_device(x, other));
    }
    for (int round = 0; round < 6; round++) {
        CHECK_VALUES(keep(gpa_min(copies[round], GPA_ALL_AXES, 0)), 8 * (round + 1));
        CHECK_VALUES(keep(gpa_max(copies[round], GPA_ALL_AXES, 0)), 8 * (round + 1));
    }
}

static void a_copy_outlives_its_source_context(gpa_context *context)
{
    gpa_context *other = gpa_context_new(gpa_context_device(context)->name, NULL);
    gpa_array *x = gpa_arange_int(other, GPA_INT32, 0, 6, 1);
    gpa_array *view = gpa_slice(x, GPA_INDEX(GPA_STEP(GPA_NONE, GPA_NONE, -2)));
    gpa_array *copy = keep(gpa_to_device(view, context));

    gpa_release(view);
    gpa_release(x);
    gpa_release(other);
    CHECK_VALUES(copy, 5, 3, 1);
}

typedef struct member {
    gpa_context *context;
    const gpa_comm_id *id;
    int rank;
} member;

static void *take_part(void *argument)
{
    const member *m = argument;
    gpa_auto gpa_comm *comm = gpa_comm_from_id(m->context, m->id, THREADS, m->rank, 120);
    gpa_auto gpa_array *x = gpa_arange_int(m->context, GPA_INT32, m->rank, m->rank + 2, 1);
    gpa_auto gpa_array *sum = gpa_comm_all_reduce(comm, x, GPA_COMM_SUM);

    CHECK_VALUES(sum, 3, 6);
    return NULL;
}

/* One is on the device, and the others on the CPU. */
static void threads_with_contexts_of_their_own_form_a_group(gpa_context *context)
{
    pthread_t threads[THREADS];
    member members[THREADS];
    gpa_comm_id id;

    if (is_cuda(context)) {
        skip("NCCL needs a GPU for each rank of a process");
        return;
    }
    if (!CHECK_OK(gpa_comm_id_new(&id)))
        return;
    for (int rank = 0; rank < THREADS; rank++) {
        members[rank] = (member){rank ? keep(gpa_context_new("cpu", NULL)) : context, &id, rank};
        CHECK(pthread_create(&threads[rank], NULL, take_part, &members[rank]) == 0);
    }
    for (int rank = 0; rank < THREADS; rank++)
        pthread_join(threads[rank], NULL);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(copies_reach_every_other_device),
        TEST(a_copy_is_ordered_on_both_streams),
        TEST(a_copy_outlives_its_source_context),
        TEST(threads_with_contexts_of_their_own_form_a_group),
    };

    setenv("GPUARRAY_COMM_INTERFACE", "lo", 1);
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
