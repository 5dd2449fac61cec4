/* The extensions for OpenCL, and those for CUDA where it is not the device. */
#include "support.h"

#include <gpuarray/extension.h>

#define EXTENSION(result, name, ...) result (*name)(__VA_ARGS__) = gpuarray_get_extension(#name)

OLD_TEST(an_extension_is_found_by_name_and_refuses_another_back_end)
{
    EXTENSION(void *, cl_get_stream, gpucontext *);
    EXTENSION(void *, cuda_get_stream, gpucontext *);
    void *stream = gpa_context_stream(gpucontext_to_gpa(ctx));

    CHECK(!gpuarray_get_extension("cuda_get") && !gpuarray_get_extension(NULL));
    CHECK(cl_get_stream(ctx) == (is_on(ctx, "opencl") ? stream : NULL));
    CHECK(cuda_get_stream(ctx) == (is_on(ctx, "cuda") ? stream : NULL));
    CHECK(strstr(gpucontext_error(ctx, GA_DEVSUP_ERROR), "get_stream: the device is"));
}

OLD_TEST(a_cl_mem_passes_to_a_context_in_the_same_cl_context)
{
    EXTENSION(gpucontext *, cl_make_ctx, void *, gpucontext_props *);
    EXTENSION(gpudata *, cl_make_buf, gpucontext *, void *);
    EXTENSION(void *, cl_get_buf, gpudata *);

    if (!is_on(ctx, "opencl")) {
        skip("it is not an OpenCL device");
        return;
    }
    gpucontext *other = kept_context(cl_make_ctx(gpa_context_native(gpucontext_to_gpa(ctx)), NULL));
    GpuArray *a = VALUES(ctx, GA_INT, 1, 2, 3), *b = slot();
    gpudata *wrapped = kept_buffer(cl_make_buf(other, cl_get_buf(a->data)));

    CHECK(other != ctx && device_of(other) == device_of(ctx) &&
          cl_get_buf(wrapped) == *(void **)a->data);
    CHECK_DONE(GpuArray_fromdata(b, wrapped, 4, GA_INT, DIMS(2), STEPS(4), 1));
    CHECK_DONE(GpuArray_setarray(b, VALUES(other, GA_INT, 9)));
    CHECK_DONE(GpuArray_sync(b));
    CHECK_HOLDS(a, 1, 9, 9);
    CHECK(!cl_make_buf(other, NULL) && !cl_make_ctx(NULL, NULL));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(an_extension_is_found_by_name_and_refuses_another_back_end),
        TEST(a_cl_mem_passes_to_a_context_in_the_same_cl_context),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
