/* Writes each target's first inputs, in a folder of its name under the current one. */
#include "config.h"

#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const texts[][2] = {
    {"expr", "d = x - mean(x, axis=0, keepdims=True); d * d / var(x, ddof=1)"},
    {"expr", "where((x < k) & ~(x == 1e-3), -x ** 2, x // 3 % 0x1f) @ x.T + 2j"},
    {"expr", "x[::-1, None, ...][i, 0] + x[x > 0].size + x.shape[0] + x.ndim"},
    {"expr", "x[i, 1:] += astype(reshape(i, (2, -1)) << 1, float16) # note\nx **= 2"},
    {"expr", "take(cumsum(sort(x), axis=None), argsort(i)) + abs(fft2(solve(x, x)))"},
    {"expr", "clip(sum(x, (0, -1)), min(i), argmax(x, 1)) + atan2(copy(x), True)"},
    {"einsum", "iii->i"},
    {"einsum", "...j, jk -> ...k"},
    {"einsum", "aBc,cd,d"},
    {"device", "cpu"},
    {"device", "auto"},
    {"device", "cuda:0"},
    {"device", "opencl9:12"},
};

static const char *new_path(const char *target)
{
    static char path[64];
    static int count;

    mkdir(target, 0777);
    snprintf(path, sizeof path, "%s/seed%d", target, count++);
    return path;
}

static void write_seed(const char *target, const void *data, size_t bytes)
{
    FILE *file = fopen(new_path(target), "we");

    if (!file || fwrite(data, 1, bytes, file) != bytes || fclose(file) != 0)
        abort();
}

int main(void)
{
    gpa_auto gpa_array *x = gpa_eye(fuzz_context(), GPA_INT16, 2, 3, 0);
    gpa_auto gpa_array *z = GPA_EXPR("x.T * 1j", x), *b = GPA_EXPR("any(x)", x);
    gpa_auto gpa_rng *rng = gpa_rng_new(fuzz_context(), 1, 2);
    uint8_t state[256];

    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        write_seed(texts[i][0], texts[i][1], strlen(texts[i][1]));
    write_seed("rng", state, gpa_rng_save(rng, state, sizeof state));
    memset(state, 0, sizeof state);
    for (size_t bytes = 32; bytes < 96; bytes++)
        write_seed("cache", state, bytes);
    if (gpa_save(new_path("npy"), x) || gpa_save(new_path("npy"), z) ||
        gpa_save(new_path("npy"), b) || gpa_savez(new_path("npz"), GPA_ARRAYS(x, b), NULL) ||
        gpa_savez_compressed(new_path("npz"), GPA_ARRAYS(z, b), NULL)) {
        fprintf(stderr, "seeds: %s\n", gpa_error_message());
        return 1;
    }
    return 0;
}
