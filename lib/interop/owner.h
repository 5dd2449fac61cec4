/* The handle that keeps a storage's foreign memory alive, and gives it back once it is idle. */
#ifndef GPI_INTEROP_OWNER_H
#define GPI_INTEROP_OWNER_H

#include "array/array.h"

typedef struct gpi_owner {
    gpi_handle handle;
    gpa_release_function *release; /* NULL for none. */
    void *argument;
    const char *pinned_for; /* The name of the back end that has pinned the memory, or NULL. */
    _Atomic(struct gpi_user *) users;
} gpi_owner;

/* An owner with no function to call, and no context to wait for. */
gpi_owner *gpi_owner_new(const char *pinned_for);

/* Notes that work on the context's stream may use the memory, and so has to be waited for. */
gpa_status gpi_owner_add_user(gpi_owner *owner, gpa_context *context);

/* The owner of the memory of `x` if that is pinned; or else NULL. */
gpi_owner *gpi_pinned_owner(const gpa_array *x);

#endif
