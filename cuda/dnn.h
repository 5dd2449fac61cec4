/* The parts of the `cuda-dnn` module. All run with the handle's context current. */
#ifndef CUDA_DNN_H
#define CUDA_DNN_H

#include "core/abi/dnn.h"
#include "modules/support.h"

#include <cudnn.h>

typedef cudnnBackendDescriptor_t descriptor;

/* Records an error unless `result` is a success. */
gpa_status check(cudnnStatus_t result, const char *action);

typedef struct attribute {
    cudnnBackendAttributeName_t name;
    cudnnBackendAttributeType_t type;
    int64_t count;
    const void *values;
} attribute;

/* Makes and finalizes a descriptor. Its attributes follow as `{name, type, count, values}`. */
#define DESCRIBE(made, type, ...) describe(made, type, GPA_LIST(attribute, __VA_ARGS__))
cudnnStatus_t describe(descriptor *made, cudnnBackendDescriptorType_t type, int count,
                       const attribute *attributes);

/* NULL is ignored. */
void discard(descriptor d);

/* A problem as a graph of one operation. */
typedef struct graph {
    descriptor tensors[GPI_CONV_TENSORS], window, operation, whole;
} graph;

/* `*g` starts as zeros, and is to be freed even after a failure. */
cudnnStatus_t graph_build(graph *g, cudnnHandle_t cudnn, const gpi_conv_problem *problem);
void graph_free(graph *g);

/* One way to run a graph. */
typedef struct plan {
    descriptor configuration, executable;
    size_t work_bytes;
    int64_t engine; /* Its number and its numerical notes, as bits, for the log. */
    unsigned notes;
} plan;

/* Timing more than this many of cuDNN's suggestions takes long and seldom finds a faster one. */
#define MAX_CANDIDATES 24

/* A problem's plans, best first. There is one, but for those that wait to be timed, and none if
 * cuDNN has no algorithm. */
typedef struct choice {
    gpi_conv_problem problem;
    graph graph;
    int count;
    plan plans[];
} choice;

gpa_status choice_create(cudnnHandle_t cudnn, const gpi_conv_problem *problem, choice **created);

/* As gpi_dnn.convolve. The choice may be destroyed while its work is queued. */
gpa_status choice_run(cudnnHandle_t cudnn, choice *c, gpi_conv_job *job);
void choice_destroy(choice *c);

void plan_free(plan *p);
cudnnStatus_t plan_run(cudnnHandle_t cudnn, const plan *p, const gpi_conv_job *job);

#endif
