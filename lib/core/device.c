#include "config.h"

#include "core/device.h"

#include "core/arith.h"
#include "core/error.h"
#include "core/host.h"
#include "core/log.h"
#include "core/probe.h"
#include "core/text.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct family {
    const char *prefix;
    gpi_module_id module;
} family;

/* In the order that "auto" prefers. */
static const family families[] = {
    {"cuda", GPI_MODULE_CUDA},
    {"opencl", GPI_MODULE_OPENCL},
};
static const family *const cuda = &families[0], *const opencl = &families[1];

gpa_status gpi_fail_forked(const char *device)
{
    return gpi_fail(GPA_ERROR_DEVICE,
                    "%s cannot be used after fork(), because the parent had already opened its "
                    "driver; fork before the first use, or exec a new process",
                    device);
}

static gpa_status open_host(gpi_device_opener *open, void *argument)
{
    return open(&(gpi_target){&gpi_host_backend, gpi_host_device()}, argument);
}

static gpa_status open_member(const family *f, const gpi_device *device, gpi_device_opener *open,
                              void *argument)
{
    const gpi_module_state *state = gpi_module_get(f->module);
    if (state->inherited)
        return gpi_fail_forked(device->info.name);
    return open(&(gpi_target){state->module->backend, device}, argument);
}

/* Reads a decimal number of at most nine digits. Returns the rest of the text, or NULL. */
static const char *read_number(const char *text, long *number)
{
    size_t digits = text ? strspn(text, "0123456789") : 0;
    if (digits == 0 || digits > 9)
        return NULL;
    *number = strtol(text, NULL, 10);
    return text + digits;
}

/* Rewrites what follows a family's prefix as its module spells it; "" stands for any device. */
static bool canonical_name(const family *f, const char *rest, char *name, size_t size)
{
    long first = 0, second = 0;

    name[0] = '\0';
    if (!*rest)
        return true;
    if (f == cuda) {
        rest = read_number(rest + (*rest == ':'), &first);
        snprintf(name, size, "cuda%ld", first);
    } else {
        rest = read_number(rest, &first);
        rest = rest && *rest == ':' ? read_number(rest + 1, &second) : NULL;
        snprintf(name, size, "opencl%ld:%ld", first, second);
    }
    return rest && !*rest;
}

static const gpi_device *first_gpu(const gpi_module_state *state)
{
    for (int i = 0; i < state->ndevices; i++)
        if (state->devices[i].info.features & GPA_DEVICE_GPU)
            return &state->devices[i];
    return NULL;
}

static gpa_status fail_no_such_device(const char *name, const gpi_module_state *state)
{
    gpi_text text = {0};
    for (int i = 0; i < state->ndevices; i++)
        gpi_text_printf(&text, "%s%s (%s)", i ? ", " : "", state->devices[i].info.name,
                        state->devices[i].info.product);
    char *devices = gpi_text_finish(&text);
    if (!devices)
        return GPA_ERROR_MEMORY;
    gpi_fail(GPA_ERROR_NO_DEVICE, "there is no device %s; the %s devices are: %s", name,
             state->info.name, devices);
    free(devices);
    return GPA_ERROR_NO_DEVICE;
}

static gpa_status open_named(const family *f, const char *name, gpi_device_opener *open,
                             void *argument)
{
    const gpi_module_state *state = gpi_module_get(f->module);

    if (!state->module)
        return gpi_fail(state->starved ? GPA_ERROR_MEMORY : GPA_ERROR_NO_DEVICE,
                        "cannot open %s: %s", *name ? name : f->prefix, state->info.problem);
    if (!*name)
        return open_member(f, first_gpu(state) ? first_gpu(state) : state->devices, open, argument);
    for (int i = 0; i < state->ndevices; i++)
        if (strcmp(name, state->devices[i].info.name) == 0)
            return open_member(f, &state->devices[i], open, argument);
    return fail_no_such_device(name, state);
}

/* Opens the first of a family's GPUs that works, and notes why any before it do not. */
static bool try_gpus(const family *f, const char *present, gpi_device_opener *open, void *argument,
                     gpi_text *passed)
{
    const gpi_module_state *state = gpi_module_get(f->module);

    passed->failed |= state->starved;
    if (present && !first_gpu(state))
        gpi_text_printf(passed, "; %s is present, but %s", present,
                        state->module
                            ? "no OpenCL platform offers it: install its vendor's OpenCL driver"
                            : state->info.problem);
    for (int i = 0; i < state->ndevices; i++) {
        if (!(state->devices[i].info.features & GPA_DEVICE_GPU))
            continue;
        if (open_member(f, &state->devices[i], open, argument) == GPA_OK)
            return true;
        gpi_text_printf(passed, "; %s does not open: %s", state->devices[i].info.name,
                        gpa_error_message());
    }
    return false;
}

/* Without the memory to look for a GPU, or to say why one was passed over, it takes no other. */
static gpa_status open_auto(gpi_device_opener *open, void *argument)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    gpi_gpus_present present = gpi_probe_gpus();
    gpi_text passed = {0};
    gpi_saved_error saved;
    const char *chosen = "cuda";
    gpa_status status = GPA_OK;

    gpi_error_save(&saved);
    if (!try_gpus(cuda, present.nvidia, open, argument, &passed)) {
        chosen = "opencl";
        if (passed.failed || !try_gpus(opencl, present.other, open, argument, &passed)) {
            chosen = "the CPU";
            status = passed.failed ? gpi_fail_host_memory() : open_host(open, argument);
        }
    }
    if (status == GPA_OK)
        gpi_error_restore(&saved);
    if (status == GPA_OK && passed.data && !atomic_flag_test_and_set(&warned))
        gpi_log(GPA_LOG_WARNING, "using %s%s (set GPUARRAY_DEVICE to choose without this warning)",
                chosen, passed.data);
    free(passed.data);
    return status;
}

gpa_status gpi_device_open(const char *name, gpi_device_opener *open, void *argument)
{
    const char *origin = name ? "" : " (from GPUARRAY_DEVICE)";
    char canonical[48];

    if (!name) {
        name = getenv("GPUARRAY_DEVICE");
        name = name && *name ? name : "auto";
    }
    if (strcmp(name, "auto") == 0)
        return open_auto(open, argument);
    if (strcmp(name, "cpu") == 0)
        return open_host(open, argument);
    for (const family *f = families; f < families + GPI_COUNT(families); f++) {
        size_t length = strlen(f->prefix);
        if (strncmp(name, f->prefix, length) == 0 &&
            canonical_name(f, name + length, canonical, sizeof canonical))
            return open_named(f, canonical, open, argument);
    }
    return gpi_fail(GPA_ERROR_VALUE,
                    "\"%.100s\"%s is not a device name; use cpu, cuda, cudaN, cuda:N, opencl, "
                    "openclP:D or auto",
                    name, origin);
}

const gpa_device_info *gpa_device_at(int index)
{
    for (const family *f = families; index >= 0 && f < families + GPI_COUNT(families); f++) {
        const gpi_module_state *state = gpi_module_get(f->module);
        if (index < state->ndevices)
            return &state->devices[index].info;
        index -= state->ndevices;
    }
    return index == 0 ? &gpi_host_device()->info : NULL;
}
