/* Ordering a context's stream against another. */
#ifndef GPI_INTEROP_EVENT_H
#define GPI_INTEROP_EVENT_H

#include <gpuarray/status.h>

/* Makes later work on `then` wait for the work on `first`. One is the context's own stream. */
gpa_status gpi_order_streams(const char *operation, gpa_context *context, void *first, void *then);

#endif
