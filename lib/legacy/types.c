#include "config.h"

#include "types.h"

#include "context.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(size_t) == 8, "GA_SIZE is a uint64");

#define SCALAR(code, name, size, align, dtype) [code] = {{name, size, align, code}, dtype}

static const struct {
    gpuarray_type type;
    gpa_dtype dtype;
} scalars[GA_NBASE] = {
    SCALAR(GA_BOOL, "ga_bool", 1, 1, GPA_BOOL),
    SCALAR(GA_BYTE, "ga_byte", 1, 1, GPA_INT8),
    SCALAR(GA_UBYTE, "ga_ubyte", 1, 1, GPA_UINT8),
    SCALAR(GA_SHORT, "ga_short", 2, 2, GPA_INT16),
    SCALAR(GA_USHORT, "ga_ushort", 2, 2, GPA_UINT16),
    SCALAR(GA_INT, "ga_int", 4, 4, GPA_INT32),
    SCALAR(GA_UINT, "ga_uint", 4, 4, GPA_UINT32),
    SCALAR(GA_LONG, "ga_long", 8, 8, GPA_INT64),
    SCALAR(GA_ULONG, "ga_ulong", 8, 8, GPA_UINT64),
    SCALAR(GA_LONGLONG, "ga_longlong", 16, 8, GPA_NO_DTYPE),
    SCALAR(GA_ULONGLONG, "ga_ulonglong", 16, 8, GPA_NO_DTYPE),
    SCALAR(GA_FLOAT, "ga_float", 4, 4, GPA_FLOAT32),
    SCALAR(GA_DOUBLE, "ga_double", 8, 8, GPA_FLOAT64),
    SCALAR(GA_QUAD, "ga_quad", 16, 8, GPA_NO_DTYPE),
    SCALAR(GA_CFLOAT, "ga_cfloat", 8, 4, GPA_COMPLEX64),
    SCALAR(GA_CDOUBLE, "ga_cdouble", 16, 8, GPA_COMPLEX128),
    SCALAR(GA_CQUAD, "ga_cquad", 32, 8, GPA_NO_DTYPE),
    SCALAR(GA_HALF, "ga_half", 2, 2, GPA_FLOAT16),
    SCALAR(GA_SIZE, "ga_size", 8, 8, GPA_UINT64),
    SCALAR(GA_SSIZE, "ga_ssize", 8, 8, GPA_INT64),
};

#define VECTOR(code, name, size, n)                                                                \
    [code##n - GA_BYTE2] = {"ga_" #name #n, (size_t)(size) * (n), size, code##n}
#define VECTORS(code, name, size)                                                                  \
    VECTOR(code, name, size, 2), VECTOR(code, name, size, 4), VECTOR(code, name, size, 8),         \
        VECTOR(code, name, size, 16)
#define INTEGER_VECTORS(code, name, size) VECTORS(code, name, size), VECTOR(code, name, size, 3)

static const gpuarray_type vectors[GA_NVEC - GA_BYTE2] = {
    INTEGER_VECTORS(GA_BYTE, byte, 1),   INTEGER_VECTORS(GA_UBYTE, ubyte, 1),
    INTEGER_VECTORS(GA_SHORT, short, 2), INTEGER_VECTORS(GA_USHORT, ushort, 2),
    INTEGER_VECTORS(GA_INT, int, 4),     INTEGER_VECTORS(GA_UINT, uint, 4),
    INTEGER_VECTORS(GA_LONG, long, 8),   INTEGER_VECTORS(GA_ULONG, ulong, 8),
    VECTORS(GA_FLOAT, float, 4),         VECTORS(GA_DOUBLE, double, 8),
    VECTORS(GA_HALF, half, 2),
};

static struct {
    pthread_mutex_t lock;
    int count;
    gpuarray_type **types;
} registered = {.lock = PTHREAD_MUTEX_INITIALIZER};

int gpuarray_register_type(gpuarray_type *t, int *ret)
{
    gpuarray_type **grown = NULL;
    int typecode = -1;

    pthread_mutex_lock(&registered.lock);
    if (t)
        grown = realloc(registered.types, (registered.count + (size_t)1) * sizeof(gpuarray_type *));
    if (grown) {
        registered.types = grown;
        typecode = t->typecode = GA_ENDVEC + registered.count;
        grown[registered.count++] = t;
    }
    pthread_mutex_unlock(&registered.lock);

    if (!grown) {
        int err =
            t ? gpi_ga_fail_memory(NULL, __func__) : gpi_ga_fail_null(NULL, __func__, "the type");
        if (ret)
            *ret = err;
    }
    return typecode;
}

static bool is_scalar(int typecode)
{
    return typecode >= 0 && typecode < GA_NBASE && scalars[typecode].type.size > 0;
}

const gpuarray_type *gpuarray_get_type(int typecode)
{
    static const gpuarray_type unknown = {NULL, 0, 0, -1},
                               buffer = {NULL, sizeof(void *), sizeof(void *), GA_BUFFER};
    const gpuarray_type *type = typecode == GA_BUFFER ? &buffer : &unknown;

    if (is_scalar(typecode))
        return &scalars[typecode].type;
    if (typecode >= GA_BYTE2 && typecode < GA_NVEC)
        return &vectors[typecode - GA_BYTE2];
    pthread_mutex_lock(&registered.lock);
    if (typecode >= GA_ENDVEC && typecode - GA_ENDVEC < registered.count)
        type = registered.types[typecode - GA_ENDVEC];
    pthread_mutex_unlock(&registered.lock);
    return type;
}

size_t gpuarray_get_elsize(int typecode)
{
    return gpuarray_get_type(typecode)->size;
}

gpa_dtype gpi_ga_dtype(int typecode)
{
    return is_scalar(typecode) ? scalars[typecode].dtype : GPA_NO_DTYPE;
}

int gpi_ga_typecode(gpa_dtype dtype)
{
    for (int typecode = 0; typecode < GA_NBASE; typecode++)
        if (gpi_ga_dtype(typecode) == dtype)
            return typecode;
    return -1;
}

gpa_dtype gpi_ga_word(size_t bytes)
{
    return bytes % 2 ? GPA_UINT8 : bytes % 4 ? GPA_UINT16 : bytes % 8 ? GPA_UINT32 : GPA_UINT64;
}

gpa_array *gpi_ga_scalar(gpa_dtype dtype, const void *address)
{
#define READ(dtype, type, make)                                                                    \
    case dtype: {                                                                                  \
        type value;                                                                                \
        memcpy(&value, address, sizeof value);                                                     \
        return make(value);                                                                        \
    }

    switch (dtype) {
        READ(GPA_BOOL, uint8_t, gpa_bool)
        READ(GPA_INT8, int8_t, gpa_int)
        READ(GPA_INT16, int16_t, gpa_int)
        READ(GPA_INT32, int32_t, gpa_int)
        READ(GPA_INT64, int64_t, gpa_int)
        READ(GPA_UINT8, uint8_t, gpa_uint)
        READ(GPA_UINT16, uint16_t, gpa_uint)
        READ(GPA_UINT32, uint32_t, gpa_uint)
        READ(GPA_UINT64, uint64_t, gpa_uint)
        READ(GPA_FLOAT32, float, gpa_float)
        READ(GPA_FLOAT64, double, gpa_float)
    default:
        return NULL;
    }
}
