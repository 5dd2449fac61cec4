/* Starting and stopping a profile, and reading its rows. */
#include "config.h"

#include "core/contexts.h"
#include "core/error.h"
#include "fuse/storage.h"
#include "profile/timeline.h"

#include <inttypes.h>
#include <unistd.h>

gpa_profile *gpa_profile_start(int64_t trace_limit, unsigned flags)
{
    if (trace_limit < 0)
        return GPI_FAIL_NULL(GPA_ERROR_VALUE,
                             "profile_start: the trace's limit is %" PRId64 ", which is negative",
                             trace_limit);
    if (gpi_check_flags("profile_start", flags, 0) || gpi_each_context(gpi_storage_evaluate_all))
        return NULL;
    return gpi_record_start(trace_limit);
}

gpa_status gpa_profile_stop(gpa_profile *profile)
{
    if (!profile)
        return gpi_fail_null_handle("profile_stop");
    if (profile->stopped)
        return GPA_OK;
    if (profile->process != getpid())
        return gpi_fail(GPA_ERROR_VALUE, "profile_stop: the profile belongs to a parent process");

    gpa_status status = gpi_each_context(gpi_storage_evaluate_all);
    gpi_each_context(gpi_timeline_flush);
    gpi_record_stop(profile);
    return status;
}

int gpa_profile_count(const gpa_profile *profile)
{
    return gpi_record_check_stopped("profile_count", profile) == GPA_OK ? (int)profile->nrows : -1;
}

const gpa_profile_row *gpa_profile_at(const gpa_profile *profile, int index)
{
    if (gpi_record_check_stopped("profile_at", profile) != GPA_OK)
        return NULL;
    if (index < 0 || index >= profile->nrows)
        return GPI_FAIL_NULL(GPA_ERROR_INDEX, "profile_at: there is no row %d among %" PRId64,
                             index, profile->nrows);
    return &profile->rows[index]->row;
}
