/* Times an elementwise add through the 0.7 API in several builds of libgpuarray.so.3, in turns.
 *
 * Usage: legacy cuda|opencl LIBRARY... */
#include <dlfcn.h>
#include <gpuarray/array.h>
#include <gpuarray/elemwise.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#define MOST_LIBRARIES 4
#define ROUNDS 15

#define FUNCTIONS(X)                                                                               \
    X(GpuArray_clear)                                                                              \
    X(GpuArray_empty)                                                                              \
    X(GpuArray_read)                                                                               \
    X(GpuArray_sync)                                                                               \
    X(GpuArray_write)                                                                              \
    X(GpuElemwise_call)                                                                            \
    X(GpuElemwise_new)                                                                             \
    X(gpucontext_error)                                                                            \
    X(gpucontext_init)                                                                             \
    X(gpucontext_props_new)                                                                        \
    X(gpucontext_props_set_single_stream)

/* One library, with or without the setting that spares 0.7.6 its events. */
typedef struct subject {
#define X(name) __typeof__(name) *(name);
    FUNCTIONS(X)
#undef X
    const char *path;
    bool single_stream;
    gpucontext *ctx;
    GpuElemwise *add;
    GpuArray arrays[3];
    double seconds[ROUNDS];
} subject;

static void require(bool held, const subject *s, const char *problem)
{
    if (held)
        return;
    fprintf(stderr, "%s: %s\n", s->path, problem ? problem : s->gpucontext_error(s->ctx, 0));
    exit(1);
}

static void start(subject *s, const char *backend)
{
    gpuelemwise_arg variables[] = {
        {"a", GA_FLOAT, GE_READ}, {"b", GA_FLOAT, GE_READ}, {"c", GA_FLOAT, GE_WRITE}};
    gpucontext_props *props;

    void *library = dlopen(s->path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
#define X(name) require((s->name = dlsym(library, #name)), s, "it lacks " #name);
    FUNCTIONS(X)
#undef X
    require(!s->gpucontext_props_new(&props), s, NULL);
    require(!s->single_stream || !s->gpucontext_props_set_single_stream(props), s, NULL);
    require(!s->gpucontext_init(&s->ctx, backend, props), s, NULL);
    require((s->add = s->GpuElemwise_new(s->ctx, "", "c = a + b", 3, variables, 1, 0)), s, NULL);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double time_calls(subject *s, int calls)
{
    void *arguments[] = {&s->arrays[0], &s->arrays[1], &s->arrays[2]};
    double before = now();

    for (int i = 0; i < calls; i++)
        require(!s->GpuElemwise_call(s->add, arguments, 0), s, NULL);
    require(!s->GpuArray_sync(&s->arrays[2]), s, NULL);
    return (now() - before) / calls;
}

static void prepare(subject *s, size_t length, float *host)
{
    for (size_t i = 0; i < length; i++)
        host[i] = (float)(i % 1000);
    for (GpuArray *a = s->arrays; a < s->arrays + 3; a++)
        require(!s->GpuArray_empty(a, s->ctx, GA_FLOAT, 1, &length, GA_C_ORDER) &&
                    !s->GpuArray_write(a, host, length * sizeof *host),
                s, NULL);
    time_calls(s, 1);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(subject *s, size_t length, float *host)
{
    require(!s->GpuArray_read(host, length * sizeof *host, &s->arrays[2]), s, NULL);
    for (size_t i = 0; i < length; i++)
        require(host[i] == (float)(2 * (i % 1000)), s, "a sum is wrong");
    for (int i = 0; i < 3; i++)
        s->GpuArray_clear(&s->arrays[i]);
    qsort(s->seconds, ROUNDS, sizeof *s->seconds, compare);
    printf("%9zu %10.2f %10.2f  %-8s %s\n", length, 1e6 * s->seconds[ROUNDS / 2],
           1e6 * s->seconds[0], s->single_stream ? "single" : "default", s->path);
}

static void measure(subject *subjects, int count, size_t length, int calls)
{
    float *host = malloc(length * sizeof *host);

    require(host, subjects, "out of memory");
    for (int i = 0; i < count; i++)
        prepare(&subjects[i], length, host);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++)
            subjects[i].seconds[round] = time_calls(&subjects[i], calls);
    for (int i = 0; i < count; i++)
        report(&subjects[i], length, host);
    free(host);
}

int main(int argc, char **argv)
{
    static subject subjects[2 * MOST_LIBRARIES];
    int count = 2 * (argc - 2);

    if (count < 2 || count > 2 * MOST_LIBRARIES) {
        fprintf(stderr, "Usage: %s cuda|opencl LIBRARY...\n", argv[0]);
        return 2;
    }
    for (int i = 0; i < count; i++) {
        subjects[i] = (subject){.path = argv[2 + i / 2], .single_stream = i % 2};
        start(&subjects[i], argv[1]);
    }
    printf("%9s %10s %10s  %-8s %s\n", "elements", "median us", "least us", "streams", "library");
    measure(subjects, count, 1000, 2000);
    measure(subjects, count, (size_t)1 << 20, 200);
    measure(subjects, count, (size_t)1 << 26, 10);
    return 0;
}
