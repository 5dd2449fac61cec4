/* Buffers, and the gpa_array views through which all work on them is done. */
#ifndef GPI_LEGACY_BUFFER_H
#define GPI_LEGACY_BUFFER_H

#include "context.h"

struct _gpudata {
    void *memory; /* Callers read these two. */
    gpucontext *ctx;

    atomic_uint references;
    bool read_only;
    bool is_errbuf; /* It lives as long as its context, so a reference to it is one to that. */
    size_t size;
    /* The whole buffer as a vector of each dtype, made when first needed. That of uint8 always is.
     * Keeping them lets the engine see that two operands are the same view. */
    gpa_array *_Atomic vectors[GPA_DTYPE_COUNT];
};

/* Where elements lie in a buffer, in bytes. */
typedef struct gpi_ga_layout {
    size_t offset;
    unsigned nd;
    const size_t *dimensions;
    const ssize_t *strides;
} gpi_ga_layout;

/* A buffer on a vector of uint8, whose reference it takes over. NULL passes through, as an error.
 * On OpenCL, the vector starts its cl_mem. */
int gpi_ga_new_buffer(const char *operation, gpucontext *ctx, gpa_array *bytes, gpudata **res);

void gpi_ga_free_buffer(gpudata *buffer);

/* These set `*view` to a new reference. They fail for a NULL buffer, and unless the elements are
 * aligned and inside it. */
int gpi_ga_view(const char *operation, gpudata *buffer, gpa_dtype dtype, gpi_ga_layout layout,
                gpa_array **view);
int gpi_ga_vector(const char *operation, gpudata *buffer, gpa_dtype dtype, size_t offset,
                  size_t count, gpa_array **view);

/* Sets `count` bytes. */
int gpi_ga_fill(const char *operation, gpudata *buffer, size_t offset, size_t count, int byte);

#endif
