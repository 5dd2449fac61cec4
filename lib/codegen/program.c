#include "config.h"

#include "codegen/program.h"

#include "codegen/disk_cache.h"
#include "codegen/memory_cache.h"
#include "core/error.h"
#include "profile/describe.h"
#include "profile/record.h"

#include <stdlib.h>

static const char *entry_of(const gpi_program *program)
{
    return program->entry ? program->entry : GPI_KERNEL_NAME;
}

/* An entry that the driver refuses is as good as none. */
static bool load_from_disk(gpa_context *context, const gpi_program *program, const char *source,
                           gpi_kernel **kernel)
{
    size_t bytes;
    void *binary = gpi_disk_cache_load(context->device->toolchain, source, &bytes);
    gpi_saved_error saved;

    if (!binary)
        return false;
    gpi_error_save(&saved);
    bool loaded =
        context->backend->load(context->queue, binary, bytes, entry_of(program), kernel) == GPA_OK;
    gpi_error_restore(&saved);
    free(binary);
    return loaded;
}

static gpa_status compile(gpa_context *context, const gpi_program *program, const char *source,
                          gpi_kernel **kernel)
{
    double start = gpi_profile_clock();
    void *binary = NULL;
    size_t bytes = 0;

    gpa_status status =
        context->backend->compile(context->queue, source, entry_of(program), kernel,
                                  gpi_disk_cache_enabled() ? &binary : NULL, &bytes);
    if (binary)
        gpi_disk_cache_store(context->device->toolchain, source, binary, bytes);
    free(binary);

    if (status == GPA_OK)
        gpi_log(GPA_LOG_INFO, "%s: compiled in %d ms: %s", context->device->info.name,
                (int)(1e3 * (gpi_profile_clock() - start)), program->name);
    return status;
}

gpa_status gpi_program_build(gpa_context *context, const gpi_program *program)
{
    gpi_kernel *kernel = NULL;
    gpi_text text = {0};

    gpi_unlock(context);
    gpi_activity *activity = gpi_activity_begin(context, GPA_ACTIVITY_COMPILE, program->name, 0);
    program->write(program, context->backend->dialect, &text);
    char *source = gpi_text_finish(&text);
    bool from_disk = source && load_from_disk(context, program, source, &kernel);
    gpa_status status = !source     ? GPA_ERROR_MEMORY
                        : from_disk ? GPA_OK
                                    : compile(context, program, source, &kernel);
    gpi_activity_end(activity, status);
    free(source);
    gpi_lock(context);
    if (status != GPA_OK)
        return status;

    context->loaded += from_disk;
    context->compiled += !from_disk;
    status = gpi_memory_cache_add(context, program, &kernel);
    if (kernel) {
        gpi_unlock(context);
        context->backend->unload(context->queue, kernel);
        gpi_lock(context);
    }
    return status;
}

/* It needs the context's lock, and the kernel is valid until that is released. */
static gpa_status find_or_build(gpa_context *context, const gpi_program *program,
                                gpi_kernel **kernel)
{
    gpa_status status = gpi_context_check(context);

    while (status == GPA_OK && !(*kernel = gpi_memory_cache_find(context, program)))
        status = gpi_program_build(context, program);
    return status;
}

gpa_status gpi_program_run(gpa_context *context, const gpi_program *program,
                           const gpi_launch *launch)
{
    gpi_kernel *kernel = NULL;

    gpi_lock(context);
    gpa_status status = find_or_build(context, program, &kernel);
    if (status == GPA_OK && launch) {
        gpi_activity *activity =
            gpi_activity_begin_on_loans(context, GPA_ACTIVITY_KERNEL, program->name);
        status =
            gpi_activity_end(activity, context->backend->launch(context->queue, kernel, launch));
        context->launched += status == GPA_OK;
        gpi_log(GPA_LOG_DEBUG, "%s: %s", context->device->info.name, program->name);
    }
    gpi_unlock(context);
    return status;
}

gpa_status gpi_program_limits(gpa_context *context, const gpi_program *program,
                              gpi_kernel_limits *limits)
{
    gpi_kernel *kernel = NULL;

    gpi_lock(context);
    gpa_status status = find_or_build(context, program, &kernel);
    if (status == GPA_OK)
        status = context->backend->limits(context->queue, kernel, limits);
    gpi_unlock(context);
    return status;
}
