#include "config.h"

#include "cpu/move.h"

#include "core/arith.h"
#include "cpu/cpu.h"
#include "kernels/prelude_c.h"

/* Bytes in the vectors that every processor has. */
#define CHUNK 16

/* From this many bytes, the C library's wider vectors repay the call. */
#define LONG_RUN 256

/* From 2 KiB, glibc copies with a string instruction. On an AMD EPYC that is six times as slow if
 * the target is just ahead of the source within a page, as in `y[:, 1:] = x[:, :-1]`. */
#define PAGE 4096
#define PIECE 1536

/* Shorter runs than this, or ones that use one element of each cache line, are copied crosswise. */
#define SHORT_RUN 8

/* A strided source is asked for this many elements ahead. */
#define LOOK_AHEAD 256

typedef struct block {
    int64_t lines, length;
    char *to;
    const char *from;
    gpi_spacing out, in;
} block;

typedef u32 quad __attribute__((vector_size(CHUNK)));

FN block crosswise(block b)
{
    return (block){
        b.length, b.lines, b.to, b.from, {b.out.pitch, b.out.stride}, {b.in.pitch, b.in.stride}};
}

static void copy_run(char *to, const char *from, size_t bytes)
{
    uintptr_t ahead = (uintptr_t)to - (uintptr_t)from;

    if (ahead >= bytes && ahead % PAGE > 0 && ahead % PAGE < GPI_CACHE_LINE) {
        for (size_t piece; bytes > 0; bytes -= piece, to += piece, from += piece)
            memmove(to, from, piece = bytes < PIECE ? bytes : PIECE);
        return;
    }
    memmove(to, from, bytes);
}

/* In these two, a line holds at least one chunk, and its last may overlap the one before. */
FN void copy_lines(block b, int64_t bytes)
{
    for (int64_t i = 0; i < b.lines; i++, b.to += b.out.pitch, b.from += b.in.pitch) {
        if (bytes >= LONG_RUN || b.lines == 1) {
            copy_run(b.to, b.from, (size_t)bytes);
            continue;
        }
        for (int64_t at = 0; at < bytes - CHUNK; at += CHUNK)
            memmove(b.to + at, b.from + at, CHUNK);
        memmove(b.to + bytes - CHUNK, b.from + bytes - CHUNK, CHUNK);
    }
}

FN void fill_lines(block b, int64_t bytes, const size_t size)
{
    for (int64_t i = 0; i < b.lines; i++, b.to += b.out.pitch, b.from += b.in.pitch) {
        u64 halves[2] = {0};
        memcpy(halves, b.from, size);
        for (size_t filled = size; filled < sizeof *halves; filled *= 2)
            halves[0] |= halves[0] << 8 * filled | halves[0] >> 8 * filled;
        halves[1] = halves[size == CHUNK];

        u64 __attribute__((vector_size(CHUNK))) chunk = {halves[0], halves[1]};
#pragma GCC unroll 4
        for (int64_t at = 0; at < bytes - CHUNK; at += CHUNK)
            memcpy(b.to + at, &chunk, CHUNK);
        memcpy(b.to + bytes - CHUNK, &chunk, CHUNK);
    }
}

FN void copy_elements(block b, const size_t size)
{
    for (int64_t i = 0; i < b.lines; i++, b.to += b.out.pitch, b.from += b.in.pitch)
#pragma GCC unroll 4
        for (int64_t j = 0; j < b.length; j++)
            memmove(b.to + j * b.out.stride, b.from + j * b.in.stride, size);
}

/* For a destination with dense lines. */
FN void pack_lines(block b, const int64_t size)
{
    for (int64_t i = 0; i < b.lines; i++, b.to += b.out.pitch, b.from += b.in.pitch) {
        const char *from = b.from;
        int64_t j = 0;
        for (; j + SHORT_RUN <= b.length; j += SHORT_RUN) {
            __builtin_prefetch(from + LOOK_AHEAD * b.in.stride);
            __builtin_prefetch(from + (LOOK_AHEAD + SHORT_RUN / 2) * b.in.stride);
            UNROLL
            for (int k = 0; k < SHORT_RUN; k++, from += b.in.stride)
                memmove(b.to + (j + k) * size, from, (size_t)size);
        }
        for (; j < b.length; j++, from += b.in.stride)
            memmove(b.to + j * size, from, (size_t)size);
    }
}

/* For 4-byte elements, where the source's lines are dense and so are the destination's columns.
 * Both sides are at least 4, and the last square may overlap the one before. */
FN void transpose(block b)
{
    for (int64_t line = 0; line < b.lines; line += 4) {
        for (int64_t column = 0; column < b.length; column += 4) {
            int64_t i = gpi_min(line, b.lines - 4), j = gpi_min(column, b.length - 4);
            quad in[4], mixed[4];
            UNROLL
            for (int k = 0; k < 4; k++)
                memcpy(&in[k], b.from + (i + k) * b.in.pitch + 4 * j, CHUNK);
            /* Two perfect shuffles transpose a square of 4. */
            UNROLL
            for (int round = 0; round < 2; round++) {
                UNROLL
                for (size_t k = 0; k < 2; k++) {
                    mixed[2 * k] = (quad){in[k][0], in[k + 2][0], in[k][1], in[k + 2][1]};
                    mixed[2 * k + 1] = (quad){in[k][2], in[k + 2][2], in[k][3], in[k + 2][3]};
                }
                memcpy(in, mixed, sizeof in);
            }
            UNROLL
            for (int k = 0; k < 4; k++)
                memcpy(b.to + (j + k) * b.out.stride + 4 * i, &in[k], CHUNK);
        }
    }
}

FN void move(block b, const int size)
{
    int64_t bytes = b.length * size;

    if (b.out.stride == size && b.in.stride == size && (bytes >= CHUNK || b.lines == 1)) {
        copy_lines(b, bytes);
        return;
    }
    if (b.out.stride == size && b.in.stride == 0 && bytes >= CHUNK) {
        fill_lines(b, bytes, (size_t)size);
        return;
    }
    bool scattered =
        gpi_abs(b.in.stride) >= GPI_CACHE_LINE && gpi_abs(b.in.pitch) < gpi_abs(b.in.stride);
    if (b.lines > 1 && (b.length < SHORT_RUN || scattered))
        b = crosswise(b);
    if (size == 4 && b.in.stride == 4 && b.out.pitch == 4 && b.lines >= 4 && b.length >= 4)
        transpose(b);
    else if (b.out.stride == size)
        pack_lines(b, size);
    else
        copy_elements(b, (size_t)size);
}

void gpi_move(int size, int64_t lines, int64_t length, void *to, gpi_spacing to_spacing,
              const void *from, gpi_spacing from_spacing)
{
    block b = {lines, length, to, from, to_spacing, from_spacing};

    /* With a constant size, each copy is one instruction. */
    if (size == 1)
        move(b, 1);
    else if (size == 2)
        move(b, 2);
    else if (size == 4)
        move(b, 4);
    else if (size == 8)
        move(b, 8);
    else
        move(b, 16);
}

void gpi_cpu_copy(int size, int ndim, const int64_t *shape, void *to, const int64_t *to_strides,
                  const void *from, const int64_t *from_strides)
{
    int64_t index[GPA_MAX_DIMS] = {0}, to_offset = 0, from_offset = 0;
    int last = ndim - 1;

    if (ndim == 0) {
        memcpy(to, from, (size_t)size);
        return;
    }
    for (int64_t runs = gpi_product(last, shape); runs > 0; runs--) {
        gpi_move(size, 1, shape[last], (char *)to + to_offset, (gpi_spacing){to_strides[last], 0},
                 (const char *)from + from_offset, (gpi_spacing){from_strides[last], 0});
        for (int dim = last - 1; dim >= 0; dim--) {
            bool carry = ++index[dim] == shape[dim];
            int64_t steps = carry ? 1 - shape[dim] : 1;
            to_offset += steps * to_strides[dim];
            from_offset += steps * from_strides[dim];
            if (!carry)
                break;
            index[dim] = 0;
        }
    }
}
