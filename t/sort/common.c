#include "config.h"

#include "common.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gpa_context *cpu(void)
{
    return keep(gpa_context_open("cpu"));
}

/* The memory is an array's, so that the harness frees it. */
double *doubles(int64_t count)
{
    gpa_array *holder = keep(gpa_zeros(cpu(), GPA_FLOAT64, GPA_SHAPE(count + 1)));
    void *memory = NULL;
    size_t offset = 0;

    if (!CHECK_OK(gpa_export_memory(holder, &memory, &offset)))
        exit(1);
    return memory;
}

/* SplitMix64. */
uint64_t next_random(void)
{
    static uint64_t state;
    uint64_t z = state += 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

double *random_wholes(int64_t count, int low, int high)
{
    double *values = doubles(count);

    for (int64_t i = 0; i < count; i++)
        values[i] = low + (double)(next_random() % (uint64_t)((int64_t)high - low + 1));
    return values;
}

static gpa_array *send(gpa_context *context, gpa_dtype dtype, gpa_array *wide)
{
    gpa_auto gpa_array *cast = gpa_astype(wide, dtype);

    gpa_evaluate(GPA_ARRAYS(cast));
    gpa_release(wide);
    return keep(gpa_to_device(cast, context));
}

gpa_array *array_of(gpa_context *context, gpa_dtype dtype, int ndim, const int64_t *shape,
                    const double *values)
{
    return send(context, dtype, gpa_from_host(cpu(), GPA_FLOAT64, ndim, shape, values));
}

gpa_array *block_of(gpa_context *context, gpa_dtype dtype, block b, const double *values)
{
    return array_of(context, dtype, GPA_SHAPE(b.outer, b.length, b.inner), values);
}

gpa_array *complex_vector_of(gpa_context *context, gpa_dtype dtype, int count, const double *parts)
{
    return send(context, dtype, gpa_from_host(cpu(), GPA_COMPLEX128, GPA_SHAPE(count / 2), parts));
}

gpa_array *parts_of(gpa_array *z)
{
    gpa_auto gpa_array *here = gpa_to_device(z, cpu()), *wide = gpa_astype(here, GPA_COMPLEX128);
    int64_t count = wide ? 2 * gpa_size(wide) : 0;
    double *parts = doubles(count);

    if (gpa_to_host(wide, parts, (size_t)count * sizeof *parts) != GPA_OK)
        return NULL;
    return array_of(cpu(), GPA_FLOAT64, GPA_SHAPE(count), parts);
}

bool takes_all(gpa_context *context)
{
    return testing_in_full() || !is_opencl_cpu(context);
}

bool takes_dtype(gpa_context *context, int dtype, unsigned sample)
{
    if (!has_float64(context) && (dtype == GPA_FLOAT64 || dtype == GPA_COMPLEX128))
        return false;
    return takes_all(context) || (sample >> dtype & 1);
}

bool require_float64(gpa_context *context)
{
    if (!has_float64(context))
        skip("the device lacks float64");
    return has_float64(context);
}

bool check_block(const char *file, int line, const char *what, gpa_array *x, block b,
                 double tolerance, const double *expected)
{
    char name[256];

    snprintf(name, sizeof name, "%s, of %s and (%lld, %lld, %lld),", what,
             x ? gpa_dtype_name(gpa_dtype_of(x)) : "no dtype", (long long)b.outer,
             (long long)b.length, (long long)b.inner);
    return check_values(file, line, name, x, tolerance, (int)size_of(b), expected);
}
