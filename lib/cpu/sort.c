/* A radix sort, a digit at a time from the lowest, over the bits in which keys differ. Threads take
 * whole rows if there are enough, and otherwise share each pass over a row. */
#include "config.h"

#include "cpu/sort.h"

#include "core/arith.h"
#include "core/host.h"
#include "cpu/cpu.h"
#include "cpu/threads.h"
#include "kernels/types.h"

/* Up to this length, insertion costs less than clearing and summing the counts of every pass. */
#define SHORT_ROW(size) (16 + 12 * (int)(size))

/* Threads that share a pass need pieces this long to repay their meeting twice in each. */
#define SHORTEST_PIECE 16384

/* More tasks than threads even out their finishing times. */
#define TASKS_PER_THREAD 8

/* The most bits in a digit. Wide ones save passes, once a row is long enough to repay their counts.
 */
#define NARROW_DIGIT 8
#define WIDE_DIGIT 11
#define LONG_ROW 4096

/* Elements whose digits are worked out together. */
#define BATCH 64

typedef struct pass {
    int64_t length, pieces;
    u64 infinity, flip;
    u64 mask; /* A digit is the key, shifted right and then masked. */
    int shift;
    int64_t radix, *counts; /* There is room for `radix` counts for each piece. */
    const void *from;
    void *to;
    const int64_t *old_positions; /* NULL in the first pass. */
    int64_t *positions;           /* NULL if they are not wanted. */
} pass;

typedef struct sort_loops {
    gpi_task *survey; /* Leaves the bits that vary in each piece's first count. */
    gpi_task *count, *scatter;
    void (*insert)(const sort_arguments *a, bool positions, const void *from, void *to);
} sort_loops;

static int64_t piece_start(const pass *p, int64_t piece)
{
    return gpi_min(gpi_ceil_div(p->length, p->pieces) * piece, p->length);
}

#define T u8
#include "cpu/sort_loops.h"
#undef T
#define T u16
#include "cpu/sort_loops.h"
#undef T
#define T u32
#include "cpu/sort_loops.h"
#undef T
#define T u64
#include "cpu/sort_loops.h"
#undef T

typedef struct job {
    const sort_arguments *sort;
    const sort_loops *loops;
    int size, result_size, pieces, digit_bits;
    bool positions;
    const char *from;
    char *to;
    int64_t rows_per_task;
    char
        *scratch; /* For each worker: counts, a row of the result, and two of elements if needed. */
    size_t scratch_bytes;
} job;

/* Turns the counts into the places where each piece's elements start. */
static void find_starts(const pass *p)
{
    int64_t sum = 0;

    for (int64_t digit = 0; digit <= (int64_t)p->mask; digit++) {
        for (int64_t piece = 0; piece < p->pieces; piece++) {
            int64_t count = p->counts[piece * p->radix + digit];
            p->counts[piece * p->radix + digit] = sum;
            sum += count;
        }
    }
}

/* Sets the first pass's digit, and returns how many passes it takes to cover the bits that vary. */
static int choose_digits(const job *j, pass *p)
{
    u64 varying = 0;

    p->mask = ~(u64)0;
    gpi_parallel(j->pieces, j->pieces, j->loops->survey, p);
    for (int piece = 0; piece < j->pieces; piece++)
        varying |= (u64)p->counts[piece * p->radix];
    varying += varying == 0; /* One pass must still write the result. */
    p->shift = __builtin_ctzll(varying);

    int bits = 64 - __builtin_clzll(varying) - p->shift;
    int passes = (int)gpi_ceil_div(bits, j->digit_bits);
    p->mask = ((u64)1 << gpi_ceil_div(bits, passes)) - 1;
    return passes;
}

static void sort_by_radix(const job *j, char *scratch, const void *from, void *to)
{
    const sort_arguments *a = j->sort;
    pass p = {a->length,
              j->pieces,
              a->infinity,
              a->flip,
              .radix = (int64_t)1 << j->digit_bits,
              .counts = (void *)scratch,
              .from = from};
    char *spare = (char *)(p.counts + j->pieces * p.radix),
         *extra = spare + a->length * j->result_size;
    void *results[] = {to, spare}, *elements[] = {extra, extra + a->length * j->size};

    for (int left = choose_digits(j, &p); left-- > 0; p.shift += __builtin_popcountll(p.mask)) {
        gpi_parallel(j->pieces, j->pieces, j->loops->count, &p);
        find_starts(&p);
        p.to = j->positions ? elements[left % 2] : results[left % 2];
        p.positions = j->positions ? results[left % 2] : NULL;
        gpi_parallel(j->pieces, j->pieces, j->loops->scatter, &p);
        p.from = p.to;
        p.old_positions = p.positions;
    }
}

static void sort_rows(void *argument, int worker, int64_t task)
{
    const job *j = argument;
    int64_t length = j->sort->length, end = gpi_min((task + 1) * j->rows_per_task, j->sort->rows);

    for (int64_t row = task * j->rows_per_task; row < end; row++) {
        const void *from = j->from + (j->sort->from_offset + row * length) * j->size;
        void *to = j->to + row * length * j->result_size;
        if (length <= SHORT_ROW(j->size))
            j->loops->insert(j->sort, j->positions, from, to);
        else
            sort_by_radix(j, j->scratch + worker * j->scratch_bytes, from, to);
    }
}

gpa_status gpi_cpu_sort(int threads, int size, const sort_arguments *sort, bool positions,
                        const void *from, void *to)
{
    static const sort_loops *const loops[] = {
        [1] = &loops_u8, [2] = &loops_u16, [4] = &loops_u32, [8] = &loops_u64};
    job j = {sort,      loops[size],
             size,      positions ? 8 : size,
             1,         sort->length < LONG_ROW ? NARROW_DIGIT : WIDE_DIGIT,
             positions, .from = from,
             .to = to};
    int workers = (int)gpi_min(threads, sort->rows);
    int sharers = (int)gpi_min(threads, sort->length / SHORTEST_PIECE);

    if (sharers > workers) {
        j.pieces = sharers;
        workers = 1;
    }
    j.rows_per_task = gpi_ceil_div(sort->rows, (int64_t)workers * TASKS_PER_THREAD);
    j.scratch_bytes = (size_t)((j.pieces << j.digit_bits) +
                               sort->length * (positions ? 2 * size + 8 : size) / 8 + 1) *
                      8;
    gpi_memory scratch;
    gpa_status status = gpi_host_backend.allocate(NULL, workers * j.scratch_bytes, &scratch);
    if (status != GPA_OK)
        return status;
    j.scratch = (char *)scratch;
    gpi_parallel(workers, gpi_ceil_div(sort->rows, j.rows_per_task), sort_rows, &j);
    gpi_host_backend.release(NULL, scratch);
    return GPA_OK;
}
