/* Storages: what arrays are views of. This is all of lib/fuse that the layers above use. Every
 * function takes the context's lock itself. */
#ifndef GPI_FUSE_STORAGE_H
#define GPI_FUSE_STORAGE_H

#include "core/context.h"
#include "core/plan.h"

/* A flat run of elements, whose current contents are `value`. It is a handle: see gpa_retain(). */
typedef struct gpi_storage {
    gpi_handle handle;
    gpa_context *context;
    gpa_dtype dtype;
    int64_t size;
    struct gpi_value *value;
    atomic_bool exported; /* Other code has its pointer, and may read or change it at any time. */
    void *owner;          /* The handle that keeps imported memory alive, or NULL. */
    int first; /* Imported memory may start at this element, for the sake of alignment. */
    struct gpi_storage *root; /* For an alias, the storage whose memory it is; or NULL. */
} gpi_storage;

static inline gpi_storage *gpi_storage_root(gpi_storage *storage)
{
    return storage->root ? storage->root : storage;
}

typedef enum gpi_origin {
    GPI_FROM_STORAGE,  /* The element at the position that the offset and strides give. */
    GPI_FROM_POSITION, /* That position itself, as an int64. */
    GPI_FROM_TABLE,    /* For a gather: the whole storage from the offset on. Strides are 0. */
    GPI_FROM_CONSTANT
} gpi_origin;

typedef struct gpi_source {
    gpi_origin origin;
    gpa_dtype dtype;
    gpi_storage *storage;
    gpi_constant constant; /* Already rounded to the request's `input`. */
    int64_t offset;
    int64_t strides[GPI_PLAN_DIMS]; /* For each dimension of the request. */
} gpi_source;

static inline bool gpi_source_has_storage(const gpi_source *source)
{
    return source->origin == GPI_FROM_STORAGE || source->origin == GPI_FROM_TABLE;
}

/* Beside a gpi_opcode, a request that does not reduce may have one of these codes. */
enum {
    /* Indices and a constant length, at least 1, give the indices counted from the start. One that
     * is out of range gives 0, and becomes an error for whoever reads anything computed from it. */
    GPI_OP_check = GPI_OP_copy + 1,
    /* Positions and a table give the table's elements. The positions must be in range. */
    GPI_OP_gather
};

/* What the error for a bad index names. */
typedef struct gpi_index_site {
    const char *operation; /* It lives for ever. */
    int axis;
} gpi_index_site;

/* As an axis: the indices are class labels, from which the length was taken if they were negative.
 */
#define GPI_CLASS_AXIS (-1)

/* Records that error, and returns GPA_ERROR_INDEX. */
gpa_status gpi_fail_index(gpi_index_site site, int64_t index, int64_t length);

/* One operation over a shape with no length of 0. The sources are cast to `input`, the operation is
 * applied or the last dimensions are reduced, and the result is cast to `dtype` and laid out in C
 * order over the `nkept` dimensions that remain. */
typedef struct gpi_request {
    bool reduces;
    int code; /* A gpi_reducer or a gpi_opcode. */
    gpa_dtype input, dtype;
    int nkept, ndim;
    int64_t shape[GPI_PLAN_DIMS];
    int count;
    gpi_source sources[GPI_MAX_ARITY];
    gpi_index_site site; /* For a check. */
} gpi_request;

/* A storage with memory of its own and undefined contents. */
gpi_storage *gpi_storage_allocate(gpa_context *context, gpa_dtype dtype, int64_t size);

/* A storage of `size` elements, at least one, in memory that other code owns and that is aligned as
 * gpi_memory requires. It retains the handle `owner`, and releases it without the lock. Work on the
 * memory may still be queued by then. */
gpi_storage *gpi_storage_import(gpa_context *context, gpa_dtype dtype, int64_t size,
                                gpi_memory memory, void *owner);

/* A storage that reads the memory of another, which has room for an element, as `dtype`. It exports
 * that one. */
gpi_storage *gpi_storage_alias(gpi_storage *storage, gpa_dtype dtype);

/* A storage that holds the request's result, to be computed when it is needed. */
gpi_storage *gpi_storage_defer(gpa_context *context, const gpi_request *request);

/* Writes the one source of a copy request to the elements of `storage` at `offset` and `strides`.
 * The strides are positive and descending. */
gpa_status gpi_storage_write(gpi_storage *storage, gpi_request *request, int64_t offset,
                             const int64_t *strides);

/* Starts computing storages of one context. NULL entries are ignored. */
gpa_status gpi_storage_evaluate(gpa_context *context, int count, gpi_storage *const *storages);

/* Starts computing every storage that the user holds. */
gpa_status gpi_storage_evaluate_all(gpa_context *context);

/* Whether a write to one may change the other: they are the same, or foreign memory joins them. */
bool gpi_storages_may_share(gpi_storage *a, gpi_storage *b);

/* Computes the storage, and fails if it depends on an index that is out of range. It waits only if
 * it depends on one whose check has not been heard of. */
gpa_status gpi_storage_verify(gpi_storage *storage);

/* A storage's memory, lent for a transfer or a vendor call that is made without the lock. */
typedef struct gpi_loan {
    gpa_context *context;
    struct gpi_value *value;
    gpi_memory memory;
} gpi_loan;

typedef enum gpi_loan_purpose {
    GPI_TO_READ,
    GPI_TO_WRITE, /* Whatever still has to read the old contents is computed first. */
    GPI_TO_EXPORT /* The same, and nothing that touches the storage is ever deferred again. */
} gpi_loan_purpose;

/* Computes the storage and lends its memory, which is NULL if it is empty. Unless it is to be
 * written, it is verified first. */
gpa_status gpi_storage_borrow(gpi_storage *storage, gpi_loan_purpose purpose, gpi_loan *loan);

/* Lends storages of one context, all or none: the first `nread` to read, the others to write.
 * Nothing is verified: those written take on the index errors, known or not, of those read. */
gpa_status gpi_storage_borrow_all(int count, gpi_storage *const *storages, int nread,
                                  gpi_loan *loans);

/* Says that the work has replaced every element of the last of these loans, which therefore keeps
 * only the index errors of the others. */
void gpi_storage_overwritten(int count, const gpi_loan *loans);

/* Ends a loan once its work is on the stream. A loan of {0} is ignored. */
void gpi_storage_return(gpi_loan *loan);
void gpi_storage_return_all(int count, gpi_loan *loans);

/* Between these, the calling thread builds one operation out of several. Their results are never
 * stored for being held, and are deferred even if fusion is off. They nest. The outermost end makes
 * `result`, unless it is NULL, an ordinary storage, and may compute it. */
void gpi_composite_begin(void);
gpa_status gpi_composite_end(gpi_storage *result);

#endif
