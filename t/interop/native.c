/* The driver's own context behind one of ours. No kernel runs. */
#include "t/interop/support.h"

#include <stdlib.h>

static void a_context_opens_inside_a_native_one(gpa_context *context)
{
    const gpa_device_info *device = gpa_context_device(context);
    void *native = gpa_context_native(context);

    CHECK_FAILS(gpa_context_from_native("cpu", context, 0), GPA_ERROR_VALUE, "cuda or opencl");
    CHECK_FAILS(gpa_context_from_native("cuda", NULL, 0), GPA_ERROR_VALUE, "is NULL");
    if (is_cpu(context)) {
        CHECK(!native);
        return;
    }
    gpa_context *inner = keep(gpa_context_from_native(device->backend, native, 0));
    CHECK(gpa_context_device(inner) == device && gpa_context_native(inner) == native);
    CHECK(gpa_context_stream(inner) != gpa_context_stream(context));
    CHECK_VALUES(alias_of(INTS(context, 1, 2), inner, 0), 1, 2);
}

static void pushes_nest(gpa_context *context)
{
    CHECK_OK(gpa_context_push(context));
    CHECK_OK(gpa_context_push(context));
    CHECK_VALUES(INTS(context, 3), 3);
    CHECK_OK(gpa_context_pop(context));
    CHECK_OK(gpa_context_pop(context));
    CHECK_FAILS(gpa_context_push(NULL), GPA_ERROR_VALUE, "context_push");
}

static void only_cuda_chooses_how_to_wait(gpa_context *context)
{
    if (is_cuda(context))
        CHECK_OK(gpa_context_set_waiting(context, GPA_WAIT_SLEEP));
    else
        CHECK_FAILS(gpa_context_set_waiting(context, GPA_WAIT_SLEEP), GPA_ERROR_UNSUPPORTED,
                    "CUDA");
    CHECK_OK(gpa_synchronize(context));
    CHECK_OK(gpa_context_set_waiting(context, GPA_WAIT_AUTO));
    CHECK_FAILS(gpa_context_set_waiting(context, 3), GPA_ERROR_VALUE, "waiting 3");
}

static void capacities_fit_the_device(gpa_context *context)
{
    int64_t free_bytes = gpa_context_capacity(context, GPA_CAPACITY_FREE_BYTES);
    int64_t local_bytes = gpa_context_capacity(context, GPA_CAPACITY_LOCAL_BYTES);
    int64_t largest = gpa_context_capacity(context, GPA_CAPACITY_ARRAY_BYTES);

    CHECK(free_bytes > 0 && (uint64_t)free_bytes <= gpa_context_device(context)->memory);
    CHECK(is_cpu(context) ? local_bytes == 0 : local_bytes >= 16 << 10);
    if (!is_cpu(context))
        CHECK_FAILS(gpa_empty(context, GPA_UINT8, GPA_SHAPE(largest + 1)), GPA_ERROR_MEMORY,
                    "its largest buffer");
    CHECK_INT(gpa_context_capacity(context, 3), -1);
}

static void a_whole_cl_mem_is_wrapped_and_held(gpa_context *context)
{
    const uint8_t values[256] = {[255] = 7};
    gpa_array *x = keep(gpa_from_host(context, GPA_UINT8, GPA_SHAPE(256), values));
    void *memory = NULL;
    size_t offset;

    CHECK_OK(gpa_export_memory(x, &memory, &offset));
    if (!is_opencl(context)) {
        CHECK_FAILS(gpa_wrap_buffer(context, memory, 0), GPA_ERROR_UNSUPPORTED, "only OpenCL");
        return;
    }
    gpa_array *whole = keep(gpa_wrap_buffer(context, memory, GPA_SHARE_READ_ONLY));
    CHECK_SHAPE(whole, 256);
    CHECK_VALUES(keep(GPA_EXPR("whole[254:]", whole)), 0, 7);
    CHECK(!gpa_is_writable(whole) && gpa_may_share_memory(whole, x));
    CHECK_FAILS(gpa_wrap_buffer(context, NULL, 0), GPA_ERROR_VALUE, "is NULL");
}

static void strides_do_not_reach_before_wrapped_memory(gpa_context *context)
{
    gpa_array *x = INTS(context, 1, 2, 3), *tail = alias_of(keep(GPA_EXPR("x[2:]", x)), context, 0);

    if (is_opencl(context))
        CHECK_VALUES(keep(gpa_as_strided(tail, 0, NULL, NULL, -1)), 2);
    else
        CHECK_FAILS(gpa_as_strided(tail, 0, NULL, NULL, -1), GPA_ERROR_INDEX, "outside");
}

static void a_chosen_cache_folder_overrides_the_environment(gpa_context *context)
{
    char *before = NULL, *chosen = NULL, *off = "", *after = NULL;

    (void)context;
    CHECK(!gpa_cache_path(&before) && !gpa_cache_set_path("elsewhere") && !gpa_cache_path(&chosen));
    CHECK(!gpa_cache_set_path("") && !gpa_cache_path(&off) && !off);
    CHECK(!gpa_cache_set_path(NULL) && !gpa_cache_path(&after));
    CHECK_STRING(chosen, "elsewhere");
    CHECK_STRING(after ? after : "", before ? before : "");
    free(before);
    free(chosen);
    free(after);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(a_context_opens_inside_a_native_one),
        TEST(pushes_nest),
        TEST(only_cuda_chooses_how_to_wait),
        TEST(capacities_fit_the_device),
        TEST(a_whole_cl_mem_is_wrapped_and_held),
        TEST(strides_do_not_reach_before_wrapped_memory),
        TEST(a_chosen_cache_folder_overrides_the_environment),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
