/* Copying between two strided blocks of memory. */
#ifndef GPI_CPU_MOVE_H
#define GPI_CPU_MOVE_H

#include <stdint.h>

/* In bytes: from one element to the next, and from one line to the next. */
typedef struct gpi_spacing {
    int64_t stride, pitch;
} gpi_spacing;

/* Copies `lines` runs of `length` elements of `size` bytes, a power of two up to 16. Nothing need
 * be aligned. Unless they are one dense run, the blocks must be the same or not overlap. */
void gpi_move(int size, int64_t lines, int64_t length, void *to, gpi_spacing to_spacing,
              const void *from, gpi_spacing from_spacing);

#endif
