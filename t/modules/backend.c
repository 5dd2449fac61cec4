/* What a back end owes the code around it. Nothing here looks at a kernel's result, so cuda.sh runs
 * it on the stand-in driver too. */
#include "t/harness.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The sizes lie on both sides of CUDA's switch to staging, and end inside a staging buffer. */
static void copies_of_any_size_arrive_whole(gpa_context *context)
{
    static const int64_t lengths[] = {1, (2 << 20) - 1, 2 << 20, (19 << 20) + 3};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        int64_t length = lengths[i];
        uint32_t *data = malloc(length * sizeof *data);
        if (!data)
            abort();
        for (int64_t j = 0; j < length; j++)
            data[j] = (uint32_t)j;
        gpa_auto gpa_array *x = gpa_from_host(context, GPA_UINT32, GPA_SHAPE(length), data);

        /* The upload has finished with this memory, even if the device has not got all of it. */
        memset(data, 0xff, length * sizeof *data);
        CHECK_OK(gpa_to_host(x, data, length * sizeof *data));
        int64_t right = 0;
        while (right < length && data[right] == right)
            right++;
        CHECK_INT(right, length);
        free(data);
    }
}

static void use_every_entry_point(gpa_context *context)
{
    float data[4] = {1, 2, 3, 4};
    gpa_auto gpa_array *x = gpa_from_host(context, GPA_FLOAT32, GPA_SHAPE(2, 2), data);
    gpa_auto gpa_array *sum = gpa_add(x, x);
    gpa_auto gpa_array *product = gpa_matmul(sum, x);
    CHECK_OK(gpa_to_host(product, data, sizeof data));
    CHECK_OK(gpa_synchronize(context));
}

static void a_borrowed_stream_is_used_and_outlives_the_borrower(gpa_context *context)
{
    void *stream = gpa_context_stream(context);
    if (!stream) {
        skip("the device has no streams");
        return;
    }
    gpa_context *borrower = gpa_context_new(gpa_context_device(context)->name, stream);
    if (!CHECK(borrower != NULL))
        return;
    CHECK(gpa_context_stream(borrower) == stream);
    use_every_entry_point(borrower);
    gpa_release(borrower);
    use_every_entry_point(context);
}

/* The context of another GPU, or NULL with the test skipped. */
static gpa_context *another_cuda_gpu(gpa_context *context)
{
    const gpa_device_info *device;
    for (int i = 0; is_cuda(context) && (device = gpa_device_at(i)); i++)
        if (strcmp(device->backend, "cuda") == 0 && device != gpa_context_device(context))
            return keep(gpa_context_new(device->name, NULL));
    skip("it takes two CUDA GPUs");
    return NULL;
}

static void a_stream_of_another_gpu_is_refused(gpa_context *context)
{
    gpa_context *other = another_cuda_gpu(context);
    if (other)
        CHECK_FAILS(gpa_context_new(gpa_context_device(context)->name, gpa_context_stream(other)),
                    GPA_ERROR_VALUE, "does not belong to the primary context");
}

/* Sets the thread's context, does some work on a GPU, and returns the context that is left. */
static void *cuda_context_after_work(void *before, const char *device)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*get_current)(void **) = dlsym(driver, "cuCtxGetCurrent");
    int (*set_current)(void *) = dlsym(driver, "cuCtxSetCurrent");

    void *after = NULL;
    CHECK_INT(set_current(before), 0);
    gpa_context *context = gpa_context_new(device, NULL);
    use_every_entry_point(context);
    gpa_release(context);
    CHECK_INT(get_current(&after), 0);
    dlclose(driver);
    return after;
}

static void the_callers_cuda_context_is_restored(gpa_context *context)
{
    if (!another_cuda_gpu(context))
        return;
    /* A thread without a context gets that of GPU 0, as it would from the CUDA runtime. */
    void *first = cuda_context_after_work(NULL, "cuda0");
    CHECK(first != NULL);
    CHECK(cuda_context_after_work(first, "cuda1") == first);
    CHECK(cuda_context_after_work(NULL, "cuda1") == NULL);
}

static const test tests[] = {
    TEST(copies_of_any_size_arrive_whole),
    TEST(a_borrowed_stream_is_used_and_outlives_the_borrower),
    TEST(a_stream_of_another_gpu_is_refused),
    TEST(the_callers_cuda_context_is_restored),
};

int main(int argc, char **argv)
{
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
