/* Running a problem's plan, and before that timing its plans if there are several. */
#include "config.h"

#include "cuda/dnn.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

/* Each plan is timed over about this long, which dwarfs the wait's own microseconds. */
#define TIMING_SECONDS 1e-3
#define MAX_TIMED_RUNS 16

static double now(void)
{
    struct timespec t;

    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* The seconds that one of `runs` takes; infinite for a plan that does not start. */
static gpa_status time_runs(cudnnHandle_t cudnn, const plan *p, const gpi_conv_job *job, int runs,
                            double *seconds)
{
    cudnnStatus_t result = CUDNN_STATUS_SUCCESS;
    double start = now();

    for (int i = 0; i < runs && !result; i++)
        result = plan_run(cudnn, p, job);
    gpa_status status = job->finish(job->queue);
    *seconds = result ? INFINITY : (now() - start) / runs;
    return status;
}

/* The first run loads the kernel, and the second shows how many more are worth timing. */
static gpa_status time_plan(cudnnHandle_t cudnn, const plan *p, const gpi_conv_job *job,
                            double *seconds)
{
    gpa_status status = GPA_OK;

    for (int i = 0; i < 2 && status == GPA_OK; i++)
        status = time_runs(cudnn, p, job, 1, seconds);
    if (status != GPA_OK || *seconds > TIMING_SECONDS / 2)
        return status;
    return time_runs(cudnn, p, job, (int)fmin(TIMING_SECONDS / *seconds, MAX_TIMED_RUNS), seconds);
}

static gpa_status keep_fastest(cudnnHandle_t cudnn, choice *c, const gpi_conv_job *job)
{
    double least = INFINITY, seconds;
    int fastest = 0;

    for (int i = 0; i < c->count; i++) {
        const plan *p = &c->plans[i];
        gpa_status status = time_plan(cudnn, p, job, &seconds);
        if (status != GPA_OK)
            return status;
        services->log(GPA_LOG_DEBUG,
                      "conv: engine %" PRId64 " (notes %#x, workspace %zu) takes %.1f us",
                      p->engine, p->notes, p->work_bytes, seconds * 1e6);
        fastest = seconds < least ? i : fastest;
        least = fmin(least, seconds);
    }
    for (int i = 0; i < c->count; i++)
        if (i != fastest)
            plan_free(&c->plans[i]);
    c->plans[0] = c->plans[fastest];
    c->count = 1;
    return GPA_OK;
}

gpa_status choice_run(cudnnHandle_t cudnn, choice *c, gpi_conv_job *job)
{
    size_t offered = job->work_bytes;

    if (c->count == 0)
        return FAIL(GPA_ERROR_UNSUPPORTED,
                    "cuDNN has no algorithm for these shapes, this dtype and these flags within a "
                    "workspace of %" PRIu64 " bytes",
                    c->problem.workspace_limit);
    for (int i = 0; i < c->count; i++)
        if (c->plans[i].work_bytes > job->work_bytes)
            job->work_bytes = c->plans[i].work_bytes;
    if (job->work_bytes > offered)
        return GPA_ERROR_MEMORY;

    gpa_status status = c->count > 1 ? keep_fastest(cudnn, c, job) : GPA_OK;
    return status == GPA_OK ? check(plan_run(cudnn, c->plans, job), "starting a convolution")
                            : status;
}
