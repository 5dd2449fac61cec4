/* Lending arrays' memory to a vendor library, a hand-written kernel or a loop on the host. */
#ifndef GPI_ARRAY_BORROW_H
#define GPI_ARRAY_BORROW_H

#include "array/array.h"
#include "codegen/program.h"

/* Computes the arrays, of one context, and lends the memory of their whole storages: the first
 * `nread` to be read, and the others to be written as well. It lends all or none. A NULL array
 * fails and keeps its error. */
gpa_status gpi_borrow(int count, gpa_array *const *arrays, int nread, gpi_loan *loans);

/* The same for a loop on the host, which the log and profiles show by name. It lasts until the
 * loans end. */
gpa_status gpi_borrow_for_loop(const char *name, int count, gpa_array *const *arrays, int nread,
                               gpi_loan *loans);

/* Ends the loans once their work is on the stream. */
void gpi_return(int count, gpi_loan *loans);

/* Runs a program whose buffers are such arrays' storages, none of them empty; their offsets are for
 * the caller to pass among the arguments. The buffers that `launch` lists are ignored. */
gpa_status gpi_run_on(const gpi_program *program, gpi_launch launch, int count,
                      gpa_array *const *arrays, int nread);

#endif
