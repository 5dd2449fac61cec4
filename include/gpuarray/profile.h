/* Where the time goes: each kernel, vendor call, transfer and compilation, with its time and bytes.
 *
 * A profile sees the work of every thread and context of the process, from its start to its stop.
 * Several may run at once. $GPUARRAY_PROFILE names a trace file for a program that makes none. */
#ifndef GPUARRAY_PROFILE_H
#define GPUARRAY_PROFILE_H

#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** A record of work. It is a handle: see gpa_release(). Releasing one that runs ends it. */
typedef struct gpa_profile gpa_profile;

/** What a row of a profile counts. Later versions may add kinds. */
typedef enum gpa_activity {
    GPA_ACTIVITY_FUSED = 0,    /**< A generated kernel. Its name lists what was fused into it. */
    GPA_ACTIVITY_KERNEL = 1,   /**< A hand-written kernel or loop, the library's or a custom one. */
    GPA_ACTIVITY_VENDOR = 2,   /**< A call of a library such as cuBLAS. */
    GPA_ACTIVITY_TRANSFER = 3, /**< A copy to or from the host or another device. */
    GPA_ACTIVITY_COMPILE = 4   /**< Compiling a kernel or loading it from disk, in host time. */
} gpa_activity;

/** The totals of all calls with one name on one device. Later versions may append members. */
typedef struct gpa_profile_row {
    const char *name;   /**< Such as "map over (1024,), 2 read, 1 written: multiply add". */
    const char *device; /**< Such as "cuda0". */
    gpa_activity kind;  /**< What was called. */
    int64_t calls;      /**< How often. */
    uint64_t bytes;     /**< Read and written by all calls, each element once a call. */
    double seconds;     /**< Of all calls, on the device's clock. */
    double shortest;    /**< The seconds of the quickest call. */
    double longest;     /**< The seconds of the slowest. */
} gpa_profile_row;

/** A `trace_limit` that takes at most 32 MB. */
#define GPA_PROFILE_TRACE_LIMIT 1000000

/** Starts computing every pending array that is still held, so that it is not counted, and gives a
 *  new, running profile. Only the first `trace_limit` calls are kept for the trace; the rows count
 *  them all. A negative limit, or `flags` other than 0, is GPA_ERROR_VALUE. */
GPA_API GPA_MUST_USE gpa_profile *gpa_profile_start(int64_t trace_limit, unsigned flags);

/** Computes every pending array that is still held, waits for the work, and ends the profile, even
 *  if that fails. A second call does nothing. The functions below fail with GPA_ERROR_VALUE for a
 *  profile that still runs. */
GPA_API gpa_status gpa_profile_stop(gpa_profile *profile);

/** The number of rows, or -1 on failure. */
GPA_API int gpa_profile_count(const gpa_profile *profile);

/** A row, which lasts as long as the profile; row 0 took the most time. An `index` that is not
 *  below the count is GPA_ERROR_INDEX. */
GPA_API const gpa_profile_row *gpa_profile_at(const gpa_profile *profile, int index);

/** The rows as a table, to release with free(). */
GPA_API GPA_MUST_USE char *gpa_profile_table(const gpa_profile *profile);

/** Writes the calls in Chrome's trace format, for Perfetto or chrome://tracing. A file that cannot
 *  be written is GPA_ERROR_IO. */
GPA_API gpa_status gpa_profile_save(const gpa_profile *profile, const char *path);

GPA_END_DECLS

#endif
