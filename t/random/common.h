/* What the tests of random numbers share. Seeds are fixed, so a bound that holds once always does.
 */
#ifndef T_RANDOM_COMMON_H
#define T_RANDOM_COMMON_H

#include "../engine/common.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* A kept generator, whose seed and stream use all of their 64 bits. */
gpa_rng *generator(gpa_context *context);

/* Blocks of its stream that the generator has used. */
int64_t blocks_used(const gpa_rng *rng);

/* The two arrays have the same elements. */
bool same_values(gpa_array *a, gpa_array *b);

/* The mean and variance are within 5 standard errors. `kurtosis` is the excess over a normal's. */
void check_moments(const char *what, const double *x, int64_t n, double mean, double variance,
                   double kurtosis);

/* Kolmogorov and Smirnov's test at the level 1e-5. It sorts `x`. */
void check_cdf(const char *what, double *x, int64_t n, double (*cdf)(double x, double parameter),
               double parameter);

/* Pearson's test of `counts` against `probabilities`, at about the level 3e-7. Rare cells are
 * pooled, and an impossible one must be empty. */
void check_counts(const char *what, int cells, const double *counts, const double *probabilities);

#endif
