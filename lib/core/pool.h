/* A context's cache of device memory. A released buffer is ready for reuse at once, because all of
 * a context's work runs in order. Every function needs the context's lock. */
#ifndef GPI_CORE_POOL_H
#define GPI_CORE_POOL_H

#include "core/module_abi.h"

/* Eight sizes to each doubling, so that at most a ninth of a buffer is wasted. */
#define GPI_POOL_STEP_BITS 3
#define GPI_POOL_CLASSES (64 << GPI_POOL_STEP_BITS)

typedef struct gpi_buffer {
    gpi_memory memory;
    size_t bytes; /* 0 for memory that other code owns, which the pool never keeps. */
    struct gpi_buffer *next;
} gpi_buffer;

typedef struct gpi_pool {
    uint64_t in_use, cached, peak;
    uint64_t limit; /* 0 for none. */
    uint64_t extra; /* What may be cached beyond the peak. */
    bool off;       /* No buffer is rounded up or reused, so a memory checker sees each array. */
    gpi_buffer *free[GPI_POOL_CLASSES];
    bool dropped[GPI_POOL_CLASSES]; /* A buffer of the class has gone back to the device. */
} gpi_pool;

/* A buffer of at least `bytes`, or NULL with the error recorded. */
gpi_buffer *gpi_pool_take(gpa_context *context, size_t bytes);

/* NULL is ignored. */
void gpi_pool_give(gpa_context *context, gpi_buffer *buffer);

/* Returns every cached buffer to the device. */
void gpi_pool_trim(gpa_context *context);

/* The same, and forgets the peak and what was missed. */
void gpi_pool_restart(gpa_context *context);

#endif
