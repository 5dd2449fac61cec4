/* A context's connections to the vendor libraries that work on its stream. Call these without the
 * context's lock. */
#ifndef GPI_CORE_VENDOR_H
#define GPI_CORE_VENDOR_H

#include "core/module.h"

typedef enum gpi_role {
    GPI_ROLE_BLAS,
    GPI_ROLE_SOLVER,
    GPI_ROLE_FFT,
    GPI_ROLE_SORT,
    GPI_ROLE_DNN,
    GPI_ROLE_COUNT
} gpi_role;

typedef struct gpi_vendor {
    const gpi_module *module; /* NULL until the handle is open. */
    gpi_vendor_handle *handle;
} gpi_vendor;

/* The module in this role on the context's back end, usable or not; NULL if there never is one. */
const gpi_module_state *gpi_vendor_find(const gpa_context *context, gpi_role role);

/* Brackets calls into a library, which may compile or compute. If there is no usable module, or it
 * does not open, `enter` returns NULL with an error that names `operation`. `leave` follows only a
 * success, counts a launch if `status` is GPA_OK, and returns it. */
const gpi_vendor *gpi_vendor_enter(gpa_context *context, gpi_role role, const char *operation);
gpa_status gpi_vendor_leave(gpa_context *context, gpa_status status);

/* For a context that is being destroyed. */
void gpi_vendor_close_all(gpa_context *context);

#endif
