/* Shows that two contexts on one device work at the same time: each pair of jobs is timed in one
 * context, and then in one each. A single thread starts all the work. */
#include "config.h"

#include "timing.h"

#include <stdio.h>

/* Few enough elements to leave most of a GPU idle, and enough steps to take milliseconds. */
#define NARROW 4096
#define STEPS "400000"

/* About as long on the bus. */
#define UPLOAD_BYTES ((int64_t)64 << 20)

/* What one context needs for every job. */
typedef struct station {
    gpa_context *context;
    gpa_kernel *kernel;
    gpa_array *narrow, *pinned, *wide;
} station;

typedef bool job(const station *s);

typedef struct pair {
    job *jobs[2];
    const station *stations[2];
} pair;

static bool compute(const station *s)
{
    return gpa_kernel_map(s->kernel, GPA_ARRAYS(s->narrow), NULL) == GPA_OK;
}

static bool upload(const station *s)
{
    return gpa_copy_async(s->wide, s->pinned) == GPA_OK;
}

static bool run_pair(void *argument)
{
    const pair *p = argument;

    return p->jobs[0](p->stations[0]) && p->jobs[1](p->stations[1]) &&
           gpa_synchronize(p->stations[0]->context) == GPA_OK &&
           gpa_synchronize(p->stations[1]->context) == GPA_OK;
}

static bool report(const char *name, job *first, job *second, const station stations[2])
{
    pair shared = {{first, second}, {stations, stations}};
    pair apart = {{first, second}, {stations, stations + 1}};
    double one = time_call(stations->context, run_pair, &shared);
    double two = time_call(stations->context, run_pair, &apart);

    if (one < 0 || two < 0)
        return false;
    printf("%-24s %12.0f %13.0f %8.2f\n", name, one, two, one / two);
    return true;
}

static bool copy_across(void *argument)
{
    const station *stations = argument;
    gpa_auto gpa_array *copy = gpa_to_device(stations[0].wide, stations[1].context);
    return copy != NULL;
}

static bool report_copy(station stations[2])
{
    double time = time_call(stations[1].context, copy_across, stations);

    if (time > 0)
        printf("gpa_to_device() between them: %.0f GB/s\n", (double)UPLOAD_BYTES / time / 1e3);
    return time > 0;
}

static bool open_station(station *s)
{
    s->context = gpa_context_new(NULL, NULL);
    s->kernel = gpa_elementwise_kernel(
        s->context, "iterate", GPA_PARAMETERS(GPA_INOUT("x", GPA_FLOAT32)),
        "for (int step = 0; step < " STEPS "; step++) x = x * 0.5f + 1", NULL, 0);
    s->narrow = gpa_zeros(s->context, GPA_FLOAT32, GPA_SHAPE(NARROW));
    s->wide = gpa_empty(s->context, GPA_UINT8, GPA_SHAPE(UPLOAD_BYTES));
    s->pinned = gpa_empty_pinned(s->context, GPA_UINT8, GPA_SHAPE(UPLOAD_BYTES));
    return s->kernel && s->narrow && s->wide && s->pinned;
}

static void close_station(const station *s)
{
    gpa_release(s->pinned);
    gpa_release(s->wide);
    gpa_release(s->narrow);
    gpa_release(s->kernel);
    gpa_release(s->context);
}

int main(void)
{
    station stations[2] = {0};

    bool done = open_station(&stations[0]) && open_station(&stations[1]);
    if (done) {
        const gpa_device_info *device = gpa_context_device(stations->context);
        printf("%s: %s\n%-24s %12s %13s %8s\n", device->name, device->product, "time (us)",
               "one context", "two contexts", "gain");
        done = report("two narrow kernels", compute, compute, stations) &&
               report("a kernel and an upload", compute, upload, stations) && report_copy(stations);
    }
    if (!done)
        fprintf(stderr, "overlap: %s\n", gpa_error_message());
    close_station(&stations[1]);
    close_station(&stations[0]);
    return !done;
}
