/* Recording the thread's error. */
#ifndef GPI_CORE_ERROR_H
#define GPI_CORE_ERROR_H

#include <gpuarray/status.h>

/* Room for a compiler's log. A longer message is cut short. */
#define GPI_MESSAGE_MAX 4096

/* Records an error and returns `status`. The message starts with the operation: "add: ...". The
 * arguments may include gpa_error_message(). */
gpa_status gpi_fail(gpa_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* gpi_fail() for a function that returns a pointer. */
#define GPI_FAIL_NULL(...) (gpi_fail(__VA_ARGS__), NULL)

/* For a NULL handle passed to `operation`: keeps the error that produced it, or records one if
 * there is none. Returns the status. */
gpa_status gpi_fail_null_handle(const char *operation) __attribute__((cold));

/* Records that malloc failed. Returns GPA_ERROR_MEMORY. */
gpa_status gpi_fail_host_memory(void) __attribute__((cold));

/* Fails unless `flags` has only bits of `known`. */
gpa_status gpi_check_flags(const char *operation, unsigned flags, unsigned known);

/* The static analyzer cannot see that these never give GPA_OK where the library returns them. */
#if defined __clang_analyzer__ && !defined GPI_DEFINES_ERRORS
static inline gpa_status gpi_failure(gpa_status status)
{
    if (status == GPA_OK)
        __builtin_unreachable();
    return status;
}
#define gpi_fail(...) gpi_failure(gpi_fail(__VA_ARGS__))
#define gpi_fail_null_handle(operation) gpi_failure(gpi_fail_null_handle(operation))
#define gpi_fail_host_memory() gpi_failure(gpi_fail_host_memory())
#define gpa_error_status() gpi_failure(gpa_error_status())
#endif

/* Passes on a status, with the operation's name put before its message. */
static inline gpa_status gpi_named(const char *operation, gpa_status status)
{
    return status == GPA_OK ? status : gpi_fail(status, "%s: %s", operation, gpa_error_message());
}

/* Brackets an attempt whose failure is not the caller's, so that the caller's last error survives.
 */
typedef struct gpi_saved_error {
    gpa_status status;
    char message[GPI_MESSAGE_MAX];
} gpi_saved_error;

void gpi_error_save(gpi_saved_error *saved);
void gpi_error_restore(const gpi_saved_error *saved);

#endif
