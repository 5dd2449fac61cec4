/* What tests ask about the device that they run on. */
#ifndef T_TRAITS_H
#define T_TRAITS_H

#include <gpuarray.h>
#include <string.h>

static inline bool is_cpu(const gpa_context *context)
{
    return strcmp(gpa_context_device(context)->backend, "cpu") == 0;
}

static inline bool is_cuda(const gpa_context *context)
{
    return strcmp(gpa_context_device(context)->backend, "cuda") == 0;
}

static inline bool is_opencl(const gpa_context *context)
{
    return strcmp(gpa_context_device(context)->backend, "opencl") == 0;
}

static inline bool is_opencl_cpu(const gpa_context *context)
{
    return is_opencl(context) && !(gpa_context_device(context)->features & GPA_DEVICE_GPU);
}

static inline bool has_float64(const gpa_context *context)
{
    return gpa_context_device(context)->features & GPA_DEVICE_FLOAT64;
}

static inline bool has_dtype(const gpa_context *context, gpa_dtype dtype)
{
    return (dtype != GPA_FLOAT64 && dtype != GPA_COMPLEX128) || has_float64(context);
}

#endif
