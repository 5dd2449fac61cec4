#include "coverage.h"

#include "bridge.h"

bool is_sampling(gpa_context *context)
{
    return !is_cpu(context) && !testing_in_full();
}

bool sampled(gpa_context *context, uint64_t index, int quick, int full)
{
    return is_cpu(context) || one_in(&(dice){index}, testing_in_full() ? full : quick);
}

bool supports(gpa_context *context, gpa_dtype dtype)
{
    static const gpa_device_info *noted;
    const gpa_device_info *device = gpa_context_device(context);
    if (part_of(dtype) != GPA_FLOAT64 || device->features & GPA_DEVICE_FLOAT64)
        return true;
    if (noted != device)
        note("%s has no float64: the cases that need it are skipped", device->name);
    noted = device;
    return false;
}

bool require_dtype(gpa_context *context, gpa_dtype dtype)
{
    if (supports(context, dtype))
        return true;
    skip("the device has no float64");
    return false;
}

bool require_ieee_float32(gpa_context *context)
{
    unsigned needed = GPA_DEVICE_SUBNORMALS | GPA_DEVICE_EXACT_DIVISION;
    if ((gpa_context_device(context)->features & needed) == needed)
        return true;
    skip("the device flushes subnormals or does not round quotients correctly");
    return false;
}
