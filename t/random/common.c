#include "config.h"

#include "common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

gpa_rng *generator(gpa_context *context)
{
    return keep(gpa_rng_new(context, UINT64_C(0x0123456789abcdef), UINT64_C(0xfedcba9876543210)));
}

int64_t blocks_used(const gpa_rng *rng)
{
    unsigned char state[32] = {0};
    int64_t blocks = 0;

    gpa_rng_save(rng, state, sizeof state);
    for (int i = 31; i >= 24; i--)
        blocks = blocks << 8 | state[i];
    return blocks;
}

bool same_values(gpa_array *a, gpa_array *b)
{
    double *first = read_doubles(a), *second = read_doubles(b);
    bool same = first && second && gpa_size(a) == gpa_size(b) &&
                memcmp(first, second, (size_t)gpa_size(a) * sizeof *first) == 0;

    free(first);
    free(second);
    return same;
}

void check_moments(const char *what, const double *x, int64_t n, double mean, double variance,
                   double kurtosis)
{
    double first = 0, second = 0, count = (double)n;

    for (int64_t i = 0; i < n; i++) {
        double z = (x[i] - mean) / sqrt(variance);
        first += z / count;
        second += z * z / count;
    }
    CHECK_THAT(fabs(first) < 5 / sqrt(count), "%s: the mean is %g deviations off", what, first);
    CHECK_THAT(fabs(second - 1) < 5 * sqrt((2 + kurtosis) / count),
               "%s: the variance is %g times too large", what, second);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void check_cdf(const char *what, double *x, int64_t n, double (*cdf)(double, double),
               double parameter)
{
    double worst = 0, count = (double)n;

    qsort(x, (size_t)n, sizeof *x, ascending);
    for (int64_t i = 0; i < n && !isnan(worst); i++) {
        double gap = fabs(cdf(x[i], parameter) - ((double)i + 0.5) / count) + 0.5 / count;
        worst = gap <= worst ? worst : gap;
    }
    CHECK_THAT(worst * sqrt(count) < 2.47, "%s: the distribution function is %g off", what, worst);
}

void check_counts(const char *what, int cells, const double *counts, const double *probabilities)
{
    double n = 0, left = 1, statistic = 0, seen = 0, expected = 0, freedom = -1;

    for (int i = 0; i < cells; i++)
        n += counts[i];
    for (int i = 0; i < cells; i++) {
        if (probabilities[i] == 0)
            CHECK_THAT(counts[i] == 0, "%s: the impossible cell %d has %g", what, i, counts[i]);
        seen += counts[i];
        expected += n * probabilities[i];
        left -= probabilities[i];
        if (i < cells - 1 && (expected < 10 || n * left < 10))
            continue;
        statistic += (seen - expected) * (seen - expected) / expected;
        freedom++;
        seen = expected = 0;
    }
    /* Wilson and Hilferty's cube root makes the statistic nearly normal. */
    double z = (cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / sqrt(2 / (9 * freedom));
    CHECK_THAT(z < 5, "%s: chi-square is %g with %g degrees of freedom", what, statistic, freedom);
}
