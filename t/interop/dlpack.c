/* DLPack tensors, both ways. peers.py exchanges them with other libraries. */
#include "interop/dlpack_abi.h"
#include "t/interop/support.h"

#include <stdlib.h>
#include <string.h>

typedef struct DLManagedTensorVersioned managed;

/* A tensor that failed to export would leave nothing to check. */
static gpi_dl_versioned *lend(gpa_array *x, void *stream, unsigned flags)
{
    managed *tensor = gpa_to_dlpack(x, stream, flags);

    if (!CHECK_THAT(tensor != NULL, "%s", gpa_error_message()))
        exit(EXIT_FAILURE);
    return (gpi_dl_versioned *)tensor;
}

static void give_back(gpi_dl_versioned *tensor)
{
    tensor->deleter((managed *)tensor);
}

static gpa_array *take(gpi_dl_versioned *tensor)
{
    const gpi_dl_device *on = &tensor->dl_tensor.device;
    gpa_context *context = keep(gpa_dlpack_context(on->device_type, on->device_id));
    return keep(gpa_from_dlpack(context, (managed *)tensor, 0));
}

static void a_tensor_describes_the_view(gpa_context *context)
{
    gpa_array *x = keep(gpa_reshape(INTS(context, 0, 1, 2, 3, 4, 5), GPA_SHAPE(2, 3)));
    gpi_dl_versioned *m = lend(keep(GPA_EXPR("x[::-1, 1:]", x)), NULL, 0);
    const gpi_dl_tensor *t = &m->dl_tensor;
    bool opencl = is_opencl(context);
    int type = 0, id = -1;
    void *memory = NULL;

    CHECK_OK(gpa_export_memory(x, &memory, &(size_t){0}));
    CHECK(m->version.major == 1 && m->flags == 0 && t->ndim == 2);
    CHECK(t->shape[0] == 2 && t->shape[1] == 2 && t->strides[0] == -3 && t->strides[1] == 1);
    CHECK(t->data == (char *)memory + (opencl ? 0 : 16) && t->byte_offset == (opencl ? 16 : 0));
    CHECK_INT(t->device.device_type, opencl ? 4 : is_cuda(context) ? 2 : 1);
    CHECK_OK(gpa_dlpack_device(x, &type, &id));
    CHECK(type == t->device.device_type && id == t->device.device_id);
    CHECK(keep(gpa_dlpack_context(type, id)) == context);
    give_back(m);
}

static void every_dtype_has_dlpacks_code_and_comes_back(gpa_context *context)
{
    static const uint8_t codes[GPA_DTYPE_COUNT] = {6, 0, 0, 0, 0, 1, 1, 1, 1, 2, 4, 2, 2, 5, 5};

    for (gpa_dtype dtype = 0; dtype < GPA_DTYPE_COUNT; dtype++) {
        unsigned char sent[32] = {1, 0, 1}, received[32] = {0};
        size_t item = gpa_dtype_size(dtype);
        gpa_array *x = keep(gpa_from_host(context, dtype, GPA_SHAPE(2), sent));
        if (!x && gpa_error_status() == GPA_ERROR_UNSUPPORTED)
            continue;
        gpi_dl_versioned *m = lend(x, NULL, 0);
        gpi_dl_dtype found = m->dl_tensor.dtype;
        CHECK(found.code == codes[dtype] && found.bits == 8 * item && found.lanes == 1);
        gpa_array *y = take(m);
        CHECK_INT(gpa_dtype_of(y), dtype);
        CHECK_OK(gpa_to_host(y, received, 2 * item));
        CHECK(memcmp(sent, received, 2 * item) == 0);
    }
}

static void both_kinds_share_memory_and_keep_it_alive(gpa_context *context)
{
    gpa_array *x = gpa_from_host(context, GPA_INT32, GPA_SHAPE(2), (int32_t[]){1, 2});
    gpa_array *versioned = take(lend(x, NULL, 0));
    gpa_array *legacy = keep(gpa_from_dlpack_legacy(context, gpa_to_dlpack_legacy(x, NULL, 0), 0));

    gpa_release(x);
    CHECK_VALUES(INTS(context, 8, 9), 8, 9); /* It would get the memory, were that free. */
    CHECK_VALUES(versioned, 1, 2);
    CHECK_OK(gpa_copy_async(legacy, PINNED_INTS(context, 3, 4)));
    CHECK_VALUES(versioned, 3, 4);
}

static void pending_empty_and_zero_dimensional_arrays_go_round(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2, 3);
    gpi_dl_versioned *empty = lend(keep(GPA_EXPR("x[2:2]", x)), NULL, 0);

    CHECK(empty->dl_tensor.data == NULL);
    CHECK_SHAPE(take(empty), 0);
    CHECK_VALUES(take(lend(keep(GPA_EXPR("(x + x)[::-2]", x)), NULL, 0)), 6, 2);
    CHECK_VALUES(take(lend(keep(GPA_EXPR("x[1]", x)), NULL, 0)), 2);
}

static void read_only_travels_or_is_refused(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2), *wide = keep(gpa_broadcast_to(x, GPA_SHAPE(1, 2)));
    gpi_dl_versioned *m = lend(wide, NULL, 0);

    CHECK_INT(m->flags, 1);
    CHECK(!gpa_is_writable(take(m)));
    CHECK_FAILS(gpa_assign(take(lend(x, NULL, GPA_SHARE_READ_ONLY)), x), GPA_ERROR_VALUE,
                "read-only");
    CHECK(gpa_is_writable(take(lend(x, NULL, 0))));
    CHECK_FAILS(gpa_to_dlpack_legacy(wide, NULL, 0), GPA_ERROR_VALUE, "cannot be read-only");
}

static void a_copy_is_marked_and_is_the_consumers_own(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2);
    gpi_dl_versioned *m = lend(keep(gpa_broadcast_to(x, GPA_SHAPE(2, 2))), NULL, GPA_SHARE_COPY);

    CHECK_INT(m->flags, 2);
    gpa_array *copy = take(m);
    CHECK_OK(gpa_add_assign(copy, copy));
    CHECK_VALUES(copy, 2, 4, 2, 4);
    CHECK_VALUES(x, 1, 2);
}

static void memory_pinned_by_cuda_says_so(gpa_context *context)
{
    gpa_array *pinned = PINNED_INTS(context, 1, 2);
    gpi_dl_versioned *m = lend(pinned, NULL, 0), *plain = lend(pinned, NULL, GPA_SHARE_AS_CPU);
    bool cuda = is_cuda(context);

    CHECK_INT(m->dl_tensor.device.device_type, cuda ? 3 : 1);
    CHECK_INT(plain->dl_tensor.device.device_type, 1);
    give_back(plain);
    gpa_array *back = take(m);
    CHECK(gpa_is_pinned(back) == cuda && gpa_context_of(back) == gpa_context_of(pinned));
    CHECK_VALUES(back, 1, 2);
}

static void the_consumers_stream_waits_for_the_producers_work(gpa_context *context)
{
    gpa_context *consumer = sibling_of(context);
    gpa_array *x = INTS(context, 0, 0), *fresh = PINNED_INTS(context, 7, 8);
    gate *g = close_gate(context, BRIEFLY);

    CHECK_OK(gpa_copy_async(x, fresh));
    managed *m = gpa_to_dlpack(x, gpa_context_stream(consumer), 0);
    CHECK_VALUES(keep(gpa_from_dlpack(consumer, m, 0)), 7, 8);
    open_gate(g);
}

static void the_producer_reuses_memory_only_after_the_consumers_work(gpa_context *context)
{
    gpa_context *consumer = sibling_of(context);
    gpa_array *x = INTS(context, 1, 2);
    gpa_array *seen = PINNED_INTS(context, 0, 0), *next = PINNED_INTS(context, 8, 9);
    gpa_array *y = gpa_from_dlpack(consumer, gpa_to_dlpack(x, gpa_context_stream(consumer), 0),
                                   GPA_SHARE_NO_WAIT);
    gate *g = close_gate(consumer, BRIEFLY);

    CHECK_OK(gpa_copy_async(seen, y));
    gpa_release(y);
    CHECK_OK(gpa_copy_async(x, next));
    CHECK_OK(gpa_synchronize(context));
    open_gate(g);
    CHECK_VALUES(seen, 1, 2);
}

static void the_consumers_stream_may_be_gone_before_the_deleter(gpa_context *context)
{
    gpa_context *consumer = gpa_context_new(gpa_context_device(context)->name, NULL);
    gpa_array *x = INTS(context, 1, 2);
    gpi_dl_versioned *m = lend(x, gpa_context_stream(consumer), 0);

    gpa_release(consumer);
    give_back(m);
    CHECK_VALUES(x, 1, 2);
}

static void only_an_opencl_consumer_without_a_queue_makes_the_host_wait(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2);
    bool waits = is_opencl(context);
    gate *g = close_gate(context, UNTIL_OPENED);

    give_back(lend(x, GPA_NO_STREAM, 0));
    CHECK(gate_has_held(g));
    open_gate(g);

    g = close_gate(context, waits ? BRIEFLY : UNTIL_OPENED);
    give_back(lend(x, NULL, 0));
    CHECK(waits ? !gate_is_closed(g) : gate_has_held(g));
    open_gate(g);
}

/* The tensor, with one member changed, is refused and is left to the caller. */
#define CHECK_REFUSED(member, value, status, words)                                                \
    do {                                                                                           \
        gpi_dl_versioned bad = *m;                                                                 \
        bad.member = value;                                                                        \
        CHECK_FAILS(gpa_from_dlpack(context, (managed *)&bad, 0), status, words);                  \
    } while (0)

static void bad_tensors_are_refused_and_stay_the_callers(gpa_context *context)
{
    gpi_dl_versioned *m = lend(INTS(context, 1, 2), NULL, 0);

    CHECK_REFUSED(version.major, 2, GPA_ERROR_UNSUPPORTED, "DLPack 2.0");
    CHECK_REFUSED(dl_tensor.dtype.lanes, 4, GPA_ERROR_DTYPE, "32 bits and 4 lanes");
    CHECK_REFUSED(dl_tensor.dtype.code, 8, GPA_ERROR_DTYPE, "code 8");
    CHECK_REFUSED(dl_tensor.device.device_type, 10, GPA_ERROR_UNSUPPORTED, "device type 10");
    CHECK_REFUSED(dl_tensor.ndim, 33, GPA_ERROR_SHAPE, "not 33");
    CHECK_REFUSED(dl_tensor.shape, NULL, GPA_ERROR_SHAPE, "shape is NULL");
    CHECK_REFUSED(dl_tensor.data, NULL, GPA_ERROR_VALUE, "from_dlpack: the memory is NULL");
    CHECK_REFUSED(dl_tensor.byte_offset, 1, GPA_ERROR_VALUE, "not aligned");
    if (!is_cpu(context)) {
        CHECK_FAILS(gpa_dlpack_context(m->dl_tensor.device.device_type, 99), GPA_ERROR_NO_DEVICE,
                    "device 99");
        CHECK_FAILS(gpa_from_dlpack(keep(gpa_context_open("cpu")), (managed *)m, 0),
                    GPA_ERROR_VALUE, "the context is on cpu");
    }
    CHECK_FAILS(gpa_from_dlpack(gpa_context_open("abacus"), (managed *)m, 0), GPA_ERROR_VALUE,
                "abacus");
    CHECK_FAILS(gpa_from_dlpack(context, NULL, 0), GPA_ERROR_VALUE, "from_dlpack");
    CHECK_FAILS(gpa_to_dlpack(keep(gpa_int(1)), NULL, 0), GPA_ERROR_VALUE, "weak scalar");

    gpi_dl_versioned plain = *m;
    plain.version.minor = 99;
    plain.deleter = NULL;
    plain.dl_tensor.strides = NULL;
    gpa_array *x = gpa_from_dlpack(context, (managed *)&plain, 0);
    CHECK_VALUES(x, 1, 2);
    gpa_release(x);
    give_back(m);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(a_tensor_describes_the_view),
        TEST(every_dtype_has_dlpacks_code_and_comes_back),
        TEST(both_kinds_share_memory_and_keep_it_alive),
        TEST(pending_empty_and_zero_dimensional_arrays_go_round),
        TEST(read_only_travels_or_is_refused),
        TEST(a_copy_is_marked_and_is_the_consumers_own),
        TEST(memory_pinned_by_cuda_says_so),
        TEST(the_consumers_stream_waits_for_the_producers_work),
        TEST(the_producer_reuses_memory_only_after_the_consumers_work),
        TEST(the_consumers_stream_may_be_gone_before_the_deleter),
        TEST(only_an_opencl_consumer_without_a_queue_makes_the_host_wait),
        TEST(bad_tensors_are_refused_and_stay_the_callers),
    };

    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
