/* Random numbers from Philox4x32-10.
 *
 * A seed and a sequence of calls give the same bits on every device; normal and exponential
 * variates agree within rounding. Draws fuse like any elementwise operation. A call that is refused
 * does not move the generator. docs/random.md defines the stream. */
#ifndef GPUARRAY_RANDOM_H
#define GPUARRAY_RANDOM_H

#include <gpuarray/dtype.h>
#include <gpuarray/status.h>

GPA_BEGIN_DECLS

/** A position in a random stream: a handle, to release with gpa_release(). */
typedef struct gpa_rng gpa_rng;

/** A generator that draws arrays in `context`. Each `stream` of a seed is independent. */
GPA_API GPA_MUST_USE gpa_rng *gpa_rng_new(gpa_context *context, uint64_t seed, uint64_t stream);

/** Returns the size of the generator's state, and writes it to `bytes` if `capacity` is at least
 *  that. The bytes do not depend on the device or the machine. Fails with 0. */
GPA_API size_t gpa_rng_save(const gpa_rng *rng, void *bytes, size_t capacity);

/** A new generator in `context` that goes on from a state saved by this or any earlier release.
 *  Anything else is GPA_ERROR_FORMAT. */
GPA_API GPA_MUST_USE gpa_rng *gpa_rng_load(gpa_context *context, const void *bytes, size_t size);

/** Real floats, uniform in [low, high). With bounds other than 0 and 1, rounding can give
 *  `high`. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_uniform(gpa_rng *rng, gpa_dtype dtype, int ndim,
                                                   const int64_t *shape, double low, double high);

/** Real floats from the normal distribution. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_normal(gpa_rng *rng, gpa_dtype dtype, int ndim,
                                                  const int64_t *shape, double mean,
                                                  double deviation);

/** Integers, or bools, uniform in [low, high), which must be a non-empty range that `dtype`
 *  holds. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_integers(gpa_rng *rng, gpa_dtype dtype, int ndim,
                                                    const int64_t *shape, int64_t low,
                                                    int64_t high);

/** The stream's raw bits, as GPA_UINT32 or GPA_UINT64. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_bits(gpa_rng *rng, gpa_dtype dtype, int ndim,
                                                const int64_t *shape);

/** Real floats from the exponential distribution whose mean is `scale`. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_exponential(gpa_rng *rng, gpa_dtype dtype, int ndim,
                                                       const int64_t *shape, double scale);

/* The parameter of each of the next three is a weak scalar, or a real array that broadcasts to the
 * shape. A scalar out of range is GPA_ERROR_VALUE. An array may not have been computed yet, so each
 * function says what its elements give if they are out of range. */

/** Bools that are true with a `probability` from 0 to 1. Above 1 is true; below 0 and NaN,
 *  false. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_bernoulli(gpa_rng *rng, int ndim, const int64_t *shape,
                                                     gpa_array *probability);

/** Real floats from the gamma distribution whose mean is `k * scale`. `k`, which NumPy calls
 *  `shape`, is at least 0. Below 0 and NaN give NaN. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_gamma(gpa_rng *rng, gpa_dtype dtype, int ndim,
                                                 const int64_t *shape, gpa_array *k, double scale);

/** int64 counts from the Poisson distribution with a `mean` from 0 to 9.2e18. Any other gives -1.
 *  It computes in float32 for an array of floats no wider than that, and otherwise in float64. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_poisson(gpa_rng *rng, int ndim, const int64_t *shape,
                                                   gpa_array *mean);

/* In the next two, `x` may be a weak integer `n`, which stands for the int64 `arange(n)`. */

/** A copy of `x` with its slices along `axis` in a random order. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_permutation(gpa_rng *rng, gpa_array *x, int axis);

/** Random slices of `x` along `axis`, whose place `shape` takes in the result. Without `replace`,
 *  none is taken twice, and they come in the order in which they were drawn.
 *
 *  `p` is NULL for equal chances, or the address of a real vector with a probability for each
 *  slice, which this waits for. GPA_ERROR_VALUE means that one is negative or NaN, that their sum
 *  is further from 1 than the root of their dtype's epsilon, or that too few can be chosen. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_choice(gpa_rng *rng, gpa_array *x, int ndim,
                                                  const int64_t *shape, bool replace,
                                                  gpa_array *const *p, int axis);

/** gpa_random_permutation() in place. */
GPA_API gpa_status gpa_random_shuffle(gpa_rng *rng, gpa_array *x, int axis);

/** A copy of `x` in which each line along `axis` has a random order of its own. */
GPA_API GPA_MUST_USE gpa_array *gpa_random_permuted(gpa_rng *rng, gpa_array *x, int axis);

GPA_END_DECLS

#endif
