/* Index errors, which a kernel finds long after its call has returned.
 *
 * Each check that is launched gets a slot: a word of device memory, to which it writes any index
 * that is out of range. Whatever is computed from it is tainted with that slot. When a tainted
 * value is read, or the slots run out, they are all fetched, and each doubt is dropped or becomes a
 * fault. Everything here needs the context's lock. */
#ifndef GPI_FUSE_FAULTS_H
#define GPI_FUSE_FAULTS_H

#include "fuse/storage.h"

#define GPI_CHECK_SLOTS 64

typedef struct gpi_fault {
    uint64_t serial; /* Of its check; 0 for no fault. */
    gpi_index_site site;
    int64_t index, length;
} gpi_fault;

typedef struct gpi_taint {
    gpi_link link;   /* Among the context's taints, unless it is clean. */
    uint64_t doubts; /* A bit for each slot that has not been fetched. */
    gpi_fault fault;
} gpi_taint;

static inline void gpi_taint_init(gpi_taint *taint)
{
    gpi_list_init(&taint->link);
    taint->doubts = taint->fault.serial = 0;
}

static inline void gpi_taint_clear(gpi_taint *taint)
{
    gpi_list_remove(&taint->link);
    gpi_taint_init(taint);
}

bool gpi_checks_have_room(const gpa_context *context, int count);

/* Frees the slots, or makes them the first time. It may release the lock. */
gpa_status gpi_checks_make_room(gpa_context *context);

/* Takes a slot, for which there is room, and returns its number as an offset into `*memory`. */
int gpi_checks_take(gpa_context *context, gpi_index_site site, int64_t length, gpi_memory *memory);

/* Fails with the oldest fault that nobody has been told of, if there is one; then all have been.
 * It may release the lock. */
gpa_status gpi_checks_report(gpa_context *context);

bool gpi_any_taint(const gpa_context *context);
void gpi_taint_add_check(gpa_context *context, gpi_taint *taint, int slot);
void gpi_taint_spread(gpa_context *context, gpi_taint *to, const gpi_taint *from);

/* Fails if the taint, of a pinned value, holds a fault. It may release the lock. */
gpa_status gpi_taint_report(gpa_context *context, const gpi_taint *taint);

#endif
