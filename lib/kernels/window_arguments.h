/* A pass of a window over a dense array of shape (images, axes[0], axes[1], axes[2], inner).
 *
 * Each point of the result gathers its taps from the source, so nothing is atomic. Going backward,
 * the source is the gradient, and a point's taps are the windows that it lay in. */
#ifndef GPI_KERNELS_WINDOW_ARGUMENTS_H
#define GPI_KERNELS_WINDOW_ARGUMENTS_H

#define WINDOW_AXES 3

enum {
    WINDOW_MAX,
    WINDOW_SUM,     /* Over the divisor. */
    WINDOW_SQUARES, /* The same for squares; forward only. */
    WINDOW_MEAN,    /* Over the count of each window's taps. */
    WINDOW_NEAREST, /* From here on they rescale. */
    WINDOW_PERFORATED,
    WINDOW_LINEAR
};

typedef struct {
    i64 before, after; /* The axis's length before and after the forward operation. */
    i64 size, stride, padding, dilation;
    i64 margin; /* How far past each end a tap still counts towards a mean. */
    /* Position `p` after a rescaling stands at `(p + centre) * scale` before it. */
    f32 centre, scale_f32;
#ifdef HAVE_F64
    f64 scale_f64;
#else
    u64 unused;
#endif
} window_numbers;

/* As the `divisor` of index.h. */
typedef struct {
    i64 length, multiplier, shift;
} window_length;

typedef struct {
    window_numbers axes[WINDOW_AXES];
    i64 inner, source_offset, choices_offset, divisor;
    /* A kernel's work items, and the lengths over which they count, from axes[0] to `inner`. */
    i64 items;
    window_length grid[WINDOW_AXES + 1];
} window_arguments;

#endif
