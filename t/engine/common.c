#include "config.h"

#include "common.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gpa_array *counting(gpa_context *context, int ndim, const int64_t *shape)
{
    size_t size = 1;

    for (int axis = 0; axis < ndim; axis++)
        size *= (size_t)shape[axis];
    float *values = malloc((size + 1) * sizeof *values);
    if (!values)
        abort();
    for (size_t i = 0; i < size; i++)
        values[i] = (float)i;
    gpa_array *x = gpa_from_host(context, GPA_FLOAT32, ndim, shape, values);
    free(values);
    return keep(x);
}

double item(gpa_array *x)
{
    double value;
    return gpa_item_float(x, &value) == GPA_OK ? value : NAN;
}

int64_t kernels_for(int count, gpa_array *const *arrays)
{
    gpa_context *context = gpa_context_of(arrays[0]);
    int64_t before = gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED);

    if (gpa_evaluate(count, arrays) != GPA_OK)
        return -1;
    return gpa_context_stat(context, GPA_STAT_KERNELS_LAUNCHED) - before;
}

int64_t kernels_built(gpa_context *context)
{
    return gpa_context_stat(context, GPA_STAT_KERNELS_COMPILED) +
           gpa_context_stat(context, GPA_STAT_KERNELS_LOADED);
}

static char collected[1 << 16];

static void collect(void *user, gpa_log_level level, const char *message)
{
    size_t length = strlen(collected);

    (void)user;
    (void)level;
    snprintf(collected + length, sizeof collected - length, "%s\n", message);
}

void start_log(void)
{
    collected[0] = '\0';
    gpa_log_set_function(collect, NULL);
    gpa_log_set_level(GPA_LOG_DEBUG);
}

const char *stop_log(void)
{
    gpa_log_set_level(GPA_LOG_WARNING);
    gpa_log_set_function(NULL, NULL);
    return collected;
}
