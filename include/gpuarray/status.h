/* Errors. Each thread has its own last error, which stays until the next one. */
#ifndef GPUARRAY_STATUS_H
#define GPUARRAY_STATUS_H

#include <gpuarray/base.h>

GPA_BEGIN_DECLS

/** Later versions may add errors, so test for GPA_OK. */
typedef enum gpa_status {
    GPA_OK = 0,
    GPA_ERROR_VALUE = 1,        /**< An argument is outside what the function accepts. */
    GPA_ERROR_SHAPE = 2,        /**< Shapes do not fit each other, or a size is too large. */
    GPA_ERROR_DTYPE = 3,        /**< The operation is not defined for a dtype or a cast. */
    GPA_ERROR_AXIS = 4,         /**< An axis is out of range or repeated. */
    GPA_ERROR_INDEX = 5,        /**< An index is out of range. */
    GPA_ERROR_OVERFLOW = 6,     /**< A scalar does not fit the dtype that it has to take. */
    GPA_ERROR_SYNTAX = 7,       /**< An expression or einsum's subscripts are not valid. */
    GPA_ERROR_MEMORY = 8,       /**< The host or the device is out of memory. */
    GPA_ERROR_IO = 9,           /**< A file cannot be opened, read or written. */
    GPA_ERROR_FORMAT = 10,      /**< A file's contents are not what its format requires. */
    GPA_ERROR_NO_DEVICE = 11,   /**< A device, or the software that opens it, is not there. */
    GPA_ERROR_DEVICE = 12,      /**< A driver or a vendor library reported a failure. */
    GPA_ERROR_COMPILE = 13,     /**< A kernel did not compile. */
    GPA_ERROR_UNSUPPORTED = 14, /**< This device cannot do it, or a module for it is unusable. */
    GPA_ERROR_LINALG = 15,      /**< A matrix is singular, indefinite or cannot be decomposed. */
    GPA_ERROR_PEER = 16         /**< Another rank disagrees, has left, or does not answer. */
} gpa_status;

/** The status of this thread's last error, or GPA_OK if there has been none. */
GPA_API gpa_status gpa_error_status(void);

/** The message of this thread's last error, or "". It names the operation and the values at
 *  fault, and is valid until the thread's next error. */
GPA_API const char *gpa_error_message(void);

/** Forgets this thread's last error. Calls that succeed leave it alone. */
GPA_API void gpa_error_clear(void);

/** A short constant description of a status, such as "out of memory". */
GPA_API const char *gpa_status_name(gpa_status status);

GPA_END_DECLS

#endif
