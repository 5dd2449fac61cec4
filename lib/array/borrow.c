#include "config.h"

#include "array/borrow.h"

gpa_status gpi_borrow(int count, gpa_array *const *arrays, int nread, gpi_loan *loans)
{
    gpi_storage *storages[GPI_MAX_BUFFERS];

    for (int i = 0; i < count; i++) {
        if (!arrays[i])
            return gpi_fail_null_handle("borrow");
        storages[i] = arrays[i]->storage;
    }
    return gpi_storage_borrow_all(count, storages, nread, loans);
}

void gpi_return(int count, gpi_loan *loans)
{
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
