/* From the caller's arrays to ones that can move, which are on the dock and in C order; and back.
 */
#ifndef GPI_OPS_COMM_CARGO_H
#define GPI_OPS_COMM_CARGO_H

#include "ops/comm/agree.h"

typedef struct gpi_cargo {
    gpa_array *from, *to; /* NULL on a rank that gives, or gets, nothing. */
} gpi_cargo;

/* Fails unless `x` is an array of the communicator's context. */
gpa_status gpi_cargo_check(const char *operation, const gpa_comm *comm, const gpa_array *x);

/* The same for a target, which must also be writable and fit the form. */
gpa_status gpi_cargo_check_target(const char *operation, const gpa_comm *comm,
                                  const gpa_array *target, const gpi_form *form);

/* Sets `from` to the elements of `x`, and starts computing them. */
gpa_status gpi_cargo_load(gpi_cargo *cargo, const gpa_comm *comm, gpa_array *x);

/* Sets `to` to room for a result: `target` itself, if there is one and it will do. It may be the
 * very elements of `from` only if `in_place` is set. */
gpa_status gpi_cargo_make_room(gpi_cargo *cargo, const gpa_comm *comm, const gpi_form *form,
                               gpa_array *target, bool in_place);

/* Releases the cargo. Before that, if `status` is GPA_OK, it brings what arrived to `target`, or
 * without one to a new `*result`. */
gpa_status gpi_cargo_unload(gpi_cargo *cargo, const gpa_comm *comm, gpa_status status,
                            gpa_array *target, gpa_array **result);

#endif
