/* One thread's current tile, and moving elements between it and memory. */
#ifndef GPI_CPU_TILE_H
#define GPI_CPU_TILE_H

#include "cpu/program.h"

/* The offsets, in elements, of a tile's points along one axis under one layout. */
typedef struct gpi_offsets {
    int64_t base, stride;
    int64_t *table; /* If they are not evenly spaced, what to add to `base` for each; else NULL. */
} gpi_offsets;

/* Memory that the next tile will want, and how many bytes of it to ask for at a time. */
typedef struct gpi_stream {
    const char *next;
    int64_t share;
} gpi_stream;

typedef struct gpi_tile {
    const gpi_program *program;
    char *scratch;
    int64_t start[2], count[2]; /* By axis. */
    gpi_offsets offsets[2][GPI_PLAN_LAYOUTS];
    const void *values[GPI_PLAN_INSTRUCTIONS]; /* Where each instruction's register is now. */
    int nstreams;
    gpi_stream streams[GPI_PLAN_ACCESSES];
} gpi_tile;

/* Moves the tile to number `index` along an axis. */
void gpi_tile_move(gpi_tile *tile, int axis, int64_t index);

static inline int64_t gpi_tile_points(const gpi_tile *tile, gpi_level level)
{
    return tile->count[GPI_ROWS] * (level == GPI_LEVEL_ROW ? 1 : tile->count[GPI_ELEMENTS]);
}

/* The access's memory if it is laid out like a register; else NULL. */
char *gpi_tile_dense(const gpi_tile *tile, const gpi_access *access);

/* The first line of a load that is `in_lines`. `pitch` gets the bytes from one line to the next. */
const char *gpi_tile_lines(const gpi_tile *tile, const gpi_access *access, int64_t *pitch);

void gpi_tile_load(const gpi_tile *tile, const gpi_access *access, void *to);
void gpi_tile_store(const gpi_tile *tile, const gpi_access *access, const void *from);
void gpi_tile_positions(const gpi_tile *tile, const gpi_access *access, int64_t *to);

/* Repeats each row's value, of `size` bytes, for each of its elements. */
void gpi_tile_spread(const gpi_tile *tile, int size, void *to, const void *from);

#endif
