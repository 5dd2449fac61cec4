/* Collectives, between threads. NCCL takes one rank for each GPU, so on CUDA there is one. */
#include "support.h"

#include <gpuarray/collectives.h>
#include <pthread.h>

#define MOST_RANKS 3

typedef struct member {
    gpucontext *ctx;
    gpucommCliqueId id;
    int rank, size;
    void (*work)(const struct member *m);
    gpucomm *comm;
    int err;
} member;

static void *take_part(void *argument)
{
    member *m = argument;

    m->err = gpucomm_new(&m->comm, m->ctx, m->id, m->size, m->rank);
    if (m->err != GA_DEVSUP_ERROR && CHECK_DONE(m->err))
        m->work(m);
    gpucomm_free(m->comm);
    return NULL;
}

static void on_each_rank(gpucontext *ctx, void (*work)(const member *m))
{
    int size = is_on(ctx, "cuda") ? 1 : MOST_RANKS;
    member members[MOST_RANKS] = {0};
    pthread_t threads[MOST_RANKS];
    gpucommCliqueId id;

    if (!CHECK_DONE(gpucomm_gen_clique_id(ctx, &id)))
        return;
    for (int rank = 0; rank < size; rank++) {
        members[rank] = (member){.id = id, .rank = rank, .size = size, .work = work};
        CHECK_DONE(gpucontext_from_gpa(&members[rank].ctx,
                                       keep(gpa_context_new(device_of(ctx)->name, NULL))));
        kept_context(members[rank].ctx);
        CHECK_INT(pthread_create(&threads[rank], NULL, take_part, &members[rank]), 0);
    }
    for (int rank = 0; rank < size; rank++)
        pthread_join(threads[rank], NULL);
    if (members[0].err == GA_DEVSUP_ERROR)
        skip("it takes the module cuda-nccl");
}

/* Element `i` of an array of GA_INT. It keeps nothing, so any thread may ask. */
static int at(const GpuArray *a, int i)
{
    int value = -1;
    CHECK_DONE(gpudata_read(&value, a->data, a->offset + (size_t)i * sizeof value, sizeof value));
    return value;
}

/* rank + 1 times 1, 2, 3, ..., with two elements for each rank. */
static GpuArray *contribution(const member *m)
{
    double numbers[2 * MOST_RANKS];

    for (int i = 0; i < 2 * m->size; i++)
        numbers[i] = (m->rank + 1) * (i + 1);
    return values(m->ctx, GA_INT, 2 * m->size, numbers);
}

static void with_arrays(const member *m)
{
    GpuArray *x = contribution(m), *y = contribution(m), *pair = RANGE(m->ctx, GA_INT, 2);
    int last = m->size - 1, total = m->size * (m->size + 1) / 2;

    CHECK_DONE(GpuArray_all_reduce(x, y, GA_SUM, m->comm));
    CHECK(at(y, 0) == total && at(y, 1) == 2 * total);
    CHECK_DONE(GpuArray_reduce_scatter(x, pair, GA_MAX, m->comm));
    CHECK_INT(at(pair, 1), (int64_t)m->size * (2 * m->rank + 2));
    CHECK_DONE(GpuArray_all_gather(pair, y, m->comm));
    CHECK(at(y, 0) == m->size && at(y, 2 * last + 1) == 2 * m->size * m->size);
    CHECK_DONE(m->rank == 1
                   ? GpuArray_reduce_from(x, GA_PROD, last, m->comm)
                   : GpuArray_reduce(x, m->rank == last ? y : NULL, GA_PROD, last, m->comm));
    if (m->rank == last)
        CHECK_INT(at(y, 1), m->size == 1 ? 2 : 2 * 4 * 6);
    CHECK_DONE(GpuArray_broadcast(x, last, m->comm));
    CHECK_INT(at(x, 1), (int64_t)2 * m->size);
}

static void with_buffers(const member *m)
{
    GpuArray *x = contribution(m), *y = RANGE(m->ctx, GA_INT, 12);
    int rank = -1, size = -1, total = m->size * (m->size + 1) / 2;

    CHECK(!gpucomm_get_rank(m->comm, &rank) && !gpucomm_get_count(m->comm, &size));
    CHECK(rank == m->rank && size == m->size && gpucomm_context(m->comm) == m->ctx);
    CHECK_DONE(gpucomm_all_reduce(x->data, 4, y->data, 4, 1, GA_INT, GA_MIN, m->comm));
    CHECK_DONE(gpucomm_reduce(x->data, 0, rank ? NULL : y->data, 8, 1, GA_INT, GA_SUM, 0, m->comm));
    CHECK_DONE(gpucomm_reduce_scatter(x->data, 4, y->data, 12, 1, GA_INT, GA_SUM, m->comm));
    CHECK(at(y, 0) == 0 && at(y, 1) == 2 && at(y, 2) == (rank ? 2 : total));
    CHECK(at(y, 3) == total * (rank + 2) && at(y, 4) == 4);
    CHECK_DONE(gpucomm_all_gather(x->data, 4, y->data, 20, 1, GA_INT, m->comm));
    CHECK(at(y, 5) == 2 && at(y, 4 + size) == 2 * size && at(y, 5 + size) == 5 + size);
    CHECK_DONE(gpucomm_broadcast(x->data, 4, 1, GA_INT, 0, m->comm));
    CHECK(at(x, 0) == rank + 1 && at(x, 1) == 2);
}

static void with_mistakes(const member *m)
{
    GpuArray *x = RANGE(m->ctx, GA_INT, 4), *even = part(x, STEPS(0), STEPS(4), STEPS(2));

    CHECK_CODE(GpuArray_all_reduce(x, x, 4, m->comm), GA_INVALID_ERROR, "no reduction 4");
    CHECK_CODE(GpuArray_all_reduce(even, even, GA_SUM, m->comm), GA_UNSUPPORTED_ERROR, "gaps");
    CHECK_CODE(GpuArray_all_gather(x, RANGE(m->ctx, GA_INT, 5), m->comm), GA_VALUE_ERROR,
               "target of 5");
    CHECK_CODE(gpucomm_broadcast(x->data, 4, 4, GA_INT, 0, m->comm), GA_VALUE_ERROR,
               "pass the end");
    CHECK(strstr(gpucomm_error(m->ctx), "gpucomm_broadcast"));
    if (m->size > 1)
        CHECK_CODE(gpucomm_all_reduce(x->data, 0, x->data, 0, 1 + (size_t)m->rank, GA_INT, GA_SUM,
                                      m->comm),
                   GA_COMM_ERROR, "rank");
}

OLD_TEST(collectives_on_arrays_give_the_serial_answer)
{
    on_each_rank(ctx, with_arrays);
}

OLD_TEST(collectives_on_buffers_keep_to_their_offsets)
{
    on_each_rank(ctx, with_buffers);
}

OLD_TEST(a_bad_argument_or_a_peer_that_disagrees_is_an_error)
{
    on_each_rank(ctx, with_mistakes);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(collectives_on_arrays_give_the_serial_answer),
        TEST(collectives_on_buffers_keep_to_their_offsets),
        TEST(a_bad_argument_or_a_peer_that_disagrees_is_an_error),
    };

    setenv("GPUARRAY_COMM_INTERFACE", "lo", 1);
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    setenv("GPUARRAY_COMM_TIMEOUT", "60", 1);
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
