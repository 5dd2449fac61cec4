#include "config.h"

#include "array/borrow.h"

#include "profile/describe.h"

/* The loop that this thread runs on its loans. */
static _Thread_local gpi_activity *loop;

gpa_status gpi_borrow(int count, gpa_array *const *arrays, int nread, gpi_loan *loans)
{
    gpi_storage *storages[GPI_MAX_BUFFERS];

    for (int i = 0; i < count; i++) {
        if (!arrays[i])
            return gpi_fail_null_handle("borrow");
        storages[i] = arrays[i]->storage;
    }
    gpa_status status = gpi_storage_borrow_all(count, storages, nread, loans);
    /* A work area that joins earlier loans does not describe the work. */
    if (status == GPA_OK && (count > 1 || nread > 0 || !gpi_activity_has_loans()))
        gpi_activity_note_loans(count, arrays);
    return status;
}

gpa_status gpi_borrow_for_loop(const char *name, int count, gpa_array *const *arrays, int nread,
                               gpi_loan *loans)
{
    gpa_status status = gpi_borrow(count, arrays, nread, loans);
    if (status != GPA_OK)
        return status;
    gpi_log(GPA_LOG_DEBUG, "%s: %s", loans->context->device->info.name, name);
    gpi_activity_note_loans(count, arrays); /* The log's function may have called us. */
    loop = gpi_activity_begin_on_loans(loans->context, GPA_ACTIVITY_KERNEL, name);
    return GPA_OK;
}

void gpi_return(int count, gpi_loan *loans)
{
    gpi_activity_end(loop, GPA_OK);
    loop = NULL;
    gpi_activity_note_loans(0, NULL);
    gpi_storage_return_all(count, loans);
}

gpa_status gpi_run_on(const gpi_program *program, gpi_launch launch, int count,
                      gpa_array *const *arrays, int nread)
{
    gpi_loan loans[GPI_MAX_BUFFERS];
    gpi_memory buffers[GPI_MAX_BUFFERS];

    gpa_status status = gpi_borrow(count, arrays, nread, loans);
    if (status != GPA_OK)
        return status;
    for (int i = 0; i < count; i++)
        buffers[i] = loans[i].memory;
    launch.nbuffers = count;
    launch.buffers = buffers;
    status = gpi_program_run(gpi_context_of(arrays[0]), program, &launch);
    gpi_return(count, loans);
    return status;
}
