/* Types, layouts and the helpers that need no device. */
#include "support.h"

#include <gpuarray/buffer_collectives.h>
#include <gpuarray/extension.h>
#include <gpuarray/kernel.h>
#include <math.h>

#define AT(type, member, place) _Static_assert(offsetof(type, member) == (place), #type "." #member)
#define SIZED(type, size) _Static_assert(sizeof(type) == (size), #type)

SIZED(GpuArray, 48);
AT(GpuArray, data, 0);
AT(GpuArray, dimensions, 8);
AT(GpuArray, strides, 16);
AT(GpuArray, offset, 24);
AT(GpuArray, nd, 32);
AT(GpuArray, flags, 36);
AT(GpuArray, typecode, 40);
SIZED(GpuKernel, 16);
AT(GpuKernel, k, 0);
AT(GpuKernel, args, 8);
SIZED(gpuarray_type, 32);
AT(gpuarray_type, cluda_name, 0);
AT(gpuarray_type, size, 8);
AT(gpuarray_type, align, 16);
AT(gpuarray_type, typecode, 24);
SIZED(gpuelemwise_arg, 16);
AT(gpuelemwise_arg, name, 0);
AT(gpuelemwise_arg, typecode, 8);
AT(gpuelemwise_arg, flags, 12);
SIZED(gpucommCliqueId, 128);
SIZED(GpuArrayIpcMemHandle, 64);
SIZED(ga_half_t, 2);
SIZED(ga_order, 4);

OLD_TEST(built_in_types_have_their_names_and_sizes)
{
    static const gpuarray_type expected[] = {
        {"ga_bool", 1, 1, 0},       {"ga_ulong", 8, 8, 8},    {"ga_longlong", 16, 8, 9},
        {"ga_float", 4, 4, 11},     {"ga_cfloat", 8, 4, 14},  {"ga_half", 2, 2, 23},
        {"ga_ssize", 8, 8, 25},     {"ga_byte2", 2, 1, 256},  {"ga_ushort3", 6, 2, 269},
        {"ga_float16", 64, 4, 299}, {"ga_half16", 32, 2, 307}};

    (void)ctx;
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const gpuarray_type *type = gpuarray_get_type(expected[i].typecode);
        CHECK_STRING(type->cluda_name, expected[i].cluda_name);
        CHECK(type->align == expected[i].align && type->typecode == expected[i].typecode);
        CHECK(gpuarray_get_elsize(type->typecode) == expected[i].size);
    }
    for (int typecode = GA_BYTE2; typecode < GA_NVEC; typecode++)
        CHECK_INT(gpuarray_get_type(typecode)->typecode, typecode);
    CHECK(gpuarray_get_elsize(GA_BUFFER) == sizeof(void *));
    CHECK(!gpuarray_get_elsize(17) && !gpuarray_get_elsize(-2) && !gpuarray_get_elsize(1 << 20));
}

OLD_TEST(a_registered_type_is_the_callers_own_record)
{
    static gpuarray_type triple = {"triple", 12, 4, 0};
    int err = GA_NO_ERROR, typecode = gpuarray_register_type(&triple, &err);
    GpuArray *a = slot();

    CHECK(typecode >= GA_ENDVEC && triple.typecode == typecode && err == GA_NO_ERROR);
    CHECK(gpuarray_get_type(typecode) == &triple);
    CHECK_DONE(GpuArray_empty(a, ctx, typecode, DIMS(2, 5), GA_C_ORDER));
    CHECK(a->strides[0] == 60 && a->strides[1] == 12);
    CHECK(gpuarray_register_type(NULL, &err) == -1 && err == GA_VALUE_ERROR);
}

OLD_TEST(types_say_what_a_kernel_needs)
{
    gpuelemwise_arg arguments[] = {{"a", GA_HALF, GE_READ}, {"b", GA_DOUBLE, GE_WRITE}};

    (void)ctx;
    CHECK_INT(gpuarray_type_flags(-1), 0);
    CHECK_INT(gpuarray_type_flags(GA_INT, GA_FLOAT, -1), 0);
    CHECK_INT(gpuarray_type_flags(GA_BYTE, GA_CDOUBLE, -1),
              GA_USE_SMALL | GA_USE_DOUBLE | GA_USE_COMPLEX);
    CHECK_INT(gpuarray_type_flagsa(2, arguments), GA_USE_SMALL | GA_USE_HALF | GA_USE_DOUBLE);
}

OLD_TEST(axes_collapse_where_every_array_allows)
{
    size_t shape[] = {2, 1, 3, 4}, ones[] = {1, 1};
    ssize_t dense[] = {48, 7, 16, 4}, padded[] = {100, 9, 16, 4};
    unsigned nd = 4;

    (void)ctx;
    gpuarray_elemwise_collapse(3, &nd, shape, (ssize_t *[]){dense, NULL, padded});
    CHECK(nd == 2 && shape[0] == 2 && shape[1] == 12);
    CHECK(dense[0] == 48 && dense[1] == 4 && padded[0] == 100 && padded[1] == 4);
    gpuarray_elemwise_collapse(1, &nd, ones, (ssize_t *[]){dense});
    CHECK(nd == 1 && ones[0] == 1);
}

OLD_TEST(every_code_has_a_description_of_its_own)
{
    (void)ctx;
    CHECK_STRING(gpuarray_error_str(GA_MEMORY_ERROR), "Out of memory");
    for (int code = GA_NO_ERROR; code <= GA_LOAD_ERROR; code++)
        CHECK(strcmp(gpuarray_error_str(code), gpuarray_error_str(code + 1)) != 0);
    CHECK_STRING(gpuarray_error_str(-1), gpuarray_error_str(GA_LOAD_ERROR + 1));
}

/* A little to either side of each half, and so never at a tie, which 0.7.6's header rounds up. */
OLD_TEST(floats_narrow_to_the_nearest_half)
{
    int wrong = 0;

    (void)ctx;
    for (int bits = 1; bits < 0x7c00; bits++) {
        int exponent = bits >> 10, fraction = bits & 0x3ff;
        float step = ldexpf(1, (exponent ? exponent : 1) - 25);
        float x = (float)(fraction + (exponent ? 0x400 : 0)) * step;
        wrong += ga_float2half(x + 0.49f * step).h != bits;
        wrong += ga_float2half(0.24f * step - x).h != (bits | 0x8000);
        wrong += ga_float2half(x + 0.51f * step).h != bits + 1;
    }
    CHECK_INT(wrong, 0);
    CHECK(ga_float2half(1e-9f).h == 0 && ga_float2half(1e9f).h == 0x7c00);
    CHECK(ga_float2half(-INFINITY).h == 0xfc00 && (ga_float2half(NAN).h & 0x7fff) > 0x7c00);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(built_in_types_have_their_names_and_sizes),
        TEST(a_registered_type_is_the_callers_own_record),
        TEST(types_say_what_a_kernel_needs),
        TEST(axes_collapse_where_every_array_allows),
        TEST(every_code_has_a_description_of_its_own),
        TEST(floats_narrow_to_the_nearest_half),
    };
    return RUN_ONCE(tests, argc, argv);
}
