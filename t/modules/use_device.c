/* use_device DEVICE [LENGTH [MODULE LIBRARY]]: describes a device and runs a kernel on it, or
 * prints why not. The library is preloaded for the module. */
#include <gpuarray.h>

#include <stdio.h>
#include <stdlib.h>

static const char *or_none(const char *text)
{
    return text ? text : "none";
}

static bool use(const char *name, int64_t length)
{
    gpa_auto gpa_context *context = gpa_context_open(name);
    if (!context)
        return false;
    const gpa_device_info *device = gpa_context_device(context);
    printf("%s: %s, %s, %s\n", device->name, device->product, or_none(device->pci_id),
           or_none(device->uuid));

    gpa_auto gpa_array *x = gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(length));
    gpa_auto gpa_array *square = gpa_multiply(x, x);
    gpa_auto gpa_array *sum = gpa_add(square, x);
    gpa_auto gpa_array *y = gpa_divide(sum, square);
    return y && gpa_synchronize(context) == GPA_OK;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: use_device DEVICE [LENGTH [MODULE LIBRARY]]\n", stderr);
        return 2;
    }
    bool worked = (argc < 5 || gpa_module_preload(argv[3], argv[4]) == GPA_OK) &&
                  use(argv[1], argc > 2 ? strtoll(argv[2], NULL, 10) : 16);
    if (!worked)
        fprintf(stderr, "%s: %s\n", gpa_status_name(gpa_error_status()), gpa_error_message());
    return worked ? 0 : 1;
}
