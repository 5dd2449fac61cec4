/* Runs the benchmark workloads on the default device. See docs/performance.md. */
#include "config.h"

#include "overhead.h"
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: bench [--small] [--scale=FACTOR] [WORKLOAD...]\n"
    "  --small  use small inputs: it checks the results, but the times mean little\n"
    "  --scale  use this many times the elements, from 1/64 to 64\n";

typedef struct options {
    gpa_context *context;
    double scale;
    problem size;
    bool small;
    int nnames;
    char **names;
    double copy_rate; /* Bytes in a microsecond. */
} options;

static bool is_chosen(const options *s, const char *name)
{
    for (int i = 0; i < s->nnames; i++)
        if (strcmp(s->names[i], name) == 0)
            return true;
    return s->nnames == 0;
}

static bool is_known(const char *name)
{
    const workload *w = workloads;
    while (w->name && strcmp(w->name, name) != 0)
        w++;
    return w->name || strcmp(name, "tiny_add") == 0;
}

static bool run_workload(options *s, const workload *w)
{
    measurement m;

    if (!run_trial(s->context, w, s->size, &m))
        return gpa_error_status() == GPA_ERROR_UNSUPPORTED; /* A module is missing. */
    double rate = m.bytes / m.microseconds;
    if (w == workloads)
        s->copy_rate = rate;
    printf("%-10s %-16s %10.1f %8.1f %7.0f%% %8lld\n", w->group, w->name, m.microseconds,
           rate / 1e3, 100 * rate / s->copy_rate, (long long)m.kernels);
    fflush(stdout);
    return true;
}

static bool parse_arguments(options *s, int argc, char **argv)
{
    for (argc--, argv++; argc > 0 && argv[0][0] == '-'; argc--, argv++) {
        if (strcmp(*argv, "--small") == 0)
            s->small = true;
        else if (strncmp(*argv, "--scale=", strlen("--scale=")) == 0)
            s->scale = strtod(*argv + strlen("--scale="), NULL);
        else
            return false;
    }
    s->nnames = argc;
    s->names = argv;
    for (int i = 0; i < argc; i++) {
        if (!is_known(argv[i])) {
            fprintf(stderr, "bench: no workload is named %s\n", argv[i]);
            return false;
        }
    }
    return s->scale >= 1.0 / 64 && s->scale <= 64;
}

int main(int argc, char **argv)
{
    options s = {.scale = 1};

    if (!parse_arguments(&s, argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    gpa_auto gpa_context *context = s.context = gpa_context_open(NULL);
    if (!context) {
        fprintf(stderr, "bench: %s\n", gpa_error_message());
        return 1;
    }
    const gpa_device_info *device = gpa_context_device(context);
    s.size = s.small                             ? (problem){1 << 16, 256}
             : device->features & GPA_DEVICE_GPU ? (problem){1 << 26, 8192}
                                                 : (problem){1 << 23, 2048};
    s.size.n = (int64_t)((double)s.size.n * s.scale);
    s.size.side = (int64_t)((double)s.size.side * sqrt(s.scale));
    printf("%s: %s, n = %lld\n%-27s %10s %8s %8s %8s\n", device->name, device->product,
           (long long)s.size.n, "", "time (us)", "GB/s", "of copy", "kernels");

    bool passed = true;
    for (const workload *w = workloads; w->name; w++)
        if (w == workloads || is_chosen(&s, w->name))
            passed &= run_workload(&s, w);
    if (is_chosen(&s, "tiny_add"))
        passed &= report_overhead(s.context);
    return !passed;
}
