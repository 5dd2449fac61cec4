/* Discrete Fourier transforms: the fft extension of the Python array API standard.
 *
 * They take any length and any strides, treat the other axes as a batch, and never change their
 * input. float32, complex64 and the 16-bit floats are transformed in single precision, and all else
 * in double. A result has no gaps, but its axes may lie in memory in any order.
 *
 * A transform needs its device's FFT module; without it, it is GPA_ERROR_UNSUPPORTED, and the
 * message names the package. A length below 1 is GPA_ERROR_VALUE. */
#ifndef GPUARRAY_FFT_H
#define GPUARRAY_FFT_H

#include <gpuarray/dtype.h>

GPA_BEGIN_DECLS

/** Which direction divides by the number of points. */
typedef enum gpa_fft_norm {
    GPA_FFT_BACKWARD = 0, /**< The inverse: NumPy's default. */
    GPA_FFT_ORTHO = 1,    /**< Each, by its square root. */
    GPA_FFT_FORWARD = 2
} gpa_fft_norm;

/** The transform along `axis`, and its inverse, of `x` cut or padded with zeros to length `n`.
 *  GPA_NONE keeps its length: `gpa_fft(x, GPA_NONE, -1, GPA_FFT_BACKWARD)`. */
GPA_API GPA_MUST_USE gpa_array *gpa_fft(gpa_array *x, int64_t n, int axis, gpa_fft_norm norm);
GPA_API GPA_MUST_USE gpa_array *gpa_ifft(gpa_array *x, int64_t n, int axis, gpa_fft_norm norm);

/** The first `n / 2 + 1` terms of gpa_fft(), which determine the rest. A complex `x` is
 *  GPA_ERROR_DTYPE. */
GPA_API GPA_MUST_USE gpa_array *gpa_rfft(gpa_array *x, int64_t n, int axis, gpa_fft_norm norm);

/** The `n` real points whose gpa_rfft() is `x`, cut or padded to `n / 2 + 1` terms. GPA_NONE is
 *  `2 * (length - 1)`. Imaginary parts that such a spectrum cannot have are ignored. */
GPA_API GPA_MUST_USE gpa_array *gpa_irfft(gpa_array *x, int64_t n, int axis, gpa_fft_norm norm);

/** The real spectrum of a Hermitian signal whose first half is `x`, with `n` as in gpa_irfft(); and
 *  its inverse, with `n` as in gpa_rfft(). */
GPA_API GPA_MUST_USE gpa_array *gpa_hfft(gpa_array *x, int64_t n, int axis, gpa_fft_norm norm);
GPA_API GPA_MUST_USE gpa_array *gpa_ihfft(gpa_array *x, int64_t n, int axis, gpa_fft_norm norm);

/** The same along several axes: `gpa_fftn(x, 0, NULL, GPA_AXES(-2, -1), GPA_FFT_BACKWARD)`.
 *
 *  `lengths` is NumPy's `s`: none, or an `n` for each axis, where -1 is the length in `x`.
 *  GPA_ALL_AXES is the last `nlengths` axes, or all if there are no lengths. A repeated axis is
 *  GPA_ERROR_AXIS. The real transforms halve the last axis in the list, which may not be empty. */
GPA_API GPA_MUST_USE gpa_array *gpa_fftn(gpa_array *x, int nlengths, const int64_t *lengths,
                                         int naxes, const int *axes, gpa_fft_norm norm);
GPA_API GPA_MUST_USE gpa_array *gpa_ifftn(gpa_array *x, int nlengths, const int64_t *lengths,
                                          int naxes, const int *axes, gpa_fft_norm norm);
GPA_API GPA_MUST_USE gpa_array *gpa_rfftn(gpa_array *x, int nlengths, const int64_t *lengths,
                                          int naxes, const int *axes, gpa_fft_norm norm);
GPA_API GPA_MUST_USE gpa_array *gpa_irfftn(gpa_array *x, int nlengths, const int64_t *lengths,
                                           int naxes, const int *axes, gpa_fft_norm norm);

/** The frequencies of the terms of gpa_fft(), and of gpa_rfft(), for `n` points at a spacing of
 *  `d`, which may not be 0. `dtype` must be a real floating-point one. These need no module. */
GPA_API GPA_MUST_USE gpa_array *gpa_fftfreq(gpa_context *context, gpa_dtype dtype, int64_t n,
                                            double d);
GPA_API GPA_MUST_USE gpa_array *gpa_rfftfreq(gpa_context *context, gpa_dtype dtype, int64_t n,
                                             double d);

/** A copy with frequency 0 rolled to the middle of the given axes, or of GPA_ALL_AXES; and back.
 *  These need no module. */
GPA_API GPA_MUST_USE gpa_array *gpa_fftshift(gpa_array *x, int naxes, const int *axes);
GPA_API GPA_MUST_USE gpa_array *gpa_ifftshift(gpa_array *x, int naxes, const int *axes);

GPA_END_DECLS

#endif
