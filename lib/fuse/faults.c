#include "config.h"

#include "fuse/faults.h"

#include "core/error.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct gpi_checks {
    gpi_memory memory; /* An int64 for each slot, which is 0 while the slot is free. */
    uint64_t taken;
    gpi_fault slots[GPI_CHECK_SLOTS]; /* What each would be, but for its index. */
    gpi_link taints;
    int nunreported;
    gpi_fault unreported[GPI_CHECK_SLOTS];
    gpi_fault excess; /* It stands for all that had no room there, whether or not they are read. */
} checks;

static const int64_t zeros[GPI_CHECK_SLOTS];

static uint64_t bit(int slot)
{
    return (uint64_t)1 << slot;
}

gpa_status gpi_fail_index(gpi_index_site site, int64_t index, int64_t length)
{
    if (site.axis == GPI_CLASS_AXIS)
        return gpi_fail(GPA_ERROR_INDEX,
                        "%s: label %" PRId64 " is out of range for %" PRId64 " classes",
                        site.operation, index < 0 ? index + length : index, length);
    return gpi_fail(GPA_ERROR_INDEX,
                    "%s: index %" PRId64 " is out of range for axis %d, of length %" PRId64,
                    site.operation, index, site.axis, length);
}

static gpa_status fail(const gpi_fault *fault)
{
    return gpi_fail_index(fault->site, fault->index, fault->length);
}

static void destroy(gpa_context *context, checks *c)
{
    if (c && c->memory && !context->forked)
        context->backend->release(context->queue, c->memory);
    free(c);
}

static void free_checks(gpa_context *context)
{
    destroy(context, context->graph.checks);
}

static gpa_status create(gpa_context *context)
{
    checks *c = calloc(1, sizeof *c);
    if (!c)
        return gpi_fail_host_memory();
    gpi_list_init(&c->taints);

    gpi_unlock(context);
    gpa_status status = context->backend->allocate(context->queue, sizeof zeros, &c->memory);
    if (status == GPA_OK)
        status = context->backend->upload(context->queue, c->memory, 0, zeros, sizeof zeros);
    gpi_lock(context);
    if (status != GPA_OK || context->graph.checks) {
        destroy(context, c);
        return status;
    }
    context->graph.checks = c;
    context->graph.free_checks = free_checks;
    return GPA_OK;
}

static void keep_older(gpi_fault *kept, const gpi_fault *other)
{
    if (other->serial && (!kept->serial || other->serial < kept->serial))
        *kept = *other;
}

/* Frees the `heard` slots, of which the `bad` ones hold faults. */
static void settle(checks *c, uint64_t heard, uint64_t bad)
{
    for (gpi_link *link = c->taints.next; link != &c->taints;) {
        gpi_taint *taint = GPI_CONTAINER(link, gpi_taint, link);
        link = link->next;
        for (uint64_t rest = taint->doubts & bad; rest; rest &= rest - 1)
            keep_older(&taint->fault, &c->slots[__builtin_ctzll(rest)]);
        taint->doubts &= ~heard;
        if (!taint->doubts && !taint->fault.serial)
            gpi_list_remove(&taint->link);
    }
    for (; bad; bad &= bad - 1) {
        const gpi_fault *fault = &c->slots[__builtin_ctzll(bad)];
        if (c->nunreported < GPI_CHECK_SLOTS)
            c->unreported[c->nunreported++] = *fault;
        else
            keep_older(&c->excess, fault);
    }
    c->taken &= ~heard;
}

/* Other threads may write slots meanwhile. A device's queue puts the read in order with them; the
 * host has no queue, and nothing to wait for, so it keeps the lock. */
static gpa_status read_slots(gpa_context *context, int64_t *indices)
{
    gpi_memory memory = context->graph.checks->memory;
    bool queued = !gpi_on_host(context);

    if (queued)
        gpi_unlock(context);
    gpa_status status =
        context->backend->download(context->queue, indices, memory, 0, sizeof zeros);
    if (queued)
        gpi_lock(context);
    return status;
}

/* Waits for the checks that have been launched, and learns their outcome. */
static gpa_status fetch(gpa_context *context)
{
    checks *c = context->graph.checks;
    uint64_t newest = context->graph.serial, heard = 0, bad = 0;
    int64_t indices[GPI_CHECK_SLOTS];

    gpa_status status = read_slots(context, indices);
    for (int slot = 0; status == GPA_OK && slot < GPI_CHECK_SLOTS; slot++) {
        /* Another thread may have fetched it meanwhile, and even taken it again. */
        if (!(c->taken & bit(slot)) || c->slots[slot].serial > newest)
            continue;
        if (indices[slot] != 0)
            status = context->backend->upload(context->queue, c->memory,
                                              (size_t)slot * sizeof *zeros, zeros, sizeof *zeros);
        if (status == GPA_OK) {
            c->slots[slot].index = indices[slot];
            heard |= bit(slot);
            bad |= indices[slot] != 0 ? bit(slot) : 0;
        }
    }
    settle(c, heard, bad);
    return status;
}

bool gpi_checks_have_room(const gpa_context *context, int count)
{
    const checks *c = context->graph.checks;
    return c && __builtin_popcountll(~c->taken) >= count;
}

gpa_status gpi_checks_make_room(gpa_context *context)
{
    return context->graph.checks ? fetch(context) : create(context);
}

int gpi_checks_take(gpa_context *context, gpi_index_site site, int64_t length, gpi_memory *memory)
{
    checks *c = context->graph.checks;
    int slot = __builtin_ctzll(~c->taken);

    c->taken |= bit(slot);
    c->slots[slot] = (gpi_fault){.serial = ++context->graph.serial, .site = site, .length = length};
    *memory = c->memory;
    return slot;
}

gpa_status gpi_checks_report(gpa_context *context)
{
    checks *c = context->graph.checks;
    gpi_fault oldest = {0};

    gpa_status status = c && c->taken ? fetch(context) : GPA_OK;
    if (status != GPA_OK || !c)
        return status;
    while (c->nunreported > 0)
        keep_older(&oldest, &c->unreported[--c->nunreported]);
    keep_older(&oldest, &c->excess);
    c->excess.serial = 0;
    return oldest.serial ? fail(&oldest) : GPA_OK;
}

bool gpi_any_taint(const gpa_context *context)
{
    return context->graph.checks && !gpi_list_empty(&context->graph.checks->taints);
}

static void enlist(gpa_context *context, gpi_taint *taint)
{
    if (gpi_list_empty(&taint->link))
        gpi_list_push(&context->graph.checks->taints, &taint->link);
}

void gpi_taint_add_check(gpa_context *context, gpi_taint *taint, int slot)
{
    taint->doubts |= bit(slot);
    enlist(context, taint);
}

void gpi_taint_spread(gpa_context *context, gpi_taint *to, const gpi_taint *from)
{
    if (gpi_list_empty(&from->link))
        return;
    to->doubts |= from->doubts;
    keep_older(&to->fault, &from->fault);
    enlist(context, to);
}

static void mark_reported(checks *c, uint64_t serial)
{
    for (int i = c->nunreported - 1; i >= 0; i--)
        if (c->unreported[i].serial == serial)
            c->unreported[i] = c->unreported[--c->nunreported];
}

/* One error stands for all the faults that this fetch finds below the value. */
gpa_status gpi_taint_report(gpa_context *context, const gpi_taint *taint)
{
    checks *c = context->graph.checks;
    uint64_t awaited[GPI_CHECK_SLOTS];
    int count = 0;

    for (uint64_t rest = taint->doubts; rest; rest &= rest - 1)
        awaited[count++] = c->slots[__builtin_ctzll(rest)].serial;
    gpa_status status = count > 0 ? fetch(context) : GPA_OK;
    if (status != GPA_OK || !taint->fault.serial)
        return status;
    while (count > 0)
        mark_reported(c, awaited[--count]);
    mark_reported(c, taint->fault.serial);
    return fail(&taint->fault);
}
