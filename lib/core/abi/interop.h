/* What a back end offers for working beside other code: events, order between streams, and memory
 * that is pinned, foreign or shared between processes. */
#ifndef GPI_CORE_ABI_INTEROP_H
#define GPI_CORE_ABI_INTEROP_H

#include "core/module_abi.h"

#include <gpuarray/native.h>

/* What gpi_memory promises. */
#define GPI_MEMORY_ALIGNMENT 64

/* A queue, with the vendor's handles behind it as gpi_native has them. */
typedef struct gpi_endpoint {
    gpi_queue *queue;
    void *context, *stream;
} gpi_endpoint;

typedef struct gpi_place {
    gpi_endpoint at;
    gpi_memory memory;
    size_t offset;
} gpi_place;

typedef struct gpi_pinned {
    void *address;
    void *buffer; /* What else the back end needs to free it. */
} gpi_pinned;

/* An allocation as another process can name it. */
typedef struct gpi_shared {
    unsigned char bytes[64];
} gpi_shared;

/* Any thread may call these at any time. Those that return nothing record no error, and are safe
 * after the driver has shut down at exit. */
typedef struct gpi_interop {
    /* Marks the point that the stream has been given work up to. `*event` is a CUevent or a
     * cl_event where there are streams. */
    gpa_status (*record)(gpi_endpoint at, bool timed, void **event);
    void (*forget)(gpi_endpoint at, void *event);
    /* Tells whether the event has been reached, after waiting for that if `wait` is set. */
    gpa_status (*poll)(gpi_endpoint at, void *event, bool wait, bool *reached);
    /* Both events are timed, of this device, and reached. */
    gpa_status (*elapsed)(gpi_endpoint at, void *start, void *end, double *seconds);

    /* Waits for all work on the stream. */
    void (*drain)(gpi_endpoint at);

    /* Host memory that the device reaches without staging. No copy uses it when it is freed. */
    gpa_status (*pin)(gpi_endpoint at, size_t bytes, gpi_pinned *pinned);
    void (*unpin)(gpi_endpoint at, const gpi_pinned *pinned);

    /* As `upload` and `download`, but the host memory is in use until the stream gets that far. */
    gpa_status (*start_upload)(gpi_endpoint at, gpi_memory to, size_t offset, const void *from,
                               size_t bytes);
    gpa_status (*start_download)(gpi_endpoint at, void *to, gpi_memory from, size_t offset,
                                 size_t bytes);

    /* Device memory that is not in use, as far as the driver tells. */
    gpa_status (*free_bytes)(gpi_endpoint at, uint64_t *bytes);

    /* The CPU, which has no streams and cannot tell whose memory is whose, has none of the rest. */

    /* Makes later work on the stream wait for an event from any queue of this back end. */
    gpa_status (*await)(gpi_endpoint at, void *event);
    /* Makes later work on `then` wait for the work that is on `first`. One of them is the
     * endpoint's stream. On CUDA, NULL is the legacy default stream. */
    gpa_status (*order)(gpi_endpoint at, void *first, void *then);
    /* A pair, between which the owner of a stream may destroy it. `rejoin` makes later work on the
     * endpoint's stream wait for the work that was on that one. `hold` may be NULL. */
    void (*hold)(void *stream);
    void (*rejoin)(gpi_endpoint at, void *stream);

    /* Fails unless kernels on this queue can use the bytes of `memory` from `first` up to `end`.
     * Clears `*writable` if they can only read them. */
    gpa_status (*inspect)(gpi_endpoint at, gpi_memory memory, size_t first, size_t end,
                          bool *writable);

    /* Only CUDA has these. `share` names the allocation that `memory` lies `*offset` bytes into. */
    gpa_status (*share)(gpi_endpoint at, gpi_memory memory, gpi_shared *shared, size_t *offset);
    gpa_status (*open_shared)(gpi_endpoint at, const gpi_shared *shared, gpi_memory *memory);
    void (*close_shared)(gpi_endpoint at, gpi_memory memory);
    /* Pushes the context on the thread's stack of current ones, or pops it. */
    gpa_status (*stack)(gpi_endpoint at, bool push);
    gpa_status (*set_waiting)(gpi_endpoint at, gpa_waiting waiting);

    /* Only OpenCL has these, which count references to a cl_mem. */
    gpa_status (*retain_buffer)(gpi_memory memory, size_t *bytes);
    void (*release_buffer)(gpi_memory memory);

    /* A new stream in the vendor's context, and the device that it is on. */
    gpa_status (*open_stream)(void *context, bool blocking, const gpi_device **device,
                              void **stream);
    void (*close_stream)(void *context, void *stream);

    /* Only CUDA has these, for work that may be cancelled. `mark` makes the stream write to a word
     * of pinned memory. After `spoil` with a message, downloads and waits end in GPA_ERROR_PEER,
     * until it has been called with NULL as often, and one of them has. It calls no driver. */
    gpa_status (*mark)(gpi_endpoint at, uint32_t *word, uint32_t value);
    void (*spoil)(gpi_endpoint at, const char *message);

    /* May be NULL. Starts a copy from another queue of this back end that does not pass through our
     * host memory, in the order of both streams; or clears `*direct`, if there is no such way. */
    gpa_status (*copy)(gpi_place to, gpi_place from, size_t bytes, bool *direct);

    /* May be NULL. If a vendor's profiler is attached, which holds for the whole process or not at
     * all, the other two bracket this thread's calls under a name. */
    bool (*has_tool)(void);
    void (*push_range)(const char *name);
    void (*pop_range)(void);
} gpi_interop;

#endif
