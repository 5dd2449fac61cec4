/* All of the process's contexts. */
#ifndef GPI_CORE_CONTEXTS_H
#define GPI_CORE_CONTEXTS_H

#include <gpuarray/status.h>

/* Calls `visit`, with no lock held, for each context that this process can use. It goes on after a
 * failure, and returns the last. */
gpa_status gpi_each_context(gpa_status (*visit)(gpa_context *context));

#endif
