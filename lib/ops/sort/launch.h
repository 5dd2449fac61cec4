/* Running this folder's kernels on a device, and its loops on the host. */
#ifndef GPI_OPS_SORT_LAUNCH_H
#define GPI_OPS_SORT_LAUNCH_H

#include "array/borrow.h"
#include "cpu/threads.h"

/* A kernel: files of lib/kernels, and the macros that they take. */
typedef struct gpi_blueprint {
    const char *name;
    int nfiles;
    const char *files[6]; /* The name decides them. */
    int group_size;       /* The macro GROUP. */
    gpi_opcode combine;   /* The macro COMBINE, on elements of `dtype`; GPI_OP_copy for none. */
    gpa_dtype dtype;
    char macros[384];
} gpi_blueprint;

/* The work items in each group of every kernel here: a power of two up to 256. */
int gpi_group_size(const gpa_context *context);

gpi_blueprint gpi_blueprint_new(const gpa_context *context, const char *name);
void gpi_include(gpi_blueprint *blueprint, const char *file);
void gpi_define(gpi_blueprint *blueprint, const char *macro, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void gpi_define_combine(gpi_blueprint *blueprint, gpi_opcode op, gpa_dtype dtype);

/* gpi_run_on() for a blueprint. */
gpa_status gpi_run_blueprint(const gpi_blueprint *blueprint, int64_t groups, const void *arguments,
                             size_t argument_bytes, int count, gpa_array *const *arrays, int nread);

/* The threads that are worth waking for a pass over this many elements. */
int gpi_threads_for(const gpa_context *context, int64_t elements);

/* The first element of `x`, on the host, given the loan of its storage. */
static inline void *gpi_first_element(const gpa_array *x, const gpi_loan *loan)
{
    return (char *)loan->memory + x->offset * gpi_itemsize(x->dtype);
}

/* The unsigned dtype of 1, 2, 4 or 8 bytes. */
static inline gpa_dtype gpi_unsigned_of_size(int size)
{
    return (gpa_dtype)(GPA_UINT8 + __builtin_ctz((unsigned)size));
}

#endif
