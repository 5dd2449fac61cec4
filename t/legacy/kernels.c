/* Whole kernels, and the words of cluda.h. */
#include "support.h"

#include <gpuarray/kernel.h>

#define AUTO_KERNEL __attribute__((cleanup(GpuKernel_clear))) GpuKernel
#define SIZES(...) ((const size_t[]){__VA_ARGS__})

/* Builds the function `k` from the text after cluda.h, or skips the test. */
#define BUILD(kernel, text, ...) build(kernel, ctx, text, GPA_LIST(int, __VA_ARGS__))

static bool build(GpuKernel *kernel, gpucontext *ctx, const char *text, unsigned count,
                  const int *types)
{
    const char *strings[] = {"  # include \"cluda.h\" /* Its words. */\n", text};

    return needs_compiler(ctx) &&
           CHECK_DONE(GpuKernel_init(kernel, ctx, 2, strings, NULL, "k", count, types, 0, NULL));
}

OLD_TEST(scalars_of_every_size_reach_the_kernel)
{
    AUTO_KERNEL kernel = {0};
    GpuArray *out = RANGE(ctx, GA_FLOAT, 7);
    struct {
        int a, b, c;
    } triple = {1, 2, 3};

    if (!BUILD(&kernel,
               "typedef struct { int a, b, c; } triple;\n"
               "WITHIN_KERNEL float twice(float x) { return 2 * x; }\n"
               "KERNEL void k(GLOBAL_MEM float *out, ga_byte b, ga_half h, ga_float f, ga_ssize s, "
               "triple t)\n"
               "{\n"
               "    out[0] = b, out[1] = ga_half2float(h), out[2] = twice(f), out[3] = s;\n"
               "    out[4] = t.a + t.b * t.c, out[5] = ga_float2half(-2).data;\n"
               "    out[6] = isnan(NAN) && isinf(INFINITY) && (int)(100 * M_PI) == 314 && out != "
               "NULL;\n"
               "}\n",
               GA_BUFFER, GA_BYTE, GA_HALF, GA_FLOAT, GA_SSIZE, GA_INT3))
        return;
    void *arguments[] = {out->data,       &(int8_t){-3},  &(uint16_t){0x3e00},
                         &(float){0.25f}, &(ssize_t){-5}, &triple};
    CHECK_DONE(GpuKernel_call(&kernel, 1, SIZES(1), SIZES(1), 0, arguments));
    CHECK_HOLDS(out, -3, 1.5, 0.5, -5, 7, 0xc000, 1);
}

OLD_TEST(work_items_know_their_place_and_share_local_memory)
{
    AUTO_KERNEL kernel = {0};
    GpuArray *out = RANGE(ctx, GA_INT, 8);
    size_t multiple = 0;

    if (!BUILD(&kernel,
               "KERNEL void k(GLOBAL_MEM ga_int *out GA_DECL_SHARED_PARAM(ga_int, given))\n"
               "{\n"
               "    GA_DECL_SHARED_BODY(ga_int, given)\n"
               "    LOCAL_MEM ga_int fixed[1];\n"
               "    given[LID_0 + LDIM_0 * (LID_1 + LDIM_1 * LID_2)] = 100 * LID_2 + 10 * LID_1 + "
               "LID_0;\n"
               "    fixed[0] = 100 * LDIM_2 + 10 * LDIM_1 + LDIM_0;\n"
               "    local_barrier();\n"
               "    if (LID_0 + LID_1 + LID_2 > 0 || GID_0 != 4 || GID_1 != 5)\n"
               "        return;\n"
               "    out[GID_2] = given[23], out[2] = fixed[0];\n"
               "    out[3] = GDIM_0, out[4] = GDIM_1, out[5] = GDIM_2, out[6] = GA_WARP_SIZE;\n"
               "}\n",
               GA_BUFFER))
        return;
    CHECK_DONE(
        gpukernel_call(kernel.k, 3, SIZES(5, 6, 2), SIZES(2, 3, 4), 96, (void *[]){out->data}));
    CHECK_DONE(gpukernel_property(kernel.k, GA_KERNEL_PROP_PREFLSIZE, &multiple));
    CHECK_HOLDS(out, 321, 321, 432, 5, 6, 2, (double)multiple, 7);
}

/* Each of 64 work items adds 1 in local memory, and 1 in global. The first then exchanges both. */
static const char atomics[] =
    "#define SAME(x) x\n"
    "#ifndef __CUDACC__\n"
    "#undef local_barrier\n"
    "#define local_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n"
    "#endif\n"
    "#define TRY(letter, type, row, to, from) { \\\n"
    "    GLOBAL_MEM type *g = (GLOBAL_MEM type *)(room + row) + (sizeof(type) < 8); \\\n"
    "    LOCAL_MEM_ARG type *l = (LOCAL_MEM_ARG type *)(near + row) + (sizeof(type) < 8); \\\n"
    "    atom_add_##letter##g(g, to(1)); \\\n"
    "    atom_add_##letter##l(l, to(1)); \\\n"
    "    local_barrier(); \\\n"
    "    if (LID_0 == 0) { \\\n"
    "        out[row] = from(atom_xchg_##letter##g(g, to(3))) + from(atom_xchg_##letter##l(l, "
    "to(4))); \\\n"
    "        out[row] += 1000 * from(atom_add_##letter##g(g, to(1))) * "
    "from(atom_add_##letter##l(l, to(1))); \\\n"
    "    } }\n"
    "KERNEL void k(GLOBAL_MEM ga_ulong *room, GLOBAL_MEM ga_float *out)\n"
    "{\n"
    "    LOCAL_MEM ga_ulong near[7];\n"
    "    if (LID_0 < 7)\n"
    "        near[LID_0] = 0;\n"
    "    local_barrier();\n"
    "    TRY(i, ga_int, 0, SAME, SAME) TRY(I, ga_uint, 1, (ga_uint), SAME)\n"
    "    TRY(l, ga_long, 2, SAME, SAME) TRY(L, ga_ulong, 3, SAME, SAME)\n"
    "    TRY(f, ga_float, 4, (ga_float), SAME) TRY(d, ga_double, 5, (ga_double), SAME)\n"
    "    TRY(e, ga_half, 6, ga_float2half, ga_half2float)\n"
    "}\n";

OLD_TEST(atomics_of_every_type_give_the_old_value)
{
    AUTO_KERNEL kernel = {0};
    GpuArray *room = VALUES(ctx, GA_ULONG, 0, 0, 0, 0, 0, 0, 0), *out = RANGE(ctx, GA_FLOAT, 7);

    if (!BUILD(&kernel, atomics, GA_BUFFER, GA_BUFFER))
        return;
    CHECK_DONE(
        GpuKernel_call(&kernel, 1, SIZES(1), SIZES(64), 0, (void *[]){room->data, out->data}));
    CHECK_HOLDS(out, 12128, 12128, 12128, 12128, 12128, 12128, 12128);
}

static const char fill[] = "KERNEL void k(GLOBAL_MEM ga_int *out, ga_size n, ga_int value)\n"
                           "{\n"
                           "    if (GID_0 * LDIM_0 + LID_0 < n)\n"
                           "        out[GID_0 * LDIM_0 + LID_0] = value;\n"
                           "}\n";

OLD_TEST(arguments_that_were_set_serve_a_scheduled_call)
{
    AUTO_KERNEL kernel = {0};
    GpuArray *out = RANGE(ctx, GA_INT, 1002);
    size_t n = 1001, groups = 0, size = 0;
    int value = 7;

    if (!BUILD(&kernel, fill, GA_BUFFER, GA_SIZE, GA_INT))
        return;
    CHECK_DONE(GpuKernel_sched(&kernel, n, &groups, &size));
    CHECK_DONE(GpuKernel_setarg(&kernel, 0, out->data));
    CHECK_DONE(GpuKernel_setarg(&kernel, 1, &n));
    CHECK_CODE(GpuKernel_call(&kernel, 1, &groups, &size, 0, NULL), GA_VALUE_ERROR, "2 is not set");
    CHECK_CODE(gpukernel_setarg(kernel.k, 3, &value), GA_VALUE_ERROR, "no parameter 3");
    CHECK_DONE(gpukernel_setarg(kernel.k, 2, &value));
    value = 8;
    CHECK_DONE(GpuKernel_call(&kernel, 1, &groups, &size, 0, NULL));
    CHECK_HOLDS(part(out, STEPS(1000), STEPS(1002), STEPS(1)), is_on(ctx, "cuda") ? 8 : 7, 1001);

    CHECK_CODE(GpuKernel_call(&kernel, 4, SIZES(1, 1, 1, 1), SIZES(1, 1, 1, 1), 0, NULL),
               GA_VALUE_ERROR, "not 4");
    CHECK(GpuKernel_call(&kernel, 1, &groups, SIZES(1 << 20), 0, NULL) == GA_VALUE_ERROR);
    CHECK(strstr(GpuKernel_error(&kernel, GA_VALUE_ERROR), "group size"));
}

OLD_TEST(a_schedule_keeps_what_is_given_and_covers_the_elements)
{
    AUTO_KERNEL kernel = {0};
    size_t largest = 0, multiple = 1;

    if (!BUILD(&kernel, fill, GA_BUFFER, GA_SIZE, GA_INT))
        return;
    CHECK_DONE(gpukernel_property(kernel.k, GA_KERNEL_PROP_MAXLSIZE, &largest));
    CHECK_DONE(gpukernel_property(kernel.k, GA_KERNEL_PROP_PREFLSIZE, &multiple));
    for (size_t n = 0; n < 1 << 23; n = 3 * n + 1) {
        size_t groups = 0, size = 0;
        CHECK_DONE(GpuKernel_sched(&kernel, n, &groups, &size));
        CHECK(groups * size >= n && groups > 0 && size <= largest && size % multiple == 0);
    }
    size_t groups = 0, size = 10;
    CHECK(!GpuKernel_sched(&kernel, 101, &groups, &size) && groups == 11 && size == 10);
    size = 0;
    CHECK(!GpuKernel_sched(&kernel, 1000, &groups, &size) && groups == 11 && size - 91 < multiple);
    groups = size = 0;
    CHECK(!GpuKernel_sched(&kernel, SIZE_MAX, &groups, &size) && groups <= 65535);
}

OLD_TEST(a_kernel_is_counted_and_describes_itself)
{
    const char *strings[] = {"#include <cluda.h>\nand nothing more", fill};
    const int types[] = {GA_BUFFER, GA_SIZE, GA_INT}, *found = NULL;
    gpucontext *asked = NULL;
    unsigned count = 0;
    char name[256] = "";

    if (!needs_compiler(ctx))
        return;
    AUTO_KERNEL kernel = {
        gpukernel_init(ctx, 2, strings, SIZES(19, 0), "k", 3, types, GA_USE_SMALL, NULL, NULL),
        NULL};
    gpukernel_retain(kernel.k);
    gpukernel_release(kernel.k);
    CHECK(!gpukernel_property(kernel.k, GA_KERNEL_PROP_NUMARGS, &count) && count == 3);
    CHECK(!gpukernel_property(kernel.k, GA_KERNEL_PROP_TYPES, &found) &&
          !memcmp(found, types, sizeof types));
    CHECK(!gpukernel_property(kernel.k, GA_KERNEL_PROP_CTX, &asked) && asked == ctx);
    CHECK(gpukernel_context(kernel.k) == ctx && GpuKernel_context(&kernel) == ctx);
    CHECK_DONE(gpukernel_property(kernel.k, GA_CTX_PROP_DEVNAME, name));
    CHECK_STRING(name, device_of(ctx)->product);
}

OLD_TEST(a_failed_build_gives_a_log_with_the_callers_line)
{
    const char *source = "#include \"cluda.h\"\n\nKERNEL void k() { missing = 1; }";
    int other = is_on(ctx, "cuda") ? GA_USE_OPENCL : GA_USE_CUDA;
    GpuKernel kernel;
    char *log = NULL;

    if (!needs_compiler(ctx))
        return;
    CHECK_CODE(GpuKernel_init(&kernel, ctx, 1, &source, NULL, "k", 0, NULL, 0, &log), GA_IMPL_ERROR,
               "missing");
    CHECK_THAT(log && strstr(log, "    3 | KERNEL void k()"), "the log is %s", log);
    CHECK(!kernel.k && !kernel.args);
    free(log);
    CHECK_CODE(GpuKernel_init(&kernel, ctx, 1, &source, NULL, "k", 0, NULL, other, NULL),
               GA_DEVSUP_ERROR, "language");
    CHECK_CODE(GpuKernel_init(&kernel, ctx, 0, &source, NULL, "k", 0, NULL, 0, NULL),
               GA_VALUE_ERROR, "missing");
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(scalars_of_every_size_reach_the_kernel),
        TEST(work_items_know_their_place_and_share_local_memory),
        TEST(atomics_of_every_type_give_the_old_value),
        TEST(arguments_that_were_set_serve_a_scheduled_call),
        TEST(a_schedule_keeps_what_is_given_and_covers_the_elements),
        TEST(a_kernel_is_counted_and_describes_itself),
        TEST(a_failed_build_gives_a_log_with_the_callers_line),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
