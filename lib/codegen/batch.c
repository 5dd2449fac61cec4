#include "config.h"

#include "codegen/batch.h"

#include "codegen/kernel.h"
#include "core/arith.h"
#include "core/log_relay.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Each compiler takes tens of megabytes, and an evaluation rarely needs more kernels. */
#define MOST_THREADS 8

/* Compilers recurse deeply, and some C libraries give a thread very little. */
#define STACK_BYTES ((size_t)8 << 20)

typedef struct gpi_batch_item {
    gpi_plan plan;
    gpi_job job;
} item;

static bool has_key(const gpi_batch *batch, const gpi_key *key)
{
    for (int i = 0; i < batch->count; i++) {
        const gpi_key *other = &batch->items[i]->job.key;
        if (other->length == key->length && memcmp(other->bytes, key->bytes, key->length) == 0)
            return true;
    }
    return false;
}

bool gpi_batch_add(gpi_batch *batch, const gpi_plan *plan)
{
    item *added = batch->count < GPI_BATCH_KERNELS ? malloc(sizeof *added) : NULL;

    if (!added)
        return false;
    if (gpi_kernel_find(batch->context, plan, &added->job) || has_key(batch, &added->job.key)) {
        free(added);
        return true;
    }
    added->plan = *plan;
    batch->items[batch->count++] = added;
    return true;
}

static void build_some(gpi_batch *batch)
{
    for (int i; (i = atomic_fetch_add(&batch->taken, 1)) < batch->count;)
        gpi_kernel_build(batch->context, &batch->items[i]->plan, &batch->items[i]->job);
}

static void *help(void *argument)
{
    gpi_batch *batch = argument;

    gpi_log_hold();
    gpi_lock(batch->context);
    build_some(batch);
    gpi_unlock(batch->context);
    return gpi_log_hand_over();
}

static int processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MOST_THREADS;
}

/* Returns how many the system gave. They take none of the program's signals. The CPU back end's
 * pool would not do, because a fork waits for its jobs only if they are a CPU context's. */
static int start_helpers(gpi_batch *batch, pthread_t *helpers)
{
    int wanted = (int)gpi_min(gpi_min(batch->count, MOST_THREADS), processors()) - 1, started = 0;
    pthread_attr_t attributes;
    sigset_t all, previous;

    if (pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    while (started < wanted && pthread_create(&helpers[started], &attributes, help, batch) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void gpi_batch_build(gpi_batch *batch)
{
    pthread_t helpers[MOST_THREADS];

    /* A lone kernel gains nothing from being early, and should it fail, it would do so twice. */
    if (batch->count > 1) {
        int started = start_helpers(batch, helpers);
        build_some(batch);
        gpi_unlock(batch->context);
        for (int i = 0; i < started; i++) {
            void *messages = NULL;
            pthread_join(helpers[i], &messages);
            gpi_log_take_over(messages);
        }
        gpi_lock(batch->context);
    }
    while (batch->count > 0)
        free(batch->items[--batch->count]);
}
