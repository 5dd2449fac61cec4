#include "config.h"

#include "cpu/indexed.h"

#include <stdbool.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): it does not see the atomic store. */
void gpi_cpu_check(int64_t count, int64_t *to, const int64_t *indices, int64_t length,
                   int64_t *fault)
{
    for (int64_t i = 0; i < count; i++) {
        int64_t counted = indices[i] < 0 ? indices[i] + length : indices[i];
        bool inside = (uint64_t)counted < (uint64_t)length;
        if (!inside)
            __atomic_store_n(fault, indices[i], __ATOMIC_RELAXED);
        to[i] = inside ? counted : 0;
    }
}

static inline __attribute__((always_inline)) void move(int64_t size, int64_t count, char *to,
                                                       const char *from, const int64_t *positions,
                                                       bool gathers)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + size * (gathers ? i : positions[i]), from + size * (gathers ? positions[i] : i),
               (size_t)size);
}

/* With a constant size, each copy is one instruction. */
static inline __attribute__((always_inline)) void move_any(int size, int64_t count, char *to,
                                                           const char *from,
                                                           const int64_t *positions, bool gathers)
{
    if (size == 1)
        move(1, count, to, from, positions, gathers);
    else if (size == 2)
        move(2, count, to, from, positions, gathers);
    else if (size == 4)
        move(4, count, to, from, positions, gathers);
    else if (size == 8)
        move(8, count, to, from, positions, gathers);
    else
        move(16, count, to, from, positions, gathers);
}

void gpi_cpu_gather(int size, int64_t count, void *to, const void *table, const int64_t *positions)
{
    move_any(size, count, to, table, positions, true);
}

void gpi_cpu_scatter(int size, int64_t count, void *table, const int64_t *positions,
                     const void *from)
{
    move_any(size, count, table, from, positions, false);
}
