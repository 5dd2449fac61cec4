#include "config.h"

#define GPI_DEFINES_ERRORS
#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local gpi_saved_error last;

gpa_status gpi_fail(gpa_status status, const char *format, ...)
{
    char message[GPI_MESSAGE_MAX];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last.message, message, strlen(message) + 1);
    last.status = status;
    return status;
}

gpa_status gpi_fail_null_handle(const char *operation)
{
    if (last.status != GPA_OK)
        return last.status;
    return gpi_fail(GPA_ERROR_VALUE, "%s: an argument is NULL", operation);
}

gpa_status gpi_fail_host_memory(void)
{
    return gpi_fail(GPA_ERROR_MEMORY, "out of host memory");
}

gpa_status gpi_check_flags(const char *operation, unsigned flags, unsigned known)
{
    if (flags & ~known)
        return gpi_fail(GPA_ERROR_VALUE, "%s: unknown flags 0x%x", operation, flags & ~known);
    return GPA_OK;
}

static void copy_error(gpi_saved_error *to, const gpi_saved_error *from)
{
    to->status = from->status;
    memcpy(to->message, from->message, strlen(from->message) + 1);
}

void gpi_error_save(gpi_saved_error *saved)
{
    copy_error(saved, &last);
}

void gpi_error_restore(const gpi_saved_error *saved)
{
    copy_error(&last, saved);
}

gpa_status gpa_error_status(void)
{
    return last.status;
}

const char *gpa_error_message(void)
{
    return last.message;
}

void gpa_error_clear(void)
{
    last.status = GPA_OK;
    last.message[0] = '\0';
}

const char *gpa_status_name(gpa_status status)
{
    static const char *const names[] = {
        [GPA_OK] = "no error",
        [GPA_ERROR_VALUE] = "invalid value",
        [GPA_ERROR_SHAPE] = "invalid shape",
        [GPA_ERROR_DTYPE] = "invalid dtype",
        [GPA_ERROR_AXIS] = "invalid axis",
        [GPA_ERROR_INDEX] = "index out of range",
        [GPA_ERROR_OVERFLOW] = "scalar out of range",
        [GPA_ERROR_SYNTAX] = "invalid expression",
        [GPA_ERROR_MEMORY] = "out of memory",
        [GPA_ERROR_IO] = "input or output error",
        [GPA_ERROR_FORMAT] = "invalid file",
        [GPA_ERROR_NO_DEVICE] = "device not available",
        [GPA_ERROR_DEVICE] = "device error",
        [GPA_ERROR_COMPILE] = "kernel did not compile",
        [GPA_ERROR_UNSUPPORTED] = "not supported by the device",
        [GPA_ERROR_LINALG] = "matrix cannot be factored",
        [GPA_ERROR_PEER] = "another rank failed",
    };
    return (unsigned)status < sizeof names / sizeof *names ? names[status] : "unknown status";
}
