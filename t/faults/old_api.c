/* Programs on the API of libgpuarray 0.7. */
#include "config.h"

#include "fault.h"
#include "programs.h"

#include <gpuarray/blas.h>
#include <gpuarray/elemwise.h>
#include <gpuarray/kernel.h>
#include <gpuarray/legacy.h>
#include <string.h>

#define AUTO(function, type) __attribute__((cleanup(function))) type
#define AUTO_ARRAY AUTO(GpuArray_clear, GpuArray)

/* Whether the call failed. If so, its error becomes the new API's, in which the trial looks. */
static bool fails(int code)
{
    if (code == GA_NO_ERROR)
        return false;
    const char *message = gpucontext_error(NULL, code);
    bool is_named =
        strstr(message, INJECTED) || (code == GA_MEMORY_ERROR && strstr(message, "out of"));
    fault_record_error(is_named ? INJECTED : message);
    return true;
}

static gpa_array *result_of(const GpuArray *a)
{
    gpa_array *result = NULL;

    return fails(GpuArray_to_gpa(&result, a)) ? NULL : T(result);
}

/* The old API shares an array's memory for good, so it is given a copy. */
static bool fails_to_take(GpuArray *a, gpa_array *x)
{
    gpa_array *copy = T(gpa_copy(x));

    return !copy || fails(GpuArray_from_gpa(a, copy));
}

gpa_array *old_arrays(gpa_context *context, gpa_array *x)
{
    AUTO_ARRAY a = {0}, turned = {0}, product = {0}, joined = {0}, flat = {0};
    AUTO_ARRAY rows = {0}, taken = {0};
    const size_t square[] = {SIDE, SIDE};

    (void)context;
    if (fails_to_take(&a, x))
        return NULL;
    gpucontext *ctx = GpuArray_context(&a);
    if (fails(GpuArray_transpose(&turned, &a, NULL)) ||
        fails(GpuArray_zeros(&product, ctx, GA_FLOAT, 2, square, GA_F_ORDER)) ||
        fails(GpuArray_rgemm(cb_no_trans, cb_no_trans, 1, &a, &turned, 0, &product, 0)) ||
        fails(GpuArray_empty(&rows, ctx, GA_INT, 1, square, GA_C_ORDER)) ||
        fails(GpuArray_write(&rows, (int32_t[]){3, 0, 0, 1}, SIDE * sizeof(int32_t))) ||
        fails(GpuArray_empty(&taken, ctx, GA_FLOAT, 2, square, GA_C_ORDER)) ||
        fails(GpuArray_take1(&taken, &a, &rows, 1)) ||
        fails(
            GpuArray_concatenate(&joined, (const GpuArray *[]){&product, &taken}, 2, 1, GA_INT)) ||
        fails(GpuArray_reshape(&flat, &joined, 1, &(size_t){2UL * SIDE * SIDE}, GA_F_ORDER, 0)))
        return NULL;
    return result_of(&flat);
}

static bool fails_to_scale(GpuArray *a)
{
    gpuelemwise_arg variables[] = {{"a", GA_FLOAT, GE_READ | GE_WRITE}, {"k", GA_FLOAT, GE_SCALAR}};
    GpuElemwise *scale = GpuElemwise_new(GpuArray_context(a), "", "a *= k", 2, variables, 2, 0);

    /* It gives no code when it fails, so its message alone must name the cause. */
    bool failed =
        fails(scale ? GpuElemwise_call(scale, (void *[]){a, &(float){3}}, 0) : GA_MEMORY_ERROR);
    GpuElemwise_free(scale);
    return failed;
}

gpa_array *old_kernels(gpa_context *context, gpa_array *x)
{
    const char *source = "#include \"cluda.h\"\n"
                         "KERNEL void mark(GLOBAL_MEM float *a, float v) { a[0] = v; }\n";
    const size_t one = 1;
    AUTO_ARRAY a = {0};
    AUTO(GpuKernel_clear, GpuKernel) mark = {0};

    (void)context;
    if (fails_to_take(&a, x) || fails_to_scale(&a) ||
        fails(GpuKernel_init(&mark, GpuArray_context(&a), 1, &source, NULL, "mark", 2,
                             (int[]){GA_BUFFER, GA_FLOAT}, 0, NULL)) ||
        fails(GpuKernel_setarg(&mark, 0, a.data)) ||
        fails(GpuKernel_setarg(&mark, 1, &(float){-1})) ||
        fails(GpuKernel_call(&mark, 1, &one, &one, 0, NULL)))
        return NULL;
    return result_of(&a);
}
