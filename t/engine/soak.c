/* Eight threads at mixed work on one context: ten million operations in `make check-full`. */
#include "config.h"

#include "common.h"

#include <malloc.h>
#include <pthread.h>

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

enum {
    THREADS = 8,
    LENGTH = 64,
    OPERATIONS_IN_ROUND = 20,
    SPELLS = 10,
    HEAP_SLACK = 1 << 20
};

typedef struct worker {
    gpa_array *shared, *state;
    int64_t first, rounds;
    uint64_t digest;
} worker;

/* Elementwise work, views, a gather, a scan, reductions and writes: OPERATIONS_IN_ROUND in all. */
static void *work(void *argument)
{
    worker *w = argument;

    for (int64_t n = w->first; n < w->first + w->rounds; n++) {
        int64_t total = 0;
        gpa_auto gpa_array *y =
            GPA_EXPR("(state * 31 + shared + n) & 1023", w->state, w->shared, n);
        gpa_auto gpa_array *z = GPA_EXPR("cumsum(y[y[::-1] & 63]) ^ max(y)", y);
        gpa_auto gpa_array *sum = GPA_EXPR("sum(where(z > y, z, -y))", y, z);
        if (!CHECK_OK(GPA_EXEC("state[1:] = z[:-1]; state += y; state >>= 1", w->state, y, z)) ||
            !CHECK_OK(gpa_item_int(sum, &total)))
            break;
        w->digest = w->digest * 1000003 + (uint64_t)total;
    }
    return NULL;
}

/* Each spell has a shared array that is still pending. */
static void run_spell(gpa_context *context, worker *workers, int spell, bool together)
{
    gpa_auto gpa_array *counting = gpa_arange_int(context, GPA_INT64, 0, LENGTH, 1);
    gpa_auto gpa_array *shared = GPA_EXPR("counting * counting + spell", counting, spell);
    pthread_t threads[THREADS];
    int started = 0;

    for (worker *w = workers; w < workers + THREADS; w++) {
        w->shared = shared;
        w->first = spell * w->rounds;
        if (!together)
            work(w);
        else if (CHECK(pthread_create(&threads[started], NULL, work, w) == 0))
            started++;
    }
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static int64_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

static void threads_get_the_serial_results_in_flat_memory(gpa_context *context)
{
    int64_t operations = testing_in_full() ? 10000000 : 64000, heap = 0, in_use = 0;
    worker serial[THREADS], parallel[THREADS];

    for (int i = 0; i < 2 * THREADS; i++)
        (i % 2 ? serial : parallel)[i / 2] = (worker){
            .state = keep(gpa_arange_int(context, GPA_INT64, i / 2, i / 2 + LENGTH, 1)),
            .rounds = operations / OPERATIONS_IN_ROUND / THREADS / SPELLS,
        };
    for (int spell = 0; spell < SPELLS; spell++)
        run_spell(context, serial, spell, false);
    for (int spell = 0; spell < SPELLS; spell++) {
        run_spell(context, parallel, spell, true);
        CHECK_OK(gpa_synchronize(context));
        if (spell != SPELLS / 2 - 1)
            continue;
        heap = heap_bytes();
        in_use = gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);
    }
    note("the heap grew by %lld bytes in the second half", (long long)(heap_bytes() - heap));
    CHECK(heap_bytes() < heap + HEAP_SLACK);
    CHECK_INT(gpa_context_stat(context, GPA_STAT_BYTES_IN_USE), in_use);
    for (int i = 0; i < THREADS; i++)
        CHECK(parallel[i].digest == serial[i].digest && serial[i].digest != serial[i ^ 1].digest);
}

int main(int argc, char **argv)
{
    static const test tests[] = {TEST(threads_get_the_serial_results_in_flat_memory)};
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
